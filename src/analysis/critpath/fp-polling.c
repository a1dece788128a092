#include "critpath/fp-polling.h"

static int
compare_exits (gconstpointer a, gconstpointer b)
{
  const FpExit *first = a;
  const FpExit *second = b;

  return first->creator != second->creator ? FP_COMPARE (first->creator, second->creator)
                                           : FP_COMPARE (first->time, second->time);
}

FpExits
fp_exits_list (const FpRecording *recording)
{
  FpExits exits = { 0 };

  for (FpThreadId thread = 0; thread < recording->threads.len; thread++)
    {
      const FpThreadInfo *info = &recording->threads.data[thread];
      const FpStates *states = &info->data->states;
      const FpThreadId creator = fp_dependency_of_birth (recording, thread).source;

      if (creator != FP_NONE && states->changes.len > 0
          && FP_COLUMN_LAST (states->changes).state == FP_STATE_EXITED)
        FP_COLUMN_APPEND (exits,
                          (FpExit){ creator, thread,
                                    fp_clock_to_reference (&recording->hosts.data[info->host].clock,
                                                           FP_COLUMN_LAST (states->times)) });
    }
  if (exits.len > 1)
    qsort (exits.data, exits.len, sizeof (FpExit), compare_exits);
  return exits;
}

static gboolean
ends_loop (const FpWait *sleep)
{
  gboolean is_guess = FALSE;
  FpWait next = *sleep;

  return fp_wait_find_start (sleep, sleep->range.from - 1, &is_guess) < sleep->range.from
         && !(fp_wait_advance (&next)
              && fp_wait_find_start (&next, next.range.from - 1, &is_guess) < next.range.from);
}

FpDependency
fp_exits_find_awaited (const FpExits *exits, const FpWait *sleep)
{
  const FpExit woken = { sleep->thread, .time = sleep->range.to };
  gsize n_before = 0;

  for (gsize end = exits->len; n_before < end;)
    {
      const gsize middle = n_before + (end - n_before) / 2;

      if (compare_exits (&exits->data[middle], &woken) <= 0)
        n_before = middle + 1;
      else
        end = middle;
    }
  if (n_before == 0)
    return (FpDependency){ FP_NONE };

  const FpExit *last = &exits->data[n_before - 1];
  return last->creator == sleep->thread && last->time > sleep->range.from && ends_loop (sleep)
             ? (FpDependency){ last->thread, last->time, last->time }
             : (FpDependency){ FP_NONE };
}
