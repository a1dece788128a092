analysis_sources += files(
  'fp-archive.c',
  'fp-find.c',
  'fp-foreign-formats.c',
  'fp-formats.c',
  'fp-load-hosts.c',
  'fp-load-range.c',
  'fp-load.c',
)
