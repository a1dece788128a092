analysis_sources += files(
  'fp-callgrind-export.c',
  'fp-csv.c',
  'fp-folded.c',
  'fp-output.c',
)
