src_include = include_directories('..', '.', 'analysis')

subdir('analysis')
subdir('paint')
subdir('cli')

if get_option('gui')
  gtk_deps = [
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('gtksourceview-5', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  ]
  subdir('widgets')
  subdir('app')
endif
