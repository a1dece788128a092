/* The open calls of one thread while it is built, and which of them may have ended unseen. */
#pragma once

#include "model/builder/fp-builder-private.h"

/* A call site further than this from a function's start is taken to be in another one. */
#define FP_MAX_FUNCTION_SIZE 0x10000

/* More open calls than this with one call site are taken to be inlined, with no further look. */
#define FP_MAX_INLINED_CALLS 256

typedef struct
{
  guint64 address;
  guint64 call_site;
  FpStackId stack;
} FpOpenCall;

/* Calls that were closed because a call site lay in a function further out. If the innermost of
 * them exits after all, they are put back. */
typedef struct
{
  gsize step;
  gsize depth;
  gsize n_calls; /* the last of the tracker's `dropped` */
  guint64 call_site;
} FpGuess;

/* An entry made after a loss, which may yet prove to be inside a call whose entry was lost. */
typedef struct
{
  gsize step;
  gsize depth;
  guint64 call_site;
} FpEntryAfterLoss;

/* The exit of a call that was open when the trace began. */
typedef struct
{
  gsize step;
  FpFrameId frame;
} FpEarlyCall;

/* The stacks of steps [from, to) belong under `new_base` instead of `old_base`. */
typedef struct
{
  gsize from;
  gsize to;
  FpStackId old_base;
  FpStackId new_base;
} FpMove;

/* A call that was open when a repair last searched the whole stack. */
typedef struct
{
  guint64 address;
  FpStackId stack;
  guint32 outer_depth; /* of the next call of that address further out, or 0 */
} FpIndexedCall;

struct FpCallTracker
{
  FP_COLUMN (FpOpenCall) open;
  FP_COLUMN (FpGuess) guesses;
  FP_COLUMN (FpOpenCall) dropped;
  FP_COLUMN (FpEntryAfterLoss) entries_after_loss;
  FP_COLUMN (FpEarlyCall) early_calls;
  FP_COLUMN (FpMove) moves; /* still to be made, for guesses that were taken back */
  FP_COLUMN (FpIndexedCall) indexed;
  FpIndex depth_by_address; /* of the innermost among `indexed`, or 0 */
  guint32 n_losses_seen;
  guint32 previous_caller_plus_one; /* the thread of its process that made a first call before */
  gsize n_untrimmed; /* the steps outside the kept range that had to stay, the last time */
  /* After a loss, the calls up to this depth may have ended unseen; -1 when none may have. */
  gssize unverified_depth;
};

/* One event of one thread. */
typedef struct
{
  FpBuilder *builder;
  FpCallTracker *calls;
  FpLane *lane;
  guint32 thread;
  guint32 process;
  const FpCallEvent *event;
} FpCallCursor;

static inline FpStackId
fp_call_tracker_get_stack (const FpCallTracker *calls)
{
  return calls->open.len > 0 ? FP_COLUMN_LAST (calls->open).stack : FP_EMPTY_STACK;
}

static inline gboolean
fp_call_tracker_may_have_lost_calls (const FpCallTracker *calls)
{
  return (gssize)calls->open.len <= calls->unverified_depth;
}

/* Notes about calls that have ended no longer apply. */
static inline void
fp_call_tracker_set_depth (FpCallTracker *calls, gsize depth)
{
  calls->open.len = depth;
  calls->unverified_depth = MIN (calls->unverified_depth, (gssize)depth);
  while (G_UNLIKELY (calls->guesses.len > 0) && FP_COLUMN_LAST (calls->guesses).depth > depth)
    calls->dropped.len -= calls->guesses.data[--calls->guesses.len].n_calls;
  while (G_UNLIKELY (calls->entries_after_loss.len > 0)
         && FP_COLUMN_LAST (calls->entries_after_loss).depth > depth)
    calls->entries_after_loss.len--;
}

static inline guint32
fp_call_cursor_get_space (const FpCallCursor *at)
{
  return at->builder->processes.data[at->process].space;
}

static inline FpFrameId
fp_call_cursor_get_frame (const FpCallCursor *at, guint64 address)
{
  return fp_builder_get_address_frame (at->builder, at->process, address, FALSE, at->event->time);
}

static inline const FpFrame *
fp_capture_get_top_frame (const FpCapture *capture, FpStackId stack)
{
  return &capture->frames.data[capture->stacks.data[stack].frame];
}

/* Whether there are open calls, and another process made them all before it forked this one. */
static inline gboolean
fp_call_cursor_is_in_inherited_call (const FpCallCursor *at)
{
  return at->calls->open.len > 0
         && fp_capture_get_top_frame (at->builder->capture, fp_call_tracker_get_stack (at->calls))
                    ->process
                != at->process;
}

/* Downwards, so that a lower bound is the nearest start at or below an address. */
static inline int
fp_compare_function_starts (gconstpointer a, gconstpointer b)
{
  return (a < b) - (a > b);
}

/* Returns whether the function was known already. */
static inline gboolean
fp_call_cursor_learn_function (const FpCallCursor *at, guint64 address)
{
  GTree **starts = &at->builder->processes.data[at->process].function_starts;

  if (*starts == NULL)
    *starts = g_tree_new (fp_compare_function_starts);

  const int n_before = g_tree_nnodes (*starts);
  g_tree_insert (*starts, GSIZE_TO_POINTER (address), NULL);
  return g_tree_nnodes (*starts) == n_before;
}

static inline guint64
fp_get_call_key (guint64 address, guint64 call_site)
{
  return address + call_site * 0x9e3779b97f4a7c15u;
}

/* fp-call-tracker.c */

void fp_call_cursor_add_step (const FpCallCursor *at, FpStepKind kind);

/* fp-builder-forks.c */

/* For a call that was never made from this stack, and that led to `stack`. */
void fp_call_cursor_note_new_call (const FpCallCursor *at, FpStackId stack);

/* Before a thread's first event: if it is a forked child, opens the calls that its parent was in.
 */
void fp_call_cursor_inherit_callers (const FpCallCursor *at, gboolean is_entry);

/* fp-builder-repairs.c */

/* For a call that was never made from this stack: makes the top of the stack its caller, as far as
 * that can be told. Returns FALSE if the caller stays unknown. */
gboolean fp_call_cursor_mend_entry (const FpCallCursor *at);

/* Returns whether the call that exits is now on top of the stack. */
gboolean fp_call_cursor_mend_exit (const FpCallCursor *at);

/* fp-builder-moves.c */

/* Puts the steps from `first` on inside a call that has `stack`, a child of the present one. */
void fp_call_cursor_wrap_steps (const FpCallCursor *at, gsize first, FpStackId stack);

/* Makes the moves that wait, and puts the calls that were open when the trace began under the
 * thread's steps, from `start` on. */
void fp_call_cursor_finish (const FpCallCursor *at, FpTime start);
