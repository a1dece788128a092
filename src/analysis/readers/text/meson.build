analysis_sources += files(
  'fp-folded.c',
  'fp-payload.c',
  'fp-text-events.c',
  'fp-text-reader.c',
  'fp-tracepoints.c',
)
