analysis_sources += files(
  'fp-archive.c',
  'fp-load-hosts.c',
  'fp-load.c',
)
