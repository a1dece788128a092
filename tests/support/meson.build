test_include = include_directories('..')

test_support_dep = declare_dependency(
  link_with: static_library('test-support', 'fp-test-recording.c',
    include_directories: test_include,
    dependencies: analysis_dep,
  ),
  include_directories: [test_include, include_directories('.')],
  dependencies: analysis_dep,
)
