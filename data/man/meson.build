man_values = {
  'version': meson.project_version(),
  'examples': get_option('prefix') / pkgdatadir / 'examples',
  'manual': get_option('prefix') / manual_dir,
}

foreach program : programs
  install_man(configure_file(input: program + '.1.in', output: '@BASENAME@', configuration: man_values))
endforeach
