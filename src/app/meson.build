app_sources = files(
  'fp-advice-view.c',
  'fp-application.c',
  'fp-call-links.c',
  'fp-chooser.c',
  'fp-details.c',
  'fp-event-editor.c',
  'fp-event-list.c',
  'fp-event-row.c',
  'fp-events-pane.c',
  'fp-filter-chips.c',
  'fp-flame-key.c',
  'fp-flame-page.c',
  'fp-flame-pane.c',
  'fp-flame-recipe.c',
  'fp-index-model.c',
  'fp-job.c',
  'fp-loader.c',
  'fp-metric-picker.c',
  'fp-notices.c',
  'fp-page.c',
  'fp-pages.c',
  'fp-path-layout.c',
  'fp-path-menu.c',
  'fp-path-page.c',
  'fp-path-panel.c',
  'fp-range-bar.c',
  'fp-search-bar.c',
  'fp-thread-list.c',
  'fp-thread-picker.c',
  'fp-thread-rows.c',
  'fp-timeline-page.c',
  'fp-type-costs.c',
  'fp-ui.c',
  'fp-user-types.c',
  'fp-view-state.c',
  'fp-warnings.c',
  'fp-welcome.c',
  'fp-window-actions.c',
  'fp-window.c',
)

# Whole, since nothing refers to the constructor that registers the resources.
app_dep = declare_dependency(
  link_whole: static_library('app', app_sources, resources, dependencies: widgets_dep),
  dependencies: widgets_dep,
)

flamepath = executable('flamepath', 'main.c', dependencies: app_dep, install: true)

# Before it is installed, the program finds its examples through this link.
run_command('ln', '-sfn', examples_dir, meson.current_build_dir() / 'flamepath-examples',
  check: true,
)
