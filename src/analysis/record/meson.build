analysis_sources += files(
  'fp-child.c',
  'fp-lttng-recorder.c',
  'fp-perf-recorder.c',
  'fp-recorder.c',
)
