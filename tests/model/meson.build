foreach name : ['calls', 'chrome', 'recorder', 'values']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: test_support_dep),
    protocol: 'tap', env: test_env, timeout: 300)
endforeach
