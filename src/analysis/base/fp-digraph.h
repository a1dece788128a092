/* A directed graph over the nodes 0 to n - 1, for walking it and finding its cycles. */
#pragma once

#include "base/fp-base.h"

typedef struct
{
  guint32 from;
  guint32 to;
} FpArc;

/* Items sorted by a key: those of key k are items[first[k]] up to items[first[k + 1]]. */
typedef struct
{
  guint32 *first;
  guint32 *items;
} FpBuckets;

typedef struct
{
  FpBuckets outgoing; /* indices of arcs, by node */
  FpBuckets incoming;
  /* Nodes that can all reach each other share a component. No arc leads to a later one. */
  guint32 *component;
  FpBuckets members;
  guint32 n_components;
} FpDigraph;

void fp_digraph_init (FpDigraph *graph, guint32 n_nodes, const FpArc *arcs, guint32 n_arcs);
void fp_digraph_clear (FpDigraph *graph);

static inline guint32
fp_buckets_count (const FpBuckets *buckets, guint32 key)
{
  return buckets->first[key + 1] - buckets->first[key];
}

/* `item` points at each item of the key in turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here */
#define FP_BUCKET_FOREACH(item, buckets, key)                                                      \
  for (const guint32 *item = (buckets).items + (buckets).first[key];                               \
       item < (buckets).items + (buckets).first[(key) + 1]; item++)

/* NOLINTEND(bugprone-macro-parentheses) */

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpDigraph, fp_digraph_clear)
