window_host = executable('window-host', 'host.c',
  dependencies: [
    app_dep,
    probe_dep,
    dependency('gtk4-x11', include_type: 'system'),
    dependency('x11', include_type: 'system'),
  ],
  link_args: [
    '-Wl,--wrap=g_task_run_in_thread,--wrap=adw_toast_overlay_add_toast',
    '-Wl,--wrap=fp_choose,--wrap=fp_choose_new_file',
  ],
  override_options: ['b_lto=false'],
)
run_command('ln', '-sfn', examples_dir, meson.current_build_dir() / 'flamepath-examples',
  check: true,
)

foreach name : [
  'chrome_timeline',
  'clocks_page',
  'comparing',
  'critical_path',
  'default_settings',
  'event_types',
  'flame_page',
  'functions_page',
  'layout',
  'memory',
  'notices',
  'open_range',
  'opening',
  'random_input',
  'remembering',
  'second_launch',
  'shell',
  'strange_names',
  'timeline_page',
]
  test('window-' + name, python,
    args: [tap_runner, files('test_@0@.py'.format(name))],
    protocol: 'tap',
    env: test_env + {'FP_WINDOW_HOST': window_host.full_path()},
    depends: window_host,
    suite: 'window',
    timeout: 900,
  )
endforeach

# The bindings of AT-SPI are the distribution's, and the first Python on the path may not be.
system_python = import('python').find_installation('/usr/bin/python3',
  modules: ['gi'],
  required: false,
  disabler: true,
)
if is_disabler(system_python)
  test('window-accessibility', skip, args: 'needs python3-gi', protocol: 'tap', suite: 'window')
endif
test('window-accessibility', system_python,
  args: [tap_runner, files('test_accessibility.py')],
  protocol: 'tap',
  env: test_env + {'FP_WINDOW_HOST': window_host.full_path()},
  depends: window_host,
  suite: 'window',
  timeout: 1800,
)

foreach name : ['activity', 'job', 'row-feed']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [app_dep, test_support_dep]),
    protocol: 'tap',
    env: test_env,
    timeout: 300,
  )
endforeach

test('flame-pane', xvfb_run,
  args: [
    '-a',
    executable('test-flame-pane', 'test-flame-pane.c', dependencies: [app_dep, test_support_dep]),
  ],
  protocol: 'tap',
  env: widget_test_env,
  suite: 'window',
  timeout: 300,
)
