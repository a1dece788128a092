analysis_sources += files(
  'fp-builder-calls.c',
  'fp-builder-inferred.c',
  'fp-builder-mappings.c',
  'fp-builder-stacks.c',
  'fp-builder.c',
  'fp-capture.c',
  'fp-clock.c',
  'fp-functions.c',
  'fp-names.c',
  'fp-recording.c',
  'fp-state.c',
)
