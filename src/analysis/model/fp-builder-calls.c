/* From function entries and exits to a stack timeline. Events that nest take the short paths in
 * fp_builder_enter() and fp_builder_exit(); the rest of this file mends those that do not, by the
 * rules in docs/call-trees.md. */
#include "base/fp-huge-pages.h"
#include "model/fp-builder-private.h"

#include <glib/gi18n.h>

/* A call site further than this from a function's start is taken to be in another one. */
#define MAX_FUNCTION_SIZE 0x10000

/* How far down the stack to look for a caller, so that deep stacks stay linear. */
#define MAX_CALLER_DISTANCE 4096

typedef struct
{
  guint64 address;
  guint64 call_site;
  FpStackId stack;
} OpenCall;

/* Calls that were closed because a call site lay in a function further out. If the innermost of
 * them exits after all, they are put back. */
typedef struct
{
  gsize step;
  gsize depth;
  gsize n_calls; /* the last of the tracker's `dropped` */
  guint64 call_site;
} Guess;

/* An entry made after a loss, which may yet prove to be inside a call whose entry was lost. */
typedef struct
{
  gsize step;
  gsize depth;
  guint64 call_site;
} DoubtedEntry;

/* The exit of a call that was open when the trace began. */
typedef struct
{
  gsize step;
  FpFrameId frame;
} EarlyCall;

struct FpCallTracker
{
  FP_COLUMN (OpenCall) open;
  FP_COLUMN (Guess) guesses;
  FP_COLUMN (OpenCall) dropped;
  FP_COLUMN (DoubtedEntry) doubted_entries;
  FP_COLUMN (EarlyCall) early_calls;
  guint32 n_losses_seen;
  /* After a loss, the calls up to this depth may have ended unseen; -1 when none is in doubt. */
  gssize doubted_depth;
};

/* One event of one thread. */
typedef struct
{
  FpBuilder *builder;
  FpCallTracker *calls;
  FpLane *lane;
  guint32 process;
  const FpCallEvent *event;
} Cursor;

void
fp_call_tracker_free (FpCallTracker *tracker)
{
  FP_COLUMN_CLEAR (tracker->open);
  FP_COLUMN_CLEAR (tracker->guesses);
  FP_COLUMN_CLEAR (tracker->dropped);
  FP_COLUMN_CLEAR (tracker->doubted_entries);
  FP_COLUMN_CLEAR (tracker->early_calls);
  g_free (tracker);
}

G_ALWAYS_INLINE static inline Cursor
get_cursor (FpBuilder *builder, guint32 thread, const FpCallEvent *event)
{
  FpThreadDraft *draft = &builder->threads.data[thread];
  const FpThread *data = &builder->capture->threads.data[thread];

  if (G_UNLIKELY (draft->calls == NULL))
    {
      draft->calls = g_new0 (FpCallTracker, 1);
      draft->calls->doubted_depth = -1;
      fp_builder_get_lane (builder, thread, 0);
    }
  /* The gap can be anywhere in the range of a loss, so each event in it renews the doubt. */
  if (G_UNLIKELY (draft->calls->n_losses_seen != builder->n_call_losses))
    {
      draft->calls->doubted_depth = draft->calls->open.len;
      if (event->time > builder->call_loss_end)
        draft->calls->n_losses_seen = builder->n_call_losses;
    }
  return (Cursor){ builder, draft->calls, data->lanes.data, data->process, event };
}

static inline FpStackId
get_stack (const FpCallTracker *calls)
{
  return calls->open.len > 0 ? FP_COLUMN_LAST (calls->open).stack : FP_EMPTY_STACK;
}

static inline gboolean
is_in_doubt (const FpCallTracker *calls)
{
  return (gssize)calls->open.len <= calls->doubted_depth;
}

static inline guint32
get_space (const Cursor *at)
{
  return at->builder->processes.data[at->process].space;
}

static inline guint64
get_call_key (const FpCallEvent *event)
{
  return event->address + event->call_site * 0x9e3779b97f4a7c15u;
}

/* A step with no reading repeats its neighbour's, and so costs nothing. */
static void
add_counters (const Cursor *at)
{
  const gsize width = at->builder->capture->counter_types.len;
  FpLane *lane = at->lane;

  while (lane->counters.len < lane->steps.len * width)
    {
      FP_COLUMN_RESERVE (lane->counters, width);
      gint64 *row = lane->counters.data + lane->counters.len;
      memcpy (row, at->event->counters != NULL ? at->event->counters : row - width,
              width * sizeof *row);
      lane->counters.len += width;
    }
}

G_ALWAYS_INLINE static inline void
add_step (const Cursor *at, FpStepKind kind)
{
  FpLane *lane = at->lane;
  const FpTime time
      = lane->times.len > 0 ? MAX (at->event->time, FP_COLUMN_LAST (lane->times)) : at->event->time;

  FP_COLUMN_RESERVE_HUGE (lane->times, 1);
  FP_COLUMN_RESERVE_HUGE (lane->steps, 1);
  lane->times.data[lane->times.len++] = time;
  lane->steps.data[lane->steps.len++] = (FpStep){ get_stack (at->calls), kind };
  lane->max_depth = MAX (lane->max_depth, at->calls->open.len);
  if (G_UNLIKELY (at->event->counters != NULL || lane->counters.len > 0))
    add_counters (at);
}

static FpFrameId
get_frame (const Cursor *at, guint64 address)
{
  return fp_builder_get_address_frame (at->builder, at->process, address, FALSE, at->event->time);
}

/* Notes about calls that have ended no longer apply. */
static inline void
set_depth (FpCallTracker *calls, gsize depth)
{
  calls->open.len = depth;
  calls->doubted_depth = MIN (calls->doubted_depth, (gssize)depth);
  while (G_UNLIKELY (calls->guesses.len > 0) && FP_COLUMN_LAST (calls->guesses).depth > depth)
    calls->dropped.len -= calls->guesses.data[--calls->guesses.len].n_calls;
  while (G_UNLIKELY (calls->doubted_entries.len > 0)
         && FP_COLUMN_LAST (calls->doubted_entries).depth > depth)
    calls->doubted_entries.len--;
}

/* Ends the calls above `depth`, whose exits the trace lacks. */
static void
unwind (const Cursor *at, gsize depth)
{
  if (depth >= at->calls->open.len)
    return;
  at->builder->repairs.missing_exits += at->calls->open.len - depth;
  set_depth (at->calls, depth);
  add_step (at, FP_STEP_INFERRED);
}

/* The depth of the innermost open call of `address`, or 0. */
static gsize
find_open (const FpCallTracker *calls, guint64 address, gsize max_distance)
{
  for (gsize depth = calls->open.len; depth > 0 && calls->open.len - depth < max_distance; depth--)
    if (calls->open.data[depth - 1].address == address)
      return depth;
  return 0;
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  /* Downwards, so that a lower bound is the nearest start at or below an address. */
  return (a < b) - (a > b);
}

/* Returns whether the function was known already. */
static gboolean
learn_function (const Cursor *at)
{
  GTree **starts = &at->builder->processes.data[at->process].function_starts;

  if (*starts == NULL)
    *starts = g_tree_new (compare_addresses);

  const int n_before = g_tree_nnodes (*starts);
  g_tree_insert (*starts, GSIZE_TO_POINTER (at->event->address), NULL);
  return g_tree_nnodes (*starts) == n_before;
}

/* The known function that seems to hold the call site, or 0. */
static guint64
find_function_at (const Cursor *at, guint64 call_site)
{
  GTree *starts = at->builder->processes.data[at->process].function_starts;
  GTreeNode *node
      = call_site != 0 ? g_tree_lower_bound (starts, GSIZE_TO_POINTER (call_site - 1)) : NULL;
  const guint64 start = node != NULL ? GPOINTER_TO_SIZE (g_tree_node_key (node)) : 0;

  return call_site - start <= MAX_FUNCTION_SIZE ? start : 0;
}

/* The depth of the open call that the event's call site points to, or 0. */
static gsize
find_caller (const Cursor *at)
{
  const FpCallTracker *calls = at->calls;
  const FpCallEvent *event = at->event;
  const OpenCall *open = calls->open.data;

  if (event->call_site == 0 || calls->open.len == 0)
    return 0;

  /* An inlined function reports the call site of the function that it was inlined into. */
  gboolean is_inlined = FALSE;
  for (gsize depth = calls->open.len; depth > 0 && open[depth - 1].call_site == event->call_site;
       depth--)
    {
      is_inlined = open[depth - 1].address != event->address;
      if (!is_inlined)
        break;
    }
  if (is_inlined)
    return calls->open.len;

  gsize depth = find_open (calls, find_function_at (at, event->call_site), MAX_CALLER_DISTANCE);
  while (depth > 0 && depth < calls->open.len && open[depth].call_site == open[depth - 1].call_site)
    depth++;
  return depth;
}

static void
guess_longjmp (const Cursor *at, gsize depth)
{
  FpCallTracker *calls = at->calls;
  const Guess guess = { at->lane->steps.len, depth, calls->open.len - depth, at->event->call_site };

  unwind (at, depth);
  for (gsize i = 0; i < guess.n_calls; i++)
    FP_COLUMN_APPEND (calls->dropped, calls->open.data[depth + i]);
  FP_COLUMN_APPEND (calls->guesses, guess);
}

/* Moves the stacks of steps [from, to) from under `old_base` to under `new_base`. */
static void
rebase_steps (const Cursor *at, gsize from, gsize to, FpStackId old_base, FpStackId new_base)
{
  const FpCapture *capture = at->builder->capture;
  g_auto (FpIndex) moved = { 0 };
  FP_COLUMN (FpStackId) path = { 0 };

  fp_index_insert (&moved, old_base, 0, new_base);
  for (gsize i = from; i < to; i++)
    {
      FpStackId stack = at->lane->steps.data[i].stack;
      FpStackId target;

      for (; (target = fp_index_lookup (&moved, stack, 0)) == FP_NONE;
           stack = capture->stacks.data[stack].parent)
        {
          /* Only past the limit of depth can a stack miss the base. */
          if (stack == FP_EMPTY_STACK)
            {
              target = new_base;
              break;
            }
          FP_COLUMN_APPEND (path, stack);
        }
      while (path.len > 0)
        {
          stack = path.data[--path.len];
          target = fp_builder_push_frame (at->builder, target, capture->stacks.data[stack].frame);
          fp_index_insert (&moved, stack, 0, target);
        }
      at->lane->steps.data[i].stack = target;
      at->lane->max_depth = MAX (at->lane->max_depth, capture->stacks.data[target].depth);
    }
  FP_COLUMN_CLEAR (path);
}

static gboolean
take_back_guess (const Cursor *at)
{
  FpCallTracker *calls = at->calls;

  if (calls->guesses.len == 0 || FP_COLUMN_LAST (calls->guesses).depth != calls->open.len
      || FP_COLUMN_LAST (calls->dropped).address != at->event->address)
    return FALSE;

  const Guess guess = calls->guesses.data[--calls->guesses.len];
  rebase_steps (at, guess.step, at->lane->steps.len, get_stack (calls),
                FP_COLUMN_LAST (calls->dropped).stack);
  calls->dropped.len -= guess.n_calls;
  for (gsize i = 0; i < guess.n_calls; i++)
    FP_COLUMN_APPEND (calls->open, calls->dropped.data[calls->dropped.len + i]);
  calls->doubted_entries.len = 0;
  at->builder->repairs.missing_exits -= guess.n_calls;
  fp_index_insert (&at->builder->misleading_sites, at->process, guess.call_site, TRUE);
  return TRUE;
}

/* The caller's entry was lost. If the same call was seen before, opens the calls that led to it
 * then, from the innermost one that is still open. */
static gboolean
restore_lost_callers (const Cursor *at)
{
  const FpCapture *capture = at->builder->capture;
  const FpStackId example = fp_index_lookup (&at->builder->first_stack_by_call, get_space (at),
                                             get_call_key (at->event));
  FP_COLUMN (guint64) lost = { 0 };
  gsize depth = 0;

  if (example == FP_NONE)
    return FALSE;
  for (FpStackId stack = capture->stacks.data[example].parent;
       stack != FP_EMPTY_STACK && lost.len < MAX_CALLER_DISTANCE;
       stack = capture->stacks.data[stack].parent)
    {
      const guint64 address = capture->frames.data[capture->stacks.data[stack].frame].address;

      if ((depth = find_open (at->calls, address, MAX_CALLER_DISTANCE)) > 0)
        break;
      FP_COLUMN_APPEND (lost, address);
    }

  const gboolean is_certain
      = lost.len > 0 && lost.data[0] == find_function_at (at, at->event->call_site);
  if (is_certain)
    {
      unwind (at, depth);
      at->builder->repairs.missing_entries += lost.len;
      while (lost.len > 0)
        {
          const guint64 address = lost.data[--lost.len];
          const FpStackId stack
              = fp_builder_push_frame (at->builder, get_stack (at->calls), get_frame (at, address));

          /* Each takes a site of its own, so that none looks inlined into the one before. */
          FP_COLUMN_APPEND (at->calls->open, (OpenCall){ address, address, stack });
        }
      at->lane->has_uncounted_calls = TRUE;
      add_step (at, FP_STEP_INFERRED);
    }
  FP_COLUMN_CLEAR (lost);
  return is_certain;
}

/* Makes the top of the stack the event's caller, as far as that can be told. Returns FALSE if it
 * stays in doubt. */
static gboolean
resynchronise_entry (const Cursor *at)
{
  FpCallTracker *calls = at->calls;
  const gboolean is_misleading
      = fp_index_lookup (&at->builder->misleading_sites, at->process, at->event->call_site)
        != FP_NONE;
  const gsize caller = is_misleading ? 0 : find_caller (at);

  if (caller > 0 && caller < calls->open.len)
    guess_longjmp (at, caller);
  if (caller > 0 || !is_in_doubt (calls) || restore_lost_callers (at))
    return TRUE;

  const gsize earlier = find_open (calls, at->event->address, MAX_CALLER_DISTANCE);
  if (earlier > 0)
    unwind (at, earlier - 1);
  return FALSE;
}

static G_GNUC_NO_INLINE FpStackId
enter_new_call (const Cursor *at)
{
  FpBuilder *builder = at->builder;
  const guint64 key = get_call_key (at->event);

  learn_function (at);

  const gboolean is_sure = resynchronise_entry (at);
  const FpStackId parent = get_stack (at->calls);
  const FpStackId stack
      = fp_builder_push_frame (builder, parent, get_frame (at, at->event->address));

  if (is_sure)
    {
      fp_index_insert (&builder->stack_by_call, (guint64)parent << 32 | get_space (at), key, stack);
      if (fp_index_lookup (&builder->first_stack_by_call, get_space (at), key) == FP_NONE)
        fp_index_insert (&builder->first_stack_by_call, get_space (at), key, stack);
    }
  return stack;
}

static G_GNUC_NO_INLINE FpStackId
enter_less_recent_call (const Cursor *at)
{
  FpBuilder *builder = at->builder;
  const FpStackId parent = get_stack (at->calls);
  const guint64 key = get_call_key (at->event);
  const FpStackId stack
      = fp_index_lookup (&builder->stack_by_call, (guint64)parent << 32 | get_space (at), key);

  if (stack == FP_NONE)
    return enter_new_call (at);
  while (builder->recent_calls.len <= parent)
    FP_COLUMN_APPEND (builder->recent_calls, (FpRecentCalls){ 0 });

  FpRecentCalls *recent = &builder->recent_calls.data[parent];
  *recent = (FpRecentCalls){ { key, recent->keys[0] },
                             { get_space (at), recent->spaces[0] },
                             { stack, recent->stacks[0] } };
  return stack;
}

/* FP_EMPTY_STACK if it is not one of them. */
static inline FpStackId
find_recent_call (const Cursor *at)
{
  const FpStackId parent = get_stack (at->calls);
  const guint64 key = get_call_key (at->event);

  if (parent >= at->builder->recent_calls.len)
    return FP_EMPTY_STACK;

  const FpRecentCalls *recent = &at->builder->recent_calls.data[parent];
  const guint way = recent->keys[0] != key;
  return recent->keys[way] == key && recent->spaces[way] == get_space (at) ? recent->stacks[way]
                                                                           : FP_EMPTY_STACK;
}

void
fp_builder_enter (FpBuilder *builder, guint32 thread, const FpCallEvent *event)
{
  const Cursor at = get_cursor (builder, thread, event);
  FpCallTracker *calls = at.calls;
  FpStackId stack = find_recent_call (&at);

  if (G_UNLIKELY (stack == FP_EMPTY_STACK))
    stack = enter_less_recent_call (&at);
  if (stack < builder->recent_calls.len)
    __builtin_prefetch (&builder->recent_calls.data[stack]);
  if (G_UNLIKELY (is_in_doubt (calls)))
    FP_COLUMN_APPEND (calls->doubted_entries,
                      (DoubtedEntry){ at.lane->steps.len, calls->open.len, event->call_site });
  FP_COLUMN_APPEND (calls->open, (OpenCall){ event->address, event->call_site, stack });
  add_step (&at, FP_STEP_ENTRY);
}

/* Makes room for a step before `index`, at the same time and counter readings. */
static void
insert_step (const Cursor *at, gsize index, FpStackId stack)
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

/* The exit of a call whose entry was lost: puts it around the calls that it is seen to have made.
 */
static gboolean
adopt_callees (const Cursor *at)
{
  FpCallTracker *calls = at->calls;
  gsize first = G_MAXSIZE;

  for (; calls->doubted_entries.len > 0; calls->doubted_entries.len--)
    {
      const DoubtedEntry *entry = &FP_COLUMN_LAST (calls->doubted_entries);

      if (entry->depth != calls->open.len
          || find_function_at (at, entry->call_site) != at->event->address)
        break;
      first = entry->step;
    }
  if (first == G_MAXSIZE)
    return FALSE;

  const FpStackId stack
      = fp_builder_push_frame (at->builder, get_stack (calls), get_frame (at, at->event->address));
  rebase_steps (at, first, at->lane->steps.len, get_stack (calls), stack);
  insert_step (at, first, stack);
  add_step (at, FP_STEP_EXIT);
  /* Their steps have moved. */
  calls->guesses.len = calls->dropped.len = calls->doubted_entries.len = 0;
  return TRUE;
}

static void
exit_unknown_call (const Cursor *at)
{
  FpCallTracker *calls = at->calls;
  FpCallRepairs *repairs = &at->builder->repairs;
  const gboolean is_known = learn_function (at);

  if (calls->open.len == 0 && !(is_known && is_in_doubt (calls)))
    {
      FP_COLUMN_APPEND (calls->early_calls,
                        (EarlyCall){ at->lane->steps.len, get_frame (at, at->event->address) });
      calls->doubted_entries.len = 0;
      add_step (at, FP_STEP_EXIT);
      repairs->missing_entries++;
      return;
    }

  if (is_in_doubt (calls) && adopt_callees (at))
    repairs->missing_entries++;
  else
    repairs->stray_exits++;

  const gsize caller = is_in_doubt (calls) ? find_caller (at) : 0;
  if (caller > 0)
    unwind (at, caller);
}

/* Returns whether the call that exits is now on top of the stack. */
static G_GNUC_NO_INLINE gboolean
resynchronise_exit (const Cursor *at)
{
  if (at->event->address == 0)
    {
      at->builder->repairs.stray_exits++;
      return FALSE;
    }
  if (take_back_guess (at))
    return TRUE;

  const gsize depth = find_open (at->calls, at->event->address, G_MAXSIZE);
  if (depth > 0)
    unwind (at, depth);
  else
    exit_unknown_call (at);
  return depth > 0;
}

void
fp_builder_exit (FpBuilder *builder, guint32 thread, const FpCallEvent *event)
{
  const Cursor at = get_cursor (builder, thread, event);
  FpCallTracker *calls = at.calls;
  const gboolean matches
      = calls->open.len > 0
        && (FP_COLUMN_LAST (calls->open).address == event->address || event->address == 0);

  if (G_UNLIKELY (!matches) && !resynchronise_exit (&at))
    return;
  set_depth (calls, calls->open.len - 1);
  add_step (&at, FP_STEP_EXIT);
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
fp_builder_close_calls (FpBuilder *builder, guint32 thread, FpTime time)
{
  const FpCallTracker *calls = builder->threads.data[thread].calls;

  if (calls == NULL || calls->open.len == 0)
    return;

  const FpCallEvent event = { .time = time };
  const Cursor at = get_cursor (builder, thread, &event);
  set_depth (at.calls, 0);
  add_step (&at, FP_STEP_INFERRED);
}

void
fp_builder_finish_calls (FpBuilder *builder, guint32 thread)
{
  const FpThread *data = &builder->capture->threads.data[thread];
  const FpCallTracker *calls = builder->threads.data[thread].calls;

  fp_builder_close_calls (builder, thread, data->life.to);
  if (calls == NULL || calls->early_calls.len == 0)
    return;

  /* The last to exit is the outermost, and each holds all that came before its exit. */
  const Cursor at = get_cursor (builder, thread, &(FpCallEvent){ 0 });
  FpStackId base = FP_EMPTY_STACK;
  for (gsize i = calls->early_calls.len; i-- > 0;)
    {
      const EarlyCall *early = &calls->early_calls.data[i];

      base = fp_builder_push_frame (builder, base, early->frame);
      rebase_steps (&at, i > 0 ? early[-1].step : 0, early->step, FP_EMPTY_STACK, base);
    }
  insert_step (&at, 0, base);

  const FpTime first_seen
      = MAX (data->life.from, builder->processes.data[data->process].first_seen);
  at.lane->times.data[0]
      = MIN (at.lane->times.data[0], MAX (first_seen, builder->calls_complete_from));
}

void
fp_builder_warn_of_repairs (FpBuilder *builder)
{
  const gulong entries = builder->repairs.missing_entries;
  const gulong exits = builder->repairs.missing_exits;
  const gulong strays = builder->repairs.stray_exits;

  if (entries > 0)
    fp_builder_warn (
        builder,
        ngettext ("%'lu call has no entry in the trace. It has time, but is not counted.",
                  "%'lu calls have no entry in the trace. They have time, but are not counted.",
                  entries),
        entries);
  if (exits > 0)
    fp_builder_warn (builder,
                     ngettext ("%'lu call has no exit, as after a longjmp or lost events. It ends "
                               "where its caller is seen to go on.",
                               "%'lu calls have no exit, as after a longjmp or lost events. They "
                               "end where their callers are seen to go on.",
                               exits),
                     exits);
  if (strays > 0)
    fp_builder_warn (builder,
                     ngettext ("%'lu function exit matches no call, and was left out.",
                               "%'lu function exits match no call, and were left out.", strays),
                     strays);
}
