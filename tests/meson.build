# Every test finds its data through FP_SOURCE_ROOT, and treats a warning as a failure.
test_env = {
  'FP_SOURCE_ROOT': meson.project_source_root(),
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'lsan.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'XDG_CONFIG_HOME': meson.current_build_dir() / 'config',
  'PYTHONDONTWRITEBYTECODE': '1',
}
python = import('python').find_installation()
tap_runner = files('support/tap.py')
# In place of a test that cannot be set up here. Its argument is the reason.
skip = find_program('support/skip')

subdir('support')
subdir('model')
subdir('eventtypes')
subdir('symbols')
subdir('ctf')
subdir('fuzz')
subdir('calltree')
subdir('critpath')
subdir('paint')
subdir('cli')
subdir('packaging')
subdir('sync')
subdir('states')

if get_option('gui')
  subdir('desktop')
  subdir('widgets')
  subdir('window')
endif

subdir('locale')
subdir('bench')
