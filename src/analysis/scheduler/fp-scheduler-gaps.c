/* What is still known where a CPU's events are missing: at the start, in a gap, or throughout. */
#include "scheduler/fp-scheduler-private.h"

#include <glib/gi18n.h>

/* A CPU that is traced has an event sooner than this after it is given a thread. */
#define MAX_SILENCE_NANOSECONDS 10000000

static void
run_unidentified (FpCpuTrack *cpu, FpTime since)
{
  cpu->current = &cpu->unidentified;
  cpu->unidentified.states.times.len = cpu->unidentified.states.changes.len = 0;
  cpu->wakes_by_unidentified.len = 0;
  fp_track_forget_mode (&cpu->unidentified);
  fp_track_set (&cpu->unidentified, since, FP_USER_MODE);
}

FpCpuTrack *
fp_scheduler_add_cpu (FpScheduler *self, guint32 number)
{
  if (number >= FP_MAX_CPUS)
    return NULL;

  FpCpuTrack *cpu = g_new0 (FpCpuTrack, 1);
  while (self->cpus.len <= number)
    FP_COLUMN_APPEND (self->cpus, NULL);
  cpu->number = number;
  cpu->unidentified.thread = FP_NONE;
  cpu->unidentified.tid = G_MININT64;
  cpu->device_work_until = FP_TIME_MIN;
  cpu->confirmed = cpu->switched = self->range.from;
  run_unidentified (cpu, self->range.from);
  return self->cpus.data[number] = cpu;
}

/* The current task left unseen, some time after `since`. */
void
fp_cpu_track_lose_current (FpCpuTrack *cpu, FpTime since, FpTime until)
{
  FpTrack *track = cpu->current;

  if (track != NULL && track != &cpu->unidentified)
    {
      fp_track_set_state (track, since, FP_STATE_UNKNOWN);
      fp_track_forget_mode (track);
    }
  fp_cpu_track_run (cpu, NULL, since);
  run_unidentified (cpu, until);
}

static inline void
widen_to_gaps (FpRange *unseen, const FpCpuTrack *cpu, FpTime since)
{
  if (G_LIKELY (cpu == NULL || cpu->gap_ends.len == 0) || FP_COLUMN_LAST (cpu->gap_ends) <= since)
    return;

  const gsize first = fp_times_find_after (cpu->gap_ends.data, cpu->gap_ends.len, since);
  unseen->from = MIN (unseen->from, cpu->gap_starts.data[first]);
  unseen->to = MAX (unseen->to, FP_COLUMN_LAST (cpu->gap_ends));
}

/* A thread that is off its CPU may have run in a gap, on that CPU, on the one that it waits for
 * or on the one where it turns up. Makes its state unknown if so. Returns the time since which none
 * of its events can be missing. */
FpTime
fp_scheduler_mark_gaps (FpScheduler *self, FpTrack *track, guint32 other_cpu, FpTime now)
{
  const FpTime since
      = track->states.times.len > 0 ? FP_COLUMN_LAST (track->states.times) : self->range.from;
  FpRange unseen = { FP_TIME_MAX, since };

  widen_to_gaps (&unseen, fp_scheduler_find_cpu (self, track->cpu), since);
  widen_to_gaps (&unseen, fp_scheduler_find_cpu (self, other_cpu), since);
  if (fp_track_get_state (track) == FP_STATE_PREEMPTED)
    widen_to_gaps (&unseen,
                   fp_scheduler_find_cpu (self, FP_COLUMN_LAST (track->states.changes).detail),
                   since);
  if (G_UNLIKELY (unseen.from < now) && fp_track_get_state (track) != FP_STATE_UNKNOWN)
    {
      fp_track_set_state (track, unseen.from, FP_STATE_UNKNOWN);
      fp_track_forget_mode (track);
    }
  return MIN (unseen.to, now);
}

static void
credit_wakes (FpScheduler *self, const FpCpuTrack *cpu, const FpTrack *waker)
{
  for (gsize i = 0; i < cpu->wakes_by_unidentified.len; i++)
    {
      const FpWakeByUnidentified *wake = &cpu->wakes_by_unidentified.data[i];
      FpStateChange *wait = &wake->sleeper->states.changes.data[wake->state];

      if (wake->sleeper == waker || wait->state != FP_STATE_BLOCKED || wait->detail != wake->wakeup)
        continue;
      wait->state = FP_STATE_WAIT_THREAD;
      self->capture->threads.data[wake->sleeper->thread].wakeups.data[wake->wakeup].waker
          = waker->thread;
    }
}

/* The unidentified task was `track` all along: it gets what that did. */
static void
identify_current (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  const FpTrack *unidentified = &cpu->unidentified;
  const FpTime since = MIN (unidentified->states.times.data[0], now);

  fp_scheduler_mark_gaps (self, track, cpu->number, now);
  if (track->states.times.len > 0 && FP_COLUMN_LAST (track->states.times) > since)
    {
      fp_cpu_track_run (cpu, track, now);
      return;
    }
  fp_track_forget_mode (track);
  for (gsize i = 0; i < unidentified->states.times.len; i++)
    fp_track_set (track, MIN (unidentified->states.times.data[i], now),
                  unidentified->states.changes.data[i]);
  track->mode = unidentified->mode;
  if (unidentified->mode_guessed_from == G_MAXSIZE)
    track->mode_guessed_from = G_MAXSIZE;
  credit_wakes (self, cpu, track);
  fp_cpu_track_run (cpu, track, since);
}

/* An event shows that `track` is on the CPU, though no switch put it there. */
void
fp_scheduler_correct_current (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  if (cpu->current != &cpu->unidentified)
    fp_cpu_track_lose_current (cpu, cpu->confirmed, now);
  if (track == NULL)
    fp_cpu_track_run (cpu, NULL, now);
  else
    {
      fp_scheduler_take_from_other_cpu (self, track, now);
      identify_current (self, cpu, track, now);
      fp_cpu_track_update (cpu, now);
    }
  fp_states_clear (&cpu->unidentified.states);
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
fp_scheduler_mark_untraced_cpus (FpScheduler *self)
{
  guint32 untraced = FP_NONE;

  for (gsize i = 0; i < self->wakes_to_silent_cpus.len; i++)
    {
      const FpWakeToSilentCpu *wake = &self->wakes_to_silent_cpus.data[i];
      const FpStates *states = &wake->track->states;
      const FpTime end = wake->state + 1 < states->times.len ? states->times.data[wake->state + 1]
                                                             : self->range.to;

      if (!fp_scheduler_has_events (self, wake->cpu)
          && (guint64)end - (guint64)states->times.data[wake->state] > MAX_SILENCE_NANOSECONDS)
        untraced = MIN (untraced, wake->cpu);
    }
  if (untraced == FP_NONE || !self->has_switches)
    return;
  for (gsize i = 0; i < self->wakes_to_silent_cpus.len; i++)
    {
      const FpWakeToSilentCpu *wake = &self->wakes_to_silent_cpus.data[i];
      FpStateChange *change = &wake->track->states.changes.data[wake->state];

      if (!fp_scheduler_has_events (self, wake->cpu) && change->state == FP_STATE_PREEMPTED)
        *change = (FpStateChange){ FP_NONE, FP_STATE_UNKNOWN };
    }
  fp_builder_warn (self->builder,
                   _ ("The trace has no events of CPU %u, though threads were sent there. What "
                      "they did there is unknown, and other waits may include it."),
                   untraced);
}
