cli_sources += files(
  'fp-change-report.c',
  'fp-destination.c',
  'fp-path-report.c',
  'fp-print.c',
  'fp-sync-report.c',
  'fp-tree-order.c',
  'fp-tree-report.c',
)
