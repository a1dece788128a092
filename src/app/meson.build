app_sources = files(
  'fp-application.c',
  'fp-export-actions.c',
  'fp-pages.c',
  'fp-shortcuts.c',
  'fp-warm-up.c',
  'fp-window-actions.c',
  'fp-window.c',
)

subdir('event-types')
subdir('pages')
subdir('parts')
subdir('state')

# Whole, since nothing refers to the constructor that registers the resources.
app_dep = declare_dependency(
  link_whole: static_library('app', app_sources, resources, compiled_schema,
    dependencies: widgets_dep,
  ),
  dependencies: widgets_dep,
)

flamepath = executable('flamepath', 'main.c', dependencies: app_dep, install: true)

# Before it is installed, the program finds its examples through this link.
run_command('ln', '-sfn', examples_dir, meson.current_build_dir() / 'flamepath-examples',
  check: true,
)
