#include "critpath/fp-path-summary.h"

#include "calltree/fp-call-tree-private.h"

/* Returns whether this is the longest stretch so far. */
static gboolean
add_stretch (FpPortion *portion, FpThreadId thread, FpRange range)
{
  portion->time += range.to - range.from;
  if (range.to - range.from <= portion->longest.to - portion->longest.from)
    return FALSE;
  portion->thread = thread;
  portion->longest = range;
  return TRUE;
}

/* For any struct that starts with an FpPortion. */
static int
compare_portions (gconstpointer a, gconstpointer b)
{
  const FpPortion *first = a;
  const FpPortion *second = b;

  if (first->time != second->time)
    return first->time > second->time ? -1 : 1;
  return (first->longest.from > second->longest.from)
         - (first->longest.from < second->longest.from);
}

static void
sort_portions (gpointer items, gsize n_items, gsize item_size)
{
  if (n_items > 1)
    qsort (items, n_items, item_size, compare_portions);
}

static void
add_contribution (FpPathSummary *summary, FpIndex *index, const FpContributor *piece)
{
  const guint64 where = (guint64)piece->portion.thread << 32 | piece->function;
  const guint64 how = (guint64)piece->interrupt << 32 | piece->state;
  guint32 found = fp_index_lookup (index, where, how);

  if (found == FP_NONE)
    {
      found = summary->contributors.len;
      fp_index_insert (index, where, how, found);
      FP_COLUMN_APPEND (summary->contributors, (FpContributor){ .function = piece->function,
                                                                .state = piece->state,
                                                                .interrupt = piece->interrupt });
    }

  FpContributor *contributor = &summary->contributors.data[found];
  if (add_stretch (&contributor->portion, piece->portion.thread, piece->portion.longest))
    contributor->stack = piece->stack;
}

static gboolean
is_in_kernel (const FpCapture *capture, FpStackId stack)
{
  const FpFrame *frame = &capture->frames.data[capture->stacks.data[stack].frame];

  if (frame->binary != FP_NONE && frame->name != FP_NO_NAME)
    return g_str_has_prefix (capture->binaries.data[frame->binary].path, "[kernel");
  return frame->name == FP_NO_NAME && frame->process == FP_NONE;
}

/* Every sampled wait ends in the scheduler, which tells nothing. A stack that is all the kernel's
 * stays whole. */
static FpStackId
leave_kernel (const FpCapture *capture, FpStackId stack)
{
  FpStackId outer = stack;

  while (outer != FP_EMPTY_STACK && is_in_kernel (capture, outer))
    outer = capture->stacks.data[outer].parent;
  return outer != FP_EMPTY_STACK ? outer : stack;
}

static void
add_span_contributions (FpPathSummary *summary,
                        FpIndex *index,
                        gsize position,
                        GCancellable *cancellable)
{
  const FpRecording *recording = summary->path->recording;
  const FpSpan *span = &summary->path->spans.data[position];
  const FpThreadInfo *thread = &recording->threads.data[span->thread];
  const FpHost *host = &recording->hosts.data[thread->host];
  const FpFunctionId *functions = fp_functions_get_by_frame (recording->functions, thread->host);
  const FpLane *lane
      = thread->data->lanes.len > 0 ? &thread->data->lanes.data[0] : &thread->data->inferred;
  FpTime from = span->range.from;

  for (gsize next = fp_times_find_after (lane->times.data, lane->times.len,
                                         fp_clock_from_reference (&host->clock, from));
       from < span->range.to && !fp_poll_cancelled (next + 1, cancellable, NULL); next++)
    {
      const FpStackId stack = next > 0
                                  ? leave_kernel (host->capture, lane->steps.data[next - 1].stack)
                                  : FP_EMPTY_STACK;
      const FpTime change = next < lane->times.len
                                ? fp_clock_to_reference (&host->clock, lane->times.data[next])
                                : FP_TIME_MAX;
      const FpContributor piece = {
        { .thread = span->thread, .longest = { from, MIN (change, span->range.to) } },
        stack != FP_EMPTY_STACK ? functions[host->capture->stacks.data[stack].frame] : FP_NONE,
        stack,
        span->state,
        summary->path->causes.data[position].interrupt,
      };

      if (change > from)
        add_contribution (summary, index, &piece);
      from = change;
    }
}

static void
find_contributors (FpPathSummary *summary, GCancellable *cancellable)
{
  g_auto (FpIndex) index = { 0 };

  for (gsize i = 0; i < summary->path->spans.len && !fp_poll_cancelled (i, cancellable, NULL); i++)
    add_span_contributions (summary, &index, i, cancellable);
  sort_portions (summary->contributors.data, summary->contributors.len, sizeof (FpContributor));
}

static void
find_preemptions (FpPathSummary *summary, GCancellable *cancellable)
{
  const FpCriticalPath *path = summary->path;
  g_auto (FpIndex) index = { 0 };

  for (gsize i = 0; i < path->spans.len && !fp_poll_cancelled (i, cancellable, NULL); i++)
    {
      const FpSpan *span = &path->spans.data[i];

      if (span->state != FP_STATE_PREEMPTED)
        continue;

      guint32 found = fp_index_lookup (&index, span->thread, 0);
      if (found == FP_NONE)
        {
          found = summary->preemptions.len;
          fp_index_insert (&index, span->thread, 0, found);
          FP_COLUMN_APPEND (summary->preemptions, (FpPreemption){ 0 });
        }
      add_stretch (&summary->preemptions.data[found].portion, span->thread, span->range);
      fp_cpu_holders_add (&summary->preemptions.data[found].holders, path, i);
    }
  for (gsize i = 0; i < summary->preemptions.len; i++)
    fp_cpu_holders_sort (&summary->preemptions.data[i].holders);
  sort_portions (summary->preemptions.data, summary->preemptions.len, sizeof (FpPreemption));
}

static void
find_unexplained (FpPathSummary *summary)
{
  const FpCriticalPath *path = summary->path;
  FpPortion portions[FP_N_GAPS] = { 0 };

  for (gsize i = 0; i < path->spans.len; i++)
    add_stretch (&portions[path->causes.data[i].gap], path->spans.data[i].thread,
                 path->spans.data[i].range);
  for (int gap = FP_GAP_NONE + 1; gap < FP_N_GAPS; gap++)
    if (portions[gap].time > 0)
      FP_COLUMN_APPEND (summary->unexplained, (FpUnexplained){ portions[gap], gap });
  sort_portions (summary->unexplained.data, summary->unexplained.len, sizeof (FpUnexplained));
}

FpPathSummary *
fp_path_summary_new (FpCriticalPath *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpPathSummary) summary = g_atomic_rc_box_new0 (FpPathSummary);

  summary->path = fp_critical_path_ref (path);
  fp_path_sets_init (summary->sets, path);
  find_contributors (summary, cancellable);
  find_preemptions (summary, cancellable);
  find_unexplained (summary);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&summary);
}

FpPathSummary *
fp_path_summary_ref (FpPathSummary *summary)
{
  return g_atomic_rc_box_acquire (summary);
}

static void
clear_summary (gpointer data)
{
  FpPathSummary *summary = data;

  for (int kind = 0; kind < FP_N_SETS; kind++)
    fp_path_set_clear (&summary->sets[kind]);
  for (gsize i = 0; i < summary->preemptions.len; i++)
    fp_cpu_holders_clear (&summary->preemptions.data[i].holders);
  FP_COLUMN_CLEAR (summary->contributors);
  FP_COLUMN_CLEAR (summary->preemptions);
  FP_COLUMN_CLEAR (summary->unexplained);
  fp_critical_path_unref (summary->path);
}

void
fp_path_summary_unref (FpPathSummary *summary)
{
  g_atomic_rc_box_release_full (summary, clear_summary);
}

/* Returns `parent` if it has no such child: the tree may be grouped otherwise, or filtered. */
static FpNodeId
descend (const FpNode *nodes, FpNodeId parent, FpNodeKind kind, guint32 id)
{
  for (FpNodeId child = nodes[parent].first_child; child != FP_NONE;
       child = nodes[child].next_sibling)
    if (nodes[child].kind == kind
        && (kind == FP_NODE_STATE
                ? g_str_equal (fp_state_get_nick (nodes[child].id), fp_state_get_nick (id))
                : nodes[child].id == id))
      return child;
  return parent;
}

FpNodeId
fp_contributor_find_node (const FpContributor *contributor,
                          const FpCallTree *tree,
                          gboolean is_inverted)
{
  const FpRecording *recording = fp_call_tree_get_recording (tree);
  const FpThreadInfo *thread = &recording->threads.data[contributor->portion.thread];
  const FpStack *stacks = recording->hosts.data[thread->host].capture->stacks.data;
  const FpFunctionId *by_frame = fp_functions_get_by_frame (recording->functions, thread->host);
  const FpNode *nodes = fp_call_tree_get_nodes (tree);
  const guint32 depth = stacks[contributor->stack].depth;
  g_autofree FpFunctionId *functions = g_new0 (FpFunctionId, depth + 1);
  FpNodeId node = descend (nodes, FP_ROOT_NODE, FP_NODE_PROCESS, thread->process);

  for (FpStackId stack = contributor->stack; stack != FP_EMPTY_STACK; stack = stacks[stack].parent)
    functions[stacks[stack].depth - 1] = by_frame[stacks[stack].frame];

  node = descend (nodes, node, FP_NODE_THREAD, contributor->portion.thread);
  if (is_inverted)
    return descend (nodes, descend (nodes, node, FP_NODE_STATE, contributor->state),
                    FP_NODE_FUNCTION, contributor->function);
  for (guint32 i = 0; i < depth; i++)
    node = descend (nodes, node, FP_NODE_FUNCTION, functions[i]);
  return depth > 0 ? node : descend (nodes, node, FP_NODE_STATE, contributor->state);
}
