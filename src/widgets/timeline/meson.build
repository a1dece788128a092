widgets_sources += files(
  'fp-time-graph-input.c',
  'fp-time-graph-navigation.c',
  'fp-time-graph-view.c',
  'fp-time-graph.c',
)
