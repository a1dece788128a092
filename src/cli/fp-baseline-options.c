#include "cli/fp-baseline-options.h"

#include "calltree/fp-namesakes.h"

#include <glib/gi18n.h>

GOptionEntry *
fp_baseline_options_add_entries (FpBaselineOptions *options, const GOptionEntry *entries)
{
  const GOptionEntry own[] = {
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paths,
      N_ ("Compare with this recording; may repeat, for one of several parts"), N_ ("PATH") },
    { "baseline-from", 0, 0, G_OPTION_ARG_FILENAME, &options->from,
      N_ ("Start the baseline there; alone, it compares two ranges"), N_ ("TIME") },
    { "baseline-to", 0, 0, G_OPTION_ARG_FILENAME, &options->to, N_ ("End the baseline there"),
      N_ ("TIME") },
    { "baseline-thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->thread_patterns,
      N_ ("A thread of the baseline, instead of those with the same names"), N_ ("THREAD") },
    { "baseline-symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->symbol_files,
      N_ ("Names for the baseline, instead of those of --symbols"), N_ ("FILE") },
    { "normalize", 0, 0, G_OPTION_ARG_NONE, &options->normalize,
      N_ ("Scale the baseline to the same total") },
  };
  GArray *all = g_array_new (TRUE, TRUE, sizeof (GOptionEntry));

  for (; entries != NULL && entries->long_name != NULL; entries++)
    g_array_append_vals (all, entries, 1);
  g_array_append_vals (all, own, G_N_ELEMENTS (own));
  return (GOptionEntry *)(gpointer)g_array_free (all, FALSE);
}

gboolean
fp_baseline_options_are_given (const FpBaselineOptions *options)
{
  return options->paths != NULL || options->from != NULL || options->to != NULL
         || options->thread_patterns != NULL;
}

gboolean
fp_baseline_options_check (const FpBaselineOptions *options,
                           const FpInvocation *call,
                           GError **error)
{
  if (options->symbol_files != NULL && options->paths == NULL)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                         _ ("--baseline-symbols needs --baseline"));
  else if (fp_baseline_options_are_given (options) && call->output.format == FP_FORMAT_CALLGRIND)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                         _ ("The Callgrind format has no place for a baseline"));
  else
    return TRUE;
  return FALSE;
}

static gboolean
is_same_recording (const FpBaselineOptions *options, const FpInvocation *call)
{
  return options->paths == NULL
         || (options->symbol_files == NULL
             && g_strv_equal ((const char *const *)options->paths,
                              (const char *const *)call->input.paths));
}

/* A file with two columns compares by itself for people, but changes a machine format only when
 * asked to. */
static gboolean
uses_own_baseline (const FpBaselineOptions *options,
                   const FpInvocation *call,
                   const FpSelection *shown)
{
  return is_same_recording (options, call) && fp_recording_has_own_baseline (shown->recording)
         && fp_find_namesake_type (shown->metric->name, TRUE) != NULL
         && (options->paths != NULL || options->normalize
             || call->output.format & (FP_FORMAT_TEXT | FP_FORMAT_PICTURES));
}

static gboolean
check_metric (const FpMetric *metric, GError **error)
{
  if (metric->numerator.n_terms > 0)
    return TRUE;
  g_set_error (
      error, FP_ERROR, FP_ERROR_USAGE,
      _ ("There is no “%s” to compare. Choose an event type that both sides have with --metric"),
      metric->name);
  return FALSE;
}

gboolean
fp_baseline_options_load (const FpBaselineOptions *options,
                          const FpInvocation *call,
                          const FpSelection *shown,
                          FpSelection *baseline,
                          GError **error)
{
  const gboolean is_own = uses_own_baseline (options, call, shown);
  const gboolean is_same = is_same_recording (options, call);
  const FpSelectionOptions input = {
    .paths = options->paths,
    .sysroots = call->input.sysroots,
    .symbol_files
    = options->symbol_files != NULL ? options->symbol_files : call->input.symbol_files,
    .read = { .decoder = call->input.read.decoder,
              .n_folded_counts = call->input.read.n_folded_counts,
              .folds_inlined = call->input.read.folds_inlined },
    .sync = call->input.sync,
    .thread_patterns = options->thread_patterns,
    .from = options->from,
    .to = options->to,
    .metric_name = (char *)fp_find_namesake_type (shown->metric->name, is_own),
    .definitions = call->input.definitions,
  };

  if (!is_own && !fp_baseline_options_are_given (options))
    {
      if (options->normalize)
        g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE, _ ("--normalize needs a baseline"));
      return !options->normalize;
    }
  baseline->recording = is_same ? fp_recording_ref (shown->recording) : NULL;
  if (!(is_same ? fp_selection_choose (baseline, &input, error)
                : fp_selection_load (baseline, &input, &call->output, error))
      || !check_metric (baseline->metric, error))
    {
      g_prefix_error_literal (error, _ ("In the baseline: "));
      return FALSE;
    }
  if (options->thread_patterns == NULL)
    baseline->threads
        = fp_find_namesake_threads (baseline->recording, shown->recording, shown->threads);
  return TRUE;
}

FpCriticalPath *
fp_baseline_options_find_path (const FpBaselineOptions *options,
                               const FpSelection *baseline,
                               const FpCriticalPath *shown,
                               GError **error)
{
  if (options->thread_patterns != NULL && options->thread_patterns[1] != NULL)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                           _ ("A critical path takes one --baseline-thread"));
      return NULL;
    }
  if (options->thread_patterns != NULL)
    return fp_selection_find_path (baseline, options->thread_patterns[0], error);

  const FpThreadId thread
      = fp_find_namesake_thread (baseline->recording, shown->recording, shown->thread);
  if (thread != FP_NONE)
    return fp_critical_path_new (baseline->recording, thread, baseline->range, NULL, error);
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               _ ("No thread is named “%s”. Choose one with --baseline-thread"),
               shown->recording->threads.data[shown->thread].name);
  return NULL;
}

void
fp_baseline_options_clear (FpBaselineOptions *options)
{
  g_strfreev (options->paths);
  g_strfreev (options->symbol_files);
  g_strfreev (options->thread_patterns);
  g_free (options->from);
  g_free (options->to);
}
