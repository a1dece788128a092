paint_sources = files(
  'fp-flame-extent.c',
  'fp-flame-layout.c',
  'fp-flame-paint.c',
  'fp-flame-scene.c',
  'fp-flame-search.c',
  'fp-flame-style.c',
  'fp-label-cache.c',
  'fp-legend.c',
  'fp-overview-paint.c',
  'fp-palette.c',
  'fp-picture.c',
  'fp-state-split.c',
  'fp-time-graph-axis.c',
  'fp-time-graph-canvas.c',
  'fp-time-graph-digest.c',
  'fp-time-graph-item.c',
  'fp-time-graph-legend.c',
  'fp-time-graph-model.c',
  'fp-time-graph-paint.c',
  'fp-time-graph-picture.c',
  'fp-time-graph-plot.c',
  'fp-time-graph-rows.c',
  'fp-time-graph-scene.c',
  'fp-time-graph-summary.c',
)

paint_deps = [
  analysis_dep,
  dependency('pangocairo', include_type: 'system'),
  dependency('cairo-pdf', include_type: 'system'),
  dependency('cairo-png', include_type: 'system'),
  dependency('cairo-svg', include_type: 'system'),
]

paint_dep = declare_dependency(
  link_with: static_library('paint', paint_sources, dependencies: paint_deps),
  dependencies: paint_deps,
)
