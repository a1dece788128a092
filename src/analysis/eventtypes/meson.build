analysis_sources += files(
  'fp-costs.c',
  'fp-decimal.c',
  'fp-definitions.c',
  'fp-event-types.c',
  'fp-flatten.c',
  'fp-formula.c',
  'fp-known-types.c',
  'fp-linear.c',
  'fp-metric.c',
  'fp-type-file.c',
)
