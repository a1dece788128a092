examples_dir = meson.current_source_dir() / 'examples'
install_subdir('examples', install_dir: pkgdatadir)

if not get_option('gui')
  subdir_done()
endif

gnome = import('gnome')
i18n = import('i18n')
datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

resources = gnome.compile_resources('fp-resources', 'flamepath.gresource.xml', c_name: 'fp')

install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)

# In full, since GIO ignores a desktop file whose program is not on the PATH.
program_path = get_option('prefix') / get_option('bindir') / 'flamepath'
desktop_values = {
  'app_id': app_id,
  'program': program_path.contains(' ') ? '"@0@"'.format(program_path) : program_path,
  'homepage': get_option('homepage'),
  'images': get_option('homepage') / 'raw/v' + meson.project_version() / 'docs/images',
}

desktop_file = i18n.merge_file(
  input: configure_file(
    input: app_id + '.desktop.in.in',
    output: '@BASENAME@',
    configuration: desktop_values,
  ),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)
metainfo_file = i18n.merge_file(
  input: configure_file(
    input: app_id + '.metainfo.xml.in.in',
    output: '@BASENAME@',
    configuration: desktop_values,
  ),
  output: app_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)
mime_file = i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'mime/packages',
)

schema_file = files(app_id + '.gschema.xml')
install_data(schema_file, install_dir: datadir / 'glib-2.0/schemas')
compiled_schema = gnome.compile_schemas(build_by_default: true, depend_files: schema_file)

# Before they are installed, programs with a window find the schema through these links.
foreach folder : ['src/app', 'tests/bench', 'tests/window']
  run_command('sh', '-c', 'mkdir -p "$1" && ln -sfn ../../data "$1/flamepath-schemas"',
    'sh', meson.project_build_root() / folder,
    check: true,
  )
endforeach

# The program needs only the first. The rest are the desktop's caches, where it has the tools.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache',
    required: false,
  ).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
