/* The options that name a baseline, and the second invocation that they make. */
#pragma once

#include "cli/fp-invocation.h"
#include "critpath/fp-critical-path.h"

typedef struct
{
  GStrv paths;
  GStrv symbol_files;
  GStrv thread_patterns;
  char *from;
  char *to;
  gboolean normalize;

  /* After fp_baseline_options_load(); its `recording` is NULL if there is nothing to compare. It
   * borrows what was typed. */
  FpInvocation call;
} FpBaselineOptions;

/* The command's own entries, which may be NULL, and then these options. Free it with g_free(). */
GOptionEntry *fp_baseline_options_add_entries (FpBaselineOptions *options,
                                               const GOptionEntry *entries);

gboolean fp_baseline_options_are_given (const FpBaselineOptions *options);

/* After fp_invocation_parse(), and after fp_invocation_load(). */
gboolean fp_baseline_options_check (const FpBaselineOptions *options,
                                    const FpInvocation *call,
                                    GError **error);
gboolean
fp_baseline_options_load (FpBaselineOptions *options, const FpInvocation *call, GError **error);
void fp_baseline_options_clear (FpBaselineOptions *options);

/* The baseline's critical path that stands against that of `thread`. */
FpCriticalPath *fp_baseline_options_find_path (const FpBaselineOptions *options,
                                               const FpInvocation *call,
                                               FpThreadId thread,
                                               GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpBaselineOptions, fp_baseline_options_clear)
