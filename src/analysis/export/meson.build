analysis_sources += files(
  'fp-callgrind-export.c',
  'fp-csv.c',
  'fp-chrome-export.c',
  'fp-folded.c',
  'fp-output.c',
  'fp-overwrite.c',
  'fp-summary-csv.c',
)
