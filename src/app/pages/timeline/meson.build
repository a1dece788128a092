app_sources += files(
  'fp-call-search.c',
  'fp-events-pane.c',
  'fp-timeline-page.c',
)
