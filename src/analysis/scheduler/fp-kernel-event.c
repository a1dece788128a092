#include "scheduler/fp-kernel-event.h"

#include <string.h>

/* sched_switch's prev_state. */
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
    return FP_LINUX_UNKNOWN;
  return FP_LINUX (major, g_ascii_strtoull (end + 1, NULL, 10) % 1000);
}

FpLeave
fp_leave_from_bits (gint64 prev_state, guint linux_version)
{
  const gboolean is_old = linux_version < FP_LINUX (4, 14);

  if ((prev_state & ZOMBIE_OR_DEAD) != 0 || (is_old && (prev_state & DEAD_THEN_PARKED) != 0))
    return FP_LEAVE_DEAD;
  if (linux_version == FP_LINUX_UNKNOWN && (prev_state & DEAD_THEN_PARKED) != 0)
    return FP_LEAVE_DEAD_OR_PARKED;
  if ((prev_state & (SLEEPING_OR_STOPPED | DEAD_THEN_PARKED | IDLE_WORKER)) != 0
      || (prev_state == PREEMPTED_THEN_PARKED && is_old && linux_version >= FP_LINUX (3, 9)))
    return FP_LEAVE_BLOCKED;
  /* What is left is the mark of preemption, which has been every bit from 0x100 to 0x1000. */
  return FP_LEAVE_RUNNABLE;
}

/* Before 1.8, libtraceevent spells the bits of every kernel as Linux 3.0 did, so that a parked
 * thread is "x" and an idle worker "W". */
FpLeave
fp_leave_from_letters (const char *prev_state, guint linux_version)
{
  switch (*prev_state)
    {
    case 'R':
      return FP_LEAVE_RUNNABLE;
    case 'X':
    case 'Z':
      return FP_LEAVE_DEAD;
    case 'x':
      return fp_leave_from_bits (DEAD_THEN_PARKED, linux_version);
    default:
      return FP_LEAVE_BLOCKED;
    }
}

static const struct
{
  const char *name;
  FpKernelEventKind kind;
} tracepoints[] = {
  { "sched_switch", FP_KERNEL_SWITCH },
  { "sched_waking", FP_KERNEL_WAKING },
  { "sched_wakeup", FP_KERNEL_WAKEUP },
  { "sched_wakeup_new", FP_KERNEL_WAKEUP_NEW },
  { "sched_process_fork", FP_KERNEL_FORK },
  { "sched_process_exec", FP_KERNEL_EXEC },
  { "sched_process_exit", FP_KERNEL_EXIT },
  { "sys_enter", FP_KERNEL_SYSCALL_ENTRY },
  { "sys_exit", FP_KERNEL_SYSCALL_EXIT },
  { "sys_enter_", FP_KERNEL_SYSCALL_ENTRY }, /* followed by the call's name */
  { "sys_exit_", FP_KERNEL_SYSCALL_EXIT },
  { "softirq_raise", FP_KERNEL_SOFTIRQ_RAISE },
  { "block_rq_complete", FP_KERNEL_BLOCK_COMPLETE },
  { "block_bio_complete", FP_KERNEL_BLOCK_COMPLETE },
};

/* Each is followed by "_entry" or "_exit". */
static const struct
{
  const char *stem;
  FpInterruptKind kind;
} interrupts[] = {
  { "irq_handler", FP_INTERRUPT_IRQ },        { "softirq", FP_INTERRUPT_SOFTIRQ },
  { "hrtimer_expire", FP_INTERRUPT_HRTIMER }, { "ipi", FP_INTERRUPT_IPI },
  { "local_timer", FP_INTERRUPT_VECTOR },     { "reschedule", FP_INTERRUPT_VECTOR },
  { "call_function", FP_INTERRUPT_VECTOR },   { "call_function_single", FP_INTERRUPT_VECTOR },
  { "irq_work", FP_INTERRUPT_VECTOR },        { "x86_platform_ipi", FP_INTERRUPT_VECTOR },
  { "thermal_apic", FP_INTERRUPT_VECTOR },
};

FpTracepoint
fp_tracepoint_classify (const char *name, gsize length)
{
  g_autofree char *whole = g_strndup (length > 0 ? name : "", length);

  for (gsize i = 0; i < G_N_ELEMENTS (tracepoints); i++)
    {
      const char *known = tracepoints[i].name;

      if (g_str_has_suffix (known, "_") ? g_str_has_prefix (whole, known)
                                        : g_str_equal (whole, known))
        return (FpTracepoint){ .kind = tracepoints[i].kind,
                               .subject_offset = strlen (known),
                               .subject_length = length - strlen (known) };
    }
  for (gsize i = 0; i < G_N_ELEMENTS (interrupts); i++)
    {
      const FpInterruptKind kind = interrupts[i].kind;
      const gsize stem = strlen (interrupts[i].stem);

      if (!g_str_has_prefix (whole, interrupts[i].stem))
        continue;
      if (g_str_equal (whole + stem, "_entry"))
        return (FpTracepoint){ FP_KERNEL_INTERRUPT_ENTRY, kind, 0,
                               kind == FP_INTERRUPT_VECTOR ? stem : 0 };
      if (g_str_equal (whole + stem, "_exit"))
        return (FpTracepoint){ FP_KERNEL_INTERRUPT_EXIT, kind };
    }
  return (FpTracepoint){ FP_KERNEL_OTHER };
}
