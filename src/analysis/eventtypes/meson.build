analysis_sources += files(
  'fp-metric.c',
)
