/* Tar and zip files. Reading one only unpacks it, and adds it to the context's `archives`. */
#pragma once

#include "base/fp-temp-folder.h"
#include "readers/fp-file-reader.h"

gboolean fp_archive_probe (const char *head, gsize length);
gboolean fp_archive_read (FpReadContext *context, FpInput *input, GError **error);

/* What was packed: the one file or folder at the top of the archive, or else all of it. */
char *fp_archive_get_root (const FpTempFolder *archive);

/* Makes a message name the archives rather than the folders that they were unpacked to. */
void fp_archives_relabel (const GPtrArray *archives, char **message);
