test_network_dep = declare_dependency(
  link_with: static_library('test-network', 'fp-test-network.c', dependencies: analysis_dep),
  include_directories: '.',
  dependencies: analysis_dep,
)

foreach name : ['fit', 'matching', 'network-path', 'reload', 'simulation']
  test('sync-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [test_network_dep, paint_dep]),
    suite: 'sync',
    protocol: 'tap',
    env: test_env,
    timeout: 600,
  )
endforeach

test('sync-command', python, args: [tap_runner, files('test_sync.py')], suite: 'sync',
  protocol: 'tap', env: test_env + { 'FP_CLI': flamepath_cli.full_path() }, timeout: 900)
