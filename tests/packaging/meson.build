packaging_env = test_env + {
  'FP_APP_ID': app_id,
  'FP_CLI': flamepath_cli.full_path(),
  'FP_GUI': get_option('gui') ? flamepath.full_path() : '',
  'FP_VERSION': meson.project_version(),
}

foreach name : ['completion', 'layers', 'manual_pages', 'packages', 'released']
  test(name, python, args: [tap_runner, files('test_@0@.py'.format(name))],
    protocol: 'tap', env: packaging_env, timeout: 300)
endforeach
