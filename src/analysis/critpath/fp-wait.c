#include "critpath/fp-wait.h"

static const FpHost *
get_host (const FpRecording *recording, FpThreadId thread)
{
  return &recording->hosts.data[recording->threads.data[thread].host];
}

static const FpStates *
get_states (const FpWait *wait)
{
  return &wait->recording->threads.data[wait->thread].data->states;
}

FpWait
fp_wait_get (const FpRecording *recording, FpThreadId thread, gsize position)
{
  const FpStates *states = &recording->threads.data[thread].data->states;
  const FpClock *clock = &get_host (recording, thread)->clock;
  const FpRange range = { fp_clock_to_reference (clock, states->times.data[position]),
                          position + 1 < states->times.len
                              ? fp_clock_to_reference (clock, states->times.data[position + 1])
                              : FP_TIME_MAX };
  const FpStateChange change = states->changes.data[position];

  return (FpWait){ recording, thread, position, range, change.state, change.detail };
}

gboolean
fp_wait_find (FpWait *wait, const FpRecording *recording, FpThreadId thread, FpTime time)
{
  const FpStates *states = &recording->threads.data[thread].data->states;
  const gsize n_begun = fp_times_find_from (states->times.data, states->times.len,
                                            &get_host (recording, thread)->clock, time);

  if (n_begun == 0 || !fp_state_is_blocked (states->changes.data[n_begun - 1].state))
    return FALSE;
  *wait = fp_wait_get (recording, thread, n_begun - 1);
  return TRUE;
}

gboolean
fp_wait_advance (FpWait *wait)
{
  const FpStates *states = get_states (wait);

  for (gsize i = wait->position + 1; i < states->changes.len; i++)
    if (fp_state_is_blocked (states->changes.data[i].state))
      {
        *wait = fp_wait_get (wait->recording, wait->thread, i);
        return TRUE;
      }
  return FALSE;
}

FpDependency
fp_wait_get_dependency (const FpWait *wait)
{
  return wait->wakeup != FP_NONE
             ? fp_dependency_of_wakeup (wait->recording, wait->thread, wait->wakeup)
             : (FpDependency){ FP_NONE };
}

static gboolean
is_in_kernel (const FpCapture *capture, FpStackId stack)
{
  const FpFrame *frame = &capture->frames.data[capture->stacks.data[stack].frame];

  if (frame->binary != FP_NONE && frame->name != FP_NO_NAME)
    return g_str_has_prefix (capture->binaries.data[frame->binary].path, "[kernel");
  return frame->name == FP_NO_NAME && frame->process == FP_NONE;
}

FpStackId
fp_stack_leave_kernel (const FpCapture *capture, FpStackId stack)
{
  FpStackId outer = stack;

  while (outer != FP_EMPTY_STACK && is_in_kernel (capture, outer))
    outer = capture->stacks.data[outer].parent;
  return outer != FP_EMPTY_STACK ? outer : stack;
}

static FpStackId
get_stack (const FpWait *wait)
{
  const FpThread *thread = wait->recording->threads.data[wait->thread].data;

  return fp_lane_get_stack_at (fp_thread_get_main_lane (thread),
                               thread->states.times.data[wait->position]);
}

static FpNameId
get_system_call (const FpWait *wait)
{
  const FpStateChange *changes = get_states (wait)->changes.data;

  return wait->position > 0 && changes[wait->position - 1].state == FP_STATE_SYSCALL
             ? changes[wait->position - 1].detail
             : FP_NONE;
}

FpPlaceMatch
fp_wait_compare_places (const FpWait *a, const FpWait *b)
{
  const FpCapture *capture = get_host (a->recording, a->thread)->capture;
  const FpNameId calls[] = { get_system_call (a), get_system_call (b) };
  const gboolean has_calls = calls[0] != FP_NONE && calls[1] != FP_NONE;

  if (has_calls && calls[0] != calls[1])
    return FP_PLACE_OTHER;

  FpStackId stacks[] = { get_stack (a), get_stack (b) };
  if (stacks[0] == FP_EMPTY_STACK || stacks[1] == FP_EMPTY_STACK)
    return has_calls ? FP_PLACE_SAME : FP_PLACE_UNTOLD;
  if (stacks[0] != stacks[1])
    for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
      stacks[i] = fp_stack_leave_kernel (capture, stacks[i]);
  if (stacks[0] == stacks[1])
    return FP_PLACE_SAME;
  return has_calls || capture->stacks.data[stacks[0]].frame == capture->stacks.data[stacks[1]].frame
             ? FP_PLACE_SAME_CALL
             : FP_PLACE_OTHER;
}

static gboolean
go_back (FpWait *wait)
{
  const FpStates *states = get_states (wait);

  for (gsize i = wait->position; i > 0; i--)
    if (fp_state_is_blocked (states->changes.data[i - 1].state))
      {
        *wait = fp_wait_get (wait->recording, wait->thread, i - 1);
        return TRUE;
      }
  return FALSE;
}

FpTime
fp_wait_find_start (const FpWait *wait, FpTime limit, gboolean *is_guess)
{
  FpTime start = wait->range.from;

  for (FpWait earlier = *wait; start > limit && go_back (&earlier);)
    {
      if (earlier.state != FP_STATE_WAIT_TIMER
          || !fp_is_brief (start - earlier.range.to, earlier.range.to - earlier.range.from))
        break;

      const FpPlaceMatch match = fp_wait_compare_places (&earlier, wait);
      if (match != FP_PLACE_SAME && match != FP_PLACE_UNTOLD)
        break;
      *is_guess |= match == FP_PLACE_UNTOLD;
      start = earlier.range.from;
    }
  return start;
}
