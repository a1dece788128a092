/* Usable pairs are the edges of a graph, weighted by their accuracy. Each host is fitted to the
 * next on its shortest path to the reference. */
#include "sync/fp-sync-private.h"

#include <glib/gi18n.h>

/* Trying every host as the centre takes cubic time. */
#define MAX_HOSTS_TRIED 64

typedef FP_COLUMN (guint32) Indices;

typedef struct
{
  Indices pairs; /* usable ones */
  gboolean has_clock;
  /* Of the last search that reached it. */
  guint search;
  double distance;
  guint32 via; /* a pair */
} Node;

typedef struct
{
  FpSyncDraft *draft;
  FpSync *sync;
  Node *nodes;
  guint n_searches;
  Indices reached; /* by the last search, the nearest first */
} Graph;

static guint32
get_other (const FpHostPair *pair, guint32 host)
{
  return pair->hosts[pair->hosts[0] == host];
}

static void
relax (Graph *graph, guint32 host)
{
  const Node *from = &graph->nodes[host];

  for (gsize i = 0; i < from->pairs.len; i++)
    {
      const FpHostPair *pair = &graph->sync->pairs.data[from->pairs.data[i]];
      const guint32 other = get_other (pair, host);
      /* Each step rounds, so it costs a nanosecond at least. */
      const double distance = from->distance + fmin (pair->accuracy, 1e18) + 1;
      Node *to = &graph->nodes[other];

      if (to->has_clock || (to->search == graph->n_searches && to->distance <= distance))
        continue;
      if (to->search != graph->n_searches)
        FP_COLUMN_APPEND (graph->reached, other);
      to->search = graph->n_searches;
      to->distance = distance;
      to->via = from->pairs.data[i];
    }
}

/* Dijkstra's search among the hosts with no clock yet. Returns the sum of the distances. */
static double
search_from (Graph *graph, guint32 root)
{
  Node *nodes = graph->nodes;
  double sum = 0;

  nodes[root].search = ++graph->n_searches;
  nodes[root].distance = 0;
  graph->reached.len = 0;
  FP_COLUMN_APPEND (graph->reached, root);
  for (gsize settled = 0; settled < graph->reached.len; settled++)
    {
      guint32 *hosts = graph->reached.data;
      gsize nearest = settled;

      for (gsize i = settled + 1; i < graph->reached.len; i++)
        if (nodes[hosts[i]].distance < nodes[hosts[nearest]].distance)
          nearest = i;

      const guint32 host = hosts[nearest];
      hosts[nearest] = hosts[settled];
      hosts[settled] = host;
      sum += nodes[host].distance;
      relax (graph, host);
    }
  return sum;
}

/* The farthest host through which more than half of the last search's paths lead. Its sum of
 * distances is no more than that of the search's root. */
static guint32
find_median (const Graph *graph)
{
  g_autofree guint32 *n_beyond = g_new0 (guint32, graph->sync->hosts.len);

  for (gsize i = graph->reached.len; i-- > 1;)
    {
      const guint32 host = graph->reached.data[i];

      if (++n_beyond[host] > graph->reached.len / 2)
        return host;
      n_beyond[get_other (&graph->sync->pairs.data[graph->nodes[host].via], host)]
          += n_beyond[host];
    }
  return graph->reached.data[0];
}

/* From the last search's root. It finds the best host where the pairs form a tree. */
static guint32
walk_to_centre (Graph *graph)
{
  guint32 centre = find_median (graph);

  for (guint i = 0; i < MAX_HOSTS_TRIED && centre != graph->reached.data[0]; i++)
    {
      search_from (graph, centre);
      centre = find_median (graph);
    }
  return centre;
}

/* Of the hosts with no clock that `member` reaches, the nearest to the rest. */
static guint32
find_centre (Graph *graph, guint32 member)
{
  search_from (graph, member);

  const gsize n = graph->reached.len;
  if (n > MAX_HOSTS_TRIED)
    return walk_to_centre (graph);

  g_autofree guint32 *group = g_memdup2 (graph->reached.data, n * sizeof (guint32));
  guint32 best = member;
  double least = INFINITY;
  for (gsize i = 0; i < n && !g_cancellable_is_cancelled (graph->draft->cancellable); i++)
    {
      const double sum = search_from (graph, group[i]);

      if (sum < least || (sum == least && group[i] < best))
        {
          least = sum;
          best = group[i];
        }
    }
  return best;
}

static guint32
choose_reference (Graph *graph)
{
  guint32 member = FP_NONE;
  gsize most = 0;
  const guint first_search = graph->n_searches + 1;

  for (guint32 i = 0; i < graph->sync->hosts.len; i++)
    if (!graph->nodes[i].has_clock && graph->nodes[i].search < first_search)
      {
        search_from (graph, i);
        if (graph->reached.len > most)
          {
            most = graph->reached.len;
            member = i;
          }
      }
  return member != FP_NONE ? find_centre (graph, member) : 0;
}

/* Fits every host that `root` reaches. */
static void
grow_tree (Graph *graph, guint32 root, FpClockStatus status)
{
  FpSync *sync = graph->sync;

  search_from (graph, root);
  graph->nodes[root].has_clock = TRUE;
  for (gsize i = 1; i < graph->reached.len; i++)
    {
      const guint32 id = graph->reached.data[i];
      FpHostPair *pair = &sync->pairs.data[graph->nodes[id].via];
      const guint32 parent = get_other (pair, id);
      const FpClock step
          = pair->hosts[0] == id ? pair->fit.middle : fp_clock_invert (&pair->fit.middle);
      const FpClock *onward = &sync->hosts.data[parent].clock;
      const FpRange range = graph->draft->captures[id]->whole_range;

      if (!graph->nodes[parent].has_clock || !fp_clock_is_sound (&step, range))
        continue;

      const FpClock clock = fp_clock_compose (&step, onward);
      if (!fp_clock_is_sound (&clock, range))
        continue;
      sync->hosts.data[id].clock = clock;
      sync->hosts.data[id].status = status;
      sync->hosts.data[id].parent = parent;
      sync->hosts.data[id].pair = graph->nodes[id].via;
      graph->nodes[id].has_clock = pair->is_used = TRUE;
    }
}

/* Its busiest pair that is of no use. */
static const FpHostPair *
find_broken_pair (const FpSync *sync, guint32 host)
{
  const FpHostPair *busiest = NULL;

  for (gsize i = 0; i < sync->pairs.len; i++)
    {
      const FpHostPair *pair = &sync->pairs.data[i];

      if ((pair->hosts[0] == host || pair->hosts[1] == host)
          && sync->hosts.data[get_other (pair, host)].parent != host
          && fp_host_pair_count_messages (pair)
                 > (busiest != NULL ? fp_host_pair_count_messages (busiest) : 0))
        busiest = pair;
    }
  return busiest;
}

static char *
explain_pair (const FpSync *sync, const FpHostPair *pair, const char *other)
{
  if (pair->fit.runs_backwards)
    return g_strdup_printf (
        _ ("To agree with its messages with %s, its time would have to run backwards."), other);
  if (pair->fit.quality >= FP_QUALITY_FAIL)
    return g_strdup_printf (_ ("No clock agrees with its messages with %s."), other);
  if (pair->directions[0].messages.len == 0 || pair->directions[1].messages.len == 0)
    return g_strdup_printf (_ ("Its messages with %s all go one way."), other);
  if (sync->analysis == FP_SYNC_REGRESSION)
    return g_strdup_printf (_ ("A regression needs three acknowledged messages from or to %s."),
                            other);
  return g_strdup_printf (
      _ ("Its messages with %s do not change direction often enough to bound the drift."), other);
}

static char *
explain (const FpSyncDraft *draft, guint32 id)
{
  const FpSync *sync = draft->sync;
  const FpSyncHost *host = &sync->hosts.data[id];
  const char *reference = sync->hosts.data[sync->reference].name;

  if (host->parent != FP_NONE)
    return g_strdup_printf (
        _ ("It follows the clock of %s, from which no usable messages lead to %s."),
        sync->hosts.data[host->parent].name, reference);
  if (draft->captures[id]->lacks_network)
    return g_strdup (_ ("Its format gives nothing to correct a clock with, so it keeps its own. "
                        "You can set an offset yourself."));
  if (draft->captures[id]->network.packets.len == 0)
    return g_strdup (_ ("Its trace has no packet headers. Record the kernel events net_dev_queue "
                        "and net_if_receive_skb with LTTng."));

  const FpHostPair *pair = find_broken_pair (sync, id);
  if (pair != NULL)
    return explain_pair (sync, pair, sync->hosts.data[get_other (pair, id)].name);
  return g_strdup_printf (
      _ ("No TCP segment was seen both by it and by %s or a host that leads there."), reference);
}

static void
grow_forest (Graph *graph)
{
  FpSync *sync = graph->sync;
  FpSyncHost *hosts = sync->hosts.data;

  if (hosts[sync->reference].status != FP_CLOCK_MANUAL)
    hosts[sync->reference].status = FP_CLOCK_REFERENCE;
  grow_tree (graph, sync->reference,
             hosts[sync->reference].status == FP_CLOCK_MANUAL ? FP_CLOCK_MANUAL : FP_CLOCK_FITTED);
  for (guint32 i = 0; i < sync->hosts.len; i++)
    if (hosts[i].status == FP_CLOCK_MANUAL && hosts[i].parent == FP_NONE)
      grow_tree (graph, i, FP_CLOCK_MANUAL);
  for (guint32 i = 0; i < sync->hosts.len; i++)
    while (!graph->nodes[i].has_clock)
      {
        const guint32 centre = find_centre (graph, i);

        hosts[centre].status = FP_CLOCK_UNREACHED;
        grow_tree (graph, centre, FP_CLOCK_UNREACHED);
      }
  for (guint32 i = 0; i < sync->hosts.len; i++)
    if (hosts[i].status == FP_CLOCK_UNREACHED)
      hosts[i].reason = explain (graph->draft, i);
}

void
fp_reduce_clocks (FpSyncDraft *draft, gboolean keep_clocks)
{
  FpSync *sync = draft->sync;
  g_autofree Node *nodes = g_new0 (Node, sync->hosts.len);
  Graph graph = { draft, sync, nodes };

  for (guint32 i = 0; i < sync->pairs.len; i++)
    for (guint side = 0; side < 2 && fp_fit_is_usable (&sync->pairs.data[i].fit); side++)
      FP_COLUMN_APPEND (nodes[sync->pairs.data[i].hosts[side]].pairs, i);
  for (gsize i = 0; i < sync->hosts.len; i++)
    nodes[i].has_clock = sync->hosts.data[i].status == FP_CLOCK_MANUAL;

  if (sync->reference == FP_NONE)
    sync->reference = choose_reference (&graph);
  if (!keep_clocks)
    grow_forest (&graph);

  for (gsize i = 0; i < sync->hosts.len; i++)
    FP_COLUMN_CLEAR (nodes[i].pairs);
  FP_COLUMN_CLEAR (graph.reached);
}
