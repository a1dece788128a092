widgets_sources += files(
  'fp-flame-actions.c',
  'fp-flame-bar.c',
  'fp-flame-canvas.c',
  'fp-flame-input.c',
  'fp-flame-navigator.c',
  'fp-flame-tooltip.c',
  'fp-flame-view.c',
)
