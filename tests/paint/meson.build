foreach name : ['flame', 'flame-values', 'palette', 'time-graph']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [paint_dep, test_support_dep]),
    suite: 'paint',
    protocol: 'tap',
    env: test_env,
    timeout: 180,
  )
endforeach
