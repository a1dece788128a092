analysis_sources += files(
  'fp-call-iter.c',
  'fp-gauge-summary.c',
  'fp-stack-sums.c',
  'fp-summaries.c',
  'fp-time-digest.c',
)
