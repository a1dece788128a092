analysis_sources += files(
  'fp-callgrind-flame.c',
  'fp-callgrind-header.c',
  'fp-callgrind-names.c',
  'fp-callgrind-part.c',
  'fp-callgrind-reader.c',
)
