analysis_sources = []
analysis_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('gio-unix-2.0', include_type: 'system'),
  dependency('libseccomp', include_type: 'system'),
  cc.find_library('m'),
]

# Each folder may use those above it.
subdir('base')
subdir('model')
subdir('timeline')
subdir('eventtypes')
subdir('symbols')
subdir('sync')
subdir('scheduler')
subdir('readers')
subdir('load')
subdir('record')
subdir('calltree')
subdir('critpath')
subdir('export')

analysis_dep = declare_dependency(
  link_with: static_library('analysis', analysis_sources,
    include_directories: src_include,
    dependencies: analysis_deps,
  ),
  include_directories: src_include,
  dependencies: analysis_deps,
)
