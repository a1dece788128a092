analysis_sources += files(
  'fp-chrome-parser.c',
  'fp-chrome-reader.c',
  'fp-chrome-samples.c',
  'fp-chrome-slices.c',
)
