#include "readers/chrome/fp-chrome-async.h"

/* Events are counted from 1 here, and 0 is none. */
typedef struct
{
  gint64 pid;
  guint32 n_open;
  guint32 latest_begin; /* of a kin */
} Series;

static int
compare_times (gconstpointer a, gconstpointer b, gpointer unused)
{
  return FP_COMPARE (((const FpChromeAsyncEvent *)a)->slice.range.from,
                     ((const FpChromeAsyncEvent *)b)->slice.range.from);
}

void
fp_chrome_async_gather (FpChromeAsyncEvents *events, gsize n_series)
{
  g_autofree Series *series = g_new0 (Series, n_series + 1);
  g_autofree guint32 *earlier_begins = g_new (guint32, events->len + 1);

  g_qsort_with_data (events->data, events->len, sizeof *events->data, compare_times, NULL);
  for (gsize i = 0; i < events->len; i++)
    {
      FpChromeAsyncEvent *event = &events->data[i];
      const gboolean is_begin = event->slice.kind == FP_SLICE_BEGIN;
      guint32 *latest = &series[event->kin].latest_begin;

      if (is_begin && event->kin != 0)
        {
          earlier_begins[i + 1] = *latest;
          *latest = i + 1;
        }
      else if (!is_begin && series[event->slice.group].n_open == 0)
        {
          while (*latest != 0 && series[events->data[*latest - 1].slice.group].n_open == 0)
            *latest = earlier_begins[*latest];
          if (*latest != 0)
            event->slice.group = events->data[*latest - 1].slice.group;
        }

      Series *operation = &series[event->slice.group];
      if (operation->n_open == 0)
        operation->pid = event->pid;
      event->pid = operation->pid;
      if (is_begin)
        operation->n_open++;
      else if (operation->n_open > 0)
        operation->n_open--;
    }
}
