/* What can be told of a trace's folder without parsing its metadata. */
#pragma once

#include "base/fp-base.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct
{
  char *path;
  char *metadata_path;
  char *uuid; /* from the header of LTTng's metadata packets, or NULL */
  gboolean is_ctf2;
  gsize n_metadata_bytes;
  GPtrArray *stream_paths; /* sorted */
  gsize n_bytes;           /* in those */
} FpCtfFolder;

/* Fails if the folder or its metadata cannot be read. */
FpCtfFolder *fp_ctf_folder_new (const char *path, GError **error);
void fp_ctf_folder_free (FpCtfFolder *folder);

/* An FpCtfFolder for each path that can be read, and a sentence in `problems` for the others. */
GPtrArray *fp_ctf_open_folders (const char *const *paths, GPtrArray *problems);

/* Whether the four bytes begin a packet of events, in either byte order. */
static inline gboolean
fp_ctf_is_packet_magic (const void *bytes)
{
  return memcmp (bytes, "\xc1\xfc\x1f\xc1", 4) == 0 || memcmp (bytes, "\xc1\x1f\xfc\xc1", 4) == 0;
}

/* 0 if there is no such file. */
static inline gsize
fp_ctf_get_file_size (const char *path)
{
  GStatBuf status;
  return g_stat (path, &status) == 0 && S_ISREG (status.st_mode) ? status.st_size : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfFolder, fp_ctf_folder_free)
