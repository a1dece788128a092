#include "readers/fp-perf.h"

#include "readers/fp-file-reader.h"

#include <fnmatch.h>
#include <seccomp.h>
#include <stdlib.h>

/* From Linux 5.1 on, a new system call has one number on every common architecture. */
#define FIRST_SHARED_SYSCALL 424
#define LAST_SHARED_SYSCALL 511

#define CONTEXT_MAX (-4095)
#define CONTEXT_USER (-512)

guint16
fp_perf_add_type (FpBuilder *builder, const char *event, gboolean has_period)
{
  static const char *const own[]
      = { FP_TYPE_TIME, FP_TYPE_CPU, FP_TYPE_OFF_CPU, FP_TYPE_CALLS, FP_TYPE_SAMPLES, NULL };
  const gboolean is_clock = g_str_has_prefix (event, "cpu-clock")
                            || g_str_has_prefix (event, "task-clock")
                            || g_str_equal (event, FP_PERF_OFF_CPU_EVENT);

  return fp_add_event_type (builder, event,
                            is_clock && has_period ? FP_UNIT_NANOSECONDS : FP_UNIT_COUNT, own);
}

static gboolean
is_marker (gint64 address)
{
  return address < 0 && address >= CONTEXT_MAX;
}

FpStackId
fp_perf_add_callchain (
    FpBuilder *builder, guint32 process, const gint64 *addresses, gsize length, FpTime time)
{
  FpStackId stack = FP_EMPTY_STACK;

  for (gsize end = length, start; end > 0; end = start > 0 ? start - 1 : 0)
    {
      for (start = end; start > 0 && !is_marker (addresses[start - 1]);)
        start--;

      const gboolean in_user = start > 0 ? addresses[start - 1] == CONTEXT_USER : addresses[0] >= 0;
      for (gsize i = end; i-- > start;)
        if (addresses[i] != 0)
          stack = fp_builder_push_frame (
              builder, stack,
              fp_builder_get_address_frame (builder, in_user ? process : FP_NONE, addresses[i],
                                            i > start, time));
    }
  return stack;
}

char *
fp_get_syscall_name (const char *machine, gint64 number)
{
  const gboolean is_shared = number >= FIRST_SHARED_SYSCALL && number <= LAST_SHARED_SYSCALL;
  const char *architecture = is_shared                            ? "x86_64"
                             : machine == NULL                    ? ""
                             : fnmatch ("i?86", machine, 0) == 0  ? "x86"
                             : g_str_has_prefix (machine, "armv") ? "arm"
                                                                  : machine;
  const guint32 token = seccomp_arch_resolve_name (architecture);
  char *known = token != 0 && number >= 0 && number <= G_MAXINT
                    ? seccomp_syscall_resolve_num_arch (token, (int)number)
                    : NULL;
  char *name
      = known != NULL ? g_strdup (known) : g_strdup_printf ("syscall_%" G_GINT64_FORMAT, number);

  free (known);
  return name;
}
