#include "cli/reports/fp-path-report.h"

#include "base/fp-text.h"
#include "cli/reports/fp-print.h"
#include "critpath/fp-path-changes.h"
#include "critpath/fp-path-notes.h"
#include "critpath/fp-path-words.h"

#include <glib/gi18n.h>

#define TIME_WIDTH 10
#define SHARE_WIDTH 6
#define BAR_WIDTH 20

/* Text leaves out what is smaller, unless all is asked for. */
#define MIN_SHARE 0.01

typedef struct
{
  const FpPathSummary *summary;
  gsize n_rows;
  const FpCriticalPath *baseline; /* or NULL */
  const FpPathChanges *changes;
} Report;

static const struct
{
  const char *key;
  const char *heading;
} sets[FP_N_SETS] = {
  [FP_SET_BY_THREAD] = { "by_thread", N_ ("By thread") },
  [FP_SET_BY_STATUS] = { "by_status", N_ ("By status") },
  [FP_SET_BY_PROCESS] = { "by_process", N_ ("By process name") },
};

static double
get_share (const Report *report, gint64 time)
{
  return (double)time / (double)fp_critical_path_get_length (report->summary->path);
}

static gboolean
is_shown (const Report *report, gsize rank, gint64 time)
{
  return report->n_rows == G_MAXSIZE
         || (rank < report->n_rows && (rank == 0 || get_share (report, time) >= MIN_SHARE));
}

static void
print_time (GString *line, gint64 time)
{
  g_autofree char *text = fp_format_duration ((double)time);

  fp_print_cell (line, TIME_WIDTH, text);
}

static void
print_weighted (
    GString *line, const Report *report, gint64 time, const char *block, const char *label)
{
  g_autofree char *share = fp_format_share (get_share (report, time));
  g_autoptr (GString) bar = g_string_new (NULL);

  for (long i = lround (BAR_WIDTH * get_share (report, time)); i > 0; i--)
    g_string_append (bar, block);
  print_time (line, time);
  fp_print_cell (line, SHARE_WIDTH, share);
  fp_print_cell (line, -BAR_WIDTH, bar->str);
  g_string_append_printf (line, "%s\n", label);
}

static void
print_set (FpOutput *output, const Report *report, const FpPathSet *set)
{
  gint64 rest = 0;
  gulong n_rest = 0;

  for (gsize i = 0, rank = 0; i < set->rows.len && fp_output_drain (output);
       i += 1 + set->rows.data[i].n_children, rank++)
    {
      const FpSetRow *row = &set->rows.data[i];

      if (!is_shown (report, rank, row->time))
        {
          rest += row->time;
          n_rest++;
          continue;
        }
      print_weighted (output->text, report, row->time, "█", row->label);
      for (guint32 j = 1; j <= row->n_children && is_shown (report, j, row[j].time); j++)
        {
          g_autofree char *label = g_strconcat ("  ", row[j].label, NULL);
          print_weighted (output->text, report, row[j].time, "░", label);
        }
    }
  if (n_rest > 0)
    {
      g_autofree char *label
          = g_strdup_printf (ngettext ("(%'lu more)", "(%'lu more)", n_rest), n_rest);
      print_weighted (output->text, report, rest, "█", label);
    }
}

static void
print_notes (GString *text, const FpPathSummary *summary)
{
  g_autoptr (GArray) notes = fp_path_summary_list_notes (summary);

  if (notes->len > 0)
    g_string_append_printf (text, "\n%s\n", _ ("Notes"));
  for (guint i = 0; i < notes->len; i++)
    {
      const FpPathNote *note = &g_array_index (notes, FpPathNote, i);
      g_string_append_printf (text, "  %s\n    %s\n", note->text, note->detail);
    }
}

static void
print_contributors (FpOutput *output, const Report *report)
{
  const FpContributors *contributors = &report->summary->contributors;
  const FpCriticalPath *path = report->summary->path;

  if (report->summary->lead.portion.time > 0)
    {
      g_autofree char *lead = fp_contributor_describe_lead (&report->summary->lead, path);
      g_string_append_printf (output->text, "  %s\n", lead);
    }
  for (gsize i = 0;
       i < contributors->len && is_shown (report, i, contributors->data[i].portion.time)
       && fp_output_drain (output);
       i++)
    {
      g_autofree char *sentence = fp_contributor_describe (&contributors->data[i], path);
      g_autofree char *origin = fp_contributors_describe_origin (contributors, i, path->recording);

      print_time (output->text, contributors->data[i].portion.time);
      g_string_append_printf (output->text, "%s\n", sentence);
      if (origin == NULL)
        continue;
      fp_print_cell (output->text, TIME_WIDTH, "");
      g_string_append_printf (output->text, "  %s\n", origin);
    }
}

static void
print_changes (FpOutput *output, const Report *report, const char *heading, const GArray *changes)
{
  const char *const columns[] = { _ ("Before"), _ ("After"), _ ("Change") };

  g_string_append_c (output->text, '\n');
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    fp_print_cell (output->text, TIME_WIDTH, columns[i]);
  g_string_append_printf (output->text, "%s\n", heading);
  for (guint i = 0; i < changes->len && fp_output_drain (output); i++)
    {
      const FpPathChange *change = &g_array_index (changes, FpPathChange, i);
      const gint64 growth = change->after - change->before;
      g_autofree char *size = fp_format_duration ((double)ABS (growth));
      g_autofree char *signed_size = g_strconcat (growth > 0   ? "+"
                                                  : growth < 0 ? "−"
                                                               : "",
                                                  size, NULL);

      if (growth == 0 && i == 0)
        g_string_append_printf (output->text, "  %s\n", _ ("Nothing changed."));
      if (growth == 0 || !is_shown (report, i, ABS (growth)))
        break;
      print_time (output->text, change->before);
      print_time (output->text, change->after);
      fp_print_cell (output->text, TIME_WIDTH, signed_size);
      g_string_append_printf (output->text, "%s\n", change->label);
    }
}

static void
print_text (FpOutput *output, gconstpointer data)
{
  const Report *report = data;
  const FpCriticalPath *path = report->summary->path;
  const FpCriticalPath *baseline = report->baseline;
  g_autofree char *length = fp_format_duration ((double)fp_critical_path_get_length (path));

  /* Translators: a thread and a duration */
  g_string_append_printf (output->text, _ ("Critical path of %s: %s\n"),
                          path->recording->threads.data[path->thread].label, length);
  if (baseline != NULL)
    {
      g_autofree char *before = fp_format_duration ((double)fp_critical_path_get_length (baseline));

      /* Translators: a thread and a duration */
      g_string_append_printf (output->text, _ ("In the baseline, of %s: %s\n"),
                              baseline->recording->threads.data[baseline->thread].label, before);
      print_changes (output, report, _ ("Largest changes"), report->changes->contributors);
    }
  g_string_append_printf (output->text, "\n%s\n", _ ("Largest contributors"));
  print_contributors (output, report);
  print_notes (output->text, report->summary);
  for (int kind = 0; kind < FP_N_SETS; kind++)
    if (baseline != NULL)
      print_changes (output, report, _ (sets[kind].heading), report->changes->sets[kind]);
    else
      {
        g_string_append_printf (output->text, "\n%s\n", _ (sets[kind].heading));
        print_set (output, report, &report->summary->sets[kind]);
      }
}

static void
add_range (FpJsonWriter *json, FpRange range)
{
  fp_json_add_int (json, "start", range.from);
  fp_json_add_int (json, "end", range.to);
}

static void
add_interrupt (FpJsonWriter *json, const FpRecording *recording, FpThreadId thread, FpNameId name)
{
  if (name != FP_NO_NAME)
    fp_json_add_string (
        json, "interrupt",
        fp_capture_get_name (recording->hosts.data[recording->threads.data[thread].host].capture,
                             name));
}

static void
add_thread_object (FpJsonWriter *json,
                   const char *key,
                   const FpRecording *recording,
                   FpThreadId thread)
{
  if (thread == FP_NONE)
    return;
  fp_json_begin_object (json, key);
  fp_json_add_thread (json, recording, thread);
  fp_json_end_object (json);
}

static void
add_holders (FpJsonWriter *json, const FpRecording *recording, const FpCpuHolders *holders)
{
  gint64 idle = 0;

  fp_json_begin_array (json, "preempted_by");
  for (gsize i = 0; i < holders->list.len; i++)
    {
      const FpCpuHolder *holder = &holders->list.data[i];

      if (holder->thread == FP_NONE)
        {
          idle = holder->time;
          continue;
        }
      fp_json_begin_object (json, NULL);
      fp_json_add_thread (json, recording, holder->thread);
      fp_json_add_int (json, "time", holder->time);
      fp_json_end_object (json);
    }
  fp_json_end_array (json);
  fp_json_add_int (json, "cpu_idle", idle);
}

static void
add_segment (FpJsonWriter *json, const FpCriticalPath *path, gsize position)
{
  const FpSpan *span = &path->spans.data[position];
  const FpSpanCause *cause = &path->causes.data[position];

  fp_json_begin_object (json, NULL);
  add_range (json, span->range);
  fp_json_add_thread (json, path->recording, span->thread);
  fp_json_add_string (json, "state", fp_state_get_nick (span->state));
  add_interrupt (json, path->recording, span->thread, cause->interrupt);
  if (cause->gap != FP_GAP_NONE)
    fp_json_add_string (json, "unexplained", fp_gap_get_key (cause->gap));
  if (cause->guess != FP_GUESS_NONE)
    fp_json_add_string (json, "guess", fp_guess_get_key (cause->guess));
  add_thread_object (json, "on_behalf_of", path->recording, cause->client);
  if (span->state == FP_STATE_PREEMPTED)
    {
      g_auto (FpCpuHolders) holders = { 0 };

      fp_cpu_holders_add (&holders, path, position);
      fp_cpu_holders_sort (&holders);
      fp_json_add_int_or_null (json, "cpu", cause->cpu, cause->cpu != FP_NONE);
      add_holders (json, path->recording, &holders);
    }
  fp_json_end_object (json);
}

/* Leaves the row's object and its children open. */
static void
begin_row (FpJsonWriter *json, const FpSetRow *row)
{
  fp_json_begin_object (json, NULL);
  fp_json_add_string (json, "name", row->name);
  fp_json_add_int (json, "time", row->time);
  fp_json_begin_array (json, "children");
}

static void
end_row (FpJsonWriter *json)
{
  fp_json_end_array (json);
  fp_json_end_object (json);
}

static void
add_set (FpJsonWriter *json, const char *key, const FpPathSet *set)
{
  fp_json_begin_array (json, key);
  for (gsize i = 0; i < set->rows.len; i += 1 + set->rows.data[i].n_children)
    {
      begin_row (json, &set->rows.data[i]);
      for (guint32 j = 1; j <= set->rows.data[i].n_children; j++)
        {
          begin_row (json, &set->rows.data[i + j]);
          end_row (json);
        }
      end_row (json);
    }
  fp_json_end_array (json);
}

static void
add_contributor (FpJsonWriter *json, const FpRecording *recording, const FpContributor *contributor)
{
  const FpFunction *function = fp_contributor_get_function (contributor, recording);
  g_autoptr (GArray) stack = fp_contributor_list_functions (contributor, recording);

  fp_json_begin_object (json, NULL);
  fp_json_add_thread (json, recording, contributor->portion.thread);
  fp_json_add_string (json, "scope", fp_scope_get_key (contributor->scope));
  fp_json_add_string (json, "function", function != NULL ? function->name : NULL);
  fp_json_begin_array (json, "stack");
  for (guint i = 0; i < stack->len; i++)
    fp_json_add_string (
        json, NULL,
        fp_functions_get (recording->functions, g_array_index (stack, FpFunctionId, i))->name);
  fp_json_end_array (json);
  fp_json_add_string (json, "state", fp_state_get_nick (contributor->state));
  add_interrupt (json, recording, contributor->portion.thread, contributor->interrupt);
  fp_json_add_int (json, "time", contributor->portion.time);
  fp_json_add_int (json, "guessed", contributor->guessed);
  add_thread_object (json, "on_behalf_of", recording, contributor->client);
  fp_json_begin_object (json, "longest");
  add_range (json, contributor->portion.longest);
  fp_json_end_object (json);
  fp_json_end_object (json);
}

static void
add_changes (FpJsonWriter *json, const char *key, const GArray *changes)
{
  fp_json_begin_array (json, key);
  for (guint i = 0; i < changes->len; i++)
    {
      const FpPathChange *change = &g_array_index (changes, FpPathChange, i);

      fp_json_begin_object (json, NULL);
      fp_json_add_string (json, "name", change->name);
      fp_json_add_int (json, "before", change->before);
      fp_json_add_int (json, "after", change->after);
      fp_json_add_int (json, "change", change->after - change->before);
      fp_json_end_object (json);
    }
  fp_json_end_array (json);
}

static void
add_baseline (FpJsonWriter *json, const Report *report)
{
  fp_json_begin_object (json, "baseline");
  add_range (json, report->baseline->range);
  add_thread_object (json, "thread", report->baseline->recording, report->baseline->thread);
  add_changes (json, "contributors", report->changes->contributors);
  for (int kind = 0; kind < FP_N_SETS; kind++)
    add_changes (json, sets[kind].key, report->changes->sets[kind]);
  fp_json_end_object (json);
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const Report *report = data;
  const FpPathSummary *summary = report->summary;
  const FpCriticalPath *path = summary->path;

  add_range (json, path->range);
  add_thread_object (json, "thread", path->recording, path->thread);

  fp_json_begin_array (json, "segments");
  for (gsize i = 0; i < path->spans.len && fp_output_drain (output); i++)
    add_segment (json, path, i);
  fp_json_end_array (json);

  for (int kind = 0; kind < FP_N_SETS; kind++)
    add_set (json, sets[kind].key, &summary->sets[kind]);

  fp_json_begin_array (json, "contributors");
  for (gsize i = 0; i < summary->contributors.len && fp_output_drain (output); i++)
    add_contributor (json, path->recording, &summary->contributors.data[i]);
  fp_json_end_array (json);
  if (report->baseline != NULL)
    add_baseline (json, report);
}

gboolean
fp_report_path (const FpDestination *output, const FpPathReport *what, GError **error)
{
  g_autoptr (FpPathSummary) summary = fp_path_summary_new (what->path, NULL, error);
  g_auto (FpPathChanges) changes = { 0 };

  if (summary == NULL)
    return FALSE;
  if (what->baseline != NULL)
    changes = fp_path_changes_find (what->baseline, what->path, what->normalize);
  return fp_destination_report (output, &(FpReport){ print_text, print_json },
                                &(Report){ summary, what->n_rows, what->baseline, &changes },
                                error);
}
