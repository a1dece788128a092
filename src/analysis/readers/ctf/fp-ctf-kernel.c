#include "readers/ctf/fp-ctf-kernel.h"

#include "base/fp-index.h"
#include "readers/ctf/fp-ctf-samples.h"
#include "readers/fp-perf.h"

#include <string.h>

/* lttng_statedump_process_state's status. */
#define DUMPED_ASLEEP 5

G_STATIC_ASSERT (FP_CTF_COMM_SIZE == FP_COMM_SIZE);

/* What each kind of CTF event is to the scheduler. The rest are FP_KERNEL_OTHER. */
static const FpTracepoint tracepoints[] = {
  [FP_CTF_SWITCH] = { FP_KERNEL_SWITCH },
  [FP_CTF_WAKING] = { FP_KERNEL_WAKING },
  [FP_CTF_WAKEUP] = { FP_KERNEL_WAKEUP },
  [FP_CTF_WAKEUP_NEW] = { FP_KERNEL_WAKEUP_NEW },
  [FP_CTF_FORK] = { FP_KERNEL_FORK },
  [FP_CTF_EXEC] = { FP_KERNEL_EXEC },
  [FP_CTF_EXIT] = { FP_KERNEL_EXIT },
  [FP_CTF_TASK_STATE] = { FP_KERNEL_LISTING },
  [FP_CTF_SYSCALL_ENTRY] = { FP_KERNEL_SYSCALL_ENTRY },
  [FP_CTF_SYSCALL_EXIT] = { FP_KERNEL_SYSCALL_EXIT },
  [FP_CTF_IRQ_ENTRY] = { FP_KERNEL_INTERRUPT_ENTRY, FP_INTERRUPT_IRQ },
  [FP_CTF_IRQ_EXIT] = { FP_KERNEL_INTERRUPT_EXIT, FP_INTERRUPT_IRQ },
  [FP_CTF_VECTOR_ENTRY] = { FP_KERNEL_INTERRUPT_ENTRY, FP_INTERRUPT_VECTOR },
  [FP_CTF_VECTOR_EXIT] = { FP_KERNEL_INTERRUPT_EXIT, FP_INTERRUPT_VECTOR },
  [FP_CTF_IPI_ENTRY] = { FP_KERNEL_INTERRUPT_ENTRY, FP_INTERRUPT_IPI },
  [FP_CTF_IPI_EXIT] = { FP_KERNEL_INTERRUPT_EXIT, FP_INTERRUPT_IPI },
  [FP_CTF_SOFTIRQ_ENTRY] = { FP_KERNEL_INTERRUPT_ENTRY, FP_INTERRUPT_SOFTIRQ },
  [FP_CTF_SOFTIRQ_EXIT] = { FP_KERNEL_INTERRUPT_EXIT, FP_INTERRUPT_SOFTIRQ },
  [FP_CTF_HRTIMER_ENTRY] = { FP_KERNEL_INTERRUPT_ENTRY, FP_INTERRUPT_HRTIMER },
  [FP_CTF_HRTIMER_EXIT] = { FP_KERNEL_INTERRUPT_EXIT, FP_INTERRUPT_HRTIMER },
  [FP_CTF_SOFTIRQ_RAISE] = { FP_KERNEL_SOFTIRQ_RAISE, FP_INTERRUPT_SOFTIRQ },
  [FP_CTF_BLOCK_COMPLETION] = { FP_KERNEL_BLOCK_COMPLETE },
};

struct FpCtfKernel
{
  FpBuilder *builder;
  FpScheduler *scheduler;
  FpCtfThreads *threads;
  FpCtfSamples *samples;
  FpIndex name_by_class; /* (class, a system call's number) -> the name that it gives */
};

FpCtfKernel *
fp_ctf_kernel_new (FpBuilder *builder)
{
  FpCtfKernel *self = g_new0 (FpCtfKernel, 1);

  self->builder = builder;
  self->scheduler = fp_scheduler_new (builder);
  self->threads = fp_ctf_threads_new (builder, self->scheduler);
  self->samples = fp_ctf_samples_new (builder);
  return self;
}

FpCtfThreads *
fp_ctf_kernel_get_threads (FpCtfKernel *kernel)
{
  return kernel->threads;
}

/* "syscall_entry_read" gives "read", and "x86_irq_vectors_reschedule_entry" "reschedule". */
static char *
parse_name (const FpCtfEvent *event, gint64 number)
{
  static const char *const prefixes[]
      = { "syscall_entry_", "syscall_exit_", "sys_enter_", "sys_exit_", "sys_", "irq_vectors" };
  const char *name = event->event_class->name;

  if (number != FP_CTF_ABSENT)
    return fp_get_syscall_name (g_str_has_prefix (name, "compat_") ? NULL : event->stream->machine,
                                number);
  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    {
      const char *found = strstr (name, prefixes[i]);

      if (found == NULL)
        continue;
      found += strlen (prefixes[i]);
      if (event->event_class->kind == FP_CTF_VECTOR_ENTRY)
        return g_strndup (found + 1,
                          MAX (strlen (found + 1), strlen ("_entry")) - strlen ("_entry"));
      return g_strdup (found);
    }
  return g_strdup ("");
}

static inline FpNameId
get_name (FpCtfKernel *self, const FpCtfEvent *event)
{
  const gint64 number = fp_ctf_event_get_integer (event, FP_CTF_SLOT_NUMBER, FP_CTF_ABSENT);
  FpNameId id = fp_index_lookup (&self->name_by_class, (guintptr)event->event_class, number);

  if (G_UNLIKELY (id == FP_NONE))
    {
      g_autofree char *name = parse_name (event, number);

      id = fp_builder_intern (self->builder, name, -1);
      fp_index_insert (&self->name_by_class, (guintptr)event->event_class, number, id);
    }
  return id;
}

static inline void
read_task (FpTask *task, const FpCtfEvent *event, FpCtfSlot tid, FpCtfSlot pid, FpCtfSlot comm)
{
  const char *name = fp_ctf_event_get_comm (event, comm);

  *task = (FpTask){ fp_ctf_event_get_integer (event, tid, -1),
                    fp_ctf_event_get_integer (event, pid, -1) };
  if (name != NULL)
    memcpy (task->comm, name, FP_COMM_SIZE);
}

/* The first task that the payload names, and the second. */

static inline void
read_subject (FpTask *task, const FpCtfEvent *event)
{
  read_task (task, event, FP_CTF_SLOT_SUBJECT_TID, FP_CTF_SLOT_SUBJECT_PID,
             FP_CTF_SLOT_SUBJECT_COMM);
}

static inline void
read_object (FpTask *task, const FpCtfEvent *event)
{
  read_task (task, event, FP_CTF_SLOT_OBJECT_TID, FP_CTF_SLOT_OBJECT_PID, FP_CTF_SLOT_OBJECT_COMM);
}

static void
read_current (FpKernelEvent *typed, const FpCtfEvent *event)
{
  const char *path = event->event_class->paths[FP_CTF_SLOT_TID];
  const gint64 own_id = fp_ctf_event_get_integer (event, FP_CTF_SLOT_TID, -1);

  read_task (&typed->current, event, FP_CTF_SLOT_HOST_TID, FP_CTF_SLOT_HOST_PID,
             FP_CTF_SLOT_PROCNAME);
  /* perf's samples have only its own ids, so its tracepoints must go by those too. */
  typed->has_local_ids = own_id > 0 && g_str_equal (path, "payload.perf_tid");
  if (typed->has_local_ids)
    typed->current.tid = own_id;
}

static void
read_life_event (FpKernelEvent *typed, const FpCtfEvent *event)
{
  switch (typed->kind)
    {
    case FP_KERNEL_FORK:
      read_subject (&typed->fork.parent, event);
      read_object (&typed->fork.child, event);
      /* Where there is no child_tid, the pids are tids. */
      if (g_strcmp0 (event->event_class->paths[FP_CTF_SLOT_OBJECT_TID], "payload.child_tid") != 0
          || typed->fork.child.pid < 0)
        typed->fork.parent.pid = typed->fork.child.pid = -1;
      break;
    case FP_KERNEL_EXEC:
      typed->exec.tid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_SUBJECT_TID, -1);
      typed->exec.old_tid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_OBJECT_TID, -1);
      typed->exec.filename = fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME);
      break;
    case FP_KERNEL_EXIT:
      read_subject (&typed->exit, event);
      break;
    case FP_KERNEL_LISTING:
      read_subject (&typed->listing.task, event);
      typed->listing.parent_pid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_OBJECT_PID, -1);
      typed->listing.is_asleep
          = fp_ctf_event_get_integer (event, FP_CTF_SLOT_STATE, 0) == DUMPED_ASLEEP;
      break;
    default:
      break;
    }
}

static inline FpNameId
get_interrupt_name (FpCtfKernel *self, const FpCtfEvent *event)
{
  const FpCtfKind kind = event->event_class->kind;

  if (kind == FP_CTF_IRQ_ENTRY || kind == FP_CTF_IPI_ENTRY)
    return fp_builder_intern (self->builder, fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME), -1);
  return kind == FP_CTF_VECTOR_ENTRY ? get_name (self, event) : FP_NO_NAME;
}

/* Sets only the members that the event's kind uses, since it runs for every event. */
static inline __attribute__ ((always_inline)) void
read_event (FpCtfKernel *self, const FpCtfEvent *event, FpKernelEvent *typed)
{
  const FpCtfKind kind = event->event_class->kind;
  const FpTracepoint *tracepoint
      = &tracepoints[kind < G_N_ELEMENTS (tracepoints) ? kind : FP_CTF_OTHER];

  typed->kind = tracepoint->kind;
  typed->at
      = (FpMoment){ event->time, fp_ctf_event_get_integer (event, FP_CTF_SLOT_CPU, event->cpu) };
  typed->context = fp_context_from_flags (fp_ctf_event_get_integer (event, FP_CTF_SLOT_FLAGS, -1));
  typed->current.tid = -1;
  typed->has_local_ids = FALSE;
  if (event->event_class->words[FP_CTF_SLOT_HOST_TID] != FP_CTF_NO_WORD)
    read_current (typed, event);

  switch (typed->kind)
    {
    case FP_KERNEL_SWITCH:
      read_subject (&typed->context_switch.prev, event);
      read_object (&typed->context_switch.next, event);
      typed->context_switch.leave = fp_leave_from_bits (
          fp_ctf_event_get_integer (event, FP_CTF_SLOT_STATE, 0), event->stream->linux_version);
      break;
    case FP_KERNEL_WAKING:
    case FP_KERNEL_WAKEUP:
    case FP_KERNEL_WAKEUP_NEW:
      read_subject (&typed->wake.target, event);
      typed->wake.target_cpu = fp_ctf_event_get_integer (event, FP_CTF_SLOT_NUMBER, FP_NONE);
      /* Old kernels also report attempts on a thread that was awake. */
      if (!fp_ctf_event_get_integer (event, FP_CTF_SLOT_STATE, TRUE))
        typed->kind = FP_KERNEL_OTHER;
      break;
    case FP_KERNEL_SYSCALL_ENTRY:
    case FP_KERNEL_SYSCALL_EXIT:
      typed->syscall = get_name (self, event);
      break;
    case FP_KERNEL_INTERRUPT_ENTRY:
    case FP_KERNEL_INTERRUPT_EXIT:
    case FP_KERNEL_SOFTIRQ_RAISE:
      typed->interrupt.kind = tracepoint->interrupt;
      typed->interrupt.number = fp_ctf_event_get_integer (event, FP_CTF_SLOT_NUMBER, -1);
      typed->interrupt.name = get_interrupt_name (self, event);
      break;
    default:
      read_life_event (typed, event);
    }
}

/* What the tasks of containers call themselves. */
static void
add_local_ids (FpCtfKernel *self, const FpCtfEvent *event)
{
  const gint64 pid_ns = fp_ctf_event_get_integer (event, FP_CTF_SLOT_SUBJECT_NS, 0);
  const gint64 object_tid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_OBJECT_TID, -1);
  gsize n_levels;
  const gint64 *vtids = fp_ctf_event_get_integers (event, FP_CTF_SLOT_VTIDS, &n_levels);
  FpTask task;

  read_subject (&task, event);
  if (event->event_class->kind != FP_CTF_FORK)
    fp_ctf_threads_add_vtid (
        self->threads, fp_scheduler_get_thread (self->scheduler, &task, event->time), object_tid,
        pid_ns, fp_ctf_event_get_integer (event, FP_CTF_SLOT_NUMBER, 0));
  else if (n_levels > 0)
    fp_ctf_threads_add_vtid (self->threads, fp_scheduler_find_thread (self->scheduler, object_tid),
                             vtids[n_levels - 1], pid_ns, (gint64)n_levels - 1);
}

static inline gboolean
tells_local_ids (const FpCtfEvent *event)
{
  const FpCtfKind kind = event->event_class->kind;
  return kind == FP_CTF_FORK || kind == FP_CTF_TASK_STATE || kind == FP_CTF_TASK_IDS;
}

void
fp_ctf_kernel_add_event (FpCtfKernel *kernel, const FpCtfEvent *event)
{
  FpKernelEvent typed;
  guint32 thread = FP_NONE;

  read_event (kernel, event, &typed);
  /* perf lists at time 0 what existed before it began. */
  if (G_LIKELY (event->time != 0) || typed.kind != FP_KERNEL_OTHER || typed.current.tid >= 0)
    thread = fp_scheduler_add_event (kernel->scheduler, &typed);
  if (G_UNLIKELY (tells_local_ids (event)))
    add_local_ids (kernel, event);

  if (G_LIKELY (!fp_ctf_event_has_stack (event)))
    return;
  if (typed.kind != FP_KERNEL_SWITCH
      && event->event_class->words[FP_CTF_SLOT_HOST_TID] == FP_CTF_NO_WORD)
    thread = fp_scheduler_get_current (kernel->scheduler, typed.at.cpu);
  if (thread != FP_NONE)
    fp_ctf_samples_add_event (kernel->samples, event, thread);
}

void
fp_ctf_kernel_add_gap (FpCtfKernel *kernel, guint32 cpu, FpRange gap)
{
  fp_scheduler_lose (kernel->scheduler, (FpMoment){ gap.from, cpu }, gap.to);
}

void
fp_ctf_kernel_finish (FpCtfKernel *kernel)
{
  fp_ctf_samples_finish (kernel->samples);
  fp_ctf_threads_free (kernel->threads);
  fp_scheduler_finish (kernel->scheduler);
  fp_index_clear (&kernel->name_by_class);
  g_free (kernel);
}
