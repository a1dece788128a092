# Built outside meson's own rules, so that no optimisation or sanitizer changes them.
symbol_programs_folder = meson.current_build_dir() / 'programs'
symbol_programs = custom_target('symbol-programs',
  input: 'programs/build.sh',
  output: 'programs.stamp',
  depend_files: 'programs/tiny.c',
  command: ['sh', '@INPUT@', meson.current_source_dir() / 'programs/tiny.c',
            symbol_programs_folder, cc.cmd_array()],
)

symbol_fixture = static_library('symbol-fixture', 'fp-symbol-fixture.c',
  dependencies: analysis_dep,
  build_by_default: false,
)

foreach name : ['binaries', 'symbol-files']
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      link_with: symbol_fixture,
      dependencies: analysis_dep,
    ),
    depends: symbol_programs,
    env: test_env + {'FP_PROGRAMS': symbol_programs_folder},
    protocol: 'tap',
    suite: 'symbols',
    timeout: 120,
  )
endforeach
