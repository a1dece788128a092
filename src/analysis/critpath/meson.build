analysis_sources += files(
  'fp-cpu-holders.c',
  'fp-critical-path.c',
  'fp-path-sets.c',
  'fp-path-summary.c',
  'fp-path-words.c',
  'fp-transit.c',
)
