/* Whose path, and over what time, a user most likely wants. */
#include "critpath/fp-critical-path.h"

static gboolean
is_in_program (const FpRecording *recording, const FpThreadInfo *thread)
{
  return thread->data->process == recording->hosts.data[thread->host].capture->program;
}

FpRange
fp_critical_path_get_default_range (const FpRecording *recording, FpThreadId thread)
{
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpHost *host = &recording->hosts.data[info->host];
  const FpTime start = fp_clock_to_reference (&host->clock, host->capture->program_start);
  FpRange range = info->life;

  if (is_in_program (recording, info) && start < range.to)
    range.from = MAX (start, range.from);
  /* The ends of a loaded range count as chosen ones. */
  if (recording->range.from > recording->whole_range.from)
    range.from = recording->range.from;
  if (recording->range.to < recording->whole_range.to)
    range.to = recording->range.to;
  return range;
}

/* How much of the trace is about a process. Greater is better, field by field. */
typedef struct
{
  gboolean is_program;
  gsize n_instrumented; /* threads */
  gsize n_events;
} Interest;

static gboolean
is_more_interesting (const Interest *a, const Interest *b)
{
  if (a->is_program != b->is_program)
    return a->is_program;
  if (a->n_instrumented != b->n_instrumented)
    return a->n_instrumented > b->n_instrumented;
  return a->n_events > b->n_events;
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
      interests[thread->process].is_program = is_in_program (recording, thread);
      if (process->is_tracer)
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
