/* The rows go into trees of their callers, one for each state and thread or program. From the
 * leaves up, a node that is large enough becomes a row, and any other passes its time to its
 * caller. Ten functions of 3% each under `parse` so become one row, "30% in parse". */
#include "critpath/fp-contributor-groups.h"

typedef struct
{
  FpScope scope;
  gboolean keeps_processes_apart;
  double final_share; /* rows with this much of the path are left as they are */
} Pass;

static const Pass passes[] = {
  { FP_SCOPE_THREAD, TRUE, INFINITY },
  { FP_SCOPE_PROCESS_NAME, TRUE, 0.5 },
  { FP_SCOPE_PROCESS_NAME, FALSE, 0.15 },
  { FP_SCOPE_ANY, FALSE, 0.02 },
};

/* A node is a row if it is a large part of the path, or a fair one and a large part of its tree.
 * Across threads, any fair part keeps the frames that it has. */
#define LARGE_SHARE 0.05
#define FAIR_SHARE 0.02
#define LARGE_SHARE_OF_TREE 0.25

typedef struct
{
  guint32 parent; /* which comes before it, or FP_NONE */
  guint32 root;
  gboolean is_unnamed; /* it stands for all unnamed code of one binary */
  gint64 total;        /* of a root */
  FpContributor row;   /* what is not yet in a row; its time may be 0 */
  guint32 n_levels;    /* the named frames, and a last unnamed one, down to here */
  guint32 row_levels;  /* the same for the row's stack */
} Node;

typedef struct
{
  const FpRecording *recording;
  const Pass *pass;
  FP_COLUMN (Node) nodes;
  FpIndex roots;
  FpIndex children;
  FpIndex by_stack;
  GHashTable *strings; /* each text to its first copy */
  FP_COLUMN (FpStackId) pending;
} Forest;

static guint64
get_text_key (Forest *self, const char *text)
{
  if (!g_hash_table_contains (self->strings, text))
    g_hash_table_add (self->strings, (gpointer)text);
  return (guintptr)g_hash_table_lookup (self->strings, text);
}

static guint32
get_node (Forest *self, FpIndex *index, guint64 a, guint64 b, const Node *blank)
{
  guint32 found = fp_index_lookup (index, a, b);

  if (found == FP_NONE)
    {
      found = self->nodes.len;
      fp_index_insert (index, a, b, found);
      FP_COLUMN_APPEND (self->nodes, *blank);
    }
  return found;
}

static guint32
get_root (Forest *self, const FpContributor *row)
{
  const FpThreadInfo *thread = &self->recording->threads.data[row->portion.thread];
  const Node blank = { FP_NONE, self->nodes.len };
  const guint64 state = (guint64)row->interrupt << 4 | row->state;

  if (self->pass->scope == FP_SCOPE_THREAD)
    return get_node (self, &self->roots, (guint64)row->portion.thread << 32 | row->client, state,
                     &blank);
  if (self->pass->scope == FP_SCOPE_ANY)
    return get_node (self, &self->roots, 0, row->state, &blank);
  return get_node (self, &self->roots,
                   self->pass->keeps_processes_apart
                       ? thread->process
                       : get_text_key (self, self->recording->processes.data[thread->process].name),
                   (guint64)thread->host << 36 | state, &blank);
}

/* Unnamed frames between named ones are left out: without frame pointers they are often junk. */
static guint32
get_child (Forest *self, guint32 node, FpFunctionId id)
{
  const FpFunction *function = fp_functions_get (self->recording->functions, id);
  const guint32 parent = self->nodes.data[node].is_unnamed ? self->nodes.data[node].parent : node;
  const Node blank = { parent, self->nodes.data[parent].root, function->is_unnamed,
                       .n_levels = self->nodes.data[parent].n_levels + 1 };

  return get_node (self, &self->children, (guint64)parent << 1 | (function->is_unnamed != FALSE),
                   function->is_unnamed ? get_text_key (self, function->binary) : id, &blank);
}

static guint32
find_node (Forest *self, guint32 root, const FpContributor *row)
{
  const guint32 host = self->recording->threads.data[row->portion.thread].host;
  const FpStack *stacks = self->recording->hosts.data[host].capture->stacks.data;
  const FpFunctionId *functions = fp_functions_get_by_frame (self->recording->functions, host);
  FpStackId stack = row->stack;

  for (; stack != FP_EMPTY_STACK && fp_index_lookup (&self->by_stack, root, stack) == FP_NONE;
       stack = stacks[stack].parent)
    FP_COLUMN_APPEND (self->pending, stack);

  guint32 node = stack != FP_EMPTY_STACK ? fp_index_lookup (&self->by_stack, root, stack) : root;
  while (self->pending.len > 0)
    {
      stack = self->pending.data[--self->pending.len];
      node = get_child (self, node, functions[stacks[stack].frame]);
      fp_index_insert (&self->by_stack, root, stack, node);
    }
  return node;
}

static FpScope
find_common_scope (const Forest *self, const FpContributor *a, const FpContributor *b)
{
  const FpThreadInfo *first = &self->recording->threads.data[a->portion.thread];
  const FpThreadInfo *second = &self->recording->threads.data[b->portion.thread];
  const FpProcessInfo *processes = self->recording->processes.data;

  if (first == second)
    return FP_SCOPE_THREAD;
  return first->host == second->host
                 && g_str_equal (processes[first->process].name, processes[second->process].name)
             ? FP_SCOPE_PROCESS_NAME
             : FP_SCOPE_ANY;
}

/* `row_levels` tells how deep the added row lies. */
static void
add_row (const Forest *self, Node *node, const FpContributor *more, guint32 row_levels)
{
  FpContributor *row = &node->row;

  if (row->portion.time == 0)
    {
      *row = *more;
      node->row_levels = row_levels;
      return;
    }
  row->scope = MAX (MAX (row->scope, more->scope), find_common_scope (self, row, more));
  row->is_spread |= more->is_spread || MAX (row_levels, node->row_levels) > node->n_levels;
  row->guessed += more->guessed;
  if (row->client != more->client)
    row->client = FP_NONE;
  if (row->interrupt != more->interrupt || row->scope == FP_SCOPE_ANY)
    row->interrupt = FP_NO_NAME;
  if (fp_portion_add (&row->portion, &more->portion))
    row->stack = more->stack;
  node->row_levels = node->n_levels;
}

/* Cuts the stack of the row's longest stretch to the callers that all its time has in common. */
static FpContributor
finish_row (const Forest *self, guint32 index)
{
  const Node *node = &self->nodes.data[index];
  FpContributor row = node->row;
  const guint32 host = self->recording->threads.data[row.portion.thread].host;
  const FpStack *stacks = self->recording->hosts.data[host].capture->stacks.data;

  if (node->row_levels == 0 && (row.is_spread || self->pass->scope != FP_SCOPE_ANY))
    row.stack = FP_EMPTY_STACK;
  while (self->pass->scope != FP_SCOPE_ANY && row.stack != FP_EMPTY_STACK)
    {
      const Node *own = &self->nodes.data[fp_index_lookup (&self->by_stack, node->root, row.stack)];

      if (own->n_levels <= node->row_levels && !(own->is_unnamed && row.is_spread))
        break;
      row.stack = stacks[row.stack].parent;
    }
  return row;
}

static void
plant (Forest *self, const FpContributor *row)
{
  const guint32 root = get_root (self, row);

  self->nodes.data[root].total += row->portion.time;
  if (self->pass->scope == FP_SCOPE_ANY)
    {
      add_row (self, &self->nodes.data[root], row, 1);
      return;
    }

  const guint32 node = find_node (self, root, row);
  add_row (self, &self->nodes.data[node], row, self->nodes.data[node].n_levels);
}

static gboolean
is_large (const Forest *self, const Node *node, double length)
{
  const double time = (double)node->row.portion.time;

  return time >= LARGE_SHARE * length
         || (time >= FAIR_SHARE * length
             && (self->pass->scope != FP_SCOPE_THREAD
                 || time >= LARGE_SHARE_OF_TREE * (double)self->nodes.data[node->root].total));
}

static void
run_pass (FpContributors *rows, const FpCriticalPath *path, const Pass *pass)
{
  const double length = (double)fp_critical_path_get_length (path);
  g_autoptr (GHashTable) strings = g_hash_table_new (g_str_hash, g_str_equal);
  Forest self = { path->recording, pass, .strings = strings };
  const gsize n_rows = rows->len;

  self.nodes.capacity = n_rows + 1;
  self.nodes.data = g_new0 (Node, self.nodes.capacity);
  rows->len = 0;
  for (gsize i = 0; i < n_rows; i++)
    {
      const FpContributor *row = &rows->data[i];
      const double share = (double)row->portion.time / length;

      /* For whom a thread worked is worth a row even when it is small. */
      if (share >= pass->final_share
          || (pass->scope != FP_SCOPE_THREAD && row->client != FP_NONE && share >= FAIR_SHARE))
        rows->data[rows->len++] = *row;
      else
        plant (&self, row);
    }
  for (gsize i = self.nodes.len; i-- > 0;)
    {
      const Node *node = &self.nodes.data[i];

      if (node->row.portion.time == 0)
        continue;
      if (node->parent == FP_NONE || is_large (&self, node, length))
        FP_COLUMN_APPEND (*rows, finish_row (&self, i));
      else
        add_row (&self, &self.nodes.data[node->parent], &node->row, node->row_levels);
    }
  FP_COLUMN_CLEAR (self.nodes);
  FP_COLUMN_CLEAR (self.pending);
  fp_index_clear (&self.roots);
  fp_index_clear (&self.children);
  fp_index_clear (&self.by_stack);
}

void
fp_contributors_group (FpContributors *rows, const FpCriticalPath *path, GCancellable *cancellable)
{
  for (gsize i = 0; i < G_N_ELEMENTS (passes) && !g_cancellable_is_cancelled (cancellable); i++)
    run_pass (rows, path, &passes[i]);
}

FpContributor
fp_contributors_sum_lead (const FpContributors *rows, const FpCriticalPath *path)
{
  const FpRecording *recording = path->recording;
  const double length = (double)fp_critical_path_get_length (path);
  FpContributor lead = rows->data[0];
  const FpCapture *capture
      = recording->hosts.data[recording->threads.data[lead.portion.thread].host].capture;

  for (const FpContributor *row = rows->data + 1;
       row < rows->data + rows->len && (double)row->portion.time >= LARGE_SHARE * length; row++)
    if (row->scope == FP_SCOPE_THREAD && row->portion.thread == lead.portion.thread
        && row->state == lead.state && row->client == lead.client)
      {
        fp_portion_add (&lead.portion, &row->portion);
        lead.guessed += row->guessed;
        lead.stack = fp_capture_find_common_stack (capture, lead.stack, row->stack);
        lead.is_spread = TRUE;
      }
  return lead.scope == FP_SCOPE_THREAD && (double)rows->data[0].portion.time < length / 2
                 && (double)lead.portion.time >= length / 2
             ? lead
             : (FpContributor){ 0 };
}
