#include "eventtypes/fp-costs.h"

guint32
fp_cost_list_find (const FpCostList *list, guint32 type)
{
  guint32 low = 0;

  for (guint32 high = list->len; low < high;)
    {
      const guint32 middle = (low + high) / 2;

      if (list->items[middle].type < type)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
fp_costs_has_any (const gint64 *costs, gsize n_types)
{
  const FpCostList *list = fp_costs_get_list (costs);

  for (gsize i = 0; i < (list != NULL ? list->len : n_types); i++)
    {
      const gint64 cost = list != NULL ? list->items[i].cost : costs[i];

      if (cost != 0 && cost != FP_COST_UNKNOWN)
        return TRUE;
    }
  return FALSE;
}

gint64 *
fp_costs_to_array (const gint64 *costs, gsize n_types)
{
  gint64 *array = g_new (gint64, n_types);

  for (guint32 type = 0; type < n_types; type++)
    array[type] = fp_costs_get (costs, type);
  return array;
}
