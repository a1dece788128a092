foreach name : [
  'archives',
  'callgrind',
  'chrome',
  'commands',
  'comparing',
  'ctf_packets',
  'damage',
  'export',
  'record',
  'critical_path',
  'folded',
  'folders',
  'ftrace',
  'limits',
  'names',
  'overwriting',
  'perf',
  'perf_data',
  'ranges',
  'event_types',
]
  test('cli-' + name, python, args: [tap_runner, files('test_@0@.py'.format(name))],
    protocol: 'tap', env: test_env + { 'FP_CLI': flamepath_cli.full_path() }, timeout: 900)
endforeach

test('cli-ctf2', python, args: [tap_runner, files('test_ctf2.py')],
  protocol: 'tap',
  env: test_env + { 'FP_CLI': flamepath_cli.full_path(), 'FP_BT_MIP_VERSION': mip_version.to_string() },
  timeout: 900,
)
