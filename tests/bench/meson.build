# scripts/bench runs these.
executable('bench-recording', 'bench-recording.c', dependencies: paint_dep)
executable('bench-sync', 'bench-sync.c', dependencies: test_network_dep)
if get_option('gui')
  executable('bench-stall', 'bench-stall.c', dependencies: [app_dep, probe_dep])
endif

walk_flags = ['-g', '-O1', '-Wno-missing-prototypes']
executable('walk', 'walk.c', c_args: walk_flags + '-finstrument-functions',
  dependencies: dependency('threads'), build_by_default: false)
executable('walk-uftrace', 'walk.c', c_args: walk_flags + '-pg', link_args: '-pg',
  dependencies: dependency('threads'), build_by_default: false)
