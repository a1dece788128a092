/* Stops a load that would not fit in memory, before the machine swaps or an allocation fails. */
#pragma once

#include "base/fp-progress.h"

#define FP_MEMORY_ERROR (fp_memory_error_quark ())
GQuark fp_memory_error_quark (void);

typedef enum
{
  FP_MEMORY_ERROR_TOO_LARGE, /* loading a range is the cure */
  FP_MEMORY_ERROR_EXHAUSTED, /* it is not */
} FpMemoryError;

/* For a program with one input, which the error then names. */
void fp_memory_set_input (const char *name);

/* Around a load of which a range would take less memory. Loads may overlap. */
void fp_memory_begin_advising_range (void);
void fp_memory_end_advising_range (void);

/* Says how much memory there is, and what to do about it. */
GError *fp_memory_error_new (void);

typedef struct
{
  const FpProgress *progress; /* or NULL, if what is left says nothing of what it will take */
  gsize resident_at_start;
  gsize n_bytes_to_check; /* of input, until the next look */
  GError *error;
} FpMemoryGuard;

void fp_memory_guard_init (FpMemoryGuard *guard, const FpProgress *progress);

/* Call it for every batch of input. Returns FALSE, with the guard's `error` set for the caller to
 * take, once memory is nearly gone or the rest is sure not to fit. */
gboolean fp_memory_guard_check (FpMemoryGuard *guard, gsize n_bytes);

/* The least of what the machine has available and what the process's control groups allow it.
 * `root` is where /proc and /sys are: "/". */
gsize fp_memory_get_available (const char *root);

/* How much more the process can take: the least of that and what its own limits allow. */
gsize fp_memory_get_room (void);
