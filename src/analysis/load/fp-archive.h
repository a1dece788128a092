/* Tar and zip files. Reading one only unpacks it, and adds it to the context's `archives`. */
#pragma once

#include "base/fp-temp-folder.h"
#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_archive_format;

/* What was packed: the one file or folder at the top of the archive, or else all of it. */
char *fp_archive_get_root (const FpTempFolder *archive);

/* Makes a message name the archives rather than the folders that they were unpacked to. */
void fp_archives_relabel (const GPtrArray *archives, char **message);
