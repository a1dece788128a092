#include "critpath/fp-event-loop.h"

/* How many wake-ups, or turns on a CPU, one question looks at. */
#define MAX_EVENTS 256

FpTime
fp_find_answer (const FpRecording *recording, const FpDependency *request, FpThreadId server)
{
  const FpDependency answer = fp_dependency_find_after (recording, request->source, request->sent);

  return answer.source == server ? answer.sent : FP_TIME_MAX;
}

static gboolean
leads_to_timer (const FpWait *timer, const FpWait *wait)
{
  return timer->range.from < timer->range.to && wait->range.to <= timer->range.from
         && fp_is_brief (timer->range.from - wait->range.to, timer->range.to - wait->range.from)
         && fp_wait_compare_places (wait, timer) == FP_PLACE_SAME;
}

void
fp_timer_run_add (FpWait *timer, const FpWait *wait)
{
  if (leads_to_timer (timer, wait))
    timer->range.from = wait->range.from;
  else if (timer->range.from != wait->range.from || timer->range.from == timer->range.to)
    *timer = *wait;
}

gboolean
fp_timer_run_absorb (FpWait *timer, const FpWait *wait, const FpDependency *cause)
{
  /* The walk can come to one wait twice, where a bound cuts it. */
  if (timer->range.from == wait->range.from && timer->range.to > wait->range.to)
    return TRUE;
  if (cause->sent == FP_TIME_MIN || !leads_to_timer (timer, wait)
      || !(fp_is_brief (wait->range.to - wait->range.from, timer->range.to - timer->range.from)
           || fp_find_answer (wait->recording, cause, wait->thread) <= timer->range.from))
    return FALSE;
  timer->range.from = wait->range.from;
  return TRUE;
}

/* How often `source` woke `thread` in the range, up to `limit`. */
static guint
count_calls (
    const FpRecording *recording, FpThreadId thread, FpThreadId source, FpRange range, guint limit)
{
  const gsize first = fp_count_wakeups (recording, thread, range.from);
  const gsize end = MIN (fp_count_wakeups (recording, thread, range.to), first + MAX_EVENTS);
  guint count = 0;

  for (gsize i = first; i < end && count < limit; i++)
    count += fp_dependency_of_wakeup (recording, thread, i).source == source;
  return count;
}

static gboolean
calls_repeatedly (const FpWait *wait, FpThreadId caller, FpRange request)
{
  const FpRecording *recording = wait->recording;
  const gsize first = fp_count_wakeups (recording, wait->thread, request.from);

  /* Among more wake-ups than are counted, one that came just before the answer proves little. */
  return fp_count_wakeups (recording, wait->thread, request.to) > first + MAX_EVENTS
         || count_calls (recording, wait->thread, caller, request, 2) == 2;
}

/* Whether, from `since` on, the caller woke the server before any thread woke the caller. */
static gboolean
calls_first (const FpWait *wait, const FpDependency *call, FpTime since)
{
  const FpDependency asked = fp_dependency_find_after (wait->recording, call->source, since);

  return asked.source == FP_NONE || asked.arrived > call->sent
         || count_calls (wait->recording, wait->thread, call->source,
                         (FpRange){ since, asked.arrived }, 1)
                > 0;
}

static gboolean
starts_on_timer (const FpRecording *recording, const FpDependency *call, FpTime since)
{
  const gsize first = fp_count_wakeups (recording, call->source, since);
  FpWait sleep;

  if (first == recording->threads.data[call->source].data->wakeups.len)
    return FALSE;

  const FpTime woken = fp_dependency_of_wakeup (recording, call->source, first).arrived;
  return woken <= call->sent && fp_wait_find (&sleep, recording, call->source, woken)
         && sleep.state == FP_STATE_WAIT_TIMER;
}

FpCaller
fp_judge_caller (const FpWait *wait, const FpDependency *cause, FpRange request)
{
  const FpRecording *recording = wait->recording;
  const FpThreadInfo *caller = &recording->threads.data[cause->source];

  if ((wait->state != FP_STATE_WAIT_NETWORK && !cause->is_packet) || cause->sent == FP_TIME_MIN
      || caller->process == recording->threads.data[wait->thread].process
      || caller->life.from >= request.from)
    return FP_CALLER_INVOLVED;

  const gboolean is_first = calls_first (wait, cause, request.from);
  if (is_first && starts_on_timer (recording, cause, request.from))
    return calls_repeatedly (wait, cause->source, request) ? FP_CALLER_REGULAR : FP_CALLER_UNASKED;

  /* A load generator was in the middle of its calls when the request came. */
  return (is_first
          || fp_dependency_find_before (recording, wait->thread, request.from).source
                 == cause->source)
                 && calls_repeatedly (wait, cause->source, request)
             ? FP_CALLER_UNASKED
             : FP_CALLER_INVOLVED;
}

FpThreadId
fp_find_unseen_replier (const FpWait *wait, FpTime since, FpTime awake_until)
{
  const FpRecording *recording = wait->recording;
  const FpHost *host = &recording->hosts.data[recording->threads.data[wait->thread].host];
  const FpTime from = fp_clock_from_reference (&host->clock, wait->range.to);
  const FpTime to = fp_clock_from_reference (&host->clock, awake_until);
  FpThreadId found = FP_NONE;
  FpTime first_asked = wait->range.from;

  for (gsize number = 0; number < host->capture->cpus.len; number++)
    {
      const FpCpu *cpu = &host->capture->cpus.data[number];
      const gsize first = MAX (fp_times_find_after (cpu->times.data, cpu->times.len, from), 1) - 1;

      for (gsize i = first; i < MIN (cpu->times.len, first + MAX_EVENTS) && cpu->times.data[i] < to;
           i++)
        {
          if (cpu->threads.data[i] == FP_NONE)
            continue;

          const FpThreadId thread = host->first_thread + cpu->threads.data[i];
          const FpDependency asked = fp_dependency_find_before (recording, thread, wait->range.to);
          if (asked.source == wait->thread && asked.sent >= since && asked.sent <= first_asked
              && count_calls (recording, wait->thread, thread,
                              (FpRange){ asked.sent, wait->range.to }, 1)
                     == 0)
            {
              found = thread;
              first_asked = asked.sent;
            }
        }
    }
  return found;
}
