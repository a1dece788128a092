test('desktop-files', python,
  args: [tap_runner, files('test_desktop_files.py')],
  protocol: 'tap',
  env: test_env + {'FP_BUILT_DATA': meson.project_build_root() / 'data', 'FP_VERSION': meson.project_version()},
  depends: [desktop_file, metainfo_file, mime_file, compiled_schema],
  timeout: 300,
)
