#include "cli/fp-selection.h"

#include "base/fp-memory.h"
#include "base/fp-temp-folder.h"
#include "base/fp-text.h"
#include "cli/fp-option-values.h"
#include "cli/fp-terminal.h"
#include "cli/fp-thread-choice.h"
#include "eventtypes/fp-type-file.h"
#include "export/fp-overwrite.h"
#include "load/fp-load.h"

#include <glib/gi18n.h>

static gboolean
choose_range (FpSelection *selection, const FpSelectionOptions *options, GError **error)
{
  const FpRange whole = selection->recording->range;

  selection->range = FP_RANGE_ALL;
  if (options->from == NULL && options->to == NULL)
    return TRUE;
  if (!selection->recording->timed)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                           _ ("This recording has no times, so --from and --to do not apply"));
      return FALSE;
    }
  if (!fp_parse_range_options (options->from, options->to, whole.from, &selection->range, error))
    return FALSE;
  if (selection->range.from >= selection->range.to)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE, _ ("--from must be earlier than --to"));
      return FALSE;
    }
  if (selection->range.from > whole.to || selection->range.to < whole.from)
    {
      g_autofree char *message
          = g_strdup_printf (_ ("The range is outside the recording, which runs from %lld to %lld. "
                                "A time from its start needs a plus sign, as in +1.5s."),
                             (long long)whole.from, (long long)whole.to);
      fp_terminal_print_warning (message);
    }
  return TRUE;
}

gboolean
fp_selection_load_types (FpSelection *selection, const FpSelectionOptions *options, GError **error)
{
  if (selection->types != NULL)
    return TRUE;

  g_autofree char *path = fp_type_file_get_path ();
  g_autoptr (GError) damage = NULL;
  g_autoptr (GPtrArray) saved = fp_type_file_load (path, &damage);
  if (damage != NULL)
    fp_terminal_print_warning (damage->message);
  selection->types = fp_event_types_new (selection->recording, saved, options->definitions);

  /* The type that was asked for is the one that an error should name. */
  const FpEventType *wanted = options->metric_name != NULL
                                  ? fp_event_types_find (selection->types, options->metric_name)
                                  : NULL;
  if (wanted != NULL && wanted->status == FP_STATUS_MISTAKEN)
    return fp_event_type_check (wanted, error);
  for (guint i = 0; i < fp_event_types_get_count (selection->types); i++)
    {
      const FpEventType *type = fp_event_types_get (selection->types, i);

      if (type->origin == FP_ORIGIN_OPTION && type->status != FP_STATUS_UNAVAILABLE
          && !fp_event_type_check (type, error))
        return FALSE;
    }
  return TRUE;
}

static FpMetric *
answer_missing_type (const FpSelection *selection, const char *name, GError **error)
{
  static const char *const standard[]
      = { FP_TYPE_TIME, FP_TYPE_CPU, FP_TYPE_OFF_CPU, FP_TYPE_CALLS, FP_TYPE_SAMPLES, NULL };
  g_autoptr (GPtrArray) metrics = fp_event_types_list_metrics (selection->types);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < metrics->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", ((FpMetric *)metrics->pdata[i])->name);

  g_autofree char *message
      = g_strdup_printf (_ ("This recording has no event type “%s”. It has: %s"), name, list->str);
  if (strpbrk (name, " +*/") != NULL)
    {
      g_set_error (
          error, FP_ERROR, FP_ERROR_USAGE,
          _ ("%s. To use a formula, give it a name: --define 'mine=FORMULA' --metric mine"),
          message);
      return NULL;
    }
  if (!g_strv_contains (standard, name))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE, message);
      return NULL;
    }
  /* The question is a fair one, and its answer is unknown rather than zero. */
  fp_terminal_print_warning (message);
  return fp_metric_new (name, name, FP_UNIT_COUNT, &(FpSum){ 0 }, NULL);
}

FpMetric *
fp_selection_find_metric (FpSelection *selection,
                          const FpSelectionOptions *options,
                          const char *name,
                          GError **error)
{
  if (!fp_selection_load_types (selection, options, error))
    return NULL;

  const FpEventType *type = fp_event_types_find (selection->types, name);
  if (type == NULL)
    return answer_missing_type (selection, name, error);
  if (!fp_event_type_check (type, error))
    return NULL;

  g_autofree char *note = fp_event_type_describe_absent (type);
  if (note != NULL)
    fp_terminal_print_warning (note);
  return fp_metric_ref (type->metric);
}

static gboolean
choose_metric (FpSelection *selection, const FpSelectionOptions *options, GError **error)
{
  if (options->metric_name == NULL && options->definitions->len == 0)
    selection->metric = fp_metric_new_for_type (selection->recording, 0);
  else
    selection->metric = fp_selection_find_metric (selection, options,
                                                  options->metric_name != NULL
                                                      ? options->metric_name
                                                      : selection->recording->types.data[0].name,
                                                  error);
  return selection->metric != NULL;
}

static FpRecording *
load (const FpSelectionOptions *options, GError **error)
{
  const FpLoadOptions load_options = {
    .paths = (const char *const *)options->paths,
    .read = options->read,
    .symbols
    = { (const char *const *)options->sysroots, (const char *const *)options->symbol_files },
    .sync = options->sync,
  };
  FpProgress progress = { 0 };
  G_GNUC_UNUSED g_autoptr (FpProgressLine) line = fp_progress_line_new (&progress);
  g_autofree char *name = fp_text_sanitize (options->paths[0], -1);

  fp_memory_set_input (name);
  fp_temp_folders_remove_on_signals ();
  return fp_load (&load_options, &progress, NULL, error);
}

gboolean
fp_selection_choose (FpSelection *selection, const FpSelectionOptions *options, GError **error)
{
  if (!choose_range (selection, options, error))
    return FALSE;
  if (options->thread_patterns != NULL)
    {
      selection->threads
          = fp_choose_threads (selection->recording, options->thread_patterns, error);
      if (selection->threads == NULL)
        return FALSE;
    }
  return choose_metric (selection, options, error);
}

gboolean
fp_selection_load (FpSelection *selection,
                   const FpSelectionOptions *options,
                   const FpDestination *output,
                   GError **error)
{
  selection->recording = load (options, error);
  if (selection->recording == NULL
      || (fp_destination_is_file (output)
          && !fp_check_overwrite (output->path, selection->recording, options->sync.round_trip_file,
                                  error)))
    return FALSE;
  for (guint i = 0; i < selection->recording->warnings->len; i++)
    fp_terminal_print_warning (selection->recording->warnings->pdata[i]);
  return fp_selection_choose (selection, options, error);
}

void
fp_selection_clear (FpSelection *selection)
{
  g_clear_pointer (&selection->types, fp_event_types_unref);
  g_clear_pointer (&selection->recording, fp_recording_unref);
  g_clear_pointer (&selection->threads, g_array_unref);
  g_clear_pointer (&selection->metric, fp_metric_unref);
}

FpTreeQuery
fp_selection_get_query (const FpSelection *selection)
{
  FpTreeQuery query = { selection->range };

  if (selection->threads != NULL)
    {
      query.threads = (const FpThreadId *)selection->threads->data;
      query.n_threads = selection->threads->len;
    }
  return query;
}

FpCriticalPath *
fp_selection_find_path (const FpSelection *selection, const char *pattern, GError **error)
{
  const FpThreadId thread
      = fp_choose_thread (selection->recording, selection->range, pattern, error);

  return thread != FP_NONE
             ? fp_critical_path_new (selection->recording, thread, selection->range, NULL, error)
             : NULL;
}
