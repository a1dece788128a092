/* Files by what they are, rather than by what they are called. */
#pragma once

#include "base/fp-index.h"

/* Whether both exist, and are one file or folder. */
gboolean fp_is_same_file (const char *a, const char *b);

/* Whether `path` is a folder, or a regular file, that is not yet in `visited` by any name. Adds it.
 */
gboolean fp_visit_folder (FpIndex *visited, const char *path);
gboolean fp_visit_file (FpIndex *visited, const char *path);

/* Sorts an array of paths by their bytes. */
void fp_sort_paths (GPtrArray *paths);

/* `depth` is 0 for what lies directly in the folder. */
typedef gboolean (*FpEntryFilter) (const char *name, guint depth);

/* The sorted paths of at most `limit` regular files below `folder`. It follows links, and enters
 * each folder once. `filter`, which may be NULL, must accept a file and the folders above it. */
GPtrArray *
fp_list_files (const char *folder, FpEntryFilter filter, guint limit, GCancellable *cancellable);

/* Flamepath marks what it has exported with an extended attribute, where the file system has them.
 */
void fp_file_mark_as_export (int fd);
gboolean fp_file_is_export (const char *path);
