#include "base/fp-digraph.h"

static FpBuckets
sort_into_buckets (const guint32 *keys, guint32 n_items, guint32 n_keys)
{
  const FpBuckets buckets
      = { g_new0 (guint32, (gsize)n_keys + 2), g_new (guint32, (gsize)n_items + 1) };

  for (guint32 i = 0; i < n_items; i++)
    buckets.first[keys[i] + 2]++;
  for (guint32 key = 0; key < n_keys; key++)
    buckets.first[key + 2] += buckets.first[key + 1];
  for (guint32 i = 0; i < n_items; i++)
    buckets.items[buckets.first[keys[i] + 1]++] = i;
  return buckets;
}

typedef struct
{
  guint32 number; /* in the order of discovery, from 1 */
  guint32 lowest; /* the least number that it is known to reach */
  guint32 parent;
  guint32 n_followed;
} Visit;

/* Tarjan's algorithm, with the path kept in `parent` links. */
static void
find_components (FpDigraph *graph, guint32 n_nodes, const FpArc *arcs)
{
  g_autofree Visit *visits = g_new0 (Visit, (gsize)n_nodes + 1);
  g_autofree guint32 *open = g_new0 (guint32, (gsize)n_nodes + 1);
  guint32 n_open = 0, n_seen = 0;

  for (guint32 start = 0; start < n_nodes; start++)
    {
      if (visits[start].number != 0)
        continue;
      visits[start].parent = FP_NONE;
      for (guint32 node = start; node != FP_NONE;)
        {
          Visit *visit = &visits[node];

          if (visit->number == 0)
            {
              visit->number = visit->lowest = ++n_seen;
              open[n_open++] = node;
            }
          if (visit->n_followed < fp_buckets_count (&graph->outgoing, node))
            {
              const guint32 next
                  = arcs[graph->outgoing.items[graph->outgoing.first[node] + visit->n_followed++]]
                        .to;

              if (visits[next].number == 0)
                {
                  visits[next].parent = node;
                  node = next;
                }
              else if (graph->component[next] == FP_NONE)
                visit->lowest = MIN (visit->lowest, visits[next].number);
              continue;
            }
          if (visit->lowest == visit->number)
            {
              while (graph->component[node] == FP_NONE)
                graph->component[open[--n_open]] = graph->n_components;
              graph->n_components++;
            }
          node = visit->parent;
          if (node != FP_NONE)
            visits[node].lowest = MIN (visits[node].lowest, visit->lowest);
        }
    }
}

void
fp_digraph_init (FpDigraph *graph, guint32 n_nodes, const FpArc *arcs, guint32 n_arcs)
{
  g_autofree guint32 *ends = g_new (guint32, (gsize)n_arcs + 1);

  *graph = (FpDigraph){ .component = g_new (guint32, (gsize)n_nodes + 1) };
  memset (graph->component, 0xff, n_nodes * sizeof (guint32));
  for (guint32 i = 0; i < n_arcs; i++)
    ends[i] = arcs[i].from;
  graph->outgoing = sort_into_buckets (ends, n_arcs, n_nodes);
  for (guint32 i = 0; i < n_arcs; i++)
    ends[i] = arcs[i].to;
  graph->incoming = sort_into_buckets (ends, n_arcs, n_nodes);
  find_components (graph, n_nodes, arcs);
  graph->members = sort_into_buckets (graph->component, n_nodes, graph->n_components);
}

static void
clear_buckets (FpBuckets *buckets)
{
  g_clear_pointer (&buckets->first, g_free);
  g_clear_pointer (&buckets->items, g_free);
}

void
fp_digraph_clear (FpDigraph *graph)
{
  clear_buckets (&graph->outgoing);
  clear_buckets (&graph->incoming);
  clear_buckets (&graph->members);
  g_clear_pointer (&graph->component, g_free);
}
