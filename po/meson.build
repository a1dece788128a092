catalogues = import('i18n').gettext(meson.project_name(), preset: 'glib')[0]

# Before they are installed, the programs find the catalogues through these links.
foreach folder : ['src/app', 'src/cli', 'tests/locale', 'tests/window']
  run_command('sh', '-c', 'mkdir -p "$1" && ln -sfn ../../po "$1/flamepath-locale"',
    'sh', meson.project_build_root() / folder,
    check: true,
  )
endforeach
