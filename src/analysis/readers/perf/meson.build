analysis_sources += files(
  'fp-perf-events.c',
  'fp-perf-mappings.c',
  'fp-perf-orphans.c',
  'fp-perf-samples.c',
  'fp-perf-script.c',
  'fp-perf-stacks.c',
  'fp-perf-syntax.c',
  'fp-perf-tasks.c',
  'fp-perf-types.c',
)

subdir('data')
