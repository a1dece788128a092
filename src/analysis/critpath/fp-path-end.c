#include "critpath/fp-path-end.h"

/* An event loop sleeps and stirs for all its life. */
#define MAX_LATER_WAITS 4096

static FpTime
find_reach (FpContactSearch *search, const FpWait *wait, const FpDependency *cause, FpTime start)
{
  if (cause->sent == FP_TIME_MIN)
    return start;

  const FpContact contact = fp_contact_find (search, wait, cause->source, start, cause->source,
                                             MIN (cause->sent, cause->arrived));
  return contact.kind >= FP_CONTACT_FOUND ? contact.time : start;
}

/* A parent waits for its children in several ways. Any other wait that follows in another place is
 * for something else. */
static gboolean
is_same_waiting (const FpWait *first, const FpWait *later)
{
  const FpThreadId waker = fp_wait_get_dependency (first).source;

  return (waker != FP_NONE
          && fp_dependency_of_birth (first->recording, waker).source == first->thread)
         || fp_wait_compare_places (first, later) != FP_PLACE_OTHER;
}

FpPathEnd
fp_path_end_find (FpContactSearch *search, FpThreadId thread, FpRange range)
{
  const FpTime middle = range.from + (range.to - range.from) / 2;
  FpPathEnd end = { range.to };
  gint64 asleep = 0;
  FpWait wait;

  if (!fp_wait_find (&wait, search->recording, thread, range.to) || wait.range.to == range.to)
    return end;

  const FpWait first = wait;
  for (int i = 0; i < MAX_LATER_WAITS && wait.range.to != FP_TIME_MAX; i++)
    {
      const FpDependency cause = fp_wait_get_dependency (&wait);
      const gint64 awake = wait.range.from - first.range.from - asleep;
      gboolean is_guess = FALSE;

      asleep += wait.range.to - wait.range.from;
      if ((awake > 0 && !fp_is_brief (awake, asleep)) || !is_same_waiting (&first, &wait))
        break;
      if (cause.source != FP_NONE)
        {
          const FpTime start = fp_wait_find_start (&wait, range.from, &is_guess);

          if (find_reach (search, &wait, &cause, start) <= middle)
            end = (FpPathEnd){ wait.range.to };
          else if (end.time == range.to && start < range.to)
            end = (FpPathEnd){ wait.range.to, TRUE };
        }
      if (!fp_wait_advance (&wait))
        break;
    }
  return end;
}
