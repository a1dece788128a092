analysis_sources += files(
  'fp-address-group.c',
  'fp-binary-search.c',
  'fp-demangle.c',
  'fp-eh-frame.c',
  'fp-elf.c',
  'fp-host-path.c',
  'fp-missing-names.c',
  'fp-short-name.c',
  'fp-source-file.c',
  'fp-source-lines.c',
  'fp-symbol-file.c',
  'fp-symbol-match.c',
  'fp-symbol-table.c',
  'fp-symbols.c',
  'fp-unpack.c',
)
analysis_deps += [
  dependency('libdw', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  cc.find_library('iberty'),
]
