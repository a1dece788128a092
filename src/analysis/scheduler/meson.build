analysis_sources += files(
  'fp-kernel-event.c',
  'fp-own-switches.c',
  'fp-process-notes.c',
  'fp-scheduler-gaps.c',
  'fp-scheduler-interrupts.c',
  'fp-scheduler-namespace.c',
  'fp-scheduler-processes.c',
  'fp-scheduler-threads.c',
  'fp-scheduler-trim.c',
  'fp-scheduler-wakeups.c',
  'fp-scheduler.c',
)
