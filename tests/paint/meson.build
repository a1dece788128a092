test('flame',
  executable('test-flame', 'test-flame.c', dependencies: [paint_dep, test_support_dep]),
  suite: 'paint',
  protocol: 'tap',
  env: test_env,
  timeout: 180,
)

test('flame-values',
  executable('test-flame-values', 'test-flame-values.c', dependencies: [paint_dep, test_support_dep]),
  suite: 'paint',
  protocol: 'tap',
  env: test_env,
  timeout: 180,
)

test('time-graph',
  executable('test-time-graph', 'test-time-graph.c', dependencies: [paint_dep, test_support_dep]),
  suite: 'paint',
  protocol: 'tap',
  env: test_env,
  timeout: 180,
)
