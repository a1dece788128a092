/* While a range is loaded: lets the builder forget the states outside it. */
#include "scheduler/fp-scheduler-private.h"

static FpThinning
trim_track (FpScheduler *self, FpTrack *track)
{
  const FpThinning thinning = fp_builder_trim_states (self->builder, track->thread, &track->states);

  track->mode_guessed_from = fp_thinning_map (&thinning, track->mode_guessed_from);
  return thinning;
}

/* Returns whether the state is still there. */
static gboolean
follow_state (const FpThinning *by_thread, const FpTrack *track, gsize *state)
{
  const gboolean stays = fp_thinning_keeps (&by_thread[track->thread], *state);

  *state = fp_thinning_map (&by_thread[track->thread], *state);
  return stays;
}

static void
trim_cpu (FpScheduler *self, FpCpuTrack *cpu, const FpThinning *by_thread)
{
  G_GNUC_UNUSED g_auto (FpThinning) thinning = trim_track (self, &cpu->unidentified);
  gsize n = 0;

  fp_builder_trim_cpu (self->builder, &cpu->timeline);
  for (gsize i = 0; i < cpu->wakes_by_unidentified.len; i++)
    {
      FpWakeByUnidentified wake = cpu->wakes_by_unidentified.data[i];

      if (!follow_state (by_thread, wake.sleeper, &wake.state))
        continue;
      wake.wakeup = wake.sleeper->states.changes.data[wake.state].detail;
      if (wake.wakeup != FP_NONE)
        cpu->wakes_by_unidentified.data[n++] = wake;
    }
  cpu->wakes_by_unidentified.len = n;
}

void
fp_scheduler_trim (FpScheduler *scheduler)
{
  g_autofree FpThinning *by_thread = g_new0 (FpThinning, scheduler->tracks.len + 1);
  gsize n = 0;

  for (gsize i = 0; i < scheduler->tracks.len; i++)
    if (scheduler->tracks.data[i] != NULL)
      by_thread[i] = trim_track (scheduler, scheduler->tracks.data[i]);
  for (gsize i = 0; i < scheduler->cpus.len; i++)
    if (scheduler->cpus.data[i] != NULL)
      trim_cpu (scheduler, scheduler->cpus.data[i], by_thread);
  for (gsize i = 0; i < scheduler->wakes_to_silent_cpus.len; i++)
    {
      FpWakeToSilentCpu wake = scheduler->wakes_to_silent_cpus.data[i];

      if (follow_state (by_thread, wake.track, &wake.state))
        scheduler->wakes_to_silent_cpus.data[n++] = wake;
    }
  scheduler->wakes_to_silent_cpus.len = n;
  for (gsize i = 0; i < scheduler->tracks.len; i++)
    fp_thinning_clear (&by_thread[i]);
}

guint32
fp_scheduler_get_running (const FpScheduler *scheduler, guint32 cpu)
{
  const FpCpuTrack *track = fp_scheduler_find_cpu (scheduler, cpu);

  return track != NULL && track->current != NULL
                 && fp_state_is_running (fp_track_get_state (track->current))
             ? track->current->thread
             : FP_NONE;
}
