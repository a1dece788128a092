#include "export/fp-chrome-export.h"

#include "base/fp-index.h"
#include "base/fp-json-writer.h"
#include "export/fp-output.h"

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

static Track
get_track (Export *self, FpThreadId id)
{
  const FpThreadInfo *thread = &self->recording->threads.data[id];
  const FpProcessInfo *process = &self->recording->processes.data[thread->process];

  if (self->pids[thread->process] == 0)
    self->pids[thread->process] = add_process (
        self, process->pid, self->recording->hosts.len > 1 ? process->key : process->name);
  if (self->tracks[id].pid == 0)
    self->tracks[id]
        = add_track (self, self->pids[thread->process], thread->data->tid, thread->name);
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

static void
change_stack (Export *self, FpThreadId id, Track track, FpStackId from, FpStackId to, FpTime time)
{
  const FpCapture *capture = get_host (self, id)->capture;
  const FpFunctions *functions = self->recording->functions;
  const FpFunctionId *by_frame
      = fp_functions_get_by_frame (functions, self->recording->threads.data[id].host);
  const FpStack *stacks = capture->stacks.data;
  const guint32 n_kept = stacks[fp_capture_find_common_stack (capture, from, to)].depth;
  const guint32 n_new = stacks[to].depth - n_kept;
  g_autofree FpFrameId *frames = g_new (FpFrameId, n_new);

  for (guint32 depth = stacks[from].depth; depth > n_kept; depth--)
    {
      begin_event (self, "E", track, NULL, time);
      end_event (self);
    }
  for (guint32 i = n_new; i-- > 0; to = stacks[to].parent)
    frames[i] = stacks[to].frame;
  for (guint32 i = 0; i < n_new; i++)
    {
      begin_event (self, "B", track, fp_functions_get (functions, by_frame[frames[i]])->name, time);
      end_event (self);
    }
}

static void
add_lane (Export *self, FpThreadId id, const FpLane *lane, gboolean is_first)
{
  gsize i = find_start (self, id, lane->times.data, lane->times.len);
  FpStackId stack = i > 0 ? lane->steps.data[i - 1].stack : FP_EMPTY_STACK;

  if (i == lane->times.len)
    return;

  Track track = get_track (self, id);
  if (!is_first)
    track = add_track (self, track.pid, 0, self->recording->threads.data[id].name);
  change_stack (self, id, track, FP_EMPTY_STACK, stack, self->range.from);
  for (; i < lane->times.len && self->output.error == NULL; i++)
    {
      const FpTime time = get_time (self, id, lane->times.data[i]);

      if (time >= self->range.to)
        break;
      change_stack (self, id, track, stack, lane->steps.data[i].stack, time);
      stack = lane->steps.data[i].stack;
    }
  change_stack (self, id, track, stack, FP_EMPTY_STACK, self->range.to);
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
      const FpRange range
          = clip (self, (FpRange){ get_time (self, id, states->times.data[i]),
                                   i + 1 < states->times.len
                                       ? get_time (self, id, states->times.data[i + 1])
                                       : thread->life.to });

      if (range.from >= self->range.to)
        break;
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

static void
add_arrow_end (Export *self, const char *phase, gsize number, FpThreadId thread, FpTime time)
{
  begin_event (self, phase, get_track (self, thread), "critical path", time);
  fp_json_add_string (self->json, "cat", "critical-path");
  fp_json_add_int (self->json, "id", (gint64)number);
  fp_json_add_string (self->json, "bp", "e");
  end_event (self);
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
        {
          add_arrow_end (self, "s", i, span[-1].thread, range.from);
          add_arrow_end (self, "f", i, span->thread, range.from);
        }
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
