/* Finds the files on this machine that describe a traced binary. */
#pragma once

#include "symbols/fp-symbol-file.h"

typedef struct
{
  FpElf *best;        /* the debug file, or else the binary, or NULL */
  FpElf *code;        /* the binary itself, or NULL */
  char *other_build;  /* the first file that was passed over as another build, or NULL */
  char *unreadable;   /* likewise for one that could not be read, */
  GError *read_error; /* and why */
} FpBinarySearch;

/* Tries the ELF files among `files`, and claims those that are meant for this binary; then
 * `sysroots`; then the recorded path, if `may_be_local`. */
void fp_binary_search_run (FpBinarySearch *search,
                           const FpBinary *binary,
                           gboolean may_be_local,
                           const char *const *sysroots,
                           const GPtrArray *files);
void fp_binary_search_clear (FpBinarySearch *search);

/* The path in a sysroot that is the binary's with `suffix`, or NULL. */
char *fp_binary_search_find_listing (const FpBinary *binary,
                                     const char *suffix,
                                     const char *const *sysroots);

/* Where `perf record` keeps a copy of each binary, by a build id of 3 digits or more. */
char *fp_binary_search_get_cached_path (const char *build_id, const char *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpBinarySearch, fp_binary_search_clear)
