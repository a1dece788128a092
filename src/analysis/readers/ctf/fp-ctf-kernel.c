#include "readers/ctf/fp-ctf-kernel.h"

#include "base/fp-index.h"
#include "readers/ctf/fp-ctf-samples.h"
#include "readers/fp-perf.h"

#include <string.h>

/* Among a tracepoint's common_flags. */
#define HARD_OR_SOFT_IRQ 0x18

/* lttng_statedump_process_state's status. */
#define DUMPED_ASLEEP 5

G_STATIC_ASSERT (FP_CTF_COMM_SIZE == FP_COMM_SIZE);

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

static FpNameId
get_handler_name (FpCtfKernel *self, const FpCtfEvent *event)
{
  return fp_builder_intern (self->builder, fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME), -1);
}

/* The first task that the payload names, and the second. */

static inline FpTask
get_subject (const FpCtfEvent *event)
{
  return (FpTask){ fp_ctf_event_get_integer (event, FP_CTF_SLOT_SUBJECT_TID, -1),
                   fp_ctf_event_get_integer (event, FP_CTF_SLOT_SUBJECT_PID, -1),
                   fp_ctf_event_get_comm (event, FP_CTF_SLOT_SUBJECT_COMM) };
}

static inline FpTask
get_object (const FpCtfEvent *event)
{
  return (FpTask){ fp_ctf_event_get_integer (event, FP_CTF_SLOT_OBJECT_TID, -1),
                   fp_ctf_event_get_integer (event, FP_CTF_SLOT_OBJECT_PID, -1),
                   fp_ctf_event_get_comm (event, FP_CTF_SLOT_OBJECT_COMM) };
}

static inline guint32
add_switch (FpCtfKernel *self, const FpCtfEvent *event, FpMoment at)
{
  const FpTask prev = get_subject (event);
  const FpTask next = get_object (event);
  const FpLeave leave = fp_leave_from_bits (fp_ctf_event_get_integer (event, FP_CTF_SLOT_STATE, 0),
                                            event->stream->linux_version);

  return fp_scheduler_switch (self->scheduler, at, &prev, leave, &next);
}

static inline void
add_wake (FpCtfKernel *self, const FpCtfEvent *event, FpMoment at, FpWakeKind kind)
{
  const gint64 flags = fp_ctf_event_get_integer (event, FP_CTF_SLOT_FLAGS, -1);
  const FpWake wake = {
    .kind = kind,
    .target = get_subject (event),
    .target_cpu = fp_ctf_event_get_integer (event, FP_CTF_SLOT_NUMBER, FP_NONE),
    .context = flags < 0                         ? FP_CONTEXT_UNKNOWN
               : (flags & HARD_OR_SOFT_IRQ) != 0 ? FP_CONTEXT_INTERRUPT
                                                 : FP_CONTEXT_TASK,
  };

  /* Old kernels also report attempts on a thread that was awake. */
  if (fp_ctf_event_get_integer (event, FP_CTF_SLOT_STATE, TRUE))
    fp_scheduler_wake (self->scheduler, at, &wake);
}

static void
add_fork (FpCtfKernel *self, const FpCtfEvent *event, FpMoment at, gboolean is_loaded)
{
  const FpTask parent = get_subject (event);
  FpTask child = get_object (event);
  gsize n_levels;
  const gint64 *vtids = fp_ctf_event_get_integers (event, FP_CTF_SLOT_VTIDS, &n_levels);

  /* Where there is no child_tid, child_pid is the tid. */
  if (g_strcmp0 (event->event_class->paths[FP_CTF_SLOT_OBJECT_TID], "payload.child_tid") != 0)
    child.pid = -1;

  const FpTask creator = { parent.tid, child.pid >= 0 ? parent.pid : -1, parent.comm };
  const guint32 thread
      = is_loaded ? fp_scheduler_fork (self->scheduler, at, &creator, &child)
                  : fp_scheduler_recall_fork (self->scheduler, at.time, &creator, &child);
  if (n_levels > 0)
    fp_ctf_threads_add_vtid (self->threads, thread, vtids[n_levels - 1],
                             fp_ctf_event_get_integer (event, FP_CTF_SLOT_SUBJECT_NS, 0),
                             (gint64)n_levels - 1);
}

static void
add_vtid (FpCtfKernel *self, const FpCtfEvent *event, guint32 thread)
{
  fp_ctf_threads_add_vtid (self->threads, thread,
                           fp_ctf_event_get_integer (event, FP_CTF_SLOT_OBJECT_TID, -1),
                           fp_ctf_event_get_integer (event, FP_CTF_SLOT_SUBJECT_NS, 0),
                           fp_ctf_event_get_integer (event, FP_CTF_SLOT_NUMBER, 0));
}

static void
add_task_event (FpCtfKernel *self, const FpCtfEvent *event, FpMoment at)
{
  const FpTask task = get_subject (event);
  const gint64 other_tid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_OBJECT_TID, -1);
  guint32 thread;

  switch (event->event_class->kind)
    {
    case FP_CTF_EXEC:
      fp_scheduler_exec (self->scheduler, at, task.tid, other_tid,
                         fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME));
      return;
    case FP_CTF_EXIT:
      fp_scheduler_exit (self->scheduler, at, &task);
      return;
    case FP_CTF_TASK_STATE:
      thread = fp_scheduler_dump (self->scheduler, at.time, &task,
                                  fp_ctf_event_get_integer (event, FP_CTF_SLOT_STATE, 0)
                                      == DUMPED_ASLEEP);
      break;
    default:
      thread = fp_scheduler_get_thread (self->scheduler, &task, at.time);
    }
  add_vtid (self, event, thread);
}

static inline void
dispatch (FpCtfKernel *self, const FpCtfEvent *event, FpMoment at)
{
  FpScheduler *scheduler = self->scheduler;
  const gint64 number = fp_ctf_event_get_integer (event, FP_CTF_SLOT_NUMBER, -1);
  const FpCtfKind kind = event->event_class->kind;

  switch (kind)
    {
    case FP_CTF_WAKING:
      add_wake (self, event, at, FP_WAKE_WAKING);
      break;
    case FP_CTF_WAKEUP:
      add_wake (self, event, at, FP_WAKE_WAKEUP);
      break;
    case FP_CTF_WAKEUP_NEW:
      add_wake (self, event, at, FP_WAKE_NEW);
      break;
    case FP_CTF_FORK:
      add_fork (self, event, at, TRUE);
      break;
    case FP_CTF_EXEC:
    case FP_CTF_EXIT:
    case FP_CTF_TASK_STATE:
    case FP_CTF_TASK_IDS:
      add_task_event (self, event, at);
      break;
    case FP_CTF_SYSCALL_ENTRY:
      fp_scheduler_enter_syscall (scheduler, at, get_name (self, event));
      break;
    case FP_CTF_SYSCALL_EXIT:
      fp_scheduler_exit_syscall (scheduler, at, get_name (self, event));
      break;
    case FP_CTF_IRQ_ENTRY:
    case FP_CTF_IPI_ENTRY:
      fp_scheduler_enter_interrupt (scheduler, at,
                                    kind == FP_CTF_IRQ_ENTRY ? FP_INTERRUPT_IRQ : FP_INTERRUPT_IPI,
                                    number, get_handler_name (self, event));
      break;
    case FP_CTF_VECTOR_ENTRY:
      fp_scheduler_enter_interrupt (scheduler, at, FP_INTERRUPT_VECTOR, -1, get_name (self, event));
      break;
    case FP_CTF_SOFTIRQ_ENTRY:
      fp_scheduler_enter_interrupt (scheduler, at, FP_INTERRUPT_SOFTIRQ, number, FP_NO_NAME);
      break;
    case FP_CTF_HRTIMER_ENTRY:
      fp_scheduler_enter_interrupt (scheduler, at, FP_INTERRUPT_HRTIMER, -1, FP_NO_NAME);
      break;
    case FP_CTF_IRQ_EXIT:
      fp_scheduler_exit_interrupt (scheduler, at, FP_INTERRUPT_IRQ);
      break;
    case FP_CTF_IPI_EXIT:
      fp_scheduler_exit_interrupt (scheduler, at, FP_INTERRUPT_IPI);
      break;
    case FP_CTF_VECTOR_EXIT:
      fp_scheduler_exit_interrupt (scheduler, at, FP_INTERRUPT_VECTOR);
      break;
    case FP_CTF_SOFTIRQ_EXIT:
      fp_scheduler_exit_interrupt (scheduler, at, FP_INTERRUPT_SOFTIRQ);
      break;
    case FP_CTF_HRTIMER_EXIT:
      fp_scheduler_exit_interrupt (scheduler, at, FP_INTERRUPT_HRTIMER);
      break;
    case FP_CTF_SOFTIRQ_RAISE:
      fp_scheduler_raise_softirq (scheduler, at, number);
      break;
    case FP_CTF_BLOCK_COMPLETION:
      fp_scheduler_complete_block_request (scheduler, at);
      break;
    default:
      /* perf lists at time 0 what existed before it began. */
      if (at.time != 0)
        fp_scheduler_pass_time (scheduler, at);
    }
}

/* FP_NONE for the idle task. */
static guint32
set_current (FpCtfKernel *self, const FpCtfEvent *event, FpMoment at)
{
  const FpTask task = { fp_ctf_event_get_integer (event, FP_CTF_SLOT_HOST_TID, -1),
                        fp_ctf_event_get_integer (event, FP_CTF_SLOT_HOST_PID, -1),
                        fp_ctf_event_get_comm (event, FP_CTF_SLOT_PROCNAME) };

  /* The exec itself tells that a thread has taken another's tid. */
  if (event->event_class->kind == FP_CTF_EXEC)
    return fp_scheduler_get_thread (self->scheduler, &task, at.time);
  return fp_scheduler_set_current (self->scheduler, at, &task);
}

void
fp_ctf_kernel_add_event (FpCtfKernel *kernel, const FpCtfEvent *event)
{
  const FpMoment at
      = { event->time, fp_ctf_event_get_integer (event, FP_CTF_SLOT_CPU, event->cpu) };
  guint32 thread = FP_NONE;

  if (event->event_class->words[FP_CTF_SLOT_HOST_TID] != FP_CTF_NO_WORD)
    thread = set_current (kernel, event, at);
  if (event->event_class->kind == FP_CTF_SWITCH)
    thread = add_switch (kernel, event, at);
  else
    dispatch (kernel, event, at);

  if (G_LIKELY (!fp_ctf_event_has_stack (event)))
    return;
  if (thread == FP_NONE && event->event_class->kind != FP_CTF_SWITCH
      && event->event_class->words[FP_CTF_SLOT_HOST_TID] == FP_CTF_NO_WORD)
    thread = fp_scheduler_get_current (kernel->scheduler, at.cpu);
  if (thread != FP_NONE)
    fp_ctf_samples_add_event (kernel->samples, event, thread);
}

void
fp_ctf_kernel_add_identity (FpCtfKernel *kernel, const FpCtfEvent *event)
{
  const FpCtfKind kind = event->event_class->kind;
  const FpTask task = get_subject (event);

  if (kind == FP_CTF_FORK)
    {
      add_fork (kernel, event, (FpMoment){ event->time, FP_NONE }, FALSE);
      return;
    }

  const guint32 thread = fp_scheduler_get_thread (kernel->scheduler, &task, event->time);
  if (thread == FP_NONE)
    return;
  if (kind == FP_CTF_EXEC)
    fp_builder_exec (kernel->builder, thread, event->time);
  else if (kind == FP_CTF_EXIT)
    fp_builder_end_thread (kernel->builder, thread, event->time);
  else
    add_vtid (kernel, event, thread);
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
