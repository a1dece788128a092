/* Rewrites the steps of a lane that prove to have been inside other calls. */
#include "model/builder/fp-call-tracker.h"

typedef struct
{
  const FpCallCursor *at;
  FpIndex moved; /* (stack, the first step of a move) to where that move puts it */
  FP_COLUMN (FpStackId) path;
} Mover;

static void
clear_mover (Mover *mover)
{
  fp_index_clear (&mover->moved);
  FP_COLUMN_CLEAR (mover->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Mover, clear_mover)

static FpStackId
move_stack (Mover *mover, const FpMove *move, FpStackId stack)
{
  FpBuilder *builder = mover->at->builder;
  FpStackId target = move->new_base;

  /* Only past the limit of depth can a stack miss the base. */
  for (; stack != move->old_base && stack != FP_EMPTY_STACK;
       stack = builder->capture->stacks.data[stack].parent)
    {
      const FpStackId known = fp_index_lookup (&mover->moved, stack, move->from);

      if (known != FP_NONE)
        {
          target = known;
          break;
        }
      FP_COLUMN_APPEND (mover->path, stack);
    }
  while (mover->path.len > 0)
    {
      stack = mover->path.data[--mover->path.len];
      target = fp_builder_push_frame (builder, target, builder->capture->stacks.data[stack].frame);
      fp_index_insert (&mover->moved, stack, move->from, target);
    }
  return target;
}

/* Moves the steps of `move` from `from` on, and leaves it with those before. */
static void
move_last_steps (Mover *mover, FpMove *move, gsize from)
{
  FpLane *lane = mover->at->lane;

  for (gsize i = from; i < move->to; i++)
    {
      const FpStackId target = move_stack (mover, move, lane->steps.data[i].stack);

      lane->steps.data[i].stack = target;
      lane->max_depth
          = MAX (lane->max_depth, mover->at->builder->capture->stacks.data[target].depth);
    }
  move->to = from;
}

static void
apply_move (const FpCallCursor *at, FpMove move)
{
  g_auto (Mover) mover = { at };

  move_last_steps (&mover, &move, move.from);
}

/* Moves nest, and an inner one is noted first. Going backwards, each learns from the one around it
 * where its base ends up, so that a step is moved once however many hold it. */
static void
apply_noted_moves (const FpCallCursor *at)
{
  FpCallTracker *calls = at->calls;
  g_auto (Mover) mover = { at };
  FP_COLUMN (FpMove) around = { 0 };

  while (calls->moves.len > 0 || around.len > 0)
    {
      FpMove *outer = around.len > 0 ? &FP_COLUMN_LAST (around) : NULL;

      if (outer != NULL
          && (calls->moves.len == 0 || FP_COLUMN_LAST (calls->moves).to <= outer->from))
        {
          move_last_steps (&mover, outer, outer->from);
          around.len--;
          continue;
        }

      FpMove inner = calls->moves.data[--calls->moves.len];
      if (outer != NULL)
        {
          move_last_steps (&mover, outer, inner.to);
          outer->to = inner.from;
          inner.new_base = move_stack (&mover, outer, inner.new_base);
        }
      FP_COLUMN_APPEND (around, inner);
    }
  FP_COLUMN_CLEAR (around);
}

/* Makes room for a step before `index`, at the same time and counter readings. */
static void
insert_step (const FpCallCursor *at, gsize index, FpStackId stack)
{
  FpLane *lane = at->lane;
  const gsize n_after = lane->steps.len - index;
  const gsize width = lane->counters.len / lane->steps.len;

  FP_COLUMN_RESERVE (lane->times, 1);
  FP_COLUMN_RESERVE (lane->steps, 1);
  FP_COLUMN_RESERVE (lane->counters, width);
  memmove (lane->times.data + index + 1, lane->times.data + index, n_after * sizeof (FpTime));
  memmove (lane->steps.data + index + 1, lane->steps.data + index, n_after * sizeof (FpStep));
  if (width > 0)
    memmove (lane->counters.data + (index + 1) * width, lane->counters.data + index * width,
             n_after * width * sizeof (gint64));
  lane->times.len++;
  lane->steps.len++;
  lane->counters.len += width;
  lane->steps.data[index] = (FpStep){ stack, FP_STEP_INFERRED };
  lane->max_depth = MAX (lane->max_depth, at->builder->capture->stacks.data[stack].depth);
  lane->has_uncounted_calls = TRUE;
}

void
fp_call_cursor_wrap_steps (const FpCallCursor *at, gsize first, FpStackId stack)
{
  apply_noted_moves (at);
  apply_move (at,
              (FpMove){ first, at->lane->steps.len, fp_call_tracker_get_stack (at->calls), stack });
  insert_step (at, first, stack);
}

/* The last early call to exit is the outermost, and each holds all that came before its exit. */
void
fp_call_cursor_finish (const FpCallCursor *at, FpTime start)
{
  const FpCallTracker *calls = at->calls;
  FpStackId base = FP_EMPTY_STACK;

  apply_noted_moves (at);
  if (calls->early_calls.len == 0)
    return;
  for (gsize i = calls->early_calls.len; i-- > 0;)
    {
      const FpEarlyCall *early = &calls->early_calls.data[i];

      base = fp_builder_push_frame (at->builder, base, early->frame);
      apply_move (at, (FpMove){ i > 0 ? early[-1].step : 0, early->step, FP_EMPTY_STACK, base });
    }
  insert_step (at, 0, base);
  at->lane->times.data[0] = MIN (at->lane->times.data[0], start);
}
