/* What each phase of event means. Events may come in any order, so most wait for the end. */
#include "readers/chrome/fp-chrome-reader.h"

#include "base/fp-index.h"
#include "base/fp-time-parse.h"
#include "readers/chrome/fp-chrome-samples.h"
#include "readers/chrome/fp-chrome-slices.h"

#include <glib/gi18n.h>
#include <math.h>

/* A pid that is a word gets a number above any that Linux gives. */
#define FIRST_WORD_PID 10000000

typedef enum
{
  POINT_INSTANT,
  POINT_VALUE,
  POINT_FLOW_START,
  POINT_FLOW_STEP,
  POINT_FLOW_END
} PointKind;

/* An event at one moment. `series` is its gauge or its flow. */
typedef struct
{
  FpTime time;
  double value;
  guint32 thread;
  guint32 series;
  FpNameId name;
  PointKind kind;
} Point;

typedef struct
{
  FpBuilder *builder;
  FpChromeSamples *samples;
  FP_COLUMN (FpChromeSlices) slices; /* by thread */
  FP_COLUMN (Point) points;
  FpIndex word_ids;
  FpIndex series; /* async operations, flows and profiles */
  FpIndex gauges;
  guint64 n_ignored[G_MAXUINT8 + 1]; /* by phase */
  guint64 n_untimed;
} Reader;

/* The record in hand. */
typedef struct
{
  Reader *reader;
  const FpChromeRecord *record;
  gint64 pid;
  gint64 tid;
  FpTime time;
} Event;

static const GString *
get (const Event *event, FpChromeField field)
{
  return event->record->fields[field];
}

static FpNameId
intern (const Event *event, FpChromeField field)
{
  return fp_builder_intern (event->reader->builder, get (event, field)->str,
                            get (event, field)->len);
}

static gboolean
get_number (const Event *event, FpChromeField field, int scale, gint64 *value)
{
  const char *end = get (event, field)->str + get (event, field)->len;

  return fp_parse_decimal (get (event, field)->str, end, scale, value) == end;
}

static gboolean
get_nanoseconds (const Event *event, FpChromeField field, gint64 *value)
{
  return get_number (event, field, 3, value) && ABS (*value) <= FP_TIME_LIMIT;
}

/* Counts from 1. */
static guint32
number_key (FpIndex *index, guint64 a, guint64 b)
{
  if (fp_index_lookup (index, a, b) == FP_NONE)
    fp_index_insert (index, a, b, index->len + 1);
  return fp_index_lookup (index, a, b);
}

/* A thread that has only a word gets a negative tid, which labels leave out. */
static gint64
get_word_tid (const Event *event, FpNameId word)
{
  FpBuilder *builder = event->reader->builder;
  const gsize n_known = event->reader->word_ids.len;
  const gint64 tid = -(gint64)number_key (&event->reader->word_ids, event->pid, word);

  if (event->reader->word_ids.len > n_known)
    fp_builder_name_thread (builder, fp_builder_get_thread (builder, event->pid, tid, 0), word);
  return tid;
}

static void
identify (Event *event)
{
  Reader *reader = event->reader;

  if (get (event, FP_CHROME_PID)->len > 0
      && (!get_number (event, FP_CHROME_PID, 0, &event->pid) || event->pid < 0))
    {
      const gsize n_known = reader->word_ids.len;

      event->pid = FIRST_WORD_PID
                   + number_key (&reader->word_ids, G_MAXUINT64, intern (event, FP_CHROME_PID));
      if (reader->word_ids.len > n_known)
        fp_builder_name_process (reader->builder,
                                 fp_builder_get_process (reader->builder, event->pid, 0),
                                 intern (event, FP_CHROME_PID));
    }
  if (get (event, FP_CHROME_TID)->len > 0
      && (!get_number (event, FP_CHROME_TID, 0, &event->tid) || event->tid < 0))
    event->tid = get_word_tid (event, intern (event, FP_CHROME_TID));
}

static guint32
get_thread (const Event *event)
{
  return fp_builder_get_thread (event->reader->builder, event->pid, event->tid, event->time);
}

static yajl_val
parse_args (const Event *event)
{
  g_autofree char *text = g_utf8_make_valid (get (event, FP_CHROME_ARGS)->str, -1);

  return *text != '\0' ? yajl_tree_parse (text, NULL, 0) : NULL;
}

static guint32
keep_args (const Event *event)
{
  FpCapture *capture = fp_builder_get_capture (event->reader->builder);
  const GString *args = get (event, FP_CHROME_ARGS);

  if (memchr (args->str, '"', args->len) == NULL || capture->args.len + args->len >= FP_NONE)
    return FP_NONE;
  FP_COLUMN_RESERVE (capture->args, args->len + 1);
  memcpy (capture->args.data + capture->args.len, args->str, args->len + 1);
  capture->args.len += args->len + 1;
  return capture->args.len - args->len - 1;
}

static void
add_slice (const Event *event, guint32 thread, FpChromeSliceKind kind, guint32 group, FpTime end)
{
  Reader *reader = event->reader;
  const FpNameId name = intern (event, FP_CHROME_NAME);
  const FpFrameId frame
      = kind == FP_SLICE_END && name == FP_NO_NAME
            ? FP_NONE
            : fp_builder_get_named_frame (reader->builder, name, FP_NO_NAME, FP_NO_NAME);

  while (reader->slices.len <= thread)
    FP_COLUMN_APPEND (reader->slices, (FpChromeSlices){ 0 });
  FP_COLUMN_APPEND (reader->slices.data[thread],
                    (FpChromeSlice){ { event->time, end }, frame, group, kind, keep_args (event) });
  fp_builder_count_events (reader->builder, 0, end, end);
}

/* An id counts within its category, and within its process unless `is_global`. */
static guint32
get_series (const Event *event, FpChromeField id, gboolean is_global)
{
  return number_key (&event->reader->series, is_global ? -1 : event->pid,
                     (guint64)intern (event, FP_CHROME_CATEGORY) << 32 | intern (event, id));
}

static FpChromeField
get_id_field (const Event *event)
{
  return get (event, FP_CHROME_GLOBAL_ID)->len > 0 ? FP_CHROME_GLOBAL_ID : FP_CHROME_ID;
}

/* Async slices belong to no thread, so each category of a process gets one of its own. */
static guint32
get_async_thread (const Event *event)
{
  const char *category = get (event, FP_CHROME_CATEGORY)->str;
  g_autofree char *name = g_strconcat ("async", *category != '\0' ? " " : "", category, NULL);

  return fp_builder_get_thread (
      event->reader->builder, event->pid,
      get_word_tid (event, fp_builder_intern (event->reader->builder, name, -1)), event->time);
}

static void
add_point (const Event *event, guint32 thread, PointKind kind, guint32 series)
{
  FP_COLUMN_APPEND (event->reader->points, (Point){ event->time, 0, thread, series,
                                                    intern (event, FP_CHROME_NAME), kind });
}

static void
add_bound_flow (const Event *event)
{
  const gboolean flows_in = get (event, FP_CHROME_FLOW_IN)->len > 0;
  const gboolean flows_out = get (event, FP_CHROME_FLOW_OUT)->len > 0;

  if (flows_in || flows_out)
    add_point (event, get_thread (event), flows_in ? POINT_FLOW_STEP : POINT_FLOW_START,
               number_key (&event->reader->series, -2, intern (event, FP_CHROME_BIND_ID)));
}

static void
add_values (const Event *event)
{
  Reader *reader = event->reader;
  FpCapture *capture = fp_builder_get_capture (reader->builder);
  g_auto (yajl_val) args = parse_args (event);

  for (gsize i = 0; YAJL_IS_OBJECT (args) && i < args->u.object.len; i++)
    {
      yajl_val value = args->u.object.values[i];
      const char *digits = YAJL_IS_NUMBER (value) ? value->u.number.r : YAJL_GET_STRING (value);
      const char *id = get (event, FP_CHROME_ID)->str;
      g_autofree char *text = g_strconcat (get (event, FP_CHROME_NAME)->str, *id != '\0' ? " " : "",
                                           id, ": ", args->u.object.keys[i], NULL);
      char *end = NULL;
      const double number = digits != NULL ? g_ascii_strtod (digits, &end) : NAN;

      if (!isfinite (number) || end == digits)
        continue;

      const FpNameId name = fp_builder_intern (reader->builder, text, -1);
      const guint32 gauge = number_key (&reader->gauges, event->pid, name) - 1;
      if (gauge == capture->gauges.len)
        FP_COLUMN_APPEND (
            capture->gauges,
            (FpGauge){ fp_builder_get_process (reader->builder, event->pid, event->time), name });
      FP_COLUMN_APPEND (reader->points,
                        (Point){ event->time, number, FP_NONE, gauge, name, POINT_VALUE });
    }
}

static void
add_name (const Event *event)
{
  FpBuilder *builder = event->reader->builder;
  const char *kind = get (event, FP_CHROME_NAME)->str;
  g_auto (yajl_val) args = parse_args (event);
  yajl_val name
      = args != NULL ? yajl_tree_get (args, (const char *[]){ "name", NULL }, yajl_t_string) : NULL;

  if (name != NULL && g_str_equal (kind, "thread_name"))
    fp_builder_name_thread (builder, get_thread (event),
                            fp_builder_intern (builder, name->u.string, -1));
  else if (name != NULL && g_str_equal (kind, "process_name"))
    fp_builder_name_process (builder, fp_builder_get_process (builder, event->pid, 0),
                             fp_builder_intern (builder, name->u.string, -1));
}

static void
add_sample (const Event *event)
{
  if (!g_str_has_prefix (get (event, FP_CHROME_NAME)->str, "Profile")
      || get (event, FP_CHROME_ARGS)->len == 0)
    {
      fp_chrome_samples_add (event->reader->samples, event->record, event->pid, event->tid,
                             event->time);
      return;
    }

  g_auto (yajl_val) args = parse_args (event);
  if (args != NULL)
    fp_chrome_samples_add_v8 (event->reader->samples, get_series (event, FP_CHROME_ID, FALSE), args,
                              event->pid, event->tid, event->time);
}

static void
add_timed_event (const Event *event, guchar phase)
{
  gint64 duration;

  switch (phase)
    {
    case 'X':
      /* A slice that had not ended when the trace was written has no duration. */
      if (get_nanoseconds (event, FP_CHROME_DURATION, &duration) && duration >= 0)
        add_slice (event, get_thread (event), FP_SLICE_WHOLE, 0,
                   event->time + MIN (duration, FP_TIME_LIMIT - event->time));
      else
        add_slice (event, get_thread (event), FP_SLICE_UNFINISHED, 0, event->time);
      add_bound_flow (event);
      break;
    case 'B':
    case 'E':
      add_slice (event, get_thread (event), phase == 'B' ? FP_SLICE_BEGIN : FP_SLICE_END, 0,
                 event->time);
      add_bound_flow (event);
      break;
    case 'b':
    case 'S':
    case 'e':
    case 'F':
      add_slice (event, get_async_thread (event),
                 phase == 'b' || phase == 'S' ? FP_SLICE_BEGIN : FP_SLICE_END,
                 get_series (event, get_id_field (event), FALSE), event->time);
      break;
    case 'n':
      add_point (event, get_async_thread (event), POINT_INSTANT, 0);
      break;
    case 'i':
    case 'I':
    case 'R':
      add_point (event, get_thread (event), POINT_INSTANT, 0);
      break;
    case 's':
    case 't':
    case 'f':
      add_point (event, get_thread (event),
                 phase == 's'   ? POINT_FLOW_START
                 : phase == 't' ? POINT_FLOW_STEP
                                : POINT_FLOW_END,
                 get_series (event, get_id_field (event), TRUE));
      break;
    case 'C':
      add_values (event);
      break;
    case 'P':
      add_sample (event);
      break;
    default:
      event->reader->n_ignored[phase]++;
      return;
    }
  fp_builder_count_events (event->reader->builder, 0, event->time, event->time);
}

static void
add_record (const FpChromeRecord *record, gpointer data)
{
  Reader *reader = data;
  const gboolean is_sample = record->section == FP_CHROME_SAMPLES;
  const guchar phase = is_sample ? 'P' : record->fields[FP_CHROME_PHASE]->str[0];
  Event event = { reader, record, is_sample ? -1 : 0 };

  if (record->section == FP_CHROME_STACK_FRAMES)
    {
      fp_chrome_samples_add_stack_frame (reader->samples, record);
      return;
    }
  /* Writers end the list with {} to be rid of the last comma. */
  if ((phase == '\0' && get (&event, FP_CHROME_TIME)->len == 0)
      || fp_builder_has_failed (reader->builder))
    return;

  fp_builder_get_capture (reader->builder)->n_events++;
  identify (&event);
  if (phase == 'M')
    add_name (&event);
  else if (get_nanoseconds (&event, FP_CHROME_TIME, &event.time))
    add_timed_event (&event, phase);
  else
    reader->n_untimed++;
}

static int
compare_points (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Point *first = a;
  const Point *second = b;

  return first->time != second->time ? FP_COMPARE (first->time, second->time)
                                     : FP_COMPARE (first->kind, second->kind);
}

static void
finish_points (Reader *reader)
{
  FpCapture *capture = fp_builder_get_capture (reader->builder);
  g_autofree const Point **flow_tails = g_new0 (const Point *, reader->series.len + 1);

  g_qsort_with_data (reader->points.data, reader->points.len, sizeof (Point), compare_points, NULL);
  for (gsize i = 0; i < reader->points.len; i++)
    {
      const Point *point = &reader->points.data[i];

      if (point->kind == POINT_INSTANT)
        {
          FP_COLUMN_APPEND (capture->threads.data[point->thread].instants.times, point->time);
          FP_COLUMN_APPEND (capture->threads.data[point->thread].instants.names, point->name);
        }
      else if (point->kind == POINT_VALUE)
        {
          FP_COLUMN_APPEND (capture->gauges.data[point->series].times, point->time);
          FP_COLUMN_APPEND (capture->gauges.data[point->series].values, point->value);
        }
      else
        {
          const Point *tail = flow_tails[point->series];

          if (tail != NULL && point->kind != POINT_FLOW_START)
            FP_COLUMN_APPEND (
                capture->flows,
                (FpFlow){ { tail->time, point->time }, tail->thread, point->thread, tail->name });
          flow_tails[point->series] = point->kind != POINT_FLOW_END ? point : NULL;
        }
    }
}

static void
warn_of_ignored (const Reader *reader)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint phase = 0; phase < G_N_ELEMENTS (reader->n_ignored); phase++)
    if (reader->n_ignored[phase] > 0)
      g_string_append_printf (list, "%s%'lu × “%c”", list->len > 0 ? ", " : "",
                              (gulong)reader->n_ignored[phase],
                              g_ascii_isgraph (phase) ? (int)phase : '?');
  if (list->len > 0)
    fp_builder_warn (reader->builder, _ ("Events of these phases are not shown: %s."), list->str);
}

static void
finish (Reader *reader)
{
  FpBuilder *builder = reader->builder;
  const gulong n_stackless = fp_chrome_samples_finish (reader->samples);
  FpChromeSliceFaults faults = { 0 };

  for (gsize thread = 0; thread < reader->slices.len; thread++)
    fp_chrome_nest_slices (builder, thread, &reader->slices.data[thread],
                           fp_builder_get_capture (builder)->range.to, &faults);
  finish_points (reader);

  warn_of_ignored (reader);
  if (reader->n_untimed > 0)
    fp_builder_warn (builder,
                     ngettext ("%'lu event has no usable “ts”, and was left out.",
                               "%'lu events have no usable “ts”, and were left out.",
                               reader->n_untimed),
                     (gulong)reader->n_untimed);
  if (faults.stray_ends > 0)
    fp_builder_warn (builder,
                     ngettext ("%'lu slice has an end but no beginning, and was left out.",
                               "%'lu slices have an end but no beginning, and were left out.",
                               faults.stray_ends),
                     (gulong)faults.stray_ends);
  if (faults.unfinished > 0)
    fp_builder_warn (builder,
                     ngettext ("%'lu slice has no end, and lasts until the trace does.",
                               "%'lu slices have no end, and last until the trace does.",
                               faults.unfinished),
                     (gulong)faults.unfinished);
  if (n_stackless > 0)
    fp_builder_warn (
        builder, ngettext ("%'lu sample has no stack.", "%'lu samples have no stack.", n_stackless),
        n_stackless);
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  /* A file is a host of its own: its pids and its clock are shared with no other. */
  g_autofree char *host = g_path_get_basename (fp_input_get_name (input));
  g_autofree char *boot = g_strdup_printf ("%u", context->builders->len);
  FpBuilder *builder = fp_read_context_get_builder (context, host, boot);
  g_autoptr (FpChromeSamples) samples = fp_chrome_samples_new (builder);
  Reader reader = { builder, samples };
  const gboolean is_read = fp_chrome_parse (context, input, add_record, &reader, error);

  if (is_read && !g_cancellable_is_cancelled (context->cancellable)
      && !fp_read_is_abandoned (input))
    finish (&reader);

  for (gsize i = 0; i < reader.slices.len; i++)
    FP_COLUMN_CLEAR (reader.slices.data[i]);
  FP_COLUMN_CLEAR (reader.slices);
  FP_COLUMN_CLEAR (reader.points);
  fp_index_clear (&reader.word_ids);
  fp_index_clear (&reader.series);
  fp_index_clear (&reader.gauges);
  return is_read;
}

static FpConfidence
probe (const char *head, gsize length)
{
  if (!g_regex_match_simple ("\\s*(\\[\\s*(\\{|\\]\\s*$)|\\{\\s*\")", head,
                             G_REGEX_RAW | G_REGEX_ANCHORED, 0))
    return FP_CONFIDENCE_NONE;
  return g_regex_match_simple ("\"(ph|traceEvents)\"\\s*:", head, G_REGEX_RAW, 0)
             ? FP_CONFIDENCE_CERTAIN
             : FP_CONFIDENCE_POSSIBLE;
}

const FpInputFormat fp_chrome_format = {
  .name = "Chrome trace JSON",
  .probe = probe,
  .read = read_file,
  .no_stacks = { N_ ("No Function Calls in This Trace"),
                 N_ ("This trace has no slices (the phases B, E and X) and no samples. Turn on "
                     "more categories in the tracer that wrote it.") },
};
