#include "cli/fp-path-report.h"

#include "base/fp-text.h"
#include "cli/fp-print.h"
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

FpCriticalPath *
fp_invocation_find_path (const FpInvocation *call, const char *pattern, GError **error)
{
  const FpThreadId thread = fp_invocation_find_thread (call, pattern, error);

  return thread != FP_NONE
             ? fp_critical_path_new (call->recording, thread, call->range, NULL, error)
             : NULL;
}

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
print_text (FpOutput *output, gconstpointer data)
{
  const Report *report = data;
  const FpPathSummary *summary = report->summary;
  const FpCriticalPath *path = summary->path;
  g_autofree char *length = fp_format_duration ((double)fp_critical_path_get_length (path));

  g_string_append_printf (output->text, _ ("Critical path of %s: %s\n\nLargest contributors\n"),
                          path->recording->threads.data[path->thread].label, length);
  for (gsize i = 0; i < summary->contributors.len
                    && is_shown (report, i, summary->contributors.data[i].portion.time)
                    && fp_output_drain (output);
       i++)
    {
      g_autofree char *sentence = fp_contributor_describe (&summary->contributors.data[i], path);

      print_time (output->text, summary->contributors.data[i].portion.time);
      g_string_append_printf (output->text, "%s\n", sentence);
    }
  print_notes (output->text, summary);
  for (int kind = 0; kind < FP_N_SETS; kind++)
    {
      g_string_append_printf (output->text, "\n%s\n", _ (sets[kind].heading));
      print_set (output, report, &summary->sets[kind]);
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
  fp_json_begin_object (json, NULL);
  fp_json_add_thread (json, recording, contributor->portion.thread);
  fp_json_add_string (json, "function",
                      contributor->function != FP_NONE
                          ? fp_functions_get (recording->functions, contributor->function)->name
                          : NULL);
  fp_json_add_string (json, "state", fp_state_get_nick (contributor->state));
  add_interrupt (json, recording, contributor->portion.thread, contributor->interrupt);
  fp_json_add_int (json, "time", contributor->portion.time);
  fp_json_begin_object (json, "longest");
  add_range (json, contributor->portion.longest);
  fp_json_end_object (json);
  fp_json_end_object (json);
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const FpPathSummary *summary = ((const Report *)data)->summary;
  const FpCriticalPath *path = summary->path;

  add_range (json, path->range);
  fp_json_begin_object (json, "thread");
  fp_json_add_thread (json, path->recording, path->thread);
  fp_json_end_object (json);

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
}

gboolean
fp_report_path (const FpInvocation *call, FpCriticalPath *path, gsize n_rows, GError **error)
{
  g_autoptr (FpPathSummary) summary = fp_path_summary_new (path, NULL, error);

  return summary != NULL
         && fp_invocation_report (call, &(FpReport){ print_text, print_json },
                                  &(Report){ summary, n_rows }, error);
}
