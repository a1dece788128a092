#include "export/fp-chrome-export.h"

#include "base/fp-index.h"
#include "base/fp-json-tree.h"
#include "base/fp-json-writer.h"
#include "export/fp-output.h"
#include "timeline/fp-call-iter.h"

#include <glib/gi18n.h>

/* Past any id that Linux gives out. */
#define FIRST_SPARE_ID 10000000

typedef struct
{
  gint64 pid;
  gint64 tid;
} Track;

typedef struct
{
  const FpRecording *recording;
  FpRange range;
  FpOutput output;
  FpJsonWriter *json;
  FpIndex taken_ids;
  gint64 next_spare_id;
  gint64 *pids;  /* by FpProcessId; these two are 0 until they are written */
  Track *tracks; /* by FpThreadId */
  gint64 states_pid;
  gint64 n_arrows;
} Export;

/* Hosts share ids, and a host reuses them, but each track needs its own. `scope` is 0 for a pid. */
static gint64
claim_id (Export *self, gint64 scope, gint64 id)
{
  while (id <= 0 || fp_index_lookup (&self->taken_ids, scope, id) != FP_NONE)
    id = self->next_spare_id++;
  fp_index_insert (&self->taken_ids, scope, id, 0);
  return id;
}

static void
add_time (Export *self, const char *key, FpTime time)
{
  char digits[32];

  g_snprintf (digits, sizeof digits, "%s%" G_GINT64_FORMAT ".%03d", time < 0 ? "-" : "",
              ABS (time) / 1000, (int)(ABS (time) % 1000));
  fp_json_add_digits (self->json, key, digits);
}

static void
begin_event (Export *self, const char *phase, Track track, const char *name, FpTime time)
{
  fp_json_begin_object (self->json, NULL);
  fp_json_add_string (self->json, "ph", phase);
  fp_json_add_int (self->json, "pid", track.pid);
  fp_json_add_int (self->json, "tid", track.tid);
  add_time (self, "ts", time);
  if (name != NULL)
    fp_json_add_string (self->json, "name", name);
}

static void
end_event (Export *self)
{
  fp_json_end_object (self->json);
  g_string_append_c (self->output.text, '\n');
  fp_output_drain (&self->output);
}

static void
add_name (Export *self, Track track, const char *kind, const char *name)
{
  begin_event (self, "M", track, kind, 0);
  fp_json_begin_object (self->json, "args");
  fp_json_add_string (self->json, "name", name);
  fp_json_end_object (self->json);
  end_event (self);
}

static gint64
add_process (Export *self, gint64 pid, const char *name)
{
  pid = claim_id (self, 0, pid);
  add_name (self, (Track){ pid, 0 }, "process_name", name);
  return pid;
}

static Track
add_track (Export *self, gint64 pid, gint64 tid, const char *name)
{
  const Track track = { pid, claim_id (self, 1, tid) };

  add_name (self, track, "thread_name", name);
  return track;
}

static gint64
get_pid (Export *self, FpProcessId id)
{
  const FpProcessInfo *process = &self->recording->processes.data[id];

  if (self->pids[id] == 0)
    self->pids[id] = add_process (self, process->pid,
                                  self->recording->hosts.len > 1 ? process->key : process->name);
  return self->pids[id];
}

static Track
get_track (Export *self, FpThreadId id)
{
  const FpThreadInfo *thread = &self->recording->threads.data[id];

  if (self->tracks[id].pid == 0)
    self->tracks[id]
        = add_track (self, get_pid (self, thread->process), thread->data->tid, thread->name);
  return self->tracks[id];
}

static const FpHost *
get_host (const Export *self, FpThreadId id)
{
  return &self->recording->hosts.data[self->recording->threads.data[id].host];
}

/* The index of the first of a thread's times that is after the start of the range. */
static gsize
find_start (const Export *self, FpThreadId id, const FpTime *times, gsize n)
{
  return fp_times_find_after (
      times, n, fp_clock_from_reference (&get_host (self, id)->clock, self->range.from));
}

static FpTime
get_time (const Export *self, FpThreadId id, FpTime time)
{
  return fp_clock_to_reference (&get_host (self, id)->clock, time);
}

static gboolean
is_literal (const char *word)
{
  static GRegex *literal;

  if (g_once_init_enter (&literal))
    g_once_init_leave (
        &literal,
        g_regex_new ("^(true|false|null|-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?)$",
                     G_REGEX_RAW, 0, NULL));
  return g_regex_match (literal, word, 0, NULL);
}

/* What JSON does not allow, such as a bare NaN, becomes a string. FP_JSON_MAX_DEPTH bounds the
 * recursion. */
static void
add_value (FpJsonWriter *writer, const char *key, const FpJson *value)
{
  const gboolean is_object = value->kind == FP_JSON_OBJECT;

  if (value->kind == FP_JSON_WORD && is_literal (value->text))
    fp_json_add_digits (writer, key, value->text);
  else if (value->text != NULL)
    fp_json_add_string (writer, key, value->text);
  else
    {
      (is_object ? fp_json_begin_object : fp_json_begin_array) (writer, key);
      for (guint i = 0; i < value->n_children; i++)
        add_value (writer, value->children[i].key, &value->children[i]);
      (is_object ? fp_json_end_object : fp_json_end_array) (writer);
    }
}

/* By depth: when each call began that is open before the lane's step `next`. */
static FpTime *
find_open_starts (const FpCapture *capture, const FpLane *lane, gsize next)
{
  FpTime *starts = g_new (FpTime, (gsize)lane->max_depth + 1);
  guint32 depth = lane->max_depth;

  for (; depth > 0; next--)
    {
      const guint32 before
          = next > 0 ? capture->stacks.data[lane->steps.data[next - 1].stack].depth : 0;

      while (depth > before)
        starts[depth--] = lane->times.data[next];
    }
  return starts;
}

/* `start` is on the host's own clock, and before `time` if the range cuts the call. */
static void
begin_call (Export *self, FpThreadId id, Track track, FpStackId stack, FpTime start, FpTime time)
{
  const FpThreadInfo *thread = &self->recording->threads.data[id];
  const FpCapture *capture = get_host (self, id)->capture;
  const FpFunctions *functions = self->recording->functions;
  const FpFunctionId function
      = fp_functions_get_by_frame (functions, thread->host)[capture->stacks.data[stack].frame];
  const char *text = fp_capture_find_args (capture, thread->data, start, stack);

  begin_event (self, "B", track, fp_functions_get (functions, function)->name, time);
  if (text != NULL && *text == '{')
    {
      g_autoptr (FpJson) args
          = fp_json_new (&(FpJsonToken){ text, text + strlen (text), FP_JSON_OBJECT });

      add_value (self->json, "args", args);
    }
  end_event (self);
}

static void
add_lane (Export *self, FpThreadId id, const FpLane *lane, gboolean is_first)
{
  const FpHost *host = get_host (self, id);
  const gsize first = find_start (self, id, lane->times.data, lane->times.len);

  if (first == lane->times.len)
    return;

  g_autofree FpTime *starts = find_open_starts (host->capture, lane, first);
  g_auto (FpCallIter) iter = { 0 };
  Track track = get_track (self, id);

  if (!is_first)
    track = add_track (self, track.pid, 0, self->recording->threads.data[id].name);
  fp_call_iter_init (
      &iter, host->capture, lane, first,
      fp_times_find_from (lane->times.data, lane->times.len, &host->clock, self->range.to));
  while (fp_call_iter_next (&iter) && self->output.error == NULL)
    if (!iter.is_start)
      {
        begin_event (self, "E", track, NULL,
                     iter.is_cut ? self->range.to
                                 : get_time (self, id, fp_call_iter_get_time (&iter)));
        end_event (self);
      }
    else if (iter.is_cut)
      begin_call (self, id, track, iter.stack, starts[host->capture->stacks.data[iter.stack].depth],
                  self->range.from);
    else
      begin_call (self, id, track, iter.stack, fp_call_iter_get_time (&iter),
                  get_time (self, id, fp_call_iter_get_time (&iter)));
}

static void
add_instants (Export *self, FpThreadId id)
{
  const FpInstants *instants = &self->recording->threads.data[id].data->instants;

  for (gsize i = 0; i < instants->times.len && self->output.error == NULL; i++)
    {
      const FpTime time = get_time (self, id, instants->times.data[i]);

      if (time < self->range.from || time >= self->range.to)
        continue;
      begin_event (self, "i", get_track (self, id),
                   fp_capture_get_name (get_host (self, id)->capture, instants->names.data[i]),
                   time);
      end_event (self);
    }
}

static FpRange
clip (const Export *self, FpRange range)
{
  return (FpRange){ MAX (range.from, self->range.from), MIN (range.to, self->range.to) };
}

static void
add_slice (Export *self, Track track, const char *name, FpRange range)
{
  begin_event (self, "X", track, name, range.from);
  add_time (self, "dur", range.to - range.from);
  end_event (self);
}

static void
add_states (Export *self, FpThreadId id)
{
  const FpThreadInfo *thread = &self->recording->threads.data[id];
  const FpStates *states = &thread->data->states;
  Track track = { 0 };

  for (gsize i = MAX (find_start (self, id, states->times.data, states->times.len), 1) - 1;
       i < states->times.len && self->output.error == NULL; i++)
    {
      const FpState state = states->changes.data[i].state;
      FpRange range = clip (self, (FpRange){ get_time (self, id, states->times.data[i]),
                                             i + 1 < states->times.len
                                                 ? get_time (self, id, states->times.data[i + 1])
                                                 : thread->life.to });

      if (range.from >= self->range.to)
        break;
      /* A loaded range has states on either side of it. */
      range.from = MAX (range.from, self->recording->range.from);
      range.to = MIN (range.to, self->recording->range.to);
      if (range.from >= range.to || state == FP_STATE_UNKNOWN || state == FP_STATE_EXITED)
        continue;
      if (self->states_pid == 0)
        self->states_pid = add_process (self, 0, "Thread states");
      if (track.pid == 0)
        track = add_track (self, self->states_pid, 0, thread->key);

      g_autofree char *name = g_strdup_printf ("[%s]", fp_state_get_key (state));
      add_slice (self, track, name, range);
    }
}

static void
add_thread (Export *self, FpThreadId id)
{
  const FpThread *thread = self->recording->threads.data[id].data;

  for (gsize i = 0; i < thread->lanes.len; i++)
    add_lane (self, id, &thread->lanes.data[i], i == 0);
  if (thread->lanes.len == 0 && fp_recording_thread_has_stacks (self->recording, id))
    add_lane (self, id, &thread->inferred, TRUE);
  add_instants (self, id);
  add_states (self, id);
}

/* A gauge is named "COUNTER: SERIES". */
static void
add_gauge (Export *self, const FpHost *host, const FpGauge *gauge)
{
  const char *name = fp_capture_get_name (host->capture, gauge->name);
  const char *colon = g_strrstr (name, ": ");
  g_autofree char *counter = colon != NULL ? g_strndup (name, colon - name) : g_strdup (name);
  const gsize next = fp_times_find_after (gauge->times.data, gauge->times.len,
                                          fp_clock_from_reference (&host->clock, self->range.from));

  for (gsize i = MAX (next, 1) - 1; i < gauge->times.len && self->output.error == NULL; i++)
    {
      const FpTime time = fp_clock_to_reference (&host->clock, gauge->times.data[i]);

      if (time >= self->range.to)
        break;
      begin_event (self, "C", (Track){ get_pid (self, host->first_process + gauge->process) },
                   counter, MAX (time, self->range.from));
      fp_json_begin_object (self->json, "args");
      fp_json_add_double (self->json, colon != NULL ? colon + 2 : "value", gauge->values.data[i]);
      fp_json_end_object (self->json);
      end_event (self);
    }
}

static void
add_arrow (Export *self,
           const char *category,
           const char *name,
           const FpThreadId threads[2],
           FpRange range)
{
  self->n_arrows++;
  for (guint end = 0; end < 2; end++)
    {
      begin_event (self, end == 0 ? "s" : "f", get_track (self, threads[end]), name,
                   end == 0 ? range.from : range.to);
      fp_json_add_string (self->json, "cat", category);
      fp_json_add_int (self->json, "id", self->n_arrows);
      fp_json_add_string (self->json, "bp", "e");
      end_event (self);
    }
}

/* A loaded range keeps the flows that cross its edges, which have no call to join there. */
static gboolean
crosses_loaded_edge (const FpCapture *capture, FpRange range)
{
  return (range.from < capture->range.from && capture->range.from > capture->whole_range.from)
         || (range.to >= capture->range.to && capture->range.to < capture->whole_range.to);
}

/* After the threads. `wanted` is NULL for all of them. */
static void
add_gauges_and_flows (Export *self, const FpHost *host, const guint8 *wanted)
{
  const FpCapture *capture = host->capture;

  for (gsize i = 0; i < capture->gauges.len; i++)
    if (wanted == NULL || self->pids[host->first_process + capture->gauges.data[i].process] != 0)
      add_gauge (self, host, &capture->gauges.data[i]);
  for (gsize i = 0; i < capture->flows.len && self->output.error == NULL; i++)
    {
      const FpFlow *flow = &capture->flows.data[i];
      const FpThreadId threads[]
          = { host->first_thread + flow->from_thread, host->first_thread + flow->to_thread };
      const FpRange range = { fp_clock_to_reference (&host->clock, flow->range.from),
                              fp_clock_to_reference (&host->clock, flow->range.to) };

      if (range.from >= self->range.from && range.to < self->range.to
          && !crosses_loaded_edge (capture, flow->range)
          && (wanted == NULL || (wanted[threads[0]] && wanted[threads[1]])))
        add_arrow (self, "flow", fp_capture_get_name (capture, flow->name), threads, range);
    }
}

static void
add_path (Export *self, const FpCriticalPath *path)
{
  const FpThreadInfo *threads = self->recording->threads.data;
  g_autofree char *title = g_strconcat ("Critical path of ", threads[path->thread].key, NULL);
  const Track track = add_track (self, add_process (self, 0, "Critical path"), 0, title);

  for (gsize i = 0; i < path->spans.len && self->output.error == NULL; i++)
    {
      const FpSpan *span = &path->spans.data[i];
      const FpRange range = clip (self, span->range);

      if (range.from >= range.to)
        continue;

      g_autofree char *name
          = g_strdup_printf ("%s [%s]", threads[span->thread].key, fp_state_get_nick (span->state));
      add_slice (self, track, name, range);
      if (i > 0 && span[-1].thread != span->thread && range.from > self->range.from)
        add_arrow (self, "critical-path", "critical path",
                   (FpThreadId[]){ span[-1].thread, span->thread },
                   (FpRange){ range.from, range.from });
    }
}

gboolean
fp_export_chrome (GOutputStream *stream,
                  const FpRecording *recording,
                  const FpTreeQuery *query,
                  const FpCriticalPath *path,
                  GCancellable *cancellable,
                  GError **error)
{
  if (!recording->timed)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("This recording has no times, and so no timeline"));
      return FALSE;
    }

  g_autofree gint64 *pids = g_new0 (gint64, recording->processes.len);
  g_autofree Track *tracks = g_new0 (Track, recording->threads.len);
  g_autofree guint8 *wanted = g_new0 (guint8, recording->threads.len);
  Export self = { recording, query->range, .next_spare_id = FIRST_SPARE_ID, .pids = pids,
                  .tracks = tracks };

  for (gsize i = 0; query->threads != NULL && i < query->n_threads; i++)
    wanted[query->threads[i]] = TRUE;
  for (gsize i = 0; path != NULL && i < path->spans.len; i++)
    wanted[path->spans.data[i].thread] = TRUE;

  fp_output_init (&self.output, stream, cancellable);
  self.json = fp_json_writer_new (self.output.text);
  fp_json_begin_object (self.json, NULL);
  fp_json_add_string (self.json, "displayTimeUnit", "ns");
  fp_json_begin_array (self.json, "traceEvents");
  for (FpThreadId id = 0; id < recording->threads.len; id++)
    if (query->threads == NULL || wanted[id])
      add_thread (&self, id);
  for (gsize i = 0; i < recording->hosts.len; i++)
    add_gauges_and_flows (&self, &recording->hosts.data[i], query->threads != NULL ? wanted : NULL);
  if (path != NULL)
    add_path (&self, path);
  fp_json_end_array (self.json);
  end_event (&self);

  const gboolean is_written = fp_output_finish (&self.output, error);
  fp_json_writer_free (self.json);
  fp_output_clear (&self.output);
  fp_index_clear (&self.taken_ids);
  return is_written;
}
