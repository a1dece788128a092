/* Whole contents, decompressed as FpInput does it. A NUL follows the returned bytes. */
#pragma once

#include "base/fp-base.h"

#define FP_MAX_UNPACKED_SIZE ((gsize)1 << 30)

/* Takes a pipe too. Refuses contents that hold a NUL. */
char *fp_unpack_text_file (const char *path, GCancellable *cancellable, GError **error);

char *fp_unpack_data (const void *data, gsize size, gsize *unpacked_size, GError **error);
