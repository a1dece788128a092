localedef = find_program('localedef', required: false)
if not localedef.found() or not import('fs').exists('/usr/share/i18n/locales/de_DE')
  test('locales', skip, args: 'needs localedef and its sources', protocol: 'tap')
  subdir_done()
endif

locales = []
foreach locale : [['de_DE', 'UTF-8'], ['fr_FR', 'UTF-8'], ['fr_FR', 'ISO-8859-1']]
  locales += custom_target(
    output: '.'.join(locale),
    command: [localedef, '-i', locale[0], '-f', locale[1], '@OUTPUT@'],
  )
endforeach
locale_env = test_env + {
  'FP_CLI': flamepath_cli.full_path(),
  'LANGUAGE': '',
  'LOCPATH': meson.current_build_dir(),
}

test('locale-numbers', executable('test-numbers', 'test-numbers.c', dependencies: analysis_dep),
  protocol: 'tap', env: locale_env, depends: [locales, catalogues], timeout: 300)
test('locale-cli', python, args: [tap_runner, files('test_machine_formats.py')],
  protocol: 'tap', env: locale_env, depends: [locales, catalogues, flamepath_cli], timeout: 900)

if get_option('gui')
  test('locale-window', python, args: [tap_runner, files('../window/test_languages.py')],
    protocol: 'tap',
    env: locale_env + {'FP_WINDOW_HOST': window_host.full_path()},
    depends: [locales, catalogues, window_host],
    suite: 'window',
    timeout: 900,
  )
endif
