/* A forked child starts inside the calls that its parent was in. A kernel trace says which those
 * are. Without one, the child's first event points into a function that another process is in, at
 * the same address. docs/call-trees.md has the rules. */
#include "model/builder/fp-call-tracker.h"

/* The search is bounded, so that time stays linear in a trace with many processes. */
#define MAX_FUNCTIONS_TRIED 8
#define MAX_PROCESSES_TRIED 16
#define MAX_THREADS_TRIED 64
#define MAX_STEPS_BACK 4096

/* Where a thread may have forked. */
typedef struct
{
  guint32 thread;
  FpStackId stack; /* FP_EMPTY_STACK for nowhere */
  FpTime time;     /* when it was last there, up to the child's first sign of life */
} Fork;

typedef struct
{
  const FpBuilder *builder;
  const FpCallEvent *event; /* the child's first */
  gboolean is_entry;
  FpTime birth;
  guint64 function;         /* that the event points into */
  gboolean is_same_program; /* whether a process that entered it may run the child's program */
  Fork best;
} Search;

static guint32
get_index (GTreeNode *node)
{
  return node != NULL ? GPOINTER_TO_UINT (g_tree_node_value (node)) : FP_NONE;
}

void
fp_call_cursor_note_new_call (const FpCallCursor *at, FpStackId stack)
{
  FpBuilder *builder = at->builder;
  gpointer key = GSIZE_TO_POINTER (at->event->address);

  while (builder->call_sites.len <= stack)
    FP_COLUMN_APPEND (builder->call_sites, 0);
  builder->call_sites.data[stack] = at->event->call_site;
  if (builder->first_entry_by_address == NULL)
    builder->first_entry_by_address = g_tree_new (fp_compare_function_starts);

  /* The frame is new just when the process enters the function for the first time. */
  const FpFrameId frame = builder->capture->stacks.data[stack].frame;
  if (stack == FP_EMPTY_STACK || builder->frames.data[frame].is_entered)
    return;
  builder->frames.data[frame].is_entered = TRUE;
  FP_COLUMN_APPEND (
      builder->first_entries,
      (FpFirstEntry){ at->event->time, at->thread, stack,
                      get_index (g_tree_lookup_node (builder->first_entry_by_address, key)) });
  g_tree_insert (builder->first_entry_by_address, key,
                 GUINT_TO_POINTER (builder->first_entries.len - 1));
}

static guint64
get_address (const FpBuilder *builder, FpStackId stack)
{
  return fp_capture_get_top_frame (builder->capture, stack)->address;
}

static guint64
get_call_site (const FpBuilder *builder, FpStackId stack)
{
  return stack < builder->call_sites.len ? builder->call_sites.data[stack] : 0;
}

/* An inlined function reports the call site of the function that it was inlined into. */
static gboolean
is_inlined_into (const Search *search, FpStackId stack)
{
  const FpBuilder *builder = search->builder;
  guint n = 0;

  for (; stack != FP_EMPTY_STACK && get_call_site (builder, stack) == search->event->call_site;
       stack = builder->capture->stacks.data[stack].parent)
    if (get_address (builder, stack) == search->event->address || ++n > FP_MAX_INLINED_CALLS)
      return FALSE;
  return n > 0;
}

/* The parent goes on while its child starts, so the fork lies a little way back. */
static Fork
look_back (const Search *search, guint32 thread)
{
  const FpCapture *capture = search->builder->capture;
  const FpLane *lane = capture->threads.data[thread].lanes.data;
  const gsize end = fp_times_find_after (lane->times.data, lane->times.len, search->birth);
  Fork found = { thread, FP_EMPTY_STACK };

  for (gsize i = end; i-- > 0 && end - i <= MAX_STEPS_BACK;)
    {
      const Fork here = { thread, lane->steps.data[i].stack,
                          i + 1 < end ? lane->times.data[i + 1] : search->birth };

      if (search->is_entry && is_inlined_into (search, here.stack))
        return here;
      if (found.stack == FP_EMPTY_STACK && here.stack != FP_EMPTY_STACK
          && get_address (search->builder, here.stack) == search->function)
        found = here;
    }
  if (found.stack != FP_EMPTY_STACK || end == 0)
    return found;

  found = (Fork){ thread, lane->steps.data[end - 1].stack, search->birth };
  for (guint n = 0; found.stack != FP_EMPTY_STACK && n < MAX_STEPS_BACK;
       n++, found.stack = capture->stacks.data[found.stack].parent)
    if (get_address (search->builder, found.stack) == search->function)
      return found;
  return (Fork){ thread, FP_EMPTY_STACK };
}

static void
consider (Search *search, Fork fork)
{
  if (fork.stack != FP_EMPTY_STACK
      && (search->best.stack == FP_EMPTY_STACK || fork.time >= search->best.time))
    search->best = fork;
}

/* The path of what the process has mapped there now, or NULL. */
static const char *
find_path (const FpProcessDraft *process, guint64 address)
{
  for (gsize i = 0; i < process->mappings.len; i++)
    if (fp_mapping_is_live (&process->mappings.data[i])
        && fp_mapping_holds (&process->mappings.data[i], address))
      return process->mappings.data[i].binary.path;
  return NULL;
}

/* Programs that are not position-independent share addresses without being related. */
static gboolean
may_share_code (const FpProcessDraft *a, const FpProcessDraft *b, guint64 address)
{
  const char *own = find_path (a, address);
  const char *other = find_path (b, address);

  return own == NULL || other == NULL || g_str_equal (own, other);
}

/* As when the program is run twice, and main() is called from a static C library. */
static gboolean
starts_alike (const Search *search, const FpProcessDraft *process)
{
  const guint64 key = fp_get_call_key (search->event->address, search->event->call_site);

  return search->is_entry
         && fp_index_lookup (&search->builder->stack_by_call, process->space, key) != FP_NONE;
}

static void
try_function (Search *search, GTreeNode *node, const FpProcessDraft *child)
{
  const FpBuilder *builder = search->builder;
  guint32 index = get_index (node);

  search->function = GPOINTER_TO_SIZE (g_tree_node_key (node));
  for (guint i = 0; i < MAX_PROCESSES_TRIED && index != FP_NONE; i++)
    {
      const FpFirstEntry *entry = &builder->first_entries.data[index];
      const FpProcessDraft *parent
          = &builder->processes.data[builder->capture->threads.data[entry->thread].process];

      index = entry->previous;
      if (!may_share_code (parent, child, search->function))
        continue;
      search->is_same_program = TRUE;
      if (parent == child || entry->time > search->birth || starts_alike (search, parent))
        continue;
      consider (search, (Fork){ entry->thread, entry->stack, entry->time });
      for (guint32 next = parent->last_caller_plus_one, n = 0; next != 0 && n < MAX_THREADS_TRIED;
           next = builder->threads.data[next - 1].calls->previous_caller_plus_one, n++)
        if (next - 1 != entry->thread)
          consider (search, look_back (search, next - 1));
      consider (search, look_back (search, entry->thread));
    }
}

static Fork
search_for_fork (const FpCallCursor *at, gboolean is_entry)
{
  const FpBuilder *builder = at->builder;
  const FpProcessDraft *child = &builder->processes.data[at->process];
  const guint64 inside = is_entry ? at->event->call_site - 1 : at->event->address;
  Search search = { builder, at->event, is_entry, MIN (child->first_seen, at->event->time) };

  /* Where buffers have wrapped, old processes turn up as suddenly, but with no state dump. */
  if (builder->first_entry_by_address == NULL
      || (builder->calls_complete_from != FP_TIME_MIN && child->mappings.len == 0))
    return search.best;

  GTreeNode *node = g_tree_lower_bound (builder->first_entry_by_address, GSIZE_TO_POINTER (inside));
  const guint64 reach = is_entry ? FP_MAX_FUNCTION_SIZE : 0;
  for (guint i = 0; i < MAX_FUNCTIONS_TRIED && node != NULL && !search.is_same_program
                    && inside - GPOINTER_TO_SIZE (g_tree_node_key (node)) <= reach;
       i++, node = g_tree_node_next (node))
    try_function (&search, node, child);
  return search.best;
}

static void
open_calls (const FpCallCursor *at, Fork fork, FpTime birth)
{
  const FpBuilder *builder = at->builder;
  const FpStack *stacks = builder->capture->stacks.data;
  const FpCallTracker *parent = builder->threads.data[fork.thread].calls;
  FpCallTracker *calls = at->calls;
  FpCallCursor at_birth = *at;

  FP_COLUMN_RESERVE (calls->open, stacks[fork.stack].depth);
  calls->open.len = stacks[fork.stack].depth;
  for (FpStackId stack = fork.stack; stack != FP_EMPTY_STACK; stack = stacks[stack].parent)
    {
      const gsize i = stacks[stack].depth - 1;
      const gboolean is_still_open = i < parent->open.len && parent->open.data[i].stack == stack;

      calls->open.data[i] = is_still_open ? parent->open.data[i]
                                          : (FpOpenCall){ get_address (builder, stack),
                                                          get_call_site (builder, stack), stack };
      fp_call_cursor_learn_function (at, calls->open.data[i].address);
    }
  at_birth.event = &(FpCallEvent){ MIN (birth, at->event->time) };
  at->lane->has_uncounted_calls = TRUE;
  fp_call_cursor_add_step (&at_birth, FP_STEP_INFERRED);
}

void
fp_call_cursor_inherit_callers (const FpCallCursor *at, gboolean is_entry)
{
  const FpBuilder *builder = at->builder;
  const FpThread *thread = &builder->capture->threads.data[at->thread];
  const FpProcessDraft *process = &builder->processes.data[at->process];
  const gboolean has_creator = thread->creator != FP_NONE;

  if (process->program > 0 || !fp_builder_is_main_thread (builder, at->thread))
    return;

  const Fork fork
      = has_creator ? (Fork){ thread->creator, builder->threads.data[at->thread].stack_at_birth }
                    : search_for_fork (at, is_entry);
  if (fork.stack != FP_EMPTY_STACK)
    open_calls (at, fork, has_creator ? thread->life.from : process->first_seen);
}
