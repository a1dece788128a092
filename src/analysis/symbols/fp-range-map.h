/* Ranges of addresses that never overlap: a later one cuts those that it covers. Several threads
 * may look up at once. */
#pragma once

#include <glib.h>

typedef struct FpRangeMap FpRangeMap;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset; /* what `start` stands for. It moves with the start when that is cut */
  gpointer value;
} FpMappedRange;

FpRangeMap *fp_range_map_new (void);
FpRangeMap *fp_range_map_copy (const FpRangeMap *map);
void fp_range_map_free (FpRangeMap *map);

/* An empty range, or one that wraps around, is ignored. */
void fp_range_map_add (FpRangeMap *map, FpMappedRange range);

/* The first range that ends after `address`, or NULL. */
const FpMappedRange *fp_range_map_find_next (const FpRangeMap *map, guint64 address);

/* The range that holds `address`, or NULL. */
const FpMappedRange *fp_range_map_find (const FpRangeMap *map, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpRangeMap, fp_range_map_free)
