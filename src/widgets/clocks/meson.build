widgets_sources += files(
  'fp-clock-view.c',
)
