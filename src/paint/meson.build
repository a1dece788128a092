paint_sources = files(
  'fp-flame-extent.c',
  'fp-flame-layout.c',
  'fp-flame-paint.c',
  'fp-flame-scene.c',
  'fp-flame-search.c',
  'fp-flame-style.c',
  'fp-label-cache.c',
  'fp-overview-paint.c',
  'fp-palette.c',
  'fp-picture.c',
)

paint_deps = [
  analysis_dep,
  dependency('pangocairo', include_type: 'system'),
  dependency('cairo-pdf', include_type: 'system'),
  dependency('cairo-png', include_type: 'system'),
  dependency('cairo-svg', include_type: 'system'),
]

paint_dep = declare_dependency(
  link_with: static_library('paint', paint_sources, dependencies: paint_deps),
  dependencies: paint_deps,
)
