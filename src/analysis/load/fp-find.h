/* What to read for a path that the user gave. */
#pragma once

#include "readers/fp-input-format.h"

typedef struct
{
  char *path;
  const FpInputFormat *folder_format; /* NULL for a file, whose content tells its format */
  gboolean is_one_of_many;            /* of the files in a folder, which can do without it */
} FpFound;

/* An array of FpFound that owns the paths. */
GArray *fp_found_array_new (void);

/* Appends the files among `paths`, and the traces in the folders among them. A file that several
 * paths lead to is there once. */
gboolean
fp_find_traces (FpReadContext *context, const char *const *paths, GArray *found, GError **error);
