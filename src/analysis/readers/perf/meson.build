analysis_sources += files(
  'fp-perf-script.c',
  'fp-perf-stacks.c',
  'fp-perf-syntax.c',
)
