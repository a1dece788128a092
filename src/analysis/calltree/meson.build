analysis_sources += files(
  'fp-activity.c',
  'fp-aggregate.c',
  'fp-call-tree.c',
  'fp-durations.c',
  'fp-function-table.c',
  'fp-profile-graphs.c',
  'fp-profile.c',
  'fp-reshape.c',
  'fp-statistic.c',
  'fp-tally.c',
  'fp-thread-calls.c',
  'fp-thread-sums.c',
)
