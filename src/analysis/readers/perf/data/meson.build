analysis_sources += files(
  'fp-perf-binaries.c',
  'fp-perf-chains.c',
  'fp-perf-data-events.c',
  'fp-perf-data.c',
  'fp-perf-file.c',
  'fp-perf-frames.c',
  'fp-perf-generated.c',
  'fp-perf-kernel.c',
  'fp-perf-layouts.c',
  'fp-perf-metadata.c',
  'fp-perf-processes.c',
  'fp-perf-reader.c',
  'fp-perf-record.c',
  'fp-perf-stream.c',
)
analysis_deps += [
  # Its header is included as <traceevent/event-parse.h>.
  dependency('libtraceevent').partial_dependency(link_args: true),
  dependency('libzstd', include_type: 'system'),
]
