/* Finds and reads the source file that a recording names. */
#pragma once

#include "model/fp-functions.h"

#define FP_MAX_SOURCE_SIZE (16 << 20)

/* Looks under the sysroots, then at `path` itself, and then for ever shorter ends of `path` in each
 * source folder. NULL if it is in none. */
char *fp_source_file_find (const FpFunctions *functions, const char *path);

/* Returns valid UTF-8; fails with G_IO_ERROR_NOT_FOUND. */
char *fp_source_file_read (const FpFunctions *functions, const char *path, GError **error);
