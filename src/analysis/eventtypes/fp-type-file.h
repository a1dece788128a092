/* The key file of the user's own event types. Loading and saving block. */
#pragma once

#include "eventtypes/fp-definitions.h"

char *fp_type_file_get_path (void);

/* A list of definitions, which is empty if there is no file. */
GPtrArray *fp_type_file_load (const char *path, GError **error);

/* Merges the edits that lead from `before` to `after` with those that others have made to the file
 * since, and returns the list that it then holds. Comments are kept. A file that cannot be loaded
 * is left alone. */
GPtrArray *fp_type_file_save (const char *path,
                              const GPtrArray *before,
                              const GPtrArray *after,
                              GError **error);
