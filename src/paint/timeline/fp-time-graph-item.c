#include "config.h"

#include "paint/timeline/fp-time-graph-item.h"

#include "base/fp-text.h"
#include "paint/fp-names.h"
#include "paint/fp-time-graph-axis.h"

#include <glib/gi18n-lib.h>

#define MAX_ARGS_BYTES 4096

static const FpTimeItem no_item = { FP_ITEM_NONE };

static const FpTrack *
get_track (const FpTimeModel *model, FpTimeRow row)
{
  return &model->tracks.data[row.track];
}

static const FpLaneSummary *
get_lane (const FpTimeModel *model, FpTimeRow row)
{
  return &get_track (model, row)->thread->lanes.data[row.lane];
}

static const FpClock *
get_clock (const FpTimeModel *model, FpTimeRow row)
{
  return &fp_time_model_get_host (model, get_track (model, row))->clock;
}

static FpRange
correct (const FpClock *clock, FpTime from, FpTime to)
{
  return (FpRange){ fp_clock_to_reference (clock, from), fp_clock_to_reference (clock, to) };
}

/* How many of the times are not after `time`, which is on the reference clock. */
static gsize
count_passed (const FpTime *times, gsize n, const FpClock *clock, FpTime time)
{
  return fp_times_find_after (times, n, fp_clock_from_reference (clock, time));
}

/* An index that has stepped below zero is too large, and so gives no item from any of these. */

static FpTimeItem
get_state (const FpTimeModel *model, FpTimeRow row, gsize index)
{
  const FpTrackStates states = fp_time_model_get_states (model, get_track (model, row));
  const FpStateSummary *summary = states.summary;

  if (summary == NULL || index >= summary->n_changes
      || fp_state_summary_get (summary, index + 1) == FP_STATE_ABSENT)
    return no_item;

  const FpTime from = summary->times[index];
  return (FpTimeItem){ FP_ITEM_STATE, row, index,
                       correct (states.clock, from,
                                index + 1 < summary->n_changes ? summary->times[index + 1]
                                                               : MAX (states.end, from)) };
}

/* The call at the row's depth that is open after `step`. */
static FpTimeItem
get_call (const FpTimeModel *model, FpTimeRow row, gsize step)
{
  const FpLaneSummary *summary = get_lane (model, row);
  const FpLane *lane = summary->lane;

  if (step >= lane->steps.len || summary->stacks[lane->steps.data[step].stack].depth < row.depth)
    return no_item;

  const gsize first = fp_lane_summary_find_previous (summary, step + 1, FP_STEP_BREAKS, row.depth);
  const gsize last = fp_lane_summary_find_next (summary, step + 1, FP_STEP_BREAKS, row.depth);
  const gsize begin = first != FP_NO_STEP ? first : 0;
  return (FpTimeItem){ FP_ITEM_CALL, row, begin,
                       correct (get_clock (model, row), lane->times.data[begin],
                                lane->times.data[MIN (last, lane->steps.len - 1)]) };
}

static FpTimeItem
get_instant (const FpTimeModel *model, FpTimeRow row, gsize index)
{
  const FpInstants *instants = &fp_time_model_get_thread (model, get_track (model, row))->instants;

  if (index >= instants->times.len)
    return no_item;
  return (FpTimeItem){ FP_ITEM_INSTANT, row, index,
                       correct (get_clock (model, row), instants->times.data[index],
                                instants->times.data[index]) };
}

static FpTimeItem
get_loss (const FpTimeModel *model, FpTimeRow row, gsize index)
{
  const FpHostDigest *host = &model->digest->hosts[get_track (model, row)->host];

  return index < host->losses.len
             ? (FpTimeItem){ FP_ITEM_LOSS, row, index, host->losses.data[index].range }
             : no_item;
}

static FpTimeItem
get_value (const FpTimeModel *model, FpTimeRow row, gsize index)
{
  const FpGauge *gauge = fp_time_model_get_gauge (model, get_track (model, row))->gauge;
  const FpTime end = fp_time_model_get_host (model, get_track (model, row))->capture->range.to;

  if (index >= gauge->times.len)
    return no_item;

  const FpTime from = gauge->times.data[index];
  return (FpTimeItem){ FP_ITEM_VALUE, row, index,
                       correct (get_clock (model, row), from,
                                index + 1 < gauge->times.len ? gauge->times.data[index + 1]
                                                             : MAX (end, from)) };
}

static FpTimeItem
get_item (const FpTimeModel *model, FpTimeRow row, gsize index)
{
  switch (row.kind)
    {
    case FP_ROW_HEAD:
      if (get_track (model, row)->kind == FP_TRACK_GAUGE)
        return get_value (model, row, index);
      return get_track (model, row)->kind == FP_TRACK_HOST ? get_loss (model, row, index)
                                                           : get_state (model, row, index);
    case FP_ROW_INSTANTS:
      return get_instant (model, row, index);
    case FP_ROW_CALLS:
      return get_call (model, row, index);
    case FP_ROW_MORE:
    default:
      return no_item;
    }
}

/* How many of the row's indices begin by `time`. */
static gsize
count_begun (const FpTimeModel *model, FpTimeRow row, FpTime time)
{
  const FpTrack *track = get_track (model, row);
  const FpTrackStates states = fp_time_model_get_states (model, track);

  if (row.kind == FP_ROW_CALLS)
    {
      const FpLane *lane = get_lane (model, row)->lane;
      return count_passed (lane->times.data, lane->times.len, get_clock (model, row), time);
    }
  if (row.kind == FP_ROW_INSTANTS)
    {
      const FpInstants *instants = &fp_time_model_get_thread (model, track)->instants;
      return count_passed (instants->times.data, instants->times.len, get_clock (model, row), time);
    }
  if (track->kind == FP_TRACK_GAUGE)
    {
      const FpGauge *gauge = fp_time_model_get_gauge (model, track)->gauge;
      return count_passed (gauge->times.data, gauge->times.len, get_clock (model, row), time);
    }
  if (track->kind == FP_TRACK_HOST)
    {
      const FpHostDigest *host = &model->digest->hosts[track->host];
      const gsize next = fp_host_digest_find_loss (host, time);
      return next + (next < host->losses.len && host->losses.data[next].range.from <= time);
    }
  return states.summary != NULL
             ? count_passed (states.summary->times, states.summary->n_changes, states.clock, time)
             : 0;
}

FpTimeItem
fp_time_item_find (const FpTimeModel *model, FpTimeRow row, FpTime time)
{
  const FpTimeItem item = get_item (model, row, count_begun (model, row, time) - 1);

  return item.kind != FP_ITEM_NONE && (time < item.range.to || time == item.range.from)
             ? item
             : fp_time_item_of_row (row, time);
}

static FpTimeItem
step_call (const FpTimeModel *model, const FpTimeItem *item, int direction)
{
  const FpLaneSummary *lane = get_lane (model, item->row);
  const guint32 depth = item->row.depth;
  gsize step = item->index;

  if (item->kind == FP_ITEM_ROW)
    step = count_begun (model, item->row, item->range.from);
  else if (direction > 0)
    step = fp_lane_summary_find_next (lane, step + 1, FP_STEP_BREAKS, depth);
  return get_call (model, item->row,
                   direction > 0
                       ? fp_lane_summary_find_next (lane, step, FP_STEP_REACHES, depth)
                       : fp_lane_summary_find_previous (lane, step, FP_STEP_REACHES, depth));
}

FpTimeItem
fp_time_item_step (const FpTimeModel *model, const FpTimeItem *item, int direction)
{
  if (item->kind == FP_ITEM_NONE)
    return no_item;
  if (item->row.kind == FP_ROW_CALLS)
    return step_call (model, item, direction);

  const gsize index = item->kind == FP_ITEM_ROW
                          ? count_begun (model, item->row, item->range.from) - (direction < 0)
                          : item->index + direction;
  const FpTimeItem next = get_item (model, item->row, index);

  /* Over a gap: where a CPU idles, or the path is in another thread. */
  return next.kind != FP_ITEM_NONE ? next : get_item (model, item->row, index + direction);
}

static FpTimeItem
find_call_in_lane (const FpTimeModel *model, FpTimeRow row, FpRange range)
{
  const FpLaneSummary *lane = get_lane (model, row);
  const gboolean is_empty = range.from == range.to;
  const gsize first = count_begun (model, row, range.from - is_empty);
  const FpDepths within
      = fp_lane_summary_measure (lane, first, count_begun (model, row, range.to - !is_empty));

  if (is_empty && within.depth > 0)
    {
      row.depth = within.depth;
      return get_call (model, row,
                       fp_lane_summary_find_next (lane, first, FP_STEP_REACHES, row.depth));
    }
  if (first == 0)
    return no_item;
  row.depth = MIN (within.kept, lane->stacks[lane->lane->steps.data[first - 1].stack].depth);
  return row.depth > 0 ? get_call (model, row, first - 1) : no_item;
}

FpTimeItem
fp_time_item_find_call (const FpTimeModel *model, guint32 track, FpRange range)
{
  FpTimeItem best = no_item;

  for (guint32 lane = 0; lane < model->tracks.data[track].thread->lanes.len; lane++)
    {
      const FpTimeItem call
          = find_call_in_lane (model, (FpTimeRow){ track, FP_ROW_CALLS, lane }, range);

      if (call.kind != FP_ITEM_NONE
          && (best.kind == FP_ITEM_NONE
              || call.range.to - call.range.from < best.range.to - best.range.from))
        best = call;
    }
  return best;
}

FpThreadId
fp_time_item_get_thread (const FpTimeModel *model, const FpTimeItem *item)
{
  if (item->kind == FP_ITEM_NONE)
    return FP_NONE;

  const FpTrack *track = get_track (model, item->row);
  const FpHost *host = fp_time_model_get_host (model, track);

  if (track->kind == FP_TRACK_CPU && item->kind == FP_ITEM_STATE)
    return host->first_thread + host->capture->cpus.data[track->id].threads.data[item->index];
  return track->kind == FP_TRACK_THREAD ? track->id : FP_NONE;
}

/* A path's spans have no details, but the thread's own state at that time may. */
static FpStateChange
get_change (const FpTimeModel *model, const FpTimeItem *item)
{
  const FpTrack *track = get_track (model, item->row);

  if (item->kind != FP_ITEM_STATE || track->kind != FP_TRACK_THREAD)
    return (FpStateChange){ FP_NONE, FP_STATE_ABSENT };

  const FpStates *own = &fp_time_model_get_thread (model, track)->states;
  if (!model->path_only)
    return own->changes.data[item->index];

  const FpStateChange change = track->path->states.changes.data[item->index];
  const gsize n = count_passed (own->times.data, own->times.len, get_clock (model, item->row),
                                item->range.from);
  const gboolean is_same
      = n > 0 && own->changes.data[n - 1].state == change.state
        && (n == own->times.len
            || fp_clock_to_reference (get_clock (model, item->row), own->times.data[n])
                   >= item->range.to);
  return is_same ? own->changes.data[n - 1] : change;
}

static const FpWakeup *
get_wakeup (const FpTimeModel *model, const FpTimeItem *item)
{
  const FpStateChange change = get_change (model, item);

  if (!fp_state_is_blocked (change.state) || change.detail == FP_NONE)
    return NULL;
  return &fp_time_model_get_thread (model, get_track (model, item->row))
              ->wakeups.data[change.detail];
}

FpThreadId
fp_time_item_get_waker (const FpTimeModel *model, const FpTimeItem *item, FpTime *time)
{
  const FpWakeup *wakeup = item->kind == FP_ITEM_STATE ? get_wakeup (model, item) : NULL;

  if (wakeup == NULL || wakeup->waker == FP_NONE)
    return FP_NONE;

  const FpHost *host = fp_time_model_get_host (model, get_track (model, item->row));
  *time = fp_clock_to_reference (&host->clock, wakeup->time);
  return host->first_thread + wakeup->waker;
}

const char *
fp_time_model_get_function_name (const FpTimeModel *model, const FpTrack *track, FpStackId stack)
{
  const FpFunctions *functions = model->recording->functions;
  const FpFrameId frame = fp_time_model_get_host (model, track)->capture->stacks.data[stack].frame;

  return fp_functions_get (functions, fp_functions_get_by_frame (functions, track->host)[frame])
      ->name;
}

static const char *
get_name (const FpTimeModel *model, FpTimeRow row, FpNameId name)
{
  return fp_capture_get_name (fp_time_model_get_host (model, get_track (model, row))->capture,
                              name);
}

/* A row's states name only threads of its own host. */
static const char *
get_thread_name (const FpTimeModel *model, FpThreadId thread)
{
  const FpThreadInfo *info = &model->recording->threads.data[thread];

  return fp_label_skip_host (model->recording, info->host, info->label);
}

static char *
get_state_title (const FpTimeModel *model, const FpTimeItem *item)
{
  const FpStateChange change = get_change (model, item);
  const gboolean is_named = change.detail != FP_NONE && change.detail != FP_NO_NAME;
  FpTime time;
  const FpThreadId waker = fp_time_item_get_waker (model, item, &time);

  if (get_track (model, item->row)->kind == FP_TRACK_CPU)
    return g_strdup (get_thread_name (model, fp_time_item_get_thread (model, item)));
  /* Translators: a system call, such as "read" */
  if (change.state == FP_STATE_SYSCALL && is_named)
    return g_strdup_printf (_ ("%s (system call)"), get_name (model, item->row, change.detail));
  if (change.state == FP_STATE_INTERRUPTED && is_named)
    return g_strdup_printf (_ ("Interrupted by %s"), get_name (model, item->row, change.detail));
  if (change.state == FP_STATE_PREEMPTED && change.detail != FP_NONE)
    return g_strdup_printf (_ ("Waiting for CPU %u"), change.detail);
  /* Translators: a thread */
  if (change.state == FP_STATE_WAIT_THREAD && waker != FP_NONE)
    return g_strdup_printf (_ ("Waiting on %s"), get_thread_name (model, waker));
  return g_strdup (fp_state_get_label (change.state));
}

static char *
get_loss_title (const FpLoss *loss)
{
  g_autofree char *count = fp_format_count ((gint64)loss->n_events);

  if (loss->n_events == 0)
    return g_strdup (_ ("Lost events"));
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s lost event", "%s lost events", loss->n_events), count);
}

static char *
get_more_title (guint32 n_levels)
{
  g_autofree char *count = fp_format_count (n_levels);

  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s more level", "%s more levels", n_levels), count);
}

static FpStackId
get_call_stack (const FpTimeModel *model, const FpTimeItem *call)
{
  const FpLaneSummary *lane = get_lane (model, call->row);

  return fp_stack_cut (lane->stacks, model->digest->hosts[get_track (model, call->row)->host].jumps,
                       lane->lane->steps.data[call->index].stack, call->row.depth);
}

char *
fp_time_item_get_args (const FpTimeModel *model, const FpTimeItem *item)
{
  if (item->kind != FP_ITEM_CALL)
    return NULL;

  const FpTrack *track = get_track (model, item->row);
  const char *json = fp_capture_find_args (
      fp_time_model_get_host (model, track)->capture, fp_time_model_get_thread (model, track),
      get_lane (model, item->row)->lane->times.data[item->index], get_call_stack (model, item));
  if (json == NULL)
    return NULL;

  /* JSON has line breaks only between its tokens. */
  g_autofree char *start = g_strndup (json, MAX_ARGS_BYTES);
  g_auto (GStrv) lines = g_strsplit (start, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    g_strstrip (*line);

  g_autofree char *joined = g_strjoinv (" ", lines);
  g_autofree char *text = fp_text_sanitize (joined, -1);
  return g_strconcat (text, json[strlen (start)] != '\0' ? "…" : "", NULL);
}

char *
fp_time_item_get_title (const FpTimeModel *model, const FpTimeItem *item)
{
  const FpTrack *track = get_track (model, item->row);
  const FpHostDigest *host = &model->digest->hosts[track->host];

  switch (item->kind)
    {
    case FP_ITEM_STATE:
      return get_state_title (model, item);
    case FP_ITEM_CALL:
      return g_strdup (
          fp_time_model_get_function_name (model, track, get_call_stack (model, item)));
    case FP_ITEM_VALUE:
      return fp_gauge_format (
          fp_time_model_get_gauge (model, track)->gauge->values.data[item->index]);
    case FP_ITEM_INSTANT:
      return g_strdup (
          get_name (model, item->row,
                    fp_time_model_get_thread (model, track)->instants.names.data[item->index]));
    case FP_ITEM_LOSS:
      return get_loss_title (&host->losses.data[item->index]);
    case FP_ITEM_ROW:
    case FP_ITEM_NONE:
    default:
      return item->row.kind == FP_ROW_MORE
                 ? get_more_title (get_lane (model, item->row)->max_depth - item->row.depth + 1)
                 : g_strdup (track->label);
    }
}

static void
describe_time (const FpTimeModel *model, const FpTimeItem *item, GPtrArray *lines)
{
  const gint64 start = item->range.from - model->recording->range.from;
  g_autofree char *from = fp_ruler_format (start, start, 1);
  g_autofree char *length = fp_format_duration ((double)(item->range.to - item->range.from));

  /* Translators: a time; and a duration with its start */
  g_ptr_array_add (lines, item->kind == FP_ITEM_INSTANT
                              ? g_strdup_printf (_ ("At %s"), from)
                              : g_strdup_printf (_ ("%s, from %s"), length, from));
}

static void
describe_cause (const FpTimeModel *model, const FpTimeItem *item, GPtrArray *lines)
{
  const FpHost *host = fp_time_model_get_host (model, get_track (model, item->row));
  const FpThreadInfo *threads = model->recording->threads.data + host->first_thread;
  const FpStateChange change = get_change (model, item);
  const FpWakeup *wakeup = get_wakeup (model, item);

  if (wakeup != NULL && wakeup->waker != FP_NONE)
    g_ptr_array_add (lines, g_strdup_printf (_ ("Woken by %s"), threads[wakeup->waker].label));
  if (wakeup != NULL && wakeup->source != FP_NO_NAME)
    g_ptr_array_add (lines, g_strdup_printf (_ ("Woken in the interrupt %s"),
                                             get_name (model, item->row, wakeup->source)));
  if (change.state == FP_STATE_PREEMPTED && change.detail < host->capture->cpus.len)
    {
      const FpCpu *cpu = &host->capture->cpus.data[change.detail];
      const gsize n = count_passed (cpu->times.data, cpu->times.len, &host->clock,
                                    MAX (item->range.to - 1, item->range.from));

      if (n > 0 && cpu->threads.data[n - 1] != FP_NONE)
        g_ptr_array_add (lines, g_strdup_printf (_ ("%s had the CPU last"),
                                                 threads[cpu->threads.data[n - 1]].label));
    }
}

static char *
describe_gauge (const FpGaugeSummary *gauge)
{
  g_autofree char *least = fp_gauge_format (gauge->least);
  g_autofree char *greatest = fp_gauge_format (gauge->greatest);

  /* Translators: the least and the greatest value of a counter */
  return g_strdup_printf (_ ("Ranges from %s to %s"), least, greatest);
}

GStrv
fp_time_item_describe (const FpTimeModel *model, const FpTimeItem *item)
{
  const FpTrack *track = get_track (model, item->row);
  const FpHostDigest *host = &model->digest->hosts[track->host];
  const gsize loss = fp_host_digest_find_loss (host, item->range.from);
  GPtrArray *lines = g_ptr_array_new ();

  g_ptr_array_add (lines, fp_time_item_get_title (model, item));
  if (item->kind != FP_ITEM_ROW)
    {
      /* Translators: a thread */
      g_ptr_array_add (lines, item->kind == FP_ITEM_CALL ? g_strdup_printf (
                                  _ ("%s, at depth %u"), track->label, item->row.depth)
                                                         : g_strdup (track->label));
      describe_time (model, item, lines);
      describe_cause (model, item, lines);
    }
  else if (track->path != NULL)
    g_ptr_array_add (lines, g_strdup_printf (_ ("%s of the critical path"), track->note));
  if (item->kind == FP_ITEM_STATE && track->path != NULL
      && fp_times_find_after (track->path->guess_edges.data, track->path->guess_edges.len,
                              item->range.from)
                 % 2
             == 1)
    g_ptr_array_add (lines, g_strdup (_ ("That this is on the path is a guess")));
  if (track->kind == FP_TRACK_GAUGE)
    g_ptr_array_add (lines, describe_gauge (fp_time_model_get_gauge (model, track)));
  if (item->kind == FP_ITEM_CALL
      && get_lane (model, item->row)->lane->steps.data[item->index].kind == FP_STEP_INFERRED)
    g_ptr_array_add (lines, g_strdup (_ ("Its start is inferred, not recorded")));
  if (item->kind != FP_ITEM_LOSS && item->kind != FP_ITEM_ROW && loss < host->losses.len
      && host->losses.data[loss].range.from <= item->range.to)
    g_ptr_array_add (lines, g_strdup (_ ("Events were lost here")));
  g_ptr_array_add (lines, NULL);
  return (GStrv)g_ptr_array_free (lines, FALSE);
}
