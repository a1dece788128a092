test('call-tree', executable('test-call-tree', 'test-call-tree.c', dependencies: test_support_dep),
  protocol: 'tap', env: test_env, timeout: 300)
test('functions', executable('test-functions', 'test-functions.c', dependencies: test_support_dep),
  protocol: 'tap', env: test_env, timeout: 300)
