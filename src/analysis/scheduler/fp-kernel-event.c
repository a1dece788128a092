/* What sched_switch's prev_state means in each version of Linux. */
#include "scheduler/fp-scheduler.h"

#include <string.h>

enum
{
  SLEEPING_OR_STOPPED = 0x0f,
  ZOMBIE_OR_DEAD = 0x30,
  DEAD_THEN_PARKED = 0x40,       /* changed in 4.14 */
  IDLE_WORKER = 0x80,            /* from 4.14; before, it came only with a sleeping bit */
  PREEMPTED_THEN_PARKED = 0x200, /* changed in 3.9, and again in 4.14 */
};

guint
fp_linux_parse_release (const char *release)
{
  char *end = NULL;
  const guint64 major = release != NULL ? g_ascii_strtoull (release, &end, 10) : 0;

  if (major == 0 || major > 999 || *end != '.')
    return G_MAXUINT;
  return FP_LINUX (major, g_ascii_strtoull (end + 1, NULL, 10) % 1000);
}

FpLeave
fp_leave_from_bits (gint64 prev_state, guint linux_version)
{
  const gboolean is_old = linux_version < FP_LINUX (4, 14);

  if ((prev_state & ZOMBIE_OR_DEAD) != 0 || (is_old && (prev_state & DEAD_THEN_PARKED) != 0))
    return FP_LEAVE_DEAD;
  if ((prev_state & (SLEEPING_OR_STOPPED | DEAD_THEN_PARKED | IDLE_WORKER)) != 0
      || (prev_state == PREEMPTED_THEN_PARKED && is_old && linux_version >= FP_LINUX (3, 9)))
    return FP_LEAVE_BLOCKED;
  /* What is left is the mark of preemption, which has been every bit from 0x100 to 0x1000. */
  return FP_LEAVE_RUNNABLE;
}

FpLeave
fp_leave_from_letters (const char *prev_state)
{
  if (*prev_state == 'R' || *prev_state == 'W')
    return FP_LEAVE_RUNNABLE;
  return *prev_state != '\0' && strchr ("XxZ", *prev_state) != NULL ? FP_LEAVE_DEAD
                                                                    : FP_LEAVE_BLOCKED;
}
