/* The walk goes back from the end of the range. It keeps a stack of threads, each of which explains
 * a wait of the one below it, and so follows each wake-up at most once. */
#include "critpath/fp-critical-path.h"

#include "calltree/fp-call-tree-private.h"
#include "critpath/fp-transit.h"

#include <glib/gi18n.h>

typedef struct
{
  FpThreadId thread;
  FpTime bound;  /* the start of the wait that it explains */
  gsize n_begun; /* how many of its states may have begun before the cursor */
} Visit;

typedef struct
{
  FpCriticalPath *path;
  FpTime cursor; /* all after it is explained */
  FP_COLUMN (Visit) stack;
  guint8 *is_on_stack; /* by FpThreadId */
} Walk;

/* The visited thread, with its host. */
typedef struct
{
  Visit *visit;
  const FpThreadInfo *info;
  const FpHost *host;
} Place;

static FpTime
to_reference (const Place *place, FpTime time)
{
  return fp_clock_to_reference (&place->host->clock, time);
}

/* Explains the time from `from` to the cursor. Spans are collected last first. */
static void
add_span (Walk *walk, FpThreadId thread, FpTime from, FpState state, FpSpanCause cause)
{
  FpCriticalPath *path = walk->path;

  if (path->spans.len > 0 && FP_COLUMN_LAST (path->spans).thread == thread
      && FP_COLUMN_LAST (path->spans).state == state
      && memcmp (&FP_COLUMN_LAST (path->causes), &cause, sizeof cause) == 0)
    FP_COLUMN_LAST (path->spans).range.from = from;
  else
    {
      FP_COLUMN_APPEND (path->spans, (FpSpan){ { from, walk->cursor }, thread, state });
      FP_COLUMN_APPEND (path->causes, cause);
    }
  walk->cursor = from;
}

static void
add_gap (Walk *walk, const Place *place, FpTime from, FpState state, FpGap gap)
{
  add_span (walk, place->visit->thread, MAX (from, place->visit->bound), state,
            (FpSpanCause){ FP_NONE, .gap = gap });
}

/* Lets `thread` explain the time from `bound` to the cursor. A thread on the stack is asleep all
 * that time, so following it again would never end. */
static gboolean
follow (Walk *walk, FpThreadId thread, FpTime bound)
{
  const FpRecording *recording = walk->path->recording;
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpStates *states = &info->data->states;

  if (walk->is_on_stack[thread])
    return FALSE;

  const FpTime own
      = fp_clock_from_reference (&recording->hosts.data[info->host].clock, walk->cursor - 1);
  walk->is_on_stack[thread] = TRUE;
  FP_COLUMN_APPEND (
      walk->stack,
      (Visit){ thread, bound, fp_times_find_after (states->times.data, states->times.len, own) });
  return TRUE;
}

/* Before its first state a thread was waiting to be created. */
static void
explain_start (Walk *walk, const Place *place)
{
  const FpTime birth = place->info->life.from;
  const FpTime trace_start = to_reference (place, place->host->capture->range.from);
  const guint32 creator = place->info->data->creator;

  if (walk->cursor <= trace_start)
    add_gap (walk, place, FP_TIME_MIN, FP_STATE_UNKNOWN, FP_GAP_NOT_TRACED);
  else if (creator == FP_NONE)
    add_gap (walk, place, trace_start, FP_STATE_UNKNOWN, FP_GAP_NO_STATE);
  else if (walk->cursor > birth)
    add_gap (walk, place, birth, FP_STATE_UNKNOWN, FP_GAP_NO_STATE);
  else if (!follow (walk, place->host->first_thread + creator, place->visit->bound))
    add_gap (walk, place, FP_TIME_MIN, FP_STATE_UNKNOWN, FP_GAP_CYCLE);
}

/* The transit is the sender's, and before it the sender's own path. */
static gboolean
follow_packet (Walk *walk, const Place *place, FpTime from, guint32 wakeup)
{
  const FpTransit transit = fp_find_transit (walk->path->recording, place->visit->thread, wakeup);

  if (transit.sender == FP_NONE)
    return FALSE;
  if (transit.sent < walk->cursor)
    add_span (
        walk, transit.sender, MAX (transit.sent, from), FP_STATE_WAIT_NETWORK,
        (FpSpanCause){ FP_NONE, .gap = transit.sent == FP_TIME_MIN ? FP_GAP_CLOCKS : FP_GAP_NONE });
  if (walk->cursor > from && !follow (walk, transit.sender, from))
    add_span (walk, transit.sender, from, FP_STATE_WAIT_NETWORK, (FpSpanCause){ FP_NONE });
  return TRUE;
}

/* Where the kernel's trace ends before the program's, a last, unknown state follows. */
static gboolean
is_last_known (const FpStates *states, gsize n_begun)
{
  return n_begun == states->times.len
         || (n_begun + 1 == states->times.len
             && states->changes.data[n_begun].state == FP_STATE_UNKNOWN);
}

static void
explain_wait (Walk *walk, const Place *place, FpTime from, FpStateChange change)
{
  const FpThread *thread = place->info->data;
  const FpWakeup *wakeup = change.detail != FP_NONE ? &thread->wakeups.data[change.detail] : NULL;

  if (wakeup != NULL && follow_packet (walk, place, from, change.detail))
    return;
  if (wakeup != NULL && wakeup->waker != FP_NONE)
    {
      if (!follow (walk, place->host->first_thread + wakeup->waker, from))
        add_gap (walk, place, from, FP_STATE_BLOCKED, FP_GAP_CYCLE);
    }
  else if (change.state != FP_STATE_BLOCKED && change.state != FP_STATE_WAIT_THREAD)
    add_span (walk, place->visit->thread, from, change.state,
              (FpSpanCause){ FP_NONE, wakeup != NULL && change.state == FP_STATE_WAIT_IRQ
                                          ? wakeup->source
                                          : FP_NO_NAME });
  else if (wakeup != NULL)
    add_gap (walk, place, from, FP_STATE_BLOCKED, FP_GAP_NO_WAKER);
  else
    add_gap (walk, place, from, FP_STATE_BLOCKED,
             is_last_known (&thread->states, place->visit->n_begun) ? FP_GAP_NEVER_WOKEN
                                                                    : FP_GAP_NO_WAKEUP);
}

static void
explain_state (Walk *walk, const Place *place)
{
  const Visit *visit = place->visit;
  const FpStates *states = &place->info->data->states;
  const FpStateChange change = states->changes.data[visit->n_begun - 1];
  const FpTime from
      = MAX (to_reference (place, states->times.data[visit->n_begun - 1]), visit->bound);

  if (fp_state_is_blocked (change.state))
    explain_wait (walk, place, from, change);
  else if (change.state == FP_STATE_UNKNOWN || change.state == FP_STATE_EXITED)
    add_gap (walk, place, from, FP_STATE_UNKNOWN,
             change.state == FP_STATE_EXITED ? FP_GAP_NOT_ALIVE : FP_GAP_NO_STATE);
  else
    add_span (walk, visit->thread, from,
              fp_state_is_running (change.state) ? FP_STATE_USER : change.state,
              (FpSpanCause){ change.state == FP_STATE_PREEMPTED ? change.detail : FP_NONE });
}

/* Moves the cursor back, or changes the stack. */
static void
step (Walk *walk)
{
  const FpRecording *recording = walk->path->recording;
  Visit *visit = &FP_COLUMN_LAST (walk->stack);
  const FpThreadInfo *info = &recording->threads.data[visit->thread];
  const Place place = { visit, info, &recording->hosts.data[info->host] };
  const FpTime trace_end = to_reference (&place, place.host->capture->range.to);

  if (walk->cursor <= visit->bound)
    {
      walk->is_on_stack[visit->thread] = FALSE;
      walk->stack.len--;
      return;
    }
  while (visit->n_begun > 0
         && to_reference (&place, info->data->states.times.data[visit->n_begun - 1])
                >= walk->cursor)
    visit->n_begun--;

  if (walk->cursor > trace_end)
    add_gap (walk, &place, trace_end, FP_STATE_UNKNOWN, FP_GAP_NOT_TRACED);
  else if (visit->n_begun == 0)
    explain_start (walk, &place);
  else
    explain_state (walk, &place);
}

static void
reverse (FpCriticalPath *path)
{
  for (gsize i = 0; i < path->spans.len / 2; i++)
    {
      const gsize j = path->spans.len - 1 - i;
      const FpSpan span = path->spans.data[i];
      const FpSpanCause cause = path->causes.data[i];

      path->spans.data[i] = path->spans.data[j];
      path->causes.data[i] = path->causes.data[j];
      path->spans.data[j] = span;
      path->causes.data[j] = cause;
    }
}

/* Where the kernel's tracer lost events, recording more kinds of them would not have helped. */
static void
blame_losses (FpCriticalPath *path, const FpHost *host)
{
  const FpRecording *recording = path->recording;

  for (gsize i = 0; i < host->capture->losses.len; i++)
    {
      const FpLoss *loss = &host->capture->losses.data[i];
      const FpTime from = fp_clock_to_reference (&host->clock, loss->range.from);
      const FpTime to = fp_clock_to_reference (&host->clock, loss->range.to);
      gsize first = 0;

      for (gsize end = path->spans.len; first < end;)
        {
          const gsize middle = first + (end - first) / 2;

          if (path->spans.data[middle].range.to <= from)
            first = middle + 1;
          else
            end = middle;
        }
      for (gsize j = first;
           loss->in_kernel && j < path->spans.len && path->spans.data[j].range.from <= to; j++)
        if (path->causes.data[j].gap >= FP_GAP_NO_STATE
            && &recording->hosts.data[recording->threads.data[path->spans.data[j].thread].host]
                   == host)
          path->causes.data[j].gap = FP_GAP_LOST_EVENTS;
    }
}

static gboolean
fit_range (const FpRecording *recording, FpThreadId thread, FpRange *range, GError **error)
{
  const FpThreadInfo *info = &recording->threads.data[thread];

  if (range->from == FP_TIME_MIN)
    range->from = info->life.from;
  if (range->to == FP_TIME_MAX)
    range->to = info->life.to;
  if (range->from >= range->to)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("The trace has no time of %s in this range"),
                 info->label);
  else if ((__int128)range->to - range->from > FP_TIME_MAX)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("The range is too long"));
  else
    return TRUE;
  return FALSE;
}

FpCriticalPath *
fp_critical_path_new (FpRecording *recording,
                      FpThreadId thread,
                      FpRange range,
                      GCancellable *cancellable,
                      GError **error)
{
  g_return_val_if_fail (thread < recording->threads.len, NULL);

  if (!recording->has_states)
    {
      g_set_error (
          error, FP_ERROR, FP_ERROR_INPUT,
          recording->hosts.data[recording->threads.data[thread].host].capture->is_partial
              ? _ ("A critical path needs the kernel's scheduler events, and the loaded range has "
                   "none. Load a wider range")
              : _ ("A critical path needs the kernel's sched_switch and sched_waking events, "
                   "and the recording has none"));
      return NULL;
    }
  if (!fit_range (recording, thread, &range, error))
    return NULL;

  g_autoptr (FpCriticalPath) path = g_atomic_rc_box_new0 (FpCriticalPath);
  g_autofree guint8 *is_on_stack = g_new0 (guint8, recording->threads.len);
  Walk walk = { path, range.to, .is_on_stack = is_on_stack };

  *path = (FpCriticalPath){ fp_recording_ref (recording), thread, range };
  follow (&walk, thread, range.from);
  for (gsize i = 0; walk.stack.len > 0 && !fp_poll_cancelled (i, cancellable, NULL); i++)
    step (&walk);
  FP_COLUMN_CLEAR (walk.stack);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  reverse (path);
  for (gsize i = 0; i < recording->hosts.len; i++)
    blame_losses (path, &recording->hosts.data[i]);
  return g_steal_pointer (&path);
}

FpCriticalPath *
fp_critical_path_ref (FpCriticalPath *path)
{
  return g_atomic_rc_box_acquire (path);
}

static void
clear_path (gpointer data)
{
  FpCriticalPath *path = data;

  fp_recording_unref (path->recording);
  FP_COLUMN_CLEAR (path->spans);
  FP_COLUMN_CLEAR (path->causes);
}

void
fp_critical_path_unref (FpCriticalPath *path)
{
  g_atomic_rc_box_release_full (path, clear_path);
}

FpTreeQuery
fp_critical_path_get_query (const FpCriticalPath *path, FpGrouping grouping)
{
  return (FpTreeQuery){ path->range, grouping, .spans = path->spans.data,
                        .n_spans = path->spans.len };
}

/* How much of the trace is about a process. Greater is better, field by field. */
typedef struct
{
  gsize n_instrumented; /* threads */
  gsize n_events;
} Interest;

static gboolean
is_more_interesting (const Interest *a, const Interest *b)
{
  if (a->n_instrumented != b->n_instrumented)
    return a->n_instrumented > b->n_instrumented;
  return a->n_events > b->n_events;
}

static gboolean
is_tracer (const char *process)
{
  static const char *const names[]
      = { "perf", "trace-cmd", "lttng", "lttng-consumerd", "lttng-sessiond", "lttng-relayd", NULL };

  return g_strv_contains (names, process);
}

FpThreadId
fp_critical_path_suggest_thread (const FpRecording *recording)
{
  g_autofree Interest *interests = g_new0 (Interest, recording->processes.len + 1);
  FpThreadId best = FP_NONE;

  for (gsize i = 0; i < recording->threads.len; i++)
    {
      const FpThreadInfo *thread = &recording->threads.data[i];
      const FpHost *host = &recording->hosts.data[thread->host];
      const FpProcess *process = &host->capture->processes.data[thread->data->process];
      const gsize n_events = thread->data->states.times.len + thread->data->samples.times.len;

      interests[thread->process].n_instrumented += thread->data->lanes.len > 0;
      if (is_tracer (recording->processes.data[thread->process].name))
        continue;
      interests[thread->process].n_events += n_events;
      /* Without pids, each thread is a process, and what it started may be its own threads. */
      if (process->pid < 0 && thread->data->creator != FP_NONE)
        interests[recording->threads.data[host->first_thread + thread->data->creator].process]
            .n_events
            += n_events;
    }
  for (FpThreadId i = 0; i < recording->threads.len; i++)
    {
      const FpThreadInfo *thread = &recording->threads.data[i];
      const FpProcessId rival = best != FP_NONE ? recording->threads.data[best].process : FP_NONE;

      if (thread->data->states.times.len > 0 && thread->life.from < thread->life.to
          && (rival == FP_NONE
              || (rival == thread->process
                      ? thread->data->tid == recording->processes.data[rival].pid
                      : is_more_interesting (&interests[thread->process], &interests[rival]))))
        best = i;
    }
  return best;
}
