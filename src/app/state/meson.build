app_sources += files(
  'fp-baseline-loader.c',
  'fp-baseline.c',
  'fp-clock-settings.c',
  'fp-loader.c',
  'fp-recent.c',
  'fp-settings.c',
  'fp-sources.c',
  'fp-user-types.c',
  'fp-view-carry.c',
  'fp-view-state.c',
)
