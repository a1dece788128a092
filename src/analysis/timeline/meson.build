analysis_sources += files(
  'fp-gauge-summary.c',
  'fp-summaries.c',
  'fp-time-digest.c',
)
