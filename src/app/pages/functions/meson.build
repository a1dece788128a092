app_sources += files(
  'fp-change-list.c',
  'fp-durations-tab.c',
  'fp-function-cells.c',
  'fp-function-list.c',
  'fp-function-tab.c',
  'fp-functions-page.c',
  'fp-graphs-tab.c',
  'fp-neighbors-tab.c',
  'fp-source-listing.c',
  'fp-source-tab.c',
)
