paint_sources = files(
  'fp-cost-bar.c',
  'fp-heading.c',
  'fp-label-cache.c',
  'fp-legend.c',
  'fp-names.c',
  'fp-overview-paint.c',
  'fp-palette.c',
  'fp-picture.c',
  'fp-plot-frame.c',
  'fp-state-look.c',
  'fp-state-split.c',
  'fp-time-graph-axis.c',
)

subdir('clocks')
subdir('flame')
subdir('timeline')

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
