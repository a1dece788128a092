paint_sources += files(
  'fp-flame-extent.c',
  'fp-flame-layout.c',
  'fp-flame-paint.c',
  'fp-flame-picture.c',
  'fp-flame-recipe.c',
  'fp-flame-scene.c',
  'fp-flame-search.c',
  'fp-flame-style.c',
)
