project('flamepath', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
app_id = 'org.flamepath.Flamepath'
pkgdatadir = get_option('datadir') / meson.project_name()
manual_dir = get_option('datadir') / 'doc' / meson.project_name()
programs = get_option('gui') ? ['flamepath-cli', 'flamepath'] : ['flamepath-cli']

if not cc.has_type('__int128')
  error('Flamepath needs a 64-bit target: its exact sums use 128-bit integers')
endif

add_project_arguments(
  cc.get_supported_arguments(
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wshadow', '-Wformat=2',
    '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wwrite-strings', '-Wundef', '-Wvla',
    '-Wpointer-arith', '-Wduplicated-cond', '-Wlogical-op',
  ),
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Flamepath"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  language: 'c',
)

config = configuration_data()
config.set_quoted('FP_APP_ID', app_id)
config.set_quoted('FP_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('FP_PKGDATADIR', get_option('prefix') / pkgdatadir)
config.set_quoted('FP_LIBEXECDIR', get_option('prefix') / get_option('libexecdir'))
config.set_quoted('FP_LOCALEDIR', get_option('prefix') / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

install_subdir('docs', install_dir: manual_dir, strip_directory: true)

subdir('data')
subdir('data/completion')
subdir('data/man')
subdir('src')
subdir('po')
if get_option('tests')
  subdir('tests')
endif

# Before they are installed, the programs and the tests find the helper through these links.
run_command('sh', '-c',
  'for folder in "$1"/src/*/ "$1"/tests/*/; do [ ! -d "$folder" ] || ln -sf "$2" "$folder"; done',
  'sh', meson.project_build_root(), ctf_helper.full_path(),
  check: true,
)
