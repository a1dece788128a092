/* A hash table from a pair of integers to an index, with no allocation for each entry.
 * A zeroed one is empty. */
#pragma once

#include "base/fp-base.h"

typedef struct
{
  guint64 a;
  guint64 b;
  guint32 value_plus_one; /* zero in a free slot */
} FpIndexSlot;

typedef struct
{
  FpIndexSlot *slots;
  gsize mask;
  gsize len;
} FpIndex;

static inline FpIndexSlot *
fp_index_find_slot (const FpIndex *index, guint64 a, guint64 b)
{
  const guint64 mixed = (a * 0x9e3779b97f4a7c15u) ^ b;
  const guint64 hash = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93u;

  for (gsize i = (hash >> 32) & index->mask;; i = (i + 1) & index->mask)
    {
      FpIndexSlot *slot = &index->slots[i];
      if (slot->value_plus_one == 0 || (slot->a == a && slot->b == b))
        return slot;
    }
}

/* Returns FP_NONE for an absent key. */
static inline guint32
fp_index_lookup (const FpIndex *index, guint64 a, guint64 b)
{
  return index->slots != NULL ? fp_index_find_slot (index, a, b)->value_plus_one - 1 : FP_NONE;
}

/* Adds or replaces. `value` is not FP_NONE. */
void fp_index_insert (FpIndex *index, guint64 a, guint64 b, guint32 value);
void fp_index_remove (FpIndex *index, guint64 a, guint64 b);
void fp_index_clear (FpIndex *index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpIndex, fp_index_clear)
