/* A cost vector holds a cost for each of a recording's real types, and is passed as a pointer to
 * its first word. A plain array, by type, is one. With many types most costs are zero, so a vector
 * may instead list the others. Read it with fp_costs_get(). */
#pragma once

#include <glib.h>

/* A cost that the input cannot give. */
#define FP_COST_UNKNOWN G_MININT64

/* The first word of a list. Like FP_COST_UNKNOWN, it is no cost's value. */
#define FP_COST_LIST_MARK (G_MININT64 + 1)

typedef struct
{
  guint32 type;
  gint64 cost;
} FpListedCost;

typedef struct
{
  gint64 mark;
  guint32 len;
  guint32 capacity;
  FpListedCost items[]; /* in order of type */
} FpCostList;

/* NULL for a plain array. */
static inline const FpCostList *
fp_costs_get_list (const gint64 *costs)
{
  return G_UNLIKELY (*costs == FP_COST_LIST_MARK) ? (const FpCostList *)costs : NULL;
}

/* Where the type is, or belongs. */
guint32 fp_cost_list_find (const FpCostList *list, guint32 type);

static inline gint64
fp_costs_get (const gint64 *costs, guint32 type)
{
  const FpCostList *list = fp_costs_get_list (costs);

  if (list == NULL)
    return costs[type];

  const guint32 index = fp_cost_list_find (list, type);
  return index < list->len && list->items[index].type == type ? list->items[index].cost : 0;
}

/* Whether any cost is known and not zero. */
gboolean fp_costs_has_any (const gint64 *costs, gsize n_types);

/* A copy, as a plain array. */
gint64 *fp_costs_to_array (const gint64 *costs, gsize n_types);
