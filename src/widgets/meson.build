widgets_sources = files(
  'fp-cost-cell.c',
  'fp-change-grid.c',
  'fp-clock-view.c',
  'fp-canvas.c',
  'fp-figures.c',
  'fp-flame-actions.c',
  'fp-flame-bar.c',
  'fp-flame-canvas.c',
  'fp-flame-input.c',
  'fp-flame-navigator.c',
  'fp-flame-tooltip.c',
  'fp-flame-view.c',
  'fp-focus.c',
  'fp-formula-field.c',
  'fp-histogram-view.c',
  'fp-if-room.c',
  'fp-job.c',
  'fp-lists.c',
  'fp-overview.c',
  'fp-state-bar.c',
  'fp-theme.c',
  'fp-time-graph-input.c',
  'fp-time-graph-navigation.c',
  'fp-time-graph-view.c',
  'fp-time-graph.c',
  'fp-wrap-box.c',
)

widgets_deps = [paint_dep, gtk_deps]

widgets_dep = declare_dependency(
  link_with: static_library('widgets', widgets_sources, dependencies: widgets_deps),
  dependencies: widgets_deps,
)
