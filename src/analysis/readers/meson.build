analysis_sources += files(
  'fp-file-reader.c',
  'fp-input-format.c',
  'fp-message-list.c',
  'fp-events.c',
  'fp-perf.c',
  'fp-raw-event.c',
  'fp-read-context.c',
  'fp-tid-index.c',
)

subdir('chrome')
subdir('callgrind')
subdir('ctf')
subdir('ftrace')
subdir('perf')
subdir('text')
