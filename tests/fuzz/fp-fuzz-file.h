#pragma once

#include "fp-fuzz.h"
#include "load/fp-load.h"

/* Bytes that can be opened by a path. */
typedef struct
{
  int fd;
  char path[32];
} FpFuzzFile;

FpFuzzFile fp_fuzz_file_new (const void *data, gsize size);
void fp_fuzz_file_clear (FpFuzzFile *file);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpFuzzFile, fp_fuzz_file_clear)

/* NULL unless the format's probe takes the input and it loads. `sync` may be NULL. */
FpRecording *fp_fuzz_load (const guint8 *data,
                           gsize size,
                           const FpInputFormat *format,
                           const FpSyncOptions *sync);

/* Loads the input, and goes on through the analyses and exports. */
void fp_fuzz_reader (const guint8 *data, gsize size, const FpInputFormat *format);

/* Aborts unless it is UTF-8 with no control character. */
void fp_fuzz_check_text (const char *text);
