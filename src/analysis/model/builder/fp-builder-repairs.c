/* Mends entries and exits that do not nest, by the rules in docs/call-trees.md. */
#include "model/builder/fp-call-tracker.h"

#include <glib/gi18n.h>

/* The most calls that one entry may end or restore, so that deep stacks stay linear. */
#define MAX_CALLER_DISTANCE 4096

/* An open call is nearly always among the innermost few, where it is found without the index. */
#define N_SCANNED_CALLS 16

/* Ends the calls above `depth`, whose exits the trace lacks. */
static void
unwind (const FpCallCursor *at, gsize depth)
{
  if (depth >= at->calls->open.len)
    return;
  at->builder->repairs.missing_exits += at->calls->open.len - depth;
  fp_call_tracker_set_depth (at->calls, depth);
  fp_call_cursor_add_step (at, FP_STEP_INFERRED);
}

static guint32
look_up_depth (const FpCallTracker *calls, guint64 address)
{
  const guint32 depth = fp_index_lookup (&calls->depth_by_address, address, 0);

  return depth != FP_NONE ? depth : 0;
}

/* Entries and exits do nothing for the index. It catches up here, in as many steps as there were
 * entries and exits since: where it has the same stack, it has the same callers too. */
static void
update_index (FpCallTracker *calls)
{
  while (calls->indexed.len > calls->open.len
         || (calls->indexed.len > 0
             && FP_COLUMN_LAST (calls->indexed).stack
                    != calls->open.data[calls->indexed.len - 1].stack))
    {
      const FpIndexedCall *ended = &calls->indexed.data[--calls->indexed.len];
      fp_index_insert (&calls->depth_by_address, ended->address, 0, ended->outer_depth);
    }
  while (calls->indexed.len < calls->open.len)
    {
      const FpOpenCall *call = &calls->open.data[calls->indexed.len];

      FP_COLUMN_APPEND (calls->indexed, (FpIndexedCall){ call->address, call->stack,
                                                         look_up_depth (calls, call->address) });
      fp_index_insert (&calls->depth_by_address, call->address, 0, calls->indexed.len);
    }
}

/* The depth of the innermost open call of `address`, or 0. */
static gsize
find_open (FpCallTracker *calls, guint64 address, gsize max_distance)
{
  gsize depth = calls->open.len;

  for (; depth > 0 && calls->open.len - depth < N_SCANNED_CALLS; depth--)
    if (calls->open.data[depth - 1].address == address)
      return depth;
  if (depth == 0)
    return 0;
  update_index (calls);
  depth = look_up_depth (calls, address);
  return calls->open.len - depth < max_distance ? depth : 0;
}

/* The known function that seems to hold the call site, or 0. */
static guint64
find_function_at (const FpCallCursor *at, guint64 call_site)
{
  GTree *starts = at->builder->processes.data[at->process].function_starts;
  GTreeNode *node
      = call_site != 0 ? g_tree_lower_bound (starts, GSIZE_TO_POINTER (call_site - 1)) : NULL;
  const guint64 start = node != NULL ? GPOINTER_TO_SIZE (g_tree_node_key (node)) : 0;

  return call_site - start <= FP_MAX_FUNCTION_SIZE ? start : 0;
}

/* The depth of the open call that the event's call site points to, or 0. */
static gsize
find_caller (const FpCallCursor *at)
{
  FpCallTracker *calls = at->calls;
  const FpCallEvent *event = at->event;
  const FpOpenCall *open = calls->open.data;

  if (event->call_site == 0 || calls->open.len == 0)
    return 0;

  /* An inlined function reports the call site of the function that it was inlined into. */
  gboolean is_inlined = FALSE;
  for (gsize depth = calls->open.len; depth > 0 && open[depth - 1].call_site == event->call_site;
       depth--)
    {
      is_inlined = open[depth - 1].address != event->address;
      if (!is_inlined || calls->open.len - depth >= FP_MAX_INLINED_CALLS)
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
guess_longjmp (const FpCallCursor *at, gsize depth)
{
  FpCallTracker *calls = at->calls;
  const FpGuess guess
      = { at->lane->steps.len, depth, calls->open.len - depth, at->event->call_site };

  unwind (at, depth);
  for (gsize i = 0; i < guess.n_calls; i++)
    FP_COLUMN_APPEND (calls->dropped, calls->open.data[depth + i]);
  FP_COLUMN_APPEND (calls->guesses, guess);
}

static gboolean
take_back_guess (const FpCallCursor *at)
{
  FpCallTracker *calls = at->calls;

  if (calls->guesses.len == 0 || FP_COLUMN_LAST (calls->guesses).depth != calls->open.len
      || FP_COLUMN_LAST (calls->dropped).address != at->event->address)
    return FALSE;

  const FpGuess guess = calls->guesses.data[--calls->guesses.len];
  FP_COLUMN_APPEND (calls->moves,
                    (FpMove){ guess.step, at->lane->steps.len, fp_call_tracker_get_stack (calls),
                              FP_COLUMN_LAST (calls->dropped).stack });
  calls->dropped.len -= guess.n_calls;
  for (gsize i = 0; i < guess.n_calls; i++)
    FP_COLUMN_APPEND (calls->open, calls->dropped.data[calls->dropped.len + i]);
  calls->entries_after_loss.len = 0;
  at->builder->repairs.missing_exits -= guess.n_calls;
  fp_index_insert (&at->builder->misleading_sites, at->process, guess.call_site, TRUE);
  return TRUE;
}

static guint64
get_address (const FpCapture *capture, FpStackId stack)
{
  return fp_capture_get_top_frame (capture, stack)->address;
}

/* The caller's entry was lost. If the same call was seen before, opens the calls that led to it
 * then, from the innermost one that is still open. */
static gboolean
restore_lost_callers (const FpCallCursor *at)
{
  const FpCapture *capture = at->builder->capture;
  const FpStackId example
      = fp_index_lookup (&at->builder->first_stack_by_call, fp_call_cursor_get_space (at),
                         fp_get_call_key (at->event->address, at->event->call_site));
  FP_COLUMN (guint64) lost = { 0 };
  gsize depth = 0;

  if (example == FP_NONE || capture->stacks.data[example].parent == FP_EMPTY_STACK
      || get_address (capture, capture->stacks.data[example].parent)
             != find_function_at (at, at->event->call_site))
    return FALSE;
  for (FpStackId stack = capture->stacks.data[example].parent;
       stack != FP_EMPTY_STACK && lost.len < MAX_CALLER_DISTANCE;
       stack = capture->stacks.data[stack].parent)
    {
      const guint64 address = get_address (capture, stack);

      if ((depth = find_open (at->calls, address, MAX_CALLER_DISTANCE)) > 0)
        break;
      FP_COLUMN_APPEND (lost, address);
    }

  const gboolean has_lost = lost.len > 0;
  if (has_lost)
    {
      unwind (at, depth);
      at->builder->repairs.missing_entries += lost.len;
      while (lost.len > 0)
        {
          const guint64 address = lost.data[--lost.len];
          const FpStackId stack
              = fp_builder_push_frame (at->builder, fp_call_tracker_get_stack (at->calls),
                                       fp_call_cursor_get_frame (at, address));

          /* Each takes a site of its own, so that none looks inlined into the one before. */
          FP_COLUMN_APPEND (at->calls->open, (FpOpenCall){ address, address, stack });
        }
      at->lane->has_uncounted_calls = TRUE;
      fp_call_cursor_add_step (at, FP_STEP_INFERRED);
    }
  FP_COLUMN_CLEAR (lost);
  return has_lost;
}

gboolean
fp_call_cursor_mend_entry (const FpCallCursor *at)
{
  fp_call_cursor_learn_function (at, at->event->address);

  FpCallTracker *calls = at->calls;
  const gboolean is_misleading
      = fp_index_lookup (&at->builder->misleading_sites, at->process, at->event->call_site)
        != FP_NONE;
  const gsize caller = is_misleading ? 0 : find_caller (at);

  if (caller > 0 && caller < calls->open.len)
    guess_longjmp (at, caller);
  if (caller > 0 || !fp_call_tracker_may_have_lost_calls (calls) || restore_lost_callers (at))
    return TRUE;

  const gsize earlier = find_open (calls, at->event->address, MAX_CALLER_DISTANCE);
  if (earlier > 0)
    unwind (at, earlier - 1);
  return FALSE;
}

/* The exit of a call whose entry was lost: puts it around the calls that it is seen to have made.
 */
static gboolean
adopt_callees (const FpCallCursor *at)
{
  FpCallTracker *calls = at->calls;
  gsize first = G_MAXSIZE;

  for (; calls->entries_after_loss.len > 0; calls->entries_after_loss.len--)
    {
      const FpEntryAfterLoss *entry = &FP_COLUMN_LAST (calls->entries_after_loss);

      if (entry->depth != calls->open.len
          || find_function_at (at, entry->call_site) != at->event->address)
        break;
      first = entry->step;
    }
  if (first == G_MAXSIZE)
    return FALSE;

  const FpStackId stack = fp_builder_push_frame (at->builder, fp_call_tracker_get_stack (calls),
                                                 fp_call_cursor_get_frame (at, at->event->address));
  fp_call_cursor_wrap_steps (at, first, stack);
  fp_call_cursor_add_step (at, FP_STEP_EXIT);
  /* Their steps have moved. */
  calls->guesses.len = calls->dropped.len = calls->entries_after_loss.len = 0;
  return TRUE;
}

static void
exit_unknown_call (const FpCallCursor *at)
{
  FpCallTracker *calls = at->calls;
  FpCallRepairs *repairs = &at->builder->repairs;
  const gboolean is_known = fp_call_cursor_learn_function (at, at->event->address);

  /* It was no forked child, but ran the same code as another process before the trace began. */
  if (fp_call_cursor_is_in_inherited_call (at) && !fp_call_tracker_may_have_lost_calls (calls))
    unwind (at, 0);
  if (calls->open.len == 0 && !(is_known && fp_call_tracker_may_have_lost_calls (calls)))
    {
      FP_COLUMN_APPEND (
          calls->early_calls,
          (FpEarlyCall){ at->lane->steps.len, fp_call_cursor_get_frame (at, at->event->address) });
      calls->entries_after_loss.len = 0;
      fp_call_cursor_add_step (at, FP_STEP_EXIT);
      repairs->missing_entries++;
      return;
    }

  if (fp_call_tracker_may_have_lost_calls (calls) && adopt_callees (at))
    repairs->missing_entries++;
  else
    repairs->stray_exits++;

  const gsize caller = fp_call_tracker_may_have_lost_calls (calls) ? find_caller (at) : 0;
  if (caller > 0)
    unwind (at, caller);
}

gboolean
fp_call_cursor_mend_exit (const FpCallCursor *at)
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
