analysis_sources += files(
  'fp-ftrace-graph.c',
  'fp-ftrace-syntax.c',
  'fp-ftrace.c',
)
