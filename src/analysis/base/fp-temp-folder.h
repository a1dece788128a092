/* A private temporary folder, removed with all in it when it is freed or the program exits. */
#pragma once

#include "base/fp-base.h"

typedef struct
{
  char *path;
  char *label; /* what it stands for in messages */
} FpTempFolder;

FpTempFolder *fp_temp_folder_new (const char *label, GError **error);

/* A single file that is removed in the same way, and is open for writing as `fd`. `template` is its
 * path, and ends in XXXXXX. A failure sets errno. */
FpTempFolder *fp_temp_folder_new_file (const char *template, int mode, int *fd);
void fp_temp_folder_free (FpTempFolder *folder);

/* Makes or empties a file, and the folders above it. `path` must be inside a temporary folder. */
GOutputStream *fp_temp_folder_create_file (const char *path, GError **error);

/* For a program's main(): from now on, a signal that ends it removes the folders first. */
void fp_temp_folders_remove_on_signals (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpTempFolder, fp_temp_folder_free)
