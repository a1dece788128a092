/* The files that make a recording, and how much of them to read: load options that own their lists.
 */
#pragma once

#include "load/fp-load.h"

/* No list is NULL. */
typedef struct
{
  GStrv paths;
  GStrv sysroots;
  GStrv symbol_files;
  FpReadOptions read;
} FpSources;

FpSources *fp_sources_new (const FpLoadOptions *options);
void fp_sources_free (FpSources *sources);

/* The result borrows the lists. */
FpLoadOptions fp_sources_get_options (const FpSources *sources);

/* A short name for one or more paths: "trace and 2 others". */
char *fp_name_paths (const char *const *paths);

/* A short name, with the range if there is one: "trace and 2 others", "trace, 1.00 s to 2.00 s". */
char *fp_sources_get_name (const FpSources *sources);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpSources, fp_sources_free)
