analysis_sources += files(
  'fp-base.c',
  'fp-index.c',
  'fp-json-writer.c',
  'fp-parallel.c',
  'fp-progress.c',
  'fp-text.c',
  'fp-time-parse.c',
)
