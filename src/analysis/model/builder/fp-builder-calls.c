/* From function entries and exits to a stack timeline. */
#include "base/fp-huge-pages.h"
#include "model/builder/fp-call-tracker.h"

static inline FpCallCursor
get_cursor (FpBuilder *builder, guint32 thread, const FpCallEvent *event)
{
  FpThreadDraft *draft = &builder->threads.data[thread];
  const FpThread *data = &builder->capture->threads.data[thread];

  if (G_UNLIKELY (draft->calls == NULL))
    {
      FpProcessDraft *process = &builder->processes.data[data->process];

      draft->calls = g_new0 (FpCallTracker, 1);
      draft->calls->previous_caller_plus_one = process->last_caller_plus_one;
      process->last_caller_plus_one = thread + 1;
      draft->calls->unverified_depth = -1;
      fp_builder_get_lane (builder, thread, 0);
    }
  /* The gap can be anywhere in the range of a loss, so each event in it makes the calls unverified
   * again. */
  if (G_UNLIKELY (draft->calls->n_losses_seen != builder->n_call_losses))
    {
      draft->calls->unverified_depth = draft->calls->open.len;
      if (event->time > builder->call_loss_end)
        draft->calls->n_losses_seen = builder->n_call_losses;
    }
  return (FpCallCursor){ builder, draft->calls, data->lanes.data, thread, data->process, event };
}

/* The stack that such a call led to before, or FP_NONE. */
static inline FpStackId
find_known_call (const FpBuilder *builder, FpStackId parent, guint32 space, guint64 key)
{
  if (G_UNLIKELY (parent >= builder->latest_calls.len))
    return FP_NONE;

  const FpLatestCalls *latest = &builder->latest_calls.data[parent];
  const guint way = latest->keys[0] != key;
  if (latest->keys[way] == key && latest->spaces[way] == space
      && latest->stacks[way] != FP_EMPTY_STACK)
    return latest->stacks[way];
  return fp_index_lookup (&builder->stack_by_call, (guint64)parent << 32 | space, key);
}

static void
remember_call (FpBuilder *builder, FpStackId parent, guint32 space, guint64 key, FpStackId stack)
{
  fp_index_insert (&builder->stack_by_call, (guint64)parent << 32 | space, key, stack);
  if (fp_index_lookup (&builder->first_stack_by_call, space, key) == FP_NONE)
    fp_index_insert (&builder->first_stack_by_call, space, key, stack);
  while (builder->latest_calls.len <= parent)
    FP_COLUMN_APPEND (builder->latest_calls, (FpLatestCalls){ 0 });

  FpLatestCalls *latest = &builder->latest_calls.data[parent];
  *latest = (FpLatestCalls){ { key, latest->keys[0] },
                             { space, latest->spaces[0] },
                             { stack, latest->stacks[0] } };
}

static void
enter (const FpCallCursor *at)
{
  FpCallTracker *calls = at->calls;
  const FpCallEvent *event = at->event;
  const guint64 key = fp_get_call_key (event->address, event->call_site);
  FpStackId stack = find_known_call (at->builder, fp_call_tracker_get_stack (calls),
                                     fp_call_cursor_get_space (at), key);

  if (G_UNLIKELY (stack == FP_NONE))
    {
      const gboolean is_sure = fp_call_cursor_mend_entry (at);

      stack = fp_builder_push_frame (at->builder, fp_call_tracker_get_stack (calls),
                                     fp_call_cursor_get_frame (at, event->address));
      fp_call_cursor_note_new_call (at, stack);
      if (is_sure)
        remember_call (at->builder, fp_call_tracker_get_stack (calls),
                       fp_call_cursor_get_space (at), key, stack);
    }
  if (G_UNLIKELY (fp_call_tracker_may_have_lost_calls (calls)))
    FP_COLUMN_APPEND (calls->entries_after_loss,
                      (FpEntryAfterLoss){ at->lane->steps.len, calls->open.len, event->call_site });
  FP_COLUMN_APPEND (calls->open, (FpOpenCall){ event->address, event->call_site, stack });
  fp_call_cursor_add_step (at, FP_STEP_ENTRY);
}

static inline gboolean
is_exit_of (const FpOpenCall *call, guint64 address)
{
  return call->address == address || address == 0;
}

static void
leave (const FpCallCursor *at)
{
  FpCallTracker *calls = at->calls;
  const gboolean matches
      = calls->open.len > 0 && is_exit_of (&FP_COLUMN_LAST (calls->open), at->event->address);

  if (G_UNLIKELY (!matches) && !fp_call_cursor_mend_exit (at))
    return;
  fp_call_tracker_set_depth (calls, calls->open.len - 1);
  fp_call_cursor_add_step (at, FP_STEP_EXIT);
}

void
fp_builder_add_call_event (FpBuilder *builder,
                           guint32 thread,
                           const FpCallEvent *event,
                           gboolean is_entry)
{
  const gboolean is_first = builder->threads.data[thread].calls == NULL;
  const FpCallCursor at = get_cursor (builder, thread, event);

  if (G_UNLIKELY (is_first))
    fp_call_cursor_inherit_callers (&at, is_entry);
  if (is_entry)
    enter (&at);
  else
    leave (&at);
}

/* An exit from this depth, or one further out, verifies a call or has none. */
static gsize
find_floor (const FpCallTracker *calls)
{
  const gsize guessed = calls->guesses.len > 0 ? FP_COLUMN_LAST (calls->guesses).depth : 0;
  const gsize entered
      = calls->entries_after_loss.len > 0 ? FP_COLUMN_LAST (calls->entries_after_loss).depth : 0;

  return MAX (MAX (guessed, entered), (gsize)MAX (calls->unverified_depth, 0));
}

/* The hot loop. It does nothing that enter() and leave() would not. */
gsize
fp_builder_add_plain_calls (const FpBuilder *builder,
                            guint32 thread,
                            const FpBareCall *events,
                            gsize n_events)
{
  FpCallTracker *calls = builder->threads.data[thread].calls;
  const FpThread *data = &builder->capture->threads.data[thread];
  FpLane *lane = data->lanes.data;

  if (calls == NULL || calls->n_losses_seen != builder->n_call_losses || lane->times.len == 0
      || lane->counters.len > 0)
    return 0;
  FP_COLUMN_RESERVE_HUGE (lane->times, n_events);
  FP_COLUMN_RESERVE_HUGE (lane->steps, n_events);

  const guint32 space = builder->processes.data[data->process].space;
  const gsize floor = find_floor (calls);
  const gssize unverified_depth = calls->unverified_depth;
  const gsize max_depth = MIN (lane->max_depth, calls->open.capacity);
  FpOpenCall *open = calls->open.data;
  FpTime *times = lane->times.data + lane->times.len;
  FpStep *steps = lane->steps.data + lane->steps.len;
  FpTime time = FP_COLUMN_LAST (lane->times);
  FpStackId stack = fp_call_tracker_get_stack (calls);
  gsize depth = calls->open.len, n = 0;

  for (; n < n_events; n++)
    {
      const FpBareCall event = events[n];

      if (event.is_entry)
        {
          stack = find_known_call (builder, stack, space,
                                   fp_get_call_key (event.address, event.call_site));
          if (G_UNLIKELY (stack == FP_NONE || (gssize)depth <= unverified_depth
                          || depth >= max_depth))
            break;
          open[depth++] = (FpOpenCall){ event.address, event.call_site, stack };
        }
      else
        {
          if (G_UNLIKELY (depth <= floor || !is_exit_of (&open[depth - 1], event.address)))
            break;
          stack = --depth > 0 ? open[depth - 1].stack : FP_EMPTY_STACK;
        }
      times[n] = time = MAX (time, event.time);
      steps[n] = (FpStep){ stack, event.is_entry ? FP_STEP_ENTRY : FP_STEP_EXIT };
    }
  calls->open.len = depth;
  lane->times.len += n;
  lane->steps.len += n;
  return n;
}

void
fp_builder_set_calls_complete_from (FpBuilder *builder, FpTime time)
{
  builder->calls_complete_from = MAX (builder->calls_complete_from, time);
}

guint64
fp_builder_get_outermost_address (const FpBuilder *builder, guint32 thread)
{
  const FpCallTracker *calls = builder->threads.data[thread].calls;

  return calls != NULL && calls->open.len > 0 ? calls->open.data[0].address : 0;
}

void
fp_builder_close_built_calls (FpBuilder *builder, guint32 thread, FpTime time)
{
  const FpCallTracker *calls = builder->threads.data[thread].calls;
  if (calls == NULL || calls->open.len == 0)
    return;

  const FpCallEvent event = { .time = time };
  const FpCallCursor at = get_cursor (builder, thread, &event);
  fp_call_tracker_set_depth (at.calls, 0);
  fp_call_cursor_add_step (&at, FP_STEP_INFERRED);
}

void
fp_builder_finish_calls (FpBuilder *builder, guint32 thread)
{
  const FpThread *data = &builder->capture->threads.data[thread];

  if (builder->threads.data[thread].calls == NULL)
    return;

  const FpCallCursor at = get_cursor (builder, thread, &(FpCallEvent){ 0 });
  /* A child that has left all of its own calls exits, though only the kernel would say so. */
  const gboolean has_exited = data->creator == FP_NONE && fp_call_cursor_is_in_inherited_call (&at);
  fp_builder_close_built_calls (builder, thread,
                                has_exited ? FP_COLUMN_LAST (at.lane->times) : data->life.to);

  const FpTime first_seen
      = MAX (data->life.from, builder->processes.data[data->process].first_seen);
  fp_call_cursor_finish (&at, MAX (first_seen, builder->calls_complete_from));
}
