app_sources += files(
  'fp-export.c',
  'fp-page.c',
)

subdir('clocks')
subdir('critical-path')
subdir('flame')
subdir('functions')
subdir('timeline')
