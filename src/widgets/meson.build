widgets_sources = files(
  'fp-canvas.c',
  'fp-change-grid.c',
  'fp-cost-cell.c',
  'fp-figures.c',
  'fp-focus.c',
  'fp-formula-field.c',
  'fp-histogram-view.c',
  'fp-if-room.c',
  'fp-index-model.c',
  'fp-job.c',
  'fp-lists.c',
  'fp-overview.c',
  'fp-row-feed.c',
  'fp-state-bar.c',
  'fp-table.c',
  'fp-theme.c',
  'fp-wrap-box.c',
)

subdir('clocks')
subdir('flame')
subdir('timeline')

widgets_deps = [paint_dep, gtk_deps]

widgets_dep = declare_dependency(
  link_with: static_library('widgets', widgets_sources, dependencies: widgets_deps),
  dependencies: widgets_deps,
)
