analysis_sources += files(
  'fp-builder-calls.c',
  'fp-builder-cut.c',
  'fp-builder-forks.c',
  'fp-builder-inferred.c',
  'fp-builder-mappings.c',
  'fp-builder-moves.c',
  'fp-builder-queue.c',
  'fp-builder-repairs.c',
  'fp-builder-stacks.c',
  'fp-builder-trim.c',
  'fp-builder.c',
)
