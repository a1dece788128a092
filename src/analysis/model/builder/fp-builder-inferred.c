/* The stack of a thread that has states but no recorded calls: from its samples, or failing that
 * its system calls. docs/thread-states.md has the rules. */
#include "base/fp-parallel.h"
#include "model/builder/fp-builder-private.h"

typedef struct
{
  const FpBuilder *builder;
  const FpStates *states;
  const FpSamples *samples;
  FpLane *lane;
  FpTime end;
} Inference;

static inline void
set_stack (const Inference *self, FpTime time, FpStackId stack)
{
  FpLane *lane = self->lane;

  if (stack == (lane->steps.len > 0 ? FP_COLUMN_LAST (lane->steps).stack : FP_EMPTY_STACK))
    return;
  FP_COLUMN_APPEND (lane->times, time);
  FP_COLUMN_APPEND (lane->steps, (FpStep){ stack, FP_STEP_INFERRED });
  lane->max_depth = MAX (lane->max_depth, self->builder->capture->stacks.data[stack].depth);
  lane->has_uncounted_calls = TRUE;
}

/* FP_NO_NAME outside a system call. It has no branch, since the order of states is hard to predict.
 */
static inline FpNameId
get_syscall (FpStateChange change)
{
  G_STATIC_ASSERT (FP_NO_NAME == 0);
  return change.detail
         & -(guint32)((change.state == FP_STATE_SYSCALL) & (change.detail != FP_NONE));
}

static inline FpStackId
get_syscall_stack (const FpBuilder *builder, FpStateChange change)
{
  return builder->syscall_stacks[get_syscall (change)];
}

static inline gboolean
is_void (FpState state)
{
  return state == FP_STATE_UNKNOWN || state == FP_STATE_EXITED;
}

/* A wait whose start the trace lacks is in the system call in which the thread resumes. */
static FpStackId
find_next_syscall (const Inference *self, gsize index)
{
  const FpStateChange *changes = self->states->changes.data;

  while (index + 1 < self->states->changes.len && !fp_state_is_running (changes[index].state)
         && !is_void (changes[index].state))
    index++;
  return get_syscall_stack (self->builder, changes[index]);
}

/* Does what set_stack() would for each state, but branches only where the trace has a gap. */
static void
infer_from_syscalls (const Inference *self)
{
  const FpStateChange *changes = self->states->changes.data;
  const gsize n = self->states->changes.len;
  FpLane *lane = self->lane;
  FpStackId current = FP_EMPTY_STACK;
  gsize n_steps = 0;

  lane->times.capacity = lane->steps.capacity = n + 1;
  fp_shortage_check (n * (sizeof (FpTime) + sizeof (FpStep)));
  lane->times.data = g_new (FpTime, lane->times.capacity);
  lane->steps.data = g_new (FpStep, lane->steps.capacity);
  for (gsize i = 0; i < n; i++)
    {
      const guint32 is_waiting
          = !fp_state_is_running (changes[i].state) & !is_void (changes[i].state);
      /* A wait keeps the stack. Its own state names no system call. */
      FpStackId stack = get_syscall_stack (self->builder, changes[i]) | (current & -is_waiting);

      if (G_UNLIKELY (i == 0 || is_void (changes[i - 1].state)))
        stack = find_next_syscall (self, i);
      lane->times.data[n_steps] = self->states->times.data[i];
      lane->steps.data[n_steps] = (FpStep){ stack, FP_STEP_INFERRED };
      n_steps += stack != current;
      current = stack;
    }
  lane->times.len = lane->steps.len = n_steps;
  lane->max_depth = lane->has_uncounted_calls = n_steps > 0;
}

/* A sample that a switch took shows where the thread stopped, not where it ran. */
static gboolean
stands_for_running (const Inference *self, gsize sample)
{
  const FpStates *states = self->states;
  const FpTime time = self->samples->times.data[sample];

  if (self->builder->profile_type != FP_NO_TYPE)
    return self->samples->rows.data[sample].type == self->builder->profile_type;

  const gsize after = fp_times_find_after (states->times.data, states->times.len, time);
  return after == 0 || states->times.data[after - 1] != time
         || fp_state_is_on_cpu (states->changes.data[after - 1].state);
}

/* The first sample from `index` on that may stand for running time, or the number of samples. */
static gsize
find_profile_sample (const Inference *self, gsize index)
{
  while (index < self->samples->rows.len && !stands_for_running (self, index))
    index++;
  return index;
}

/* Two successive samples, of which the first is the nearest so far. */
typedef struct
{
  gsize nearest;
  gsize next;
} Neighbours;

static void
share_running_time (const Inference *self, Neighbours *at, FpRange range)
{
  const FpSamples *samples = self->samples;

  for (; at->next < samples->rows.len;
       at->nearest = at->next, at->next = find_profile_sample (self, at->next + 1))
    {
      const FpTime before = samples->times.data[at->nearest];
      const FpTime middle
          = before + (FpTime)(((guint64)samples->times.data[at->next] - (guint64)before) / 2);

      if (middle >= range.to)
        break;
      if (middle > range.from)
        {
          set_stack (self, range.from, samples->rows.data[at->nearest].stack);
          range.from = middle;
        }
    }
  set_stack (self, range.from, samples->rows.data[at->nearest].stack);
}

/* For the state in which a thread left its CPU, or was first seen off it. */
static void
begin_wait (const Inference *self, gsize index)
{
  const FpSamples *samples = self->samples;
  const FpStateChange *changes = self->states->changes.data;
  const FpTime time = self->states->times.data[index];
  const gsize after = fp_times_find_after (samples->times.data, samples->times.len, time);

  if (after > 0 && samples->times.data[after - 1] == time)
    set_stack (self, time, samples->rows.data[after - 1].stack);
  else if (index == 0 || is_void (changes[index - 1].state))
    set_stack (self, time, find_next_syscall (self, index));
  else if (changes[index].state != FP_STATE_PREEMPTED)
    set_stack (self, time, get_syscall_stack (self->builder, changes[index - 1]));
}

static void
infer_from_samples (const Inference *self)
{
  const FpTime *times = self->states->times.data;
  const FpStateChange *changes = self->states->changes.data;
  const gsize n = self->states->times.len;
  Neighbours at = { find_profile_sample (self, 0) };

  at.next = find_profile_sample (self, at.nearest + 1);
  for (gsize i = 0; i < n; i++)
    if (fp_state_is_on_cpu (changes[i].state) && at.nearest < self->samples->rows.len)
      share_running_time (self, &at, (FpRange){ times[i], i + 1 < n ? times[i + 1] : self->end });
    else if (fp_state_is_running (changes[i].state) || is_void (changes[i].state))
      set_stack (self, times[i], get_syscall_stack (self->builder, changes[i]));
    else if (fp_state_is_off_cpu (changes[i].state)
             && (i == 0 || !fp_state_is_off_cpu (changes[i - 1].state)))
      begin_wait (self, i);
}

static gboolean
needs_inference (const FpThread *thread)
{
  return thread->lanes.len == 0 && thread->states.times.len > 0;
}

static void
infer_thread (gsize thread, gpointer builder)
{
  FpThread *data = &((const FpBuilder *)builder)->capture->threads.data[thread];
  FpLane lane = { 0 }; /* apart, as the next thread's is written by another core */

  if (!needs_inference (data))
    return;

  const Inference self = { builder, &data->states, &data->samples, &lane,
                           MAX (data->life.to, FP_COLUMN_LAST (data->states.times)) };
  if (data->samples.times.len > 0)
    infer_from_samples (&self);
  else
    infer_from_syscalls (&self);
  set_stack (&self, self.end, FP_EMPTY_STACK);
  FP_COLUMN_SHRINK (lane.times);
  FP_COLUMN_SHRINK (lane.steps);
  data->inferred = lane;
}

static void
add_syscall_stacks (FpBuilder *builder, const FpStates *states)
{
  for (gsize i = 0; i < states->changes.len; i++)
    {
      const FpNameId name = get_syscall (states->changes.data[i]);

      if (G_UNLIKELY ((builder->syscall_stacks[name] == FP_EMPTY_STACK) & (name != FP_NO_NAME)))
        builder->syscall_stacks[name] = fp_builder_push_frame (
            builder, FP_EMPTY_STACK,
            fp_builder_get_named_frame (builder, name, FP_NO_NAME, FP_NO_NAME));
    }
}

void
fp_builder_infer_stacks (FpBuilder *builder)
{
  const FpCapture *capture = builder->capture;
  gboolean is_needed = FALSE;

  builder->syscall_stacks = g_new0 (FpStackId, fp_names_get_count (capture->names));
  for (gsize i = 0; i < capture->threads.len; i++)
    if (needs_inference (&capture->threads.data[i]))
      {
        add_syscall_stacks (builder, &capture->threads.data[i].states);
        is_needed = TRUE;
      }
  if (is_needed)
    fp_parallel_for (capture->threads.len, infer_thread, builder);
}
