ctf_test_dep = declare_dependency(
  link_with: static_library('test-trace', 'fp-test-trace.c', dependencies: analysis_dep),
  dependencies: analysis_dep,
)

foreach name : ['ctf-bad-input', 'ctf-decoders', 'ctf-direct', 'ctf-reading', 'ctf-table']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), ctf_helper_config, dependencies: ctf_test_dep),
    protocol: 'tap',
    env: test_env,
    timeout: 300,
  )
endforeach
