analysis_sources += files(
  'fp-chrome-async.c',
  'fp-chrome-parser.c',
  'fp-chrome-points.c',
  'fp-chrome-reader.c',
  'fp-chrome-record.c',
  'fp-chrome-samples.c',
  'fp-chrome-slices.c',
)
