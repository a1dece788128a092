/* The binaries that samples fell in, and the places in them. Each place gets its rule for unwinding
 * and its names once, whichever process ran it. */
#pragma once

#include "readers/perf/data/fp-perf-metadata.h"
#include "symbols/fp-binary-search.h"
#include "symbols/fp-frame-rules.h"
#include "symbols/fp-symbols.h"

typedef enum
{
  FP_PERF_CODE_FILE,      /* its places are offsets; those of the others are addresses */
  FP_PERF_CODE_GENERATED, /* what one process has in anonymous memory */
  FP_PERF_CODE_KERNEL,
  FP_PERF_CODE_UNKNOWN, /* in no mapping, or in a virtual machine */
} FpPerfCodeKind;

typedef struct FpPerfBinary FpPerfBinary;

typedef struct
{
  FpPerfBinary *binary;
  guint64 offset;
  gboolean is_return_address; /* so the instruction that counts is the one before */
  guint32 serial;
  const FpFrameRule *rule; /* or NULL */
  /* NULL-terminated: the function, and then those inlined into it. A function with no name is "".
   * It is NULL until fp_perf_binaries_name_places(). */
  const char **names;
} FpPerfPlace;

struct FpPerfBinary
{
  FpPerfCodeKind kind;
  FpBinary recorded;
  gint64 pid;    /* of generated code */
  guint64 inode; /* or 0 */

  GMutex lock; /* for the rest, while places are added */
  gboolean was_searched;
  FpBinarySearch search;
  FpFrameRules *rules;
  FpSymbolTable *stubs;
  FpIndex place_by_offset;
  GPtrArray *places;
  guint n_named;
  GHashTable *names; /* by the address of a symbol's text */
};

typedef struct FpPerfBinaries FpPerfBinaries;

/* The first two must outlast the result. */
FpPerfBinaries *fp_perf_binaries_new (const FpPerfMetadata *metadata,
                                      const FpSymbolOptions *options,
                                      gboolean folds_inlined);
void fp_perf_binaries_free (FpPerfBinaries *self);

/* The processor whose stacks were copied, or NULL if none were, or they cannot be unwound. */
const FpProcessor *fp_perf_binaries_get_processor (const FpPerfBinaries *self);

/* Whether the file was recorded on this machine, as far as it tells. */
gboolean fp_perf_metadata_is_local (const FpPerfMetadata *metadata);

/* It is added if new. With no `build_id`, it has the one that the metadata lists. */
FpPerfBinary *fp_perf_binaries_get (FpPerfBinaries *self,
                                    FpPerfCodeKind kind,
                                    const char *path,
                                    const char *build_id);

/* Several threads may call this one at once. The first place of a binary opens it. */
const FpPerfPlace *fp_perf_binaries_get_place (FpPerfBinaries *self,
                                               FpPerfBinary *binary,
                                               guint64 offset,
                                               gboolean is_return_address);

/* Names the places that are new, in several binaries at once. */
void fp_perf_binaries_name_places (FpPerfBinaries *self);
