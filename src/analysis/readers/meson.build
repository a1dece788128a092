analysis_sources += files(
  'fp-load.c',
  'fp-read-context.c',
)

subdir('ctf')
