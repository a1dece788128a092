/* What each phase of event means. Events may come in any order, so most wait for the end. */
#include "readers/chrome/fp-chrome-reader.h"

#include "base/fp-index.h"
#include "base/fp-json-tree.h"
#include "base/fp-time-parse.h"
#include "readers/chrome/fp-chrome-async.h"
#include "readers/chrome/fp-chrome-parser.h"
#include "readers/chrome/fp-chrome-points.h"
#include "readers/chrome/fp-chrome-samples.h"
#include "readers/ftrace/fp-ftrace.h"
#include "readers/text/fp-text-reader.h"

#include <glib/gi18n.h>
#include <math.h>

/* A pid that is a word gets a number above any that Linux gives. */
#define FIRST_WORD_PID 10000000

/* These stand for the process of an id that holds in all. */
#define GLOBAL_IDS (-1)
#define BIND_IDS (-2)
#define PLAIN_ASYNC_IDS (-3)

/* The builder gets these last, as `systemTraceEvents` may tell of their births. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  FpNameId name;
  FpChromeSlices slices;
  guint32 built; /* the builder's thread */
} Thread;

typedef struct
{
  gint64 pid;
  FpNameId name;
} ProcessItem;

typedef struct
{
  FpBuilder *builder;
  FpChromeSamples *samples;
  FP_COLUMN (Thread) threads;
  FP_COLUMN (ProcessItem) process_names;
  FP_COLUMN (ProcessItem) gauges;
  FpChromeAsyncEvents async_events;
  FpChromePoints points;
  GString *text; /* scratch */
  FpIndex thread_by_ids;
  FpIndex word_ids;
  FpIndex async_threads;
  FpIndex scopes;
  FpIndex series; /* async operations, flows and profiles */
  FpIndex gauge_by_name;
  guint64 n_ignored[G_MAXUINT8 + 1]; /* by phase */
  guint64 n_untimed;
  guint64 n_bad_durations;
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

static inline FpSlice
get (const Event *event, FpChromeField field)
{
  return event->record->fields[field];
}

static inline gboolean
has (const Event *event, FpChromeField field)
{
  return !fp_slice_is_empty (get (event, field));
}

static FpNameId
intern (const Event *event, FpChromeField field)
{
  return fp_slice_intern (get (event, field), event->reader->builder);
}

static gboolean
get_number (const Event *event, FpChromeField field, int scale, gint64 *value)
{
  const FpSlice text = get (event, field);

  return has (event, field) && fp_parse_decimal (text.start, text.end, scale, value) == text.end;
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
  const guint32 known = fp_index_lookup (index, a, b);

  if (G_LIKELY (known != FP_NONE))
    return known;
  fp_index_insert (index, a, b, index->len + 1);
  return index->len;
}

static guint32
find_thread (Reader *reader, gint64 pid, gint64 tid)
{
  const guint32 thread = number_key (&reader->thread_by_ids, pid, tid) - 1;

  if (thread == reader->threads.len)
    FP_COLUMN_APPEND (reader->threads, (Thread){ pid, tid });
  return thread;
}

static void
name_thread (Reader *reader, gint64 pid, gint64 tid, FpNameId name)
{
  const guint32 thread = find_thread (reader, pid, tid);

  reader->threads.data[thread].name = name;
}

/* A thread that has only a word gets a negative tid, which labels leave out. */
static gint64
get_word_tid (Reader *reader, gint64 pid, FpNameId word)
{
  const gsize n_known = reader->word_ids.len;
  const gint64 tid = -(gint64)number_key (&reader->word_ids, pid, word);

  if (reader->word_ids.len > n_known)
    name_thread (reader, pid, tid, word);
  return tid;
}

static void
identify (Event *event)
{
  Reader *reader = event->reader;

  if (has (event, FP_CHROME_PID)
      && (!get_number (event, FP_CHROME_PID, 0, &event->pid) || event->pid < 0))
    {
      const gsize n_known = reader->word_ids.len;

      event->pid = FIRST_WORD_PID
                   + number_key (&reader->word_ids, G_MAXUINT64, intern (event, FP_CHROME_PID));
      if (reader->word_ids.len > n_known)
        FP_COLUMN_APPEND (reader->process_names,
                          (ProcessItem){ event->pid, intern (event, FP_CHROME_PID) });
    }
  if (has (event, FP_CHROME_TID)
      && (!get_number (event, FP_CHROME_TID, 0, &event->tid) || event->tid < 0))
    event->tid = get_word_tid (reader, event->pid, intern (event, FP_CHROME_TID));
}

static guint32
get_thread (const Event *event)
{
  return find_thread (event->reader, event->pid, event->tid);
}

static FpJson *
parse_args (const Event *event)
{
  const FpSlice args = get (event, FP_CHROME_ARGS);

  return has (event, FP_CHROME_ARGS)
             ? fp_json_new (&(FpJsonToken){ args.start, args.end, FP_JSON_OBJECT })
             : NULL;
}

static guint32
keep_args (const Event *event)
{
  const FpSlice args = get (event, FP_CHROME_ARGS);
  const gsize length = fp_slice_length (args);

  if (length <= strlen ("{}") || memchr (args.start, '"', length) == NULL)
    return FP_NONE;
  return fp_builder_store_args (event->reader->builder, args.start, length);
}

static FpChromeSlice
make_slice (const Event *event, FpChromeSliceKind kind, guint32 group, FpTime end)
{
  FpBuilder *builder = event->reader->builder;
  const FpNameId name = intern (event, FP_CHROME_NAME);
  const FpFrameId frame = kind == FP_SLICE_END && name == FP_NO_NAME
                              ? FP_NONE
                              : fp_builder_get_named_frame (builder, name, FP_NO_NAME, FP_NO_NAME);

  return (FpChromeSlice){ { event->time, end }, frame, group, kind, keep_args (event) };
}

static void
file_slice (Reader *reader, guint32 thread, FpChromeSlice slice)
{
  FP_COLUMN_APPEND (reader->threads.data[thread].slices, slice);
}

static FpChromeField
get_id_field (const Event *event)
{
  return has (event, FP_CHROME_GLOBAL_ID)  ? FP_CHROME_GLOBAL_ID
         : has (event, FP_CHROME_LOCAL_ID) ? FP_CHROME_LOCAL_ID
                                           : FP_CHROME_ID;
}

/* An id counts within its category, its scope and `process`. */
static guint32
get_series (const Event *event, gint64 process)
{
  const guint64 scope = number_key (&event->reader->scopes, intern (event, FP_CHROME_CATEGORY),
                                    intern (event, FP_CHROME_SCOPE));

  return number_key (&event->reader->series, process,
                     scope << 32 | intern (event, get_id_field (event)));
}

/* Async slices belong to no thread, so each category of a process gets one of its own. */
static guint32
get_async_thread (Reader *reader, gint64 pid, FpNameId category)
{
  const guint32 known = fp_index_lookup (&reader->async_threads, pid, category);

  if (known != FP_NONE)
    return known;

  const char *text = fp_capture_get_name (fp_builder_get_capture (reader->builder), category);
  g_autofree char *name = g_strconcat ("async", *text != '\0' ? " " : "", text, NULL);
  const gint64 tid = get_word_tid (reader, pid, fp_builder_intern (reader->builder, name, -1));
  const guint32 thread = find_thread (reader, pid, tid);

  fp_index_insert (&reader->async_threads, pid, category, thread);
  return thread;
}

/* The format calls a plain `id` global, but many tracers number each process on its own. */
static void
add_async_event (const Event *event, FpChromeSliceKind kind)
{
  const FpChromeField id = get_id_field (event);
  const guint32 operation = get_series (event, id == FP_CHROME_GLOBAL_ID ? GLOBAL_IDS : event->pid);
  const guint32 kin = id == FP_CHROME_ID ? get_series (event, PLAIN_ASYNC_IDS) : 0;

  FP_COLUMN_APPEND (event->reader->async_events,
                    (FpChromeAsyncEvent){ make_slice (event, kind, operation, event->time),
                                          event->pid, intern (event, FP_CHROME_CATEGORY), kin });
}

static void
add_point (const Event *event, guint32 thread, FpChromePointKind kind, guint32 series)
{
  FP_COLUMN_APPEND (event->reader->points, (FpChromePoint){ event->time, 0, thread, series,
                                                            intern (event, FP_CHROME_NAME), kind });
}

static void
add_flow (const Event *event, FpChromePointKind kind)
{
  const gboolean is_local = get_id_field (event) == FP_CHROME_LOCAL_ID;

  add_point (event, get_thread (event), kind,
             get_series (event, is_local ? event->pid : GLOBAL_IDS));
}

static void
add_bound_flow (const Event *event)
{
  const gboolean flows_in = has (event, FP_CHROME_FLOW_IN);
  const gboolean flows_out = has (event, FP_CHROME_FLOW_OUT);

  if (flows_in || flows_out)
    add_point (event, get_thread (event), flows_in ? FP_POINT_FLOW_STEP : FP_POINT_FLOW_START,
               number_key (&event->reader->series, BIND_IDS, intern (event, FP_CHROME_BIND_ID)));
}

static void
add_slice (const Event *event, FpChromeSliceKind kind, FpTime end)
{
  file_slice (event->reader, get_thread (event), make_slice (event, kind, 0, end));
  fp_builder_count_events (event->reader->builder, 0, end, end);
  add_bound_flow (event);
}

/* A slice that had not ended when the trace was written has no duration, or a negative one. */
static void
add_whole_slice (const Event *event)
{
  gint64 duration = -1;

  if (has (event, FP_CHROME_DURATION) && !get_nanoseconds (event, FP_CHROME_DURATION, &duration))
    event->reader->n_bad_durations++;
  else if (duration < 0)
    add_slice (event, FP_SLICE_UNFINISHED, event->time);
  else
    add_slice (event, FP_SLICE_WHOLE, event->time + MIN (duration, FP_TIME_LIMIT - event->time));
}

static void
append_field (GString *text, const Event *event, FpChromeField field)
{
  if (has (event, field))
    g_string_append_len (text, get (event, field).start,
                         (gssize)fp_slice_length (get (event, field)));
}

static void
add_value (const Event *event, const FpJsonToken *key, const FpJsonToken *value)
{
  Reader *reader = event->reader;
  GString *text = g_string_truncate (reader->text, 0);
  char *end;

  fp_json_unescape (value, text, FP_JSON_ALL_OR_NONE);

  /* Windows spells a number that is not finite as "1.#INF". */
  const double number = g_ascii_strtod (text->str, &end);
  if (!isfinite (number) || end == text->str || *end == '#')
    return;

  append_field (g_string_truncate (text, 0), event, FP_CHROME_NAME);
  if (has (event, get_id_field (event)))
    append_field (g_string_append (text, " "), event, get_id_field (event));
  fp_json_unescape (key, g_string_append (text, ": "), FP_JSON_ALL_OR_NONE);

  const FpNameId name = fp_builder_intern (reader->builder, text->str, (gssize)text->len);
  const guint32 gauge = number_key (&reader->gauge_by_name, event->pid, name) - 1;
  if (gauge == reader->gauges.len)
    FP_COLUMN_APPEND (reader->gauges, (ProcessItem){ event->pid, name });
  FP_COLUMN_APPEND (reader->points,
                    (FpChromePoint){ event->time, number, FP_NONE, gauge, name, FP_POINT_VALUE });
}

static void
add_values (const Event *event)
{
  FpJsonScanner args = fp_chrome_record_scan (event->record, FP_CHROME_ARGS);

  for (FpJsonToken key, value; fp_json_read_token (&args, &key) == FP_JSON_KEY;)
    if (fp_json_read_value (&args, &value, FP_JSON_MAX_DEPTH) <= FP_JSON_WORD)
      add_value (event, &key, &value);
}

static void
add_name (const Event *event)
{
  FpBuilder *builder = event->reader->builder;
  const FpSlice kind = get (event, FP_CHROME_NAME);
  g_autoptr (FpJson) args = parse_args (event);
  const char *name = fp_json_get_string (fp_json_get (args, "name"));

  if (name != NULL && fp_slice_is (kind, "thread_name"))
    name_thread (event->reader, event->pid, event->tid, fp_builder_intern (builder, name, -1));
  else if (name != NULL && fp_slice_is (kind, "process_name"))
    FP_COLUMN_APPEND (event->reader->process_names,
                      (ProcessItem){ event->pid, fp_builder_intern (builder, name, -1) });
}

/* Returns whether it was one. A CpuProfile event is a whole profile, and may have any phase. */
static gboolean
add_v8_profile (const Event *event, guchar phase)
{
  const FpSlice name = get (event, FP_CHROME_NAME);
  const gboolean is_whole = fp_slice_is (name, "CpuProfile");

  if (G_LIKELY (!is_whole && (phase != 'P' || !fp_slice_has_prefix (name, "Profile"))))
    return FALSE;

  g_autoptr (FpJson) args = parse_args (event);
  const FpJson *data = fp_json_get (args, "data");
  if (data == NULL || (is_whole && fp_json_get (data, "cpuProfile") == NULL))
    return FALSE;
  fp_chrome_samples_add_v8 (event->reader->samples,
                            is_whole ? FP_NONE : get_series (event, event->pid), data, event->pid,
                            event->tid, event->time);
  return TRUE;
}

static void
add_timed_event (const Event *event, guchar phase)
{
  Reader *reader = event->reader;

  switch (phase)
    {
    case 'X':
      add_whole_slice (event);
      break;
    case 'B':
    case 'E':
      add_slice (event, phase == 'B' ? FP_SLICE_BEGIN : FP_SLICE_END, event->time);
      break;
    case 'b':
    case 'S':
      add_async_event (event, FP_SLICE_BEGIN);
      break;
    case 'e':
    case 'F':
      add_async_event (event, FP_SLICE_END);
      break;
    case 'n':
    case 'T':
    case 'p':
      add_point (event, get_async_thread (reader, event->pid, intern (event, FP_CHROME_CATEGORY)),
                 FP_POINT_INSTANT, 0);
      break;
    case 'i':
    case 'I':
    case 'R':
      add_point (event, get_thread (event), FP_POINT_INSTANT, 0);
      break;
    case 's':
      add_flow (event, FP_POINT_FLOW_START);
      break;
    case 't':
    case 'f':
      add_flow (event, phase == 't' ? FP_POINT_FLOW_STEP : FP_POINT_FLOW_END);
      break;
    case 'C':
      add_values (event);
      break;
    case 'P':
      fp_chrome_samples_add (reader->samples, event->record, event->pid, event->tid, event->time);
      break;
    default:
      reader->n_ignored[phase]++;
      return;
    }
  fp_builder_count_events (reader->builder, 0, event->time, event->time);
}

/* clang ends its trace with the sum of each kind of slice, as a slice on a thread of its own. */
static gboolean
is_clang_sum (const Event *event)
{
  return fp_slice_has_prefix (get (event, FP_CHROME_NAME), "Total ")
         && fp_slice_find (get (event, FP_CHROME_ARGS), "\"avg ms\"") != NULL;
}

static void
add_record (const FpChromeRecord *record, gpointer data)
{
  Reader *reader = data;
  const gboolean is_sample = record->section == FP_CHROME_SAMPLES;
  Event event = { reader, record, is_sample ? -1 : 0 };
  const guchar phase = is_sample                       ? 'P'
                       : has (&event, FP_CHROME_PHASE) ? *get (&event, FP_CHROME_PHASE).start
                                                       : '\0';

  if (record->section == FP_CHROME_STACK_FRAMES)
    {
      fp_chrome_samples_add_stack_frame (reader->samples, record);
      return;
    }
  /* Writers end the list with {} to be rid of the last comma. */
  if ((phase == '\0' && !has (&event, FP_CHROME_TIME)) || fp_builder_has_failed (reader->builder))
    return;

  fp_builder_count_events (reader->builder, 1, FP_TIME_MAX, FP_TIME_MIN);
  if (phase == 'X' && is_clang_sum (&event))
    return;
  identify (&event);
  if (phase == 'M')
    add_name (&event);
  else if (!get_nanoseconds (&event, FP_CHROME_TIME, &event.time))
    reader->n_untimed++;
  else if (!add_v8_profile (&event, phase))
    add_timed_event (&event, phase);
}

static void
file_async_events (Reader *reader)
{
  fp_chrome_async_gather (&reader->async_events, reader->series.len);
  for (gsize i = 0; i < reader->async_events.len; i++)
    {
      const FpChromeAsyncEvent *event = &reader->async_events.data[i];

      file_slice (reader, get_async_thread (reader, event->pid, event->category), event->slice);
    }
  FP_COLUMN_CLEAR (reader->async_events);
}

static void
build_threads (Reader *reader)
{
  FpBuilder *builder = reader->builder;

  for (gsize i = 0; i < reader->threads.len && !fp_builder_has_failed (builder); i++)
    {
      Thread *thread = &reader->threads.data[i];

      thread->built = fp_builder_get_thread (builder, thread->pid, thread->tid, 0);
      if (thread->name != FP_NO_NAME)
        fp_builder_name_thread (builder, thread->built, thread->name);
    }
  for (gsize i = 0; i < reader->process_names.len; i++)
    fp_builder_name_process (builder,
                             fp_builder_get_process (builder, reader->process_names.data[i].pid, 0),
                             reader->process_names.data[i].name);
  for (gsize i = 0; i < reader->gauges.len; i++)
    fp_builder_add_gauge (builder, fp_builder_get_process (builder, reader->gauges.data[i].pid, 0),
                          reader->gauges.data[i].name);
  for (gsize i = 0; i < reader->points.len; i++)
    if (reader->points.data[i].thread != FP_NONE)
      reader->points.data[i].thread = reader->threads.data[reader->points.data[i].thread].built;
}

/* Empty if there are none. */
static char *
list_ignored (const Reader *reader)
{
  GString *list = g_string_new (NULL);

  for (guint phase = 0; phase < G_N_ELEMENTS (reader->n_ignored); phase++)
    if (reader->n_ignored[phase] > 0)
      g_string_append_printf (list, "%s%'lu × “%c”", list->len > 0 ? ", " : "",
                              (gulong)reader->n_ignored[phase],
                              g_ascii_isgraph (phase) ? (int)phase : '?');
  return g_string_free (list, FALSE);
}

static void
warn (const Reader *reader, FpChromeSliceFaults faults, gulong n_stackless)
{
  FpBuilder *builder = reader->builder;
  g_autofree char *ignored = list_ignored (reader);

  if (*ignored != '\0')
    fp_builder_warn (builder, _ ("Events of these phases are not shown: %s."), ignored);
  if (reader->n_bad_durations > 0)
    fp_builder_warn (builder,
                     ngettext ("%'lu slice has no usable “dur”, and was left out.",
                               "%'lu slices have no usable “dur”, and were left out.",
                               reader->n_bad_durations),
                     (gulong)reader->n_bad_durations);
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
has_content (const FpCapture *capture)
{
  for (gsize i = 0; i < capture->threads.len; i++)
    {
      const FpThread *thread = &capture->threads.data[i];

      if (thread->lanes.len > 0 || thread->samples.rows.len > 0 || thread->instants.times.len > 0
          || thread->states.times.len > 0)
        return TRUE;
    }
  return capture->gauges.len > 0 || capture->flows.len > 0;
}

static void
finish (Reader *reader)
{
  FpBuilder *builder = reader->builder;
  const FpCapture *capture = fp_builder_get_capture (builder);
  FpChromeSliceFaults faults = { 0 };

  file_async_events (reader);
  build_threads (reader);

  const gulong n_stackless = fp_chrome_samples_finish (reader->samples);
  for (gsize i = 0; i < reader->threads.len && !fp_builder_has_failed (builder); i++)
    fp_chrome_nest_slices (builder, reader->threads.data[i].built, &reader->threads.data[i].slices,
                           capture->range.to, &faults);
  fp_chrome_add_points (builder, &reader->points, reader->series.len);
  warn (reader, faults, n_stackless);
}

/* What was warned of is the reason, and a load that fails shows no warnings. */
static void
refuse_as_empty (const FpReadContext *context,
                 guint first_warning,
                 const FpCapture *capture,
                 GError **error)
{
  g_autoptr (GString) message
      = g_string_new (_ ("It has no slices, samples, marks, counters or arrows."));

  for (guint i = first_warning; i < context->warnings->len; i++)
    g_string_append_printf (message, " %s", (const char *)context->warnings->pdata[i]);
  for (guint i = 0; i < capture->warnings->len; i++)
    g_string_append_printf (message, " %s", (const char *)capture->warnings->pdata[i]);
  g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, message->str);
}

static void
clear_reader (Reader *reader)
{
  for (gsize i = 0; i < reader->threads.len; i++)
    FP_COLUMN_CLEAR (reader->threads.data[i].slices);
  FP_COLUMN_CLEAR (reader->threads);
  FP_COLUMN_CLEAR (reader->process_names);
  FP_COLUMN_CLEAR (reader->gauges);
  FP_COLUMN_CLEAR (reader->async_events);
  FP_COLUMN_CLEAR (reader->points);
  fp_chrome_samples_free (reader->samples);
  g_string_free (reader->text, TRUE);
  fp_index_clear (&reader->thread_by_ids);
  fp_index_clear (&reader->word_ids);
  fp_index_clear (&reader->async_threads);
  fp_index_clear (&reader->scopes);
  fp_index_clear (&reader->series);
  fp_index_clear (&reader->gauge_by_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, clear_reader)

static gboolean
read_system_trace (FpReadContext *context,
                   const FpInput *input,
                   const GString *text,
                   FpBuilder *builder,
                   GError **error)
{
  g_autoptr (FpInput) part
      = fp_input_open_part (input, "systemTraceEvents", text->str, text->len, error);

  if (part == NULL)
    return FALSE;
  fp_ftrace_read_into (context, part, builder);
  return fp_input_check (part, error);
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  g_autofree char *host = g_path_get_basename (fp_input_get_name (input));
  FpBuilder *builder = fp_read_context_add_builder (context, host);
  g_auto (Reader) reader
      = { builder, fp_chrome_samples_new (builder), .text = g_string_new (NULL) };
  g_autoptr (GString) system_trace = g_string_new (NULL);
  const guint n_warnings = context->warnings->len;

  if (!fp_chrome_parse (context, input, add_record, &reader, system_trace, error))
    return FALSE;
  if (g_cancellable_is_cancelled (context->cancellable) || fp_read_is_abandoned (input))
    return TRUE;
  if (system_trace->len > 0 && !read_system_trace (context, input, system_trace, builder, error))
    return FALSE;
  finish (&reader);
  if (has_content (fp_builder_get_capture (builder)) || fp_builder_has_failed (builder))
    return TRUE;
  refuse_as_empty (context, n_warnings, fp_builder_get_capture (builder), error);
  return FALSE;
}

/* Other members may fill the whole head before the first that tells. */
static gboolean
is_undecided (const char *head, gsize length)
{
  FpJsonScanner scanner = { head + strcspn (head, "{"), head + length, .has_more = TRUE };
  FpJsonToken first;

  return length >= FP_INPUT_HEAD_SIZE
         && fp_json_read_value (&scanner, &first, FP_JSON_MAX_DEPTH) == FP_JSON_CUT;
}

/* The program's own output may come first, or the rest of an event whose start was cut off. */
static gboolean
has_late_start (const char *head)
{
  const char *phase = strstr (head, "\"ph\"");

  return phase != NULL && strstr (head, "\"ts\"") != NULL
         && g_regex_match_simple ("\"ph\"\\s*:\\s*\"[[:alpha:]]\"", phase, G_REGEX_RAW, 0);
}

static FpConfidence
probe (const char *head, gsize length)
{
  if (!g_regex_match_simple ("[\\s,\\[]*\\{\\s*[,\"}]", head, G_REGEX_RAW | G_REGEX_ANCHORED, 0))
    return has_late_start (head) ? FP_CONFIDENCE_POSSIBLE : FP_CONFIDENCE_NONE;
  if (g_regex_match_simple ("\"(ph|traceEvents|systemTraceEvents|stackFrames)\"\\s*:", head,
                            G_REGEX_RAW, 0))
    return FP_CONFIDENCE_CERTAIN;
  return is_undecided (head, length) ? FP_CONFIDENCE_POSSIBLE : FP_CONFIDENCE_NONE;
}

const FpInputFormat fp_chrome_format = {
  .name = "Chrome trace JSON",
  .probe = probe,
  .read = read_file,
  .no_stacks = { N_ ("No Function Calls in This Trace"),
                 N_ ("This trace has no slices (the phases B, E and X) and no samples. Turn on "
                     "more categories in the tracer that wrote it.") },
};
