cli_sources = files(
  'fp-clock-options.c',
  'fp-baseline-options.c',
  'fp-critical-path-command.c',
  'fp-event-types-command.c',
  'fp-events-command.c',
  'fp-flame-command.c',
  'fp-functions-command.c',
  'fp-info-command.c',
  'fp-invocation.c',
  'fp-option-values.c',
  'fp-selection.c',
  'fp-sync-command.c',
  'fp-terminal.c',
  'fp-thread-choice.c',
  'fp-timeline-command.c',
  'fp-record-command.c',
  'main.c',
)

subdir('reports')

flamepath_cli = executable('flamepath-cli', cli_sources, dependencies: paint_dep, install: true)
