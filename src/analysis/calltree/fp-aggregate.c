#include "calltree/fp-aggregate.h"

#include "base/fp-parallel.h"
#include "calltree/fp-call-tree-private.h"
#include "calltree/fp-thread-sums.h"

/* Threads are summed a few at a time, since their sums together can dwarf the merged tree. */
#define THREADS_PER_CORE 8

typedef struct
{
  FpThreadSums sums;
  FP_COLUMN (FpSpan) spans;
  gboolean is_chosen;
} ThreadJob;

typedef struct
{
  FpRecording *recording;
  const FpTreeQuery *query;
  FpRange range;
  GCancellable *cancellable;
  ThreadJob *jobs; /* by FpThreadId */
  gsize n_stacks;  /* in the largest capture */
  GAsyncQueue *spare_maps;
  FP_COLUMN (FpThreadId) batch;
} Aggregation;

/* An index for each stack, all FP_NONE, and to be given back that way. */
static guint32 *
borrow_stack_map (Aggregation *aggregation)
{
  guint32 *map = g_async_queue_try_pop (aggregation->spare_maps);

  if (map == NULL)
    map = memset (g_new (guint32, aggregation->n_stacks), 0xff,
                  aggregation->n_stacks * sizeof *map);
  return map;
}

static void
sum_spans (FpThreadSums *sums, const FpThread *thread, const FpSpan *spans, gsize n_spans)
{
  /* One lane only, so that the weights add up to the spans. */
  const FpLane *lane = thread->lanes.len > 0 ? &thread->lanes.data[0] : &thread->inferred;

  for (gsize i = 0; i < n_spans && !fp_poll_cancelled (i, sums->cancellable, NULL); i++)
    {
      fp_thread_sums_add_time (sums, lane, &spans[i], TRUE);
      fp_thread_sums_add_samples (sums, &spans[i]);
    }
}

static void
sum_range (FpThreadSums *sums, const FpThread *thread, FpRange range)
{
  const FpRange life = sums->recording->threads.data[sums->thread].life;
  const FpSpan span = { range, sums->thread, FP_STATE_USER };
  const FpSpan alive
      = { { MAX (range.from, life.from), MIN (range.to, life.to) }, sums->thread, FP_STATE_USER };

  if (thread->lanes.len > 0 && thread->states.times.len == 0
      && thread->lanes.data[0].counters.len == 0)
    sums->self_time_type = fp_recording_find_type (sums->recording, FP_TYPE_TIME);
  else
    for (gsize i = 0; i < thread->lanes.len; i++)
      fp_thread_sums_add_time (sums, &thread->lanes.data[i], &span, FALSE);
  /* Beside recorded calls, the rest of the machine's system calls would only be noise. Time
   * outside any system call or sample is the thread's own. */
  if (!sums->recording->has_calls && thread->states.times.len > 0
      && alive.range.from < alive.range.to)
    fp_thread_sums_add_time (sums, &thread->inferred, &alive, TRUE);
  fp_thread_sums_add_samples (sums, &span);
}

static void
sum_thread (gsize item, gpointer data)
{
  Aggregation *aggregation = data;
  const FpThreadId id = aggregation->batch.data[item];
  ThreadJob *job = &aggregation->jobs[id];
  FpThreadSums *sums = &job->sums;
  const FpThread *thread = aggregation->recording->threads.data[id].data;

  if (g_cancellable_is_cancelled (aggregation->cancellable))
    return;

  *sums = (FpThreadSums){ aggregation->recording,
                          id,
                          aggregation->cancellable,
                          aggregation->query->costs_only,
                          fp_recording_find_type (aggregation->recording, FP_TYPE_CALLS),
                          FP_NONE,
                          .row_by_stack = borrow_stack_map (aggregation) };
  fp_tally_init (&sums->tally, aggregation->recording);
  if (aggregation->query->spans != NULL)
    sum_spans (sums, thread, job->spans.data, job->spans.len);
  else
    sum_range (sums, thread, aggregation->range);
  for (gsize i = 0; i < thread->lanes.len; i++)
    fp_thread_sums_add_calls (sums, &thread->lanes.data[i], aggregation->range);

  for (gsize row = 0; row < sums->keys.len; row++)
    sums->row_by_stack[sums->keys.data[row].stack] = FP_NONE;
  g_async_queue_push (aggregation->spare_maps, g_steal_pointer (&sums->row_by_stack));
  fp_index_clear (&sums->row_by_leaf);
}

static FpNodeId
get_group_node (FpCallTree *tree, FpGrouping grouping, FpThreadId thread)
{
  if (grouping == FP_GROUP_THREAD)
    return fp_call_tree_get_child (tree, FP_ROOT_NODE, FP_NODE_THREAD, thread);
  if (grouping == FP_GROUP_PROCESS)
    return fp_call_tree_get_child (tree, FP_ROOT_NODE, FP_NODE_PROCESS,
                                   tree->recording->threads.data[thread].process);
  return FP_ROOT_NODE;
}

static void
merge_thread (Aggregation *aggregation, FpCallTree *tree, const FpThreadSums *sums)
{
  const guint32 host = aggregation->recording->threads.data[sums->thread].host;
  const FpCapture *capture = aggregation->recording->hosts.data[host].capture;
  const FpStack *stacks = capture->stacks.data;
  const FpFunctionId *functions
      = fp_functions_get_by_frame (aggregation->recording->functions, host);
  FpNodeId *nodes = borrow_stack_map (aggregation);
  FP_COLUMN (FpStackId) placed = { 0 };

  nodes[FP_EMPTY_STACK] = get_group_node (tree, aggregation->query->grouping, sums->thread);
  FP_COLUMN_APPEND (placed, FP_EMPTY_STACK);
  for (gsize row = 0;
       row < sums->keys.len && !fp_poll_cancelled (row, aggregation->cancellable, NULL); row++)
    {
      const FpStackKey key = sums->keys.data[row];
      const gsize n_before = placed.len;

      for (FpStackId stack = key.stack; nodes[stack] == FP_NONE; stack = stacks[stack].parent)
        FP_COLUMN_APPEND (placed, stack);
      for (gsize i = placed.len; i-- > n_before;)
        {
          const FpStack *stack = &stacks[placed.data[i]];
          nodes[placed.data[i]] = fp_call_tree_get_child (
              tree, nodes[stack->parent], FP_NODE_FUNCTION, functions[stack->frame]);
          if (placed.data[i] < capture->estimated_stacks.len)
            tree->nodes.data[nodes[placed.data[i]]].is_estimate
                |= capture->estimated_stacks.data[placed.data[i]];
        }

      const FpNodeId node
          = key.leaf_state == FP_NONE
                ? nodes[key.stack]
                : fp_call_tree_get_child (tree, nodes[key.stack], FP_NODE_STATE, key.leaf_state);
      fp_tally_add_costs (&tree->self, node, &sums->tally, row);
      fp_tally_add_statistics (&tree->self, node, &sums->tally, row);
      fp_thread_sums_merge_calls (sums, row, &tree->self, node);
    }

  for (gsize i = 0; i < placed.len; i++)
    nodes[placed.data[i]] = FP_NONE;
  FP_COLUMN_CLEAR (placed);
  g_async_queue_push (aggregation->spare_maps, nodes);
}

static void
add_batch (Aggregation *aggregation, FpCallTree *tree)
{
  fp_parallel_for (aggregation->batch.len, sum_thread, aggregation);
  for (gsize i = 0; i < aggregation->batch.len; i++)
    {
      ThreadJob *job = &aggregation->jobs[aggregation->batch.data[i]];

      if (job->sums.keys.len > 0 && !g_cancellable_is_cancelled (aggregation->cancellable))
        merge_thread (aggregation, tree, &job->sums);
      fp_tally_clear (&job->sums.tally);
      FP_COLUMN_CLEAR (job->sums.keys);
      FP_COLUMN_CLEAR (job->sums.calls);
      FP_COLUMN_CLEAR (job->spans);
    }
  aggregation->batch.len = 0;
}

static void
choose_threads (Aggregation *aggregation)
{
  const FpTreeQuery *query = aggregation->query;

  if (query->spans != NULL)
    for (gsize i = 0; i < query->n_spans; i++)
      {
        ThreadJob *job = &aggregation->jobs[query->spans[i].thread];

        job->is_chosen = TRUE;
        FP_COLUMN_APPEND (job->spans, query->spans[i]);
      }
  else if (aggregation->range.from >= aggregation->range.to)
    return;
  else if (query->threads != NULL)
    for (gsize i = 0; i < query->n_threads; i++)
      aggregation->jobs[query->threads[i]].is_chosen = TRUE;
  else
    for (gsize i = 0; i < aggregation->recording->threads.len; i++)
      aggregation->jobs[i].is_chosen = fp_recording_thread_has_stacks (aggregation->recording, i);
}

/* A range that reaches the end of the recording holds its last event too. */
static FpRange
fit_range (const FpRecording *recording, FpRange range)
{
  if (!recording->timed)
    return (FpRange){ 0, FP_TIME_MAX };
  return (FpRange){ CLAMP (range.from, recording->range.from, recording->range.to + 1),
                    range.to >= recording->range.to ? recording->range.to + 1
                                                    : MAX (range.to, recording->range.from) };
}

FpCallTree *
fp_aggregate (FpRecording *recording,
              const FpTreeQuery *query,
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (FpCallTree) tree = fp_call_tree_new (recording);
  g_autoptr (GAsyncQueue) spare_maps = g_async_queue_new_full (g_free);
  const gsize batch_size = (gsize)THREADS_PER_CORE * g_get_num_processors ();
  g_autofree ThreadJob *jobs = g_new0 (ThreadJob, recording->threads.len + 1);
  Aggregation aggregation
      = { recording, query, fit_range (recording, query->range), cancellable, jobs, 1, spare_maps };

  for (gsize i = 0; i < recording->hosts.len; i++)
    aggregation.n_stacks = MAX (aggregation.n_stacks, recording->hosts.data[i].capture->stacks.len);
  choose_threads (&aggregation);
  for (FpThreadId id = 0; id < recording->threads.len; id++)
    {
      if (jobs[id].is_chosen)
        FP_COLUMN_APPEND (aggregation.batch, id);
      if (aggregation.batch.len == batch_size || id + 1 == recording->threads.len)
        add_batch (&aggregation, tree);
    }
  FP_COLUMN_CLEAR (aggregation.batch);
  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !fp_call_tree_seal (tree, error))
    return NULL;
  return g_steal_pointer (&tree);
}
