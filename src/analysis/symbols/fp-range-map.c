#include "symbols/fp-range-map.h"

#include "base/fp-base.h"

struct FpRangeMap
{
  GTree *ranges; /* by their ends */
};

static int
compare_ends (gconstpointer a, gconstpointer b, gpointer unused)
{
  return FP_COMPARE (((const FpMappedRange *)a)->end, ((const FpMappedRange *)b)->end);
}

FpRangeMap *
fp_range_map_new (void)
{
  FpRangeMap *map = g_new (FpRangeMap, 1);

  map->ranges = g_tree_new_full (compare_ends, NULL, g_free, NULL);
  return map;
}

static void
insert (FpRangeMap *map, FpMappedRange range)
{
  g_tree_insert (map->ranges, g_memdup2 (&range, sizeof range), NULL);
}

FpRangeMap *
fp_range_map_copy (const FpRangeMap *map)
{
  FpRangeMap *copy = fp_range_map_new ();

  for (GTreeNode *node = g_tree_node_first (map->ranges); node != NULL;
       node = g_tree_node_next (node))
    insert (copy, *(const FpMappedRange *)g_tree_node_key (node));
  return copy;
}

void
fp_range_map_free (FpRangeMap *map)
{
  g_tree_unref (map->ranges);
  g_free (map);
}

const FpMappedRange *
fp_range_map_find_next (const FpRangeMap *map, guint64 address)
{
  GTreeNode *node = g_tree_upper_bound (map->ranges, &(FpMappedRange){ .end = address });

  return node != NULL ? g_tree_node_key (node) : NULL;
}

const FpMappedRange *
fp_range_map_find (const FpRangeMap *map, guint64 address)
{
  const FpMappedRange *next = fp_range_map_find_next (map, address);

  return next != NULL && next->start <= address ? next : NULL;
}

void
fp_range_map_add (FpRangeMap *map, FpMappedRange range)
{
  if (range.start >= range.end)
    return;
  for (const FpMappedRange *next;
       (next = fp_range_map_find_next (map, range.start)) != NULL && next->start < range.end;)
    {
      const FpMappedRange old = *next;

      g_tree_remove (map->ranges, &old);
      if (old.start < range.start)
        insert (map, (FpMappedRange){ old.start, range.start, old.offset, old.value });
      if (old.end > range.end)
        insert (map, (FpMappedRange){ range.end, old.end, old.offset + (range.end - old.start),
                                      old.value });
    }
  insert (map, range);
}
