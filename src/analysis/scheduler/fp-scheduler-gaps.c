/* What is still known where a CPU's events are missing: at the start, in a gap, or throughout. */
#include "scheduler/fp-scheduler-private.h"

#include <glib/gi18n.h>

/* A CPU that is traced has an event sooner than this after it is given a thread. */
#define MAX_SILENCE_NANOSECONDS 10000000

void
fp_cpu_track_await_stranger (FpCpuTrack *cpu, FpTime since)
{
  cpu->current = &cpu->stranger;
  cpu->stranger.states.times.len = cpu->stranger.states.changes.len = 0;
  cpu->unsigned_wakes.len = 0;
  fp_track_forget_mode (&cpu->stranger);
  fp_track_set (&cpu->stranger, since, FP_USER_MODE);
}

/* The current task left unseen, some time after `since`. */
void
fp_cpu_track_lose_current (FpCpuTrack *cpu, FpTime since, FpTime until)
{
  FpTrack *track = cpu->current;

  if (track != NULL && track != &cpu->stranger)
    {
      fp_track_set_state (track, since, FP_STATE_UNKNOWN);
      fp_track_forget_mode (track);
    }
  fp_cpu_track_run (cpu, NULL, since);
  fp_cpu_track_await_stranger (cpu, until);
}

static inline void
widen_to_gaps (FpRange *doubt, const FpCpuTrack *cpu, FpTime since)
{
  if (G_LIKELY (cpu == NULL || cpu->gap_ends.len == 0) || FP_COLUMN_LAST (cpu->gap_ends) <= since)
    return;

  const gsize first = fp_times_find_after (cpu->gap_ends.data, cpu->gap_ends.len, since);
  doubt->from = MIN (doubt->from, cpu->gap_starts.data[first]);
  doubt->to = MAX (doubt->to, FP_COLUMN_LAST (cpu->gap_ends));
}

/* A thread that is off its CPU may have run in a gap, on that CPU, on the one that it waits for
 * or on the one where it turns up. Makes its state unknown if so. Returns the time since which none
 * of its events can be missing. */
FpTime
fp_scheduler_doubt (FpScheduler *self, FpTrack *track, guint32 other_cpu, FpTime now)
{
  const FpTime since
      = track->states.times.len > 0 ? FP_COLUMN_LAST (track->states.times) : self->range.from;
  FpRange doubt = { FP_TIME_MAX, since };

  widen_to_gaps (&doubt, fp_scheduler_find_cpu (self, track->cpu), since);
  widen_to_gaps (&doubt, fp_scheduler_find_cpu (self, other_cpu), since);
  if (fp_track_get_state (track) == FP_STATE_PREEMPTED)
    widen_to_gaps (
        &doubt, fp_scheduler_find_cpu (self, FP_COLUMN_LAST (track->states.changes).detail), since);
  if (G_UNLIKELY (doubt.from < now) && fp_track_get_state (track) != FP_STATE_UNKNOWN)
    {
      fp_track_set_state (track, doubt.from, FP_STATE_UNKNOWN);
      fp_track_forget_mode (track);
    }
  return MIN (doubt.to, now);
}

static void
sign_wakes (FpScheduler *self, const FpCpuTrack *cpu, const FpTrack *waker)
{
  for (gsize i = 0; i < cpu->unsigned_wakes.len; i++)
    {
      const FpUnsignedWake *wake = &cpu->unsigned_wakes.data[i];
      FpStateChange *wait = &wake->sleeper->states.changes.data[wake->state];

      if (wake->sleeper == waker || wait->state != FP_STATE_BLOCKED || wait->detail != wake->wakeup)
        continue;
      wait->state = FP_STATE_WAIT_THREAD;
      self->capture->threads.data[wake->sleeper->thread].wakeups.data[wake->wakeup].waker
          = waker->thread;
    }
}

/* The stranger was `track` all along: it gets what the stranger did. */
static void
unmask_stranger (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  const FpTrack *stranger = &cpu->stranger;
  const FpTime since = MIN (stranger->states.times.data[0], now);

  fp_scheduler_doubt (self, track, cpu->number, now);
  if (track->states.times.len > 0 && FP_COLUMN_LAST (track->states.times) > since)
    {
      fp_cpu_track_run (cpu, track, now);
      return;
    }
  fp_track_forget_mode (track);
  for (gsize i = 0; i < stranger->states.times.len; i++)
    fp_track_set (track, MIN (stranger->states.times.data[i], now),
                  stranger->states.changes.data[i]);
  track->mode = stranger->mode;
  if (stranger->mode_guessed_from == G_MAXSIZE)
    track->mode_guessed_from = G_MAXSIZE;
  sign_wakes (self, cpu, track);
  fp_cpu_track_run (cpu, track, since);
}

/* An event shows that `track` is on the CPU, though no switch put it there. */
void
fp_scheduler_correct_current (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  if (cpu->current != &cpu->stranger)
    fp_cpu_track_lose_current (cpu, cpu->confirmed, now);
  if (track == NULL)
    fp_cpu_track_run (cpu, NULL, now);
  else
    {
      fp_scheduler_take_from_other_cpu (self, track, now);
      unmask_stranger (self, cpu, track, now);
      fp_cpu_track_update (cpu, now);
    }
  fp_states_clear (&cpu->stranger.states);
}

static void
add_gap (FpCpuTrack *cpu, FpRange gap)
{
  if (cpu->gap_ends.len > 0 && gap.from <= FP_COLUMN_LAST (cpu->gap_ends))
    FP_COLUMN_LAST (cpu->gap_ends) = MAX (FP_COLUMN_LAST (cpu->gap_ends), gap.to);
  else
    {
      FP_COLUMN_APPEND (cpu->gap_starts, gap.from);
      FP_COLUMN_APPEND (cpu->gap_ends, gap.to);
    }
  cpu->n_interrupts = 0;
  fp_cpu_track_lose_current (cpu, gap.from, FP_COLUMN_LAST (cpu->gap_ends));
}

void
fp_scheduler_lose (FpScheduler *scheduler, FpMoment at, FpTime until)
{
  const FpRange gap = { at.time, MAX (at.time, until) };
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu != NULL)
    add_gap (cpu, gap);
  for (gsize i = 0; at.cpu == FP_NONE && i < scheduler->cpus.len; i++)
    if (scheduler->cpus.data[i] != NULL)
      add_gap (scheduler->cpus.data[i], gap);
}

/* A thread that was sent to a CPU whose events are missing did not wait there: it ran unseen. */
void
fp_scheduler_doubt_untraced_cpus (FpScheduler *self)
{
  guint32 untraced = FP_NONE;

  for (gsize i = 0; i < self->blind_wakes.len; i++)
    {
      const FpBlindWake *wake = &self->blind_wakes.data[i];
      const FpStates *states = &wake->track->states;
      const FpTime end = wake->state + 1 < states->times.len ? states->times.data[wake->state + 1]
                                                             : self->range.to;

      if (!fp_scheduler_has_events (self, wake->cpu)
          && (guint64)end - (guint64)states->times.data[wake->state] > MAX_SILENCE_NANOSECONDS)
        untraced = MIN (untraced, wake->cpu);
    }
  if (untraced == FP_NONE || !self->has_switches)
    return;
  for (gsize i = 0; i < self->blind_wakes.len; i++)
    {
      const FpBlindWake *wake = &self->blind_wakes.data[i];
      FpStateChange *change = &wake->track->states.changes.data[wake->state];

      if (!fp_scheduler_has_events (self, wake->cpu) && change->state == FP_STATE_PREEMPTED)
        *change = (FpStateChange){ FP_NONE, FP_STATE_UNKNOWN };
    }
  fp_builder_warn (self->builder,
                   _ ("The trace has no events of CPU %u, though threads were sent there. What "
                      "they did there is unknown, and other waits may include it."),
                   untraced);
}
