# To add a target, write fuzz-NAME.c, put inputs in seeds/NAME, and add a row. Every build replays
# those inputs as a test, so a finding becomes one by being copied there. A target that lists its
# own sources builds quicker than one that links the whole analysis.
ctf_fuzz_dep = declare_dependency(
  link_with: static_library('ctf-fuzz', ctf_decoding_sources, column_sources,
    files(
      '../../src/analysis/base/fp-base.c',
      '../../src/analysis/base/fp-json-scanner.c',
      '../../src/analysis/base/fp-json-tree.c',
      '../../src/analysis/base/fp-text.c',
      '../../src/analysis/readers/ctf/fp-ctf-fields.c',
      '../../src/analysis/readers/ctf/fp-ctf-table.c',
    ),
    'fp-fuzz-ctf.c',
    include_directories: src_include,
    dependencies: analysis_deps,
  ),
  include_directories: src_include,
  dependencies: analysis_deps,
)

file_fuzz_dep = declare_dependency(
  link_with: static_library('file-fuzz', 'fp-fuzz-file.c', dependencies: analysis_dep),
  dependencies: analysis_dep,
)

fuzz_targets = {
  'callgrind': file_fuzz_dep,
  'chrome': file_fuzz_dep,
  'ctf-packets': ctf_fuzz_dep,
  'ctf2': ctf_fuzz_dep,
  'eh-frame': analysis_dep,
  'folded': file_fuzz_dep,
  'formulas': file_fuzz_dep,
  'ftrace': file_fuzz_dep,
  'json': declare_dependency(
    sources: column_sources + files('../../src/analysis/base/fp-json-scanner.c',
      '../../src/analysis/base/fp-json-tree.c', '../../src/analysis/base/fp-json-writer.c'),
    include_directories: src_include,
    dependencies: analysis_deps,
  ),
  'messages': file_fuzz_dep,
  'perf-data': file_fuzz_dep,
  'perf-script': file_fuzz_dep,
  'symbols': file_fuzz_dep,
  'tsdl': ctf_fuzz_dep,
  'unwind': file_fuzz_dep,
}

is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
foreach name, dependency : fuzz_targets
  program = executable('fuzz-' + name, 'fuzz-@0@.c'.format(name), is_fuzzing ? [] : 'replay.c',
    link_args: is_fuzzing ? '-fsanitize=fuzzer' : [],
    dependencies: dependency,
  )
  if not is_fuzzing
    test('fuzz-' + name, program,
      args: meson.current_source_dir() / 'seeds' / name,
      protocol: 'tap',
      env: test_env,
      timeout: 300,
    )
  endif
endforeach
