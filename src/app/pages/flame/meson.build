app_sources += files(
  'fp-call-links.c',
  'fp-details.c',
  'fp-filter-chips.c',
  'fp-flame-key.c',
  'fp-flame-page.c',
  'fp-flame-pane.c',
  'fp-function-link.c',
)
