analysis_sources += files(
  'fp-folded.c',
  'fp-output.c',
)
