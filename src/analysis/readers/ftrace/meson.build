analysis_sources += files(
  'fp-ftrace-events.c',
  'fp-ftrace-graph.c',
  'fp-ftrace-syntax.c',
  'fp-ftrace.c',
)
