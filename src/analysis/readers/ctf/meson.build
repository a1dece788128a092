babeltrace_dep = dependency('babeltrace2', version: '>= 2.0', include_type: 'system')

# CTF 2 needs version 1 of the message protocol. Asking libbabeltrace2 2.0 for it aborts.
mip_version = babeltrace_dep.version().version_compare('>= 2.1') ? 1 : 0

ctf_helper = executable('flamepath-ctf-helper',
  column_sources,
  'fp-ctf-table.c',
  'helper/fp-bt-describe.c',
  'helper/fp-bt-encoder.c',
  'helper/fp-bt-failure.c',
  'helper/fp-bt-plan.c',
  'helper/fp-bt-tokens.c',
  'helper/fp-bt-trace.c',
  'helper/main.c',
  c_args: '-DFP_BT_MIP_VERSION=@0@'.format(mip_version),
  include_directories: src_include,
  dependencies: [babeltrace_dep, dependency('gio-unix-2.0', include_type: 'system')],
  install: true,
  install_dir: get_option('libexecdir'),
)

# A target rather than configure_file(), so that whatever links the reader builds the helper too.
ctf_helper_config = custom_target(
  output: 'fp-ctf-helper-config.h',
  command: [
    'printf', '#define %s %s\n',
    'FP_BT_MIP_VERSION', mip_version.to_string(),
    'FP_CTF_HELPER_NAME', '"@0@"'.format(ctf_helper.name()),
  ],
  capture: true,
  depends: ctf_helper,
)

analysis_sources += ctf_helper_config
analysis_sources += files(
  'fp-ctf-babeltrace.c',
  'fp-ctf-decoder.c',
  'fp-ctf-events.c',
  'fp-ctf-fields.c',
  'fp-ctf-counters.c',
  'fp-ctf-folder.c',
  'fp-ctf-kernel.c',
  'fp-ctf-merge-gaps.c',
  'fp-ctf-merge.c',
  'fp-ctf-network.c',
  'fp-ctf-pool.c',
  'fp-ctf-reader.c',
  'fp-ctf-remote-stream.c',
  'fp-ctf-samples.c',
  'fp-ctf-scratch.c',
  'fp-ctf-table.c',
  'fp-ctf-threads.c',
  'fp-ctf-user.c',
)

subdir('direct')
