foreach name : ['path-examples', 'path-summary', 'path-schedules', 'path-gains']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), 'fp-test-schedule.c', dependencies: test_support_dep),
    protocol: 'tap',
    env: test_env,
    timeout: 300,
  )
endforeach
