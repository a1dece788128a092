app_sources += files(
  'fp-event-editor.c',
  'fp-event-list.c',
  'fp-event-row.c',
  'fp-type-costs.c',
)
