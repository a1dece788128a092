analysis_sources += files(
  'fp-critical-path.c',
)
