/* The table from the frames of a recording's captures to functions. A function is a name in a
 * binary, whichever process or host ran it. Filled once, then immutable. */
#pragma once

#include "model/fp-capture.h"

typedef guint32 FpFunctionId;
typedef struct FpFunctions FpFunctions;

typedef struct
{
  const char *name;   /* "0x4033a7" or "gzip+0x4290" where `is_unnamed` */
  const char *binary; /* a path, or "" */
  const char *file;   /* the source file, or "" */
  guint32 line;       /* or 0 */
  gboolean is_unnamed;
  gboolean is_per_file; /* another file's function of this name is another function */
} FpFunction;

typedef enum
{
  FP_MISSING_NOT_FOUND,
  FP_MISSING_OTHER_BUILD, /* the file that was found has another build id */
  FP_MISSING_STRIPPED,
  FP_MISSING_NO_MAPPING, /* the trace does not say which binary holds the addresses */
} FpMissingReason;

/* A binary that was wanted for names, and did not give them. The costliest is listed first. */
typedef struct
{
  char *path; /* sanitised; "" for FP_MISSING_NO_MAPPING */
  FpMissingReason reason;
  guint n_addresses;
} FpMissingBinary;

/* Where source files may lie. Each list is NULL-terminated, or NULL. */
typedef struct
{
  GStrv sysroots;
  GStrv folders;
} FpSourcePlaces;

FpFunctions *fp_functions_new (FpCapture *const *captures, guint n_captures);
FpFunctions *fp_functions_ref (FpFunctions *functions);
void fp_functions_unref (FpFunctions *functions);

/* Copies the strings. Frames with the same name and binary file name get the same function. */
void fp_functions_bind (FpFunctions *functions,
                        guint capture,
                        FpFrameId frame,
                        const FpFunction *function);
void fp_functions_add_missing (FpFunctions *functions,
                               const char *path,
                               FpMissingReason reason,
                               guint n_addresses);
void fp_functions_warn (FpFunctions *functions, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The binaries and symbol files that were read for names, as paths. */
void fp_functions_add_input (FpFunctions *functions, const char *path);
const GPtrArray *fp_functions_get_inputs (const FpFunctions *functions);

/* Takes the lists. */
void fp_functions_set_source_places (FpFunctions *functions, FpSourcePlaces places);
const FpSourcePlaces *fp_functions_get_source_places (const FpFunctions *functions);

guint fp_functions_get_count (const FpFunctions *functions);
const FpFunction *fp_functions_get (const FpFunctions *functions, FpFunctionId id);

/* Indexed by that capture's FpFrameId. */
const FpFunctionId *fp_functions_get_by_frame (const FpFunctions *functions, guint capture);
const FpMissingBinary *fp_functions_get_missing (const FpFunctions *functions, guint *n_missing);
const GPtrArray *fp_functions_get_warnings (const FpFunctions *functions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpFunctions, fp_functions_unref)
