foreach name, dependency : { 'scheduler': analysis_dep, 'kernel-traces': ctf_test_dep }
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: dependency),
    protocol: 'tap',
    env: test_env,
    timeout: 300,
  )
endforeach

foreach name : ['example', 'processes']
  test('states-' + name, python, args: [tap_runner, files('test_@0@.py'.format(name))],
    protocol: 'tap', env: test_env + { 'FP_CLI': flamepath_cli.full_path() }, timeout: 900)
endforeach
