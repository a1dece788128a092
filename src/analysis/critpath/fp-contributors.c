#include "critpath/fp-contributors.h"

#include "calltree/fp-call-tree-private.h"
#include "critpath/fp-contributor-groups.h"
#include "critpath/fp-wait.h"

const char *
fp_scope_get_key (FpScope scope)
{
  static const char *const keys[] = {
    [FP_SCOPE_THREAD] = "thread", [FP_SCOPE_PROCESS_NAME] = "process-name", [FP_SCOPE_ANY] = "any"
  };

  return keys[scope];
}

typedef struct
{
  const FpCriticalPath *path;
  FpContributors pieces;
  FpIndex index;
} Collector;

static void
add_piece (Collector *self, gsize position, FpStackId stack, FpRange range)
{
  const FpSpan *span = &self->path->spans.data[position];
  const FpSpanCause *cause = &self->path->causes.data[position];
  const guint64 where = (guint64)span->thread << 32 | stack;
  const guint64 how
      = (guint64)(cause->client + 1) << 36 ^ (guint64)cause->interrupt << 4 ^ span->state;
  guint32 found = fp_index_lookup (&self->index, where, how);

  if (found == FP_NONE)
    {
      found = self->pieces.len;
      fp_index_insert (&self->index, where, how, found);
      FP_COLUMN_APPEND (self->pieces, (FpContributor){ .stack = stack,
                                                       .state = span->state,
                                                       .interrupt = cause->interrupt,
                                                       .client = cause->client });
    }
  fp_portion_add (&self->pieces.data[found].portion,
                  &(FpPortion){ range.to - range.from, span->thread, range });
  self->pieces.data[found].guessed += span->is_guess ? range.to - range.from : 0;
}

/* `next` is where to look first in the thread's lane, and is left there for its next span. */
static void
add_span (Collector *self, gsize position, gsize *next, GCancellable *cancellable)
{
  const FpRecording *recording = self->path->recording;
  const FpSpan *span = &self->path->spans.data[position];
  const FpThreadInfo *thread = &recording->threads.data[span->thread];
  const FpClock *clock = &recording->hosts.data[thread->host].clock;
  const FpLane *lane = fp_thread_get_main_lane (thread->data);
  FpTime from = span->range.from;

  *next = fp_times_gallop (lane->times.data, lane->times.len, *next,
                           fp_clock_from_reference (clock, from) + 1);
  for (; !fp_poll_cancelled (*next + 1, cancellable, NULL); ++*next)
    {
      const FpTime change = *next < lane->times.len
                                ? fp_clock_to_reference (clock, lane->times.data[*next])
                                : FP_TIME_MAX;

      if (change > from)
        add_piece (self, position, *next > 0 ? lane->steps.data[*next - 1].stack : FP_EMPTY_STACK,
                   (FpRange){ from, MIN (change, span->range.to) });
      if (change >= span->range.to)
        break;
      from = change;
    }
}

static const FpCapture *
get_capture (const FpContributor *contributor, const FpRecording *recording)
{
  return recording->hosts.data[recording->threads.data[contributor->portion.thread].host].capture;
}

FpContributors
fp_contributors_list_pieces (const FpCriticalPath *path, GCancellable *cancellable)
{
  g_autofree gsize *next_steps = g_new0 (gsize, path->recording->threads.len);
  Collector self = { path };

  for (gsize i = 0; i < path->spans.len && !fp_poll_cancelled (i, cancellable, NULL); i++)
    add_span (&self, i, &next_steps[path->spans.data[i].thread], cancellable);
  fp_index_clear (&self.index);
  for (gsize i = 0; i < self.pieces.len; i++)
    {
      FpContributor *piece = &self.pieces.data[i];
      piece->stack = fp_stack_leave_kernel (get_capture (piece, path->recording), piece->stack);
    }
  return self.pieces;
}

FpContributors
fp_contributors_find (const FpCriticalPath *path, GCancellable *cancellable)
{
  FpContributors rows = fp_contributors_list_pieces (path, cancellable);

  fp_contributors_group (&rows, path, cancellable);
  fp_portions_sort (rows.data, rows.len, sizeof (FpContributor));
  return rows;
}

static FpFunctionId
get_innermost (const FpContributor *contributor, const FpRecording *recording, FpStackId stack)
{
  const guint32 host = recording->threads.data[contributor->portion.thread].host;
  const FpFrameId frame = recording->hosts.data[host].capture->stacks.data[stack].frame;

  return stack != FP_EMPTY_STACK ? fp_functions_get_by_frame (recording->functions, host)[frame]
                                 : FP_NONE;
}

const FpFunction *
fp_contributor_get_function (const FpContributor *contributor, const FpRecording *recording)
{
  const FpFunctionId id = get_innermost (contributor, recording, contributor->stack);

  return id != FP_NONE ? fp_functions_get (recording->functions, id) : NULL;
}

GArray *
fp_contributor_list_functions (const FpContributor *contributor, const FpRecording *recording)
{
  const FpStack *stacks = get_capture (contributor, recording)->stacks.data;
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (FpFunctionId));

  g_array_set_size (functions, stacks[contributor->stack].depth);
  for (FpStackId stack = contributor->stack; stack != FP_EMPTY_STACK; stack = stacks[stack].parent)
    g_array_index (functions, FpFunctionId, stacks[stack].depth - 1)
        = get_innermost (contributor, recording, stack);
  return functions;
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
  const FpNode *nodes = fp_call_tree_get_nodes (tree);
  g_autoptr (GArray) functions = fp_contributor_list_functions (contributor, recording);
  FpNodeId node = descend (nodes, FP_ROOT_NODE, FP_NODE_PROCESS, thread->process);

  node = descend (nodes, node, FP_NODE_THREAD, contributor->portion.thread);
  if (is_inverted)
    return descend (nodes, descend (nodes, node, FP_NODE_STATE, contributor->state),
                    FP_NODE_FUNCTION, get_innermost (contributor, recording, contributor->stack));
  for (guint i = 0; i < functions->len; i++)
    node = descend (nodes, node, FP_NODE_FUNCTION, g_array_index (functions, FpFunctionId, i));
  return functions->len > 0 ? node : descend (nodes, node, FP_NODE_STATE, contributor->state);
}
