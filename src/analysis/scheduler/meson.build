analysis_sources += files(
  'fp-kernel-event.c',
  'fp-scheduler-gaps.c',
  'fp-scheduler-threads.c',
  'fp-scheduler-wakeups.c',
)
