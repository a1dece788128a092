analysis_sources += files('fp-base.c')
