# What a program needs to use fp-column.h.
column_sources = files('fp-memory.c', 'fp-progress.c', 'fp-shortage.c')

analysis_sources += column_sources
analysis_sources += files(
  'fp-base.c',
  'fp-digraph.c',
  'fp-files.c',
  'fp-huge-pages.c',
  'fp-index.c',
  'fp-input.c',
  'fp-json-scanner.c',
  'fp-json-tree.c',
  'fp-json-writer.c',
  'fp-locale.c',
  'fp-parallel.c',
  'fp-program-files.c',
  'fp-temp-folder.c',
  'fp-search.c',
  'fp-text.c',
  'fp-thinning.c',
  'fp-time-parse.c',
)
analysis_deps += [
  dependency('libarchive', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
