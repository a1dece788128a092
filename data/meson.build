examples_dir = meson.current_source_dir() / 'examples'
install_subdir('examples', install_dir: pkgdatadir)

if get_option('gui')
  resources = import('gnome').compile_resources('fp-resources', 'flamepath.gresource.xml',
    c_name: 'fp',
  )
  install_data('icons' / app_id + '.svg',
    install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
  )
endif
