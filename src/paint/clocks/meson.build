paint_sources += files(
  'fp-clock-map.c',
  'fp-clock-picture.c',
  'fp-clock-plot-time.c',
  'fp-clock-plot-transits.c',
  'fp-clock-plot.c',
)
