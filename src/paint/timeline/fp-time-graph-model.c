#include "config.h"

#include "base/fp-parallel.h"
#include "base/fp-text.h"
#include "paint/fp-names.h"
#include "paint/fp-palette.h"
#include "paint/timeline/fp-time-graph-tracks.h"

#include <glib/gi18n-lib.h>

#define MAX_UNFOLDED_ROWS 16
#define N_LEADING_THREADS 6
#define LEADING_SHARE 0.05

/* How likely a thread is to be what the user traced. */
typedef enum
{
  RANK_OTHER,
  RANK_ON_PATH,
  RANK_SAMPLED,
  RANK_INSTRUMENTED
} Rank;

typedef struct
{
  Rank rank;
  gint64 busy;
} Interest;

typedef struct
{
  guint32 host;
  FpProcessId process;
  FpThreadId thread;
  Rank rank;
  Interest of_process;
} Entry;

typedef struct
{
  FpTimeModel *model;
  GArray *entries;
  GCancellable *cancellable;
} Build;

static void
add_change (FpStates *states, FpTime time, FpState state)
{
  if (states->times.len > 0 && FP_COLUMN_LAST (states->times) >= time)
    {
      FP_COLUMN_LAST (states->changes).state = state;
      return;
    }
  FP_COLUMN_APPEND (states->times, time);
  FP_COLUMN_APPEND (states->changes, (FpStateChange){ FP_NONE, state });
}

static void
add_span (FpTimeModel *model, const FpSpan *span)
{
  FpPathPart **part = &model->path_parts[span->thread];

  if (*part == NULL)
    *part = g_new0 (FpPathPart, 1);
  add_change (&(*part)->states, span->range.from,
              span->state != FP_STATE_ABSENT ? span->state : FP_STATE_UNKNOWN);
  add_change (&(*part)->states, span->range.to, FP_STATE_ABSENT);
  if (span->is_guess)
    {
      FP_COLUMN_APPEND ((*part)->guess_edges, span->range.from);
      FP_COLUMN_APPEND ((*part)->guess_edges, span->range.to);
      model->has_guesses = TRUE;
    }
  (*part)->time += span->range.to - span->range.from;
  model->path_time += span->range.to - span->range.from;
  if (model->path_threads.len > 0 && FP_COLUMN_LAST (model->path_threads) == span->thread)
    return;
  if (model->path_threads.len > 0)
    FP_COLUMN_APPEND (model->hand_overs, span->range.from);
  FP_COLUMN_APPEND (model->path_threads, span->thread);
}

static void
add_path (FpTimeModel *model, const FpTimeQuery *query)
{
  for (gsize i = 0; i < query->n_spans; i++)
    if (query->path[i].range.from < query->path[i].range.to)
      add_span (model, &query->path[i]);
  if (query->path_only && query->n_spans > 0)
    model->range = (FpRange){ query->path[0].range.from, query->path[query->n_spans - 1].range.to };
  for (FpThreadId thread = 0; thread < model->recording->threads.len; thread++)
    {
      FpPathPart *part = model->path_parts[thread];
      if (part != NULL)
        fp_state_summary_init (&part->summary, &part->states, FP_COLUMN_LAST (part->states.times));
    }
}

static Rank
get_rank (const FpTimeModel *model, FpThreadId thread)
{
  const FpThread *data = model->recording->threads.data[thread].data;

  if (data->lanes.len > 0 || data->instants.times.len > 0)
    return RANK_INSTRUMENTED;
  if (data->samples.times.len > 0)
    return RANK_SAMPLED;
  return model->path_parts[thread] != NULL ? RANK_ON_PATH : RANK_OTHER;
}

static GArray *
list_entries (const FpTimeModel *model, const FpTimeQuery *query)
{
  const FpRecording *recording = model->recording;
  g_autofree guint8 *chosen = g_new0 (guint8, recording->threads.len);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (gsize i = 0; query->threads != NULL && i < query->n_threads; i++)
    chosen[query->threads[i]] = TRUE;
  for (FpThreadId thread = 0; thread < recording->threads.len; thread++)
    if (model->path_parts[thread] != NULL
        || (!query->path_only && (query->threads == NULL || chosen[thread])))
      {
        const FpThreadInfo *info = &recording->threads.data[thread];
        const Entry entry = { info->host, info->process, thread, get_rank (model, thread) };
        g_array_append_val (entries, entry);
      }
  return entries;
}

static void
digest_entry (gsize index, gpointer user_data)
{
  const Build *build = user_data;

  if (!g_cancellable_is_cancelled (build->cancellable))
    fp_time_digest_get_thread (build->model->digest,
                               g_array_index (build->entries, Entry, index).thread);
}

static int
compare_entries (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Entry *a = pointer_a;
  const Entry *b = pointer_b;

  int order = FP_COMPARE (a->host, b->host);
  order = order != 0 ? order : FP_COMPARE (b->of_process.rank, a->of_process.rank);
  order = order != 0 ? order : FP_COMPARE (b->of_process.busy, a->of_process.busy);
  order = order != 0 ? order : FP_COMPARE (a->process, b->process);
  order = order != 0 ? order : FP_COMPARE (b->rank, a->rank);
  return order != 0 ? order : FP_COMPARE (a->thread, b->thread);
}

static void
sort_entries (FpTimeModel *model, GArray *entries)
{
  g_autofree Interest *processes = g_new0 (Interest, model->recording->processes.len);

  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      const FpStateTimes *times
          = &fp_time_digest_get_thread (model->digest, entry->thread)->states.total;

      processes[entry->process].rank = MAX (processes[entry->process].rank, entry->rank);
      processes[entry->process].busy += times->of[FP_STATE_USER] + times->of[FP_STATE_SYSCALL];
    }
  for (guint i = 0; i < entries->len; i++)
    g_array_index (entries, Entry, i).of_process
        = processes[g_array_index (entries, Entry, i).process];
  g_array_sort (entries, compare_entries);
}

/* Takes the track's strings. */
static guint32
add_track (FpTimeModel *model, guint32 parent, FpTrack track)
{
  track.name = parent != FP_NONE ? fp_label_skip_host (model->recording, track.host, track.label)
                                 : track.label;
  track.parent = parent;
  track.level = parent != FP_NONE ? model->tracks.data[parent].level + 1 : 0;
  FP_COLUMN_APPEND (model->tracks, track);
  return model->tracks.len - 1;
}

static void
add_thread (FpTimeModel *model, guint32 parent, FpThreadId thread)
{
  const FpThreadInfo *info = &model->recording->threads.data[thread];
  const FpPathPart *part = model->path_parts[thread];
  const FpTrack track = {
    FP_TRACK_THREAD,
    info->host,
    thread,
    /* Its only frames would be system calls, which its states show too. */
    .starts_folded = model->path_only || get_rank (model, thread) < RANK_SAMPLED,
    .label = g_strdup (info->label),
    .note = part != NULL ? fp_format_share ((double)part->time / (double)model->path_time) : NULL,
    .thread = fp_time_digest_get_thread (model->digest, thread),
    .path = part,
  };
  const FpStateSummary *states = fp_time_model_get_states (model, &track).summary;

  model->thread_tracks[thread] = add_track (model, parent, track);
  model->has_instants |= !model->path_only && info->data->instants.times.len > 0;
  model->has_losses |= model->digest->hosts[info->host].losses.len > 0;
  for (guint state = 0; states != NULL && state < FP_N_STATES; state++)
    if (states->total.of[state] > 0 && state != FP_STATE_ABSENT)
      model->states_shown |= 1u << state;
}

/* A process with one thread, such as each of the kernel's, needs no row of its own. */
static void
add_processes (FpTimeModel *model, guint32 parent, const Entry *first, const Entry *end)
{
  for (const Entry *next = first; first < end; first = next)
    {
      guint32 group = parent;

      while (next < end && next->process == first->process)
        next++;
      if (next - first > 1)
        group = add_track (
            model, parent,
            (FpTrack){ FP_TRACK_PROCESS, first->host, first->process,
                       .label = g_strdup (model->recording->processes.data[first->process].label),
                       .note = fp_format_count (next - first) });
      for (const Entry *entry = first; entry < next; entry++)
        add_thread (model, group, entry->thread);
    }
}

static void
add_cpus (FpTimeModel *model, guint32 parent, guint32 host)
{
  const FpCapture *capture = model->recording->hosts.data[host].capture;
  guint32 group = FP_NONE;

  for (guint32 cpu = 0; cpu < capture->cpus.len; cpu++)
    {
      if (capture->cpus.data[cpu].times.len == 0)
        continue;
      if (group == FP_NONE)
        group = add_track (model, parent,
                           (FpTrack){ FP_TRACK_CPUS, host,
                                      .starts_folded = capture->cpus.len > MAX_UNFOLDED_ROWS,
                                      .label = g_strdup (_ ("CPUs")) });
      add_track (
          model, group,
          (FpTrack){ FP_TRACK_CPU, host, cpu, .label = g_strdup_printf (_ ("CPU %u"), cpu) });
    }
}

/* They belong to no thread, so the ticks do not apply. */
static void
add_gauges (FpTimeModel *model, guint32 parent, guint32 host)
{
  const FpHost *data = &model->recording->hosts.data[host];
  const FpCapture *capture = data->capture;
  gboolean names_processes = FALSE;

  if (capture->gauges.len == 0)
    return;
  for (gsize i = 1; i < capture->gauges.len; i++)
    names_processes |= capture->gauges.data[i].process != capture->gauges.data[0].process;

  const guint32 group = add_track (
      model, parent,
      (FpTrack){ FP_TRACK_GAUGES, host, .starts_folded = capture->gauges.len > MAX_UNFOLDED_ROWS,
                 .label = g_strdup (_ ("Counters")),
                 .note = fp_format_count ((gint64)capture->gauges.len) });
  for (guint32 i = 0; i < capture->gauges.len; i++)
    {
      const FpGauge *gauge = &capture->gauges.data[i];
      const char *process
          = model->recording->processes.data[data->first_process + gauge->process].label;

      add_track (model, group,
                 (FpTrack){ FP_TRACK_GAUGE, host, i,
                            .label = g_strjoin (" · ", fp_capture_get_name (capture, gauge->name),
                                                names_processes ? process : NULL, NULL) });
    }
}

/* The program comes first, and the rest of the system starts folded if there is one. */
static void
add_host (FpTimeModel *model, guint32 host, const Entry *first, const Entry *end)
{
  const char *name = model->recording->hosts.data[host].name;
  const guint32 track
      = add_track (model, FP_NONE,
                   (FpTrack){ FP_TRACK_HOST, host,
                              .label = fp_text_sanitize (
                                  name != NULL && *name != '\0' ? name : _ ("Host"), -1) });
  const Entry *others = first;
  guint32 group = track;

  while (others < end && others->of_process.rank != RANK_OTHER)
    others++;
  add_processes (model, track, first, others);
  add_gauges (model, track, host);
  add_cpus (model, track, host);
  if (first < others && others < end)
    group = add_track (model, track,
                       (FpTrack){ FP_TRACK_OTHERS, host, .starts_folded = TRUE,
                                  .label = g_strdup (_ ("Other threads")),
                                  .note = fp_format_count (end - others) });
  add_processes (model, group, others, end);
}

static void
add_hosts (FpTimeModel *model, GArray *entries)
{
  const Entry *all = (const Entry *)entries->data;
  const Entry none = { 0 };

  sort_entries (model, entries);
  for (guint host = 0, next = 0; host < model->recording->hosts.len; host++)
    {
      const FpCapture *capture = model->recording->hosts.data[host].capture;
      const guint first = next;

      while (next < entries->len && all[next].host == host)
        next++;
      if (first < next)
        add_host (model, host, all + first, all + next);
      else if (capture->gauges.len > 0 || (capture->threads.len == 0 && capture->n_events > 0))
        add_host (model, host, &none, &none);
    }
}

static int
compare_shares (gconstpointer pointer_a, gconstpointer pointer_b, gpointer user_data)
{
  const FpTimeModel *model = user_data;
  const Entry *a = pointer_a;
  const Entry *b = pointer_b;

  int order = FP_COMPARE (model->path_parts[b->thread]->time, model->path_parts[a->thread]->time);
  return order != 0 ? order : FP_COMPARE (a->thread, b->thread);
}

static void
add_path_thread (FpTimeModel *model, FpThreadId thread)
{
  if (model->thread_tracks[thread] == FP_NONE)
    add_thread (model, FP_NONE, thread);
}

/* The path ends in the thread that it is of, which goes on top. The few with the largest shares
 * follow as the path reaches them, so that it reads as a staircase; and then the rest, by share. */
static void
add_path_threads (FpTimeModel *model, GArray *entries)
{
  const Entry *by_share = (const Entry *)entries->data;
  g_autofree guint8 *leads = g_new0 (guint8, model->recording->threads.len);

  if (entries->len == 0)
    return;
  g_array_sort_with_data (entries, compare_shares, model);
  add_path_thread (model, FP_COLUMN_LAST (model->path_threads));
  for (guint i = 0, n = 1; i < entries->len && n < N_LEADING_THREADS; i++)
    {
      const FpThreadId thread = by_share[i].thread;

      leads[thread]
          = (double)model->path_parts[thread]->time >= LEADING_SHARE * (double)model->path_time;
      n += model->thread_tracks[thread] == FP_NONE;
    }
  for (gsize i = 0; i < model->path_threads.len; i++)
    if (leads[model->path_threads.data[i]])
      add_path_thread (model, model->path_threads.data[i]);
  for (guint i = 0; i < entries->len; i++)
    add_path_thread (model, by_share[i].thread);
}

static gpointer
list_stack_tints (const FpRecording *recording)
{
  guint8 **tints = g_new0 (guint8 *, recording->hosts.len + 1);

  for (guint host = 0; host < recording->hosts.len; host++)
    {
      const FpCapture *capture = recording->hosts.data[host].capture;
      const FpFunctionId *functions = fp_functions_get_by_frame (recording->functions, host);
      g_autofree guint8 *by_frame = g_new (guint8, capture->frames.len);

      for (gsize i = 0; i < capture->frames.len; i++)
        by_frame[i]
            = fp_tint_for_name (fp_functions_get (recording->functions, functions[i])->name);
      tints[host] = g_new0 (guint8, capture->stacks.len);
      for (gsize i = 1; i < capture->stacks.len; i++)
        tints[host][i] = by_frame[capture->stacks.data[i].frame];
    }
  return tints;
}

static const FpSummaryKind stack_tints = { list_stack_tints, (GDestroyNotify)g_strfreev };

FpTimeModel *
fp_time_model_new (FpRecording *recording,
                   const FpTimeQuery *query,
                   GCancellable *cancellable,
                   GError **error)
{
  if (!recording->timed)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, _ ("This recording has no times"));
      return NULL;
    }

  g_autoptr (FpTimeModel) model = g_atomic_rc_box_new0 (FpTimeModel);
  model->recording = fp_recording_ref (recording);
  model->stack_tints = fp_recording_get_summary (recording, &stack_tints);
  model->digest = fp_time_digest_get (recording);
  model->range = recording->range;
  model->path_only = query->path_only;
  model->path_parts = g_new0 (FpPathPart *, recording->threads.len);
  model->thread_tracks = g_new (guint32, recording->threads.len);
  for (gsize i = 0; i < recording->threads.len; i++)
    model->thread_tracks[i] = FP_NONE;
  add_path (model, query);
  model->range.to = MAX (model->range.to, model->range.from + 1);

  g_autoptr (GArray) entries = list_entries (model, query);
  fp_parallel_for (entries->len, digest_entry, &(Build){ model, entries, cancellable });
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (query->path_only)
    add_path_threads (model, entries);
  else
    {
      add_hosts (model, entries);
      fp_time_links_init (&model->links, model, cancellable);
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return g_steal_pointer (&model);
}

FpTimeModel *
fp_time_model_ref (FpTimeModel *model)
{
  return g_atomic_rc_box_acquire (model);
}

static void
path_part_free (FpPathPart *part)
{
  fp_state_summary_clear (&part->summary);
  FP_COLUMN_CLEAR (part->states.times);
  FP_COLUMN_CLEAR (part->states.changes);
  FP_COLUMN_CLEAR (part->guess_edges);
  g_free (part);
}

static void
model_clear (gpointer data)
{
  FpTimeModel *model = data;

  for (gsize i = 0; i < model->tracks.len; i++)
    {
      g_free (model->tracks.data[i].label);
      g_free (model->tracks.data[i].note);
    }
  for (gsize i = 0; i < model->recording->threads.len; i++)
    g_clear_pointer (&model->path_parts[i], path_part_free);
  fp_time_links_clear (&model->links);
  FP_COLUMN_CLEAR (model->tracks);
  FP_COLUMN_CLEAR (model->path_threads);
  FP_COLUMN_CLEAR (model->hand_overs);
  g_free (model->path_parts);
  g_free (model->thread_tracks);
  fp_recording_unref (model->recording);
}

void
fp_time_model_unref (FpTimeModel *model)
{
  g_atomic_rc_box_release_full (model, model_clear);
}

FpRecording *
fp_time_model_get_recording (const FpTimeModel *model)
{
  return model->recording;
}

FpTrackStates
fp_time_model_get_states (const FpTimeModel *model, const FpTrack *track)
{
  static const FpClock reference = { 0 };
  const FpHost *host = fp_time_model_get_host (model, track);
  FpTrackStates states = { NULL, &host->clock, host->capture->range.to };

  if (model->path_only)
    return (FpTrackStates){ &track->path->summary, &reference, model->range.to };
  if (track->kind == FP_TRACK_CPU)
    states.summary = &model->digest->hosts[track->host].cpus[track->id];
  else if (track->kind == FP_TRACK_THREAD && track->thread->states.n_changes > 0)
    states.summary = &track->thread->states;
  return states;
}
