cli_sources = files(
  'fp-clock-options.c',
  'fp-critical-path-command.c',
  'fp-event-types-command.c',
  'fp-events-command.c',
  'fp-flame-command.c',
  'fp-functions-command.c',
  'fp-info-command.c',
  'fp-invocation.c',
  'fp-path-report.c',
  'fp-print.c',
  'fp-sync-command.c',
  'fp-sync-report.c',
  'fp-terminal.c',
  'fp-tree-report.c',
  'fp-record-command.c',
  'main.c',
  'record/fp-child.c',
  'record/fp-lttng-recorder.c',
  'record/fp-perf-recorder.c',
)

flamepath_cli = executable('flamepath-cli', cli_sources, dependencies: paint_dep, install: true)
