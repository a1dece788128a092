app_sources += files(
  'fp-path-layout.c',
  'fp-path-page.c',
  'fp-path-panel.c',
  'fp-thread-picker.c',
)
