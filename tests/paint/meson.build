test('flame',
  executable('test-flame', 'test-flame.c', dependencies: [paint_dep, test_support_dep]),
  suite: 'paint',
  protocol: 'tap',
  env: test_env,
  timeout: 180,
)
