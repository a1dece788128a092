# GTK moved the switch for GL from one variable to another.
widget_test_env = test_env + {
  'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
  'GDK_BACKEND': 'x11',
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'none',
} + (gtk_deps[0].version().version_compare('>= 4.16')
  ? {'GDK_DISABLE': 'gl,vulkan'}
  : {'GDK_DEBUG': 'gl-disable'})

probe_dep = declare_dependency(
  link_with: static_library('probe', 'fp-probe.c', dependencies: [widgets_dep, test_support_dep]),
  include_directories: '.',
)

test_flame_view = executable('test-flame-view', 'test-flame-view.c',
  dependencies: [probe_dep, widgets_dep, test_support_dep],
)

xvfb_run = find_program('xvfb-run', required: false, disabler: true)
if is_disabler(xvfb_run)
  test('widgets', skip, args: 'needs xvfb-run', protocol: 'tap', suite: 'window')
endif
test('flame-view', xvfb_run,
  args: ['-a', test_flame_view],
  suite: 'window',
  protocol: 'tap',
  env: widget_test_env,
  timeout: 120,
)
