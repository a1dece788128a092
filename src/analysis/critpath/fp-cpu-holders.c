#include "critpath/fp-cpu-holders.h"

static void
add_time (FpCpuHolders *holders, FpThreadId thread, gint64 time)
{
  guint32 found = fp_index_lookup (&holders->by_thread, thread, 0);

  if (found == FP_NONE)
    {
      found = holders->list.len;
      fp_index_insert (&holders->by_thread, thread, 0, found);
      FP_COLUMN_APPEND (holders->list, (FpCpuHolder){ thread });
    }
  holders->list.data[found].time += time;
}

void
fp_cpu_holders_add (FpCpuHolders *holders, const FpCriticalPath *path, gsize span)
{
  const FpRecording *recording = path->recording;
  const FpHost *host
      = &recording->hosts.data[recording->threads.data[path->spans.data[span].thread].host];
  const guint32 number = path->causes.data[span].cpu;
  FpRange left = path->spans.data[span].range;

  if (number >= host->capture->cpus.len)
    return;

  const FpCpu *cpu = &host->capture->cpus.data[number];
  for (gsize i = fp_times_find_after (cpu->times.data, cpu->times.len,
                                      fp_clock_from_reference (&host->clock, left.to - 1));
       i > 0 && left.to > left.from; i--)
    {
      const FpTime from
          = MAX (fp_clock_to_reference (&host->clock, cpu->times.data[i - 1]), left.from);
      const guint32 thread = cpu->threads.data[i - 1];

      if (from < left.to)
        add_time (holders, thread != FP_NONE ? host->first_thread + thread : FP_NONE,
                  left.to - from);
      left.to = from;
    }
}

static int
compare_holders (gconstpointer a, gconstpointer b)
{
  const FpCpuHolder *first = a;
  const FpCpuHolder *second = b;

  if (first->time != second->time)
    return first->time > second->time ? -1 : 1;
  return (first->thread > second->thread) - (first->thread < second->thread);
}

void
fp_cpu_holders_sort (FpCpuHolders *holders)
{
  if (holders->list.len > 1)
    qsort (holders->list.data, holders->list.len, sizeof (FpCpuHolder), compare_holders);
  fp_index_clear (&holders->by_thread);
}

void
fp_cpu_holders_clear (FpCpuHolders *holders)
{
  FP_COLUMN_CLEAR (holders->list);
  fp_index_clear (&holders->by_thread);
}
