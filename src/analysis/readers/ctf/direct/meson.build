# From bytes to records. The fuzz targets build these alone.
ctf_decoding_sources = files(
  'fp-ctf-cursor.c',
  'fp-ctf-layout.c',
  'fp-ctf-metadata.c',
  'fp-ctf-packets.c',
  'fp-ctf-plan.c',
  'fp-ctf-runs.c',
  'fp-ctf-schema.c',
  'fp-ctf-slice.c',
  'fp-ctf-tokens.c',
  'fp-ctf-trace.c',
  'fp-ctf2-parser.c',
  'fp-tsdl-lexer.c',
  'fp-tsdl-parser.c',
)

analysis_sources += ctf_decoding_sources
analysis_sources += files(
  'fp-ctf-direct-stream.c',
  'fp-ctf-direct.c',
  'fp-ctf-workers.c',
)
