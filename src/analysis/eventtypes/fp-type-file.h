/* The key file of the user's own event types. Loading and saving block. */
#pragma once

#include "eventtypes/fp-definitions.h"

char *fp_type_file_get_path (void);

/* A list of definitions, which is empty if there is no file. */
GPtrArray *fp_type_file_load (const char *path, GError **error);

/* Makes in the file the changes that lead from `before` to `after`, atomically. Comments and what
 * others have written meanwhile are kept. A file that cannot be loaded is left alone. */
gboolean fp_type_file_save (const char *path,
                            const GPtrArray *before,
                            const GPtrArray *after,
                            GError **error);
