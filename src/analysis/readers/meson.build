analysis_sources += files(
  'fp-file-reader.c',
  'fp-load.c',
  'fp-read-context.c',
)

subdir('ctf')
