/* The options that name a baseline, and the second selection that they make. */
#pragma once

#include "cli/fp-invocation.h"

typedef struct
{
  GStrv paths;
  GStrv symbol_files;
  GStrv thread_patterns;
  char *from;
  char *to;
  gboolean normalize;
} FpBaselineOptions;

/* The command's own entries, which may be NULL, and then these options. Free it with g_free(). */
GOptionEntry *fp_baseline_options_add_entries (FpBaselineOptions *options,
                                               const GOptionEntry *entries);

gboolean fp_baseline_options_are_given (const FpBaselineOptions *options);

/* After fp_invocation_parse(). */
gboolean fp_baseline_options_check (const FpBaselineOptions *options,
                                    const FpInvocation *call,
                                    GError **error);
void fp_baseline_options_clear (FpBaselineOptions *options);

/* Fills in what stands against `shown`. Its `recording` stays NULL if there is nothing to compare.
 */
gboolean fp_baseline_options_load (const FpBaselineOptions *options,
                                   const FpInvocation *call,
                                   const FpSelection *shown,
                                   FpSelection *baseline,
                                   GError **error);

/* The baseline's critical path that stands against `shown`. */
FpCriticalPath *fp_baseline_options_find_path (const FpBaselineOptions *options,
                                               const FpSelection *baseline,
                                               const FpCriticalPath *shown,
                                               GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpBaselineOptions, fp_baseline_options_clear)
