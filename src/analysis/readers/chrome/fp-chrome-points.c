#include "readers/chrome/fp-chrome-points.h"

static int
compare_points (gconstpointer a, gconstpointer b, gpointer unused)
{
  const FpChromePoint *first = a;
  const FpChromePoint *second = b;

  return first->time != second->time ? FP_COMPARE (first->time, second->time)
                                     : FP_COMPARE (first->kind, second->kind);
}

/* ftrace's markers may have made some marks already, and all must be in one order. */
static void
take_back_instants (FpBuilder *builder, FpChromePoints *points)
{
  const FpCapture *capture = fp_builder_get_capture (builder);

  for (guint32 thread = 0; thread < capture->threads.len; thread++)
    {
      const FpInstants *instants = &capture->threads.data[thread].instants;

      for (gsize i = 0; i < instants->times.len; i++)
        FP_COLUMN_APPEND (*points, (FpChromePoint){ instants->times.data[i], 0, thread, 0,
                                                    instants->names.data[i], FP_POINT_INSTANT });
      fp_builder_remove_instants (builder, thread);
    }
}

void
fp_chrome_add_points (FpBuilder *builder, FpChromePoints *points, gsize n_series)
{
  g_autofree const FpChromePoint **flow_tails = g_new0 (const FpChromePoint *, n_series + 1);

  take_back_instants (builder, points);
  g_qsort_with_data (points->data, points->len, sizeof *points->data, compare_points, NULL);
  for (gsize i = 0; i < points->len; i++)
    {
      const FpChromePoint *point = &points->data[i];

      if (point->kind == FP_POINT_INSTANT)
        fp_builder_add_instant (builder, point->thread, point->time, point->name);
      else if (point->kind == FP_POINT_VALUE)
        fp_builder_add_gauge_value (builder, point->series, point->time, point->value);
      else
        {
          const FpChromePoint *tail = flow_tails[point->series];

          if (tail != NULL && point->kind != FP_POINT_FLOW_START)
            fp_builder_add_flow (
                builder,
                (FpFlow){ { tail->time, point->time }, tail->thread, point->thread, tail->name });
          flow_tails[point->series] = point->kind != FP_POINT_FLOW_END ? point : NULL;
        }
    }
}
