#include "cli/fp-commands.h"
#include "cli/reports/fp-print.h"
#include "readers/fp-events.h"

#include <glib/gi18n.h>

#define NANOSECONDS_PER_SECOND 1000000000

typedef struct
{
  const FpRecording *recording;
  FpEventQuery query;
  gint64 limit;
} Request;

typedef struct
{
  const FpRecording *recording;
  FpOutput *output;
  FpJsonWriter *json; /* NULL for text */
  gint64 n_left;
} Printer;

static void
print_line (const Printer *printer, const FpRawEvent *event)
{
  const FpRecording *recording = printer->recording;
  const guint64 offset
      = (guint64)MAX (event->time, recording->range.from) - (guint64)recording->range.from;
  g_autofree char *fields = fp_raw_event_format_fields (event);
  g_autofree char *cpu = event->cpu != FP_NONE ? g_strdup_printf ("[%03u]", event->cpu) : NULL;
  g_autofree char *nobody = recording->hosts.len > 1
                                ? g_strconcat (recording->hosts.data[event->host].name, ":-", NULL)
                                : g_strdup ("-");
  GString *line = printer->output->text;

  g_string_append_printf (line, "+%" G_GUINT64_FORMAT ".%09" G_GUINT64_FORMAT "s  ",
                          offset / NANOSECONDS_PER_SECOND, offset % NANOSECONDS_PER_SECOND);
  fp_print_cell (line, -5, cpu != NULL ? cpu : "");
  fp_print_cell (line, -24,
                 event->thread != FP_NONE ? recording->threads.data[event->thread].label : nobody);
  g_string_append_printf (line, "%s%s%s\n", event->name, *fields != '\0' ? "  " : "", fields);
}

static void
print_object (const Printer *printer, const FpRawEvent *event)
{
  const FpRecording *recording = printer->recording;
  const FpThreadInfo *thread
      = event->thread != FP_NONE ? &recording->threads.data[event->thread] : NULL;
  FpJsonWriter *json = printer->json;

  fp_json_begin_object (json, NULL);
  fp_json_add_int (json, "time", event->time);
  fp_json_add_string (json, "host", recording->hosts.data[event->host].name);
  fp_json_add_int_or_null (json, "cpu", event->cpu, event->cpu != FP_NONE);
  fp_json_add_int_or_null (json, "thread_id", event->thread, thread != NULL);
  fp_json_add_int_or_null (json, "tid", thread != NULL ? thread->data->tid : 0,
                           thread != NULL && thread->data->tid >= 0);
  fp_json_add_string (json, "name", thread != NULL ? thread->name : NULL);
  fp_json_add_string (json, "event", event->name);
  fp_raw_event_write_fields (event, json, "fields");
  fp_json_end_object (json);
}

static gboolean
print_event (const FpRawEvent *event, gpointer user_data)
{
  Printer *printer = user_data;

  (printer->json != NULL ? print_object : print_line) (printer, event);
  return fp_output_drain (printer->output) && --printer->n_left > 0;
}

static void
print_events (FpOutput *output, FpJsonWriter *json, const Request *request)
{
  Printer printer = { request->recording, output, json, request->limit };
  g_autoptr (GError) error = NULL;

  if (!fp_events_foreach (request->recording, &request->query, print_event, &printer, NULL, NULL,
                          &error)
      && output->error == NULL)
    output->error = g_steal_pointer (&error);
}

static void
print_text (FpOutput *output, gconstpointer request)
{
  print_events (output, NULL, request);
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer request)
{
  fp_json_begin_array (json, "events");
  print_events (output, json, request);
  fp_json_end_array (json);
}

gboolean
fp_events_command (FpInvocation *call, GError **error)
{
  g_auto (FpSelection) selection = { 0 };
  g_autofree char *match = NULL;
  gint64 limit = G_MAXINT64;
  const GOptionEntry entries[] = {
    { "match", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&match,
      N_ ("Only events whose name or fields contain TEXT, in any case"), N_ ("TEXT") },
    { "limit", 0, 0, G_OPTION_ARG_INT64, &limit, N_ ("Stop after N events"), N_ ("N") },
    { NULL },
  };
  const FpSyntax syntax
      = { FP_FORMAT_TEXT | FP_FORMAT_JSON, FP_TAKES_THREADS | FP_TAKES_RANGE, entries };

  if (!fp_invocation_parse (call, &syntax, error))
    return FALSE;
  if (limit < 1)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE, _ ("--limit must be at least 1"));
      return FALSE;
    }
  if (!fp_selection_load (&selection, &call->input, &call->output, error))
    return FALSE;

  Request request = { selection.recording, { .range = selection.range, .text = match }, limit };
  if (selection.threads != NULL)
    {
      request.query.threads = (const FpThreadId *)selection.threads->data;
      request.query.n_threads = selection.threads->len;
    }
  return fp_destination_report (&call->output, &(FpReport){ print_text, print_json }, &request,
                                error);
}
