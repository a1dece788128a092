app_sources += files(
  'fp-clocks-page.c',
  'fp-host-table.c',
  'fp-pair-statistics.c',
)
