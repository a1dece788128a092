analysis_sources += files(
  'fp-capture.c',
  'fp-clock.c',
  'fp-functions.c',
  'fp-names.c',
  'fp-network-builder.c',
  'fp-network.c',
  'fp-recording.c',
  'fp-roles.c',
  'fp-state.c',
  'fp-sync.c',
)

subdir('builder')
