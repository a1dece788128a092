#include "config.h"

#include "readers/text/fp-tracepoints.h"

#include "base/fp-index.h"
#include "readers/fp-perf.h"

#include <glib/gi18n-lib.h>

/* What is known of all events of one name. */
typedef struct
{
  FpTracepoint tracepoint;
  FpNameId subject; /* the system call or vector in the name */
} Class;

static const Class no_class = { { FP_KERNEL_OTHER } };

typedef struct
{
  FpTime last_time;
  gboolean has_events;
  gboolean is_in_loss;
  guint64 n_lost;
} Cpu;

struct FpTracepoints
{
  FpBuilder *builder;
  FpScheduler *scheduler;
  FpLineWarnings *warnings;
  char *machine;
  guint linux_version;
  gboolean has_local_ids;
  char *filename; /* of the last exec */
  FP_COLUMN (Class) classes;
  FpIndex class_by_name;
  FpIndex syscall_names;
  FP_COLUMN (Cpu) cpus;
  Cpu any_cpu;
  FpTime first_time;
  gboolean has_wrapped;
  gboolean has_unplaced_switches;
};

FpSlice
fp_tracepoint_get_bare_name (FpSlice name)
{
  const char *colon = fp_slice_find_char (name, ':');
  FpSlice bare = { colon != NULL ? colon + 1 : name.start };

  for (bare.end = bare.start; bare.end < name.end && *bare.end != ':' && *bare.end != '/';)
    bare.end++;
  return bare;
}

gboolean
fp_tracepoint_is_known (FpSlice name)
{
  const FpSlice bare = fp_tracepoint_get_bare_name (name);

  return fp_tracepoint_classify (bare.start, fp_slice_length (bare)).kind != FP_KERNEL_OTHER;
}

static const Class *
get_class (FpTracepoints *self, FpSlice name)
{
  const FpNameId id = fp_slice_intern (name, self->builder);
  const guint32 known = fp_index_lookup (&self->class_by_name, id, 0);

  if (G_LIKELY (known != FP_NONE))
    return &self->classes.data[known];

  const FpSlice bare = fp_tracepoint_get_bare_name (name);
  const FpTracepoint tracepoint = fp_tracepoint_classify (bare.start, fp_slice_length (bare));
  const char *start = bare.start + tracepoint.subject_offset;
  const FpSlice subject = { start, start + tracepoint.subject_length };

  fp_index_insert (&self->class_by_name, id, 0, self->classes.len);
  FP_COLUMN_APPEND (self->classes, (Class){ tracepoint, fp_slice_intern (subject, self->builder) });
  return &FP_COLUMN_LAST (self->classes);
}

FpTracepoints *
fp_tracepoints_new (FpBuilder *builder, FpLineWarnings *warnings, const FpPerfHeader *perf)
{
  FpTracepoints *self = g_new0 (FpTracepoints, 1);

  self->builder = builder;
  self->scheduler = fp_scheduler_new (builder);
  self->warnings = warnings;
  self->linux_version = fp_linux_parse_release (perf != NULL ? perf->release : NULL);
  if (perf == NULL)
    return self;
  self->machine = g_strdup (perf->machine);
  self->has_local_ids = TRUE;
  if (perf->command != NULL)
    fp_builder_set_tracer_command (builder, fp_builder_intern (builder, perf->command, -1));
  return self;
}

FpScheduler *
fp_tracepoints_get_scheduler (FpTracepoints *self)
{
  return self->scheduler;
}

FpProcessNotes *
fp_tracepoints_get_process_notes (FpTracepoints *self)
{
  return fp_scheduler_get_process_notes (self->scheduler);
}

static FpTask
make_task (gint64 tid, gint64 pid, FpSlice comm)
{
  FpTask task = { tid, pid };

  if (!fp_slice_is_empty (comm))
    memcpy (task.comm, comm.start, MIN (fp_slice_length (comm), FP_COMM_SIZE));
  return task;
}

/* Fails if the payload lacks its tid. */
static gboolean
read_task (FpTask *task, const FpPayload *payload, const char *tid_key, const char *comm_key)
{
  *task = make_task (fp_payload_get_integer (payload, tid_key, -1), -1,
                     fp_payload_get (payload, comm_key));
  return task->tid >= 0;
}

static gboolean
read_switch (const FpTracepoints *self, const FpPayload *payload, FpKernelEvent *event)
{
  const FpSlice letters = fp_payload_get (payload, "prev_state");
  const gint64 bits = fp_payload_get_integer (payload, "prev_state", -1);

  if (bits < 0 && fp_slice_is_empty (letters))
    return FALSE;
  event->context_switch.leave = bits >= 0
                                    ? fp_leave_from_bits (bits, self->linux_version)
                                    : fp_leave_from_letters (letters.start, self->linux_version);
  return read_task (&event->context_switch.prev, payload, "prev_pid", "prev_comm")
         && read_task (&event->context_switch.next, payload, "next_pid", "next_comm");
}

static gboolean
read_wake (const FpPayload *payload, FpKernelEvent *event)
{
  const gint64 cpu = fp_payload_get_integer (payload, "target_cpu", -1);

  event->wake.target_cpu = cpu >= 0 && cpu < FP_MAX_CPUS ? cpu : FP_NONE;
  /* Old kernels also report attempts on a thread that was awake. */
  if (fp_payload_get_integer (payload, "success", 1) == 0)
    event->kind = FP_KERNEL_OTHER;
  return read_task (&event->wake.target, payload, "pid", "comm");
}

static FpNameId
get_syscall (FpTracepoints *self, gint64 number)
{
  FpNameId id = number >= 0 ? fp_index_lookup (&self->syscall_names, number, 0) : FP_NO_NAME;

  if (id == FP_NONE)
    {
      g_autofree char *name = fp_get_syscall_name (self->machine, number);

      id = fp_builder_intern (self->builder, name, -1);
      fp_index_insert (&self->syscall_names, number, 0, id);
    }
  return id;
}

static void
read_interrupt (FpTracepoints *self,
                const Class *class,
                const FpPayload *payload,
                FpKernelEvent *event)
{
  const FpInterruptKind kind = class->tracepoint.interrupt;
  FpSlice name = fp_payload_get (payload, kind == FP_INTERRUPT_IPI ? "text" : "name");

  if (kind == FP_INTERRUPT_IPI && fp_slice_is_empty (name))
    name = fp_payload_get (payload, "reason");
  if (kind == FP_INTERRUPT_IPI && fp_slice_take_prefix (&name, "("))
    fp_slice_take_suffix (&name, ")");
  event->interrupt.kind = kind;
  event->interrupt.number
      = fp_payload_get_integer (payload, "vec", fp_payload_get_integer (payload, "irq", -1));
  event->interrupt.name
      = class->subject != FP_NO_NAME ? class->subject : fp_slice_intern (name, self->builder);
}

static gboolean
needs_payload (const Class *class)
{
  const FpKernelEventKind kind = class->tracepoint.kind;

  return kind != FP_KERNEL_INTERRUPT_EXIT && kind != FP_KERNEL_BLOCK_COMPLETE
         && class->subject == FP_NO_NAME && class->tracepoint.interrupt != FP_INTERRUPT_HRTIMER;
}

/* Fails if a field that the event needs is missing. */
static gboolean
read_fields (FpTracepoints *self, const Class *class, const FpTextEvent *text, FpKernelEvent *event)
{
  FpPayload parsed;
  const FpPayload *payload = text->fields != NULL ? text->fields : &parsed;

  parsed.n_fields = 0;
  if (text->fields == NULL && needs_payload (class))
    fp_payload_parse (&parsed, fp_tracepoint_get_bare_name (text->name), text->payload);
  switch (event->kind)
    {
    case FP_KERNEL_SWITCH:
      return read_switch (self, payload, event);
    case FP_KERNEL_WAKING:
    case FP_KERNEL_WAKEUP:
    case FP_KERNEL_WAKEUP_NEW:
      return read_wake (payload, event);
    case FP_KERNEL_FORK:
      /* Raw fields have other names than printed ones. */
      return (read_task (&event->fork.parent, payload, "pid", "comm")
              || read_task (&event->fork.parent, payload, "parent_pid", "parent_comm"))
             && read_task (&event->fork.child, payload, "child_pid", "child_comm");
    case FP_KERNEL_EXEC:
      g_free (self->filename);
      event->exec.filename = self->filename = fp_slice_dup (fp_payload_get (payload, "filename"));
      event->exec.tid = fp_payload_get_integer (payload, "pid", -1);
      event->exec.old_tid = fp_payload_get_integer (payload, "old_pid", event->exec.tid);
      return event->exec.tid >= 0;
    case FP_KERNEL_EXIT:
      return read_task (&event->exit, payload, "pid", "comm");
    case FP_KERNEL_SYSCALL_ENTRY:
    case FP_KERNEL_SYSCALL_EXIT:
      event->syscall = class->subject != FP_NO_NAME
                           ? class->subject
                           : get_syscall (self, fp_payload_get_integer (payload, "id", -1));
      return TRUE;
    default:
      read_interrupt (self, class, payload, event);
      return TRUE;
    }
}

static Cpu *
get_cpu (FpTracepoints *self, guint32 number)
{
  if (number >= FP_MAX_CPUS)
    return &self->any_cpu;
  while (self->cpus.len <= number)
    FP_COLUMN_APPEND (self->cpus, (Cpu){ 0 });
  return &self->cpus.data[number];
}

void
fp_tracepoints_add_loss (FpTracepoints *self, guint32 cpu, guint64 n_events)
{
  Cpu *track = get_cpu (self, cpu);

  track->is_in_loss = TRUE;
  track->n_lost += n_events;
}

void
fp_tracepoints_add_overwritten (FpTracepoints *self, guint64 n_events)
{
  self->has_wrapped = TRUE;
  fp_tracepoints_add_loss (self, FP_NONE, n_events);
}

static void
pass_time (FpTracepoints *self, Cpu *cpu, FpMoment at)
{
  const FpRange gap
      = { MIN (cpu->has_events ? cpu->last_time : self->first_time, at.time), at.time };

  if (G_UNLIKELY (cpu->is_in_loss))
    fp_builder_add_loss (self->builder, &(FpLoss){ gap, cpu->n_lost, at.cpu, TRUE });
  if (G_UNLIKELY (cpu->is_in_loss || (self->has_wrapped && !cpu->has_events)))
    fp_scheduler_lose (self->scheduler, (FpMoment){ gap.from, at.cpu }, gap.to);
  *cpu = (Cpu){ .last_time = at.time, .has_events = TRUE };
}

guint32
fp_tracepoints_add (FpTracepoints *self, const FpTextEvent *event, guint64 line)
{
  const gboolean is_placed = event->has_time && event->cpu < FP_MAX_CPUS;
  const Class *class = fp_slice_is_empty (event->payload) && event->fields == NULL
                           ? &no_class
                           : get_class (self, event->name);
  FpKernelEvent typed = { class->tracepoint.kind,
                          { event->time, event->cpu },
                          event->context,
                          make_task (event->tid, event->pid, event->comm),
                          self->has_local_ids };

  if (!self->any_cpu.has_events)
    self->first_time = event->time;
  fp_builder_count_events (self->builder, 1, event->time, event->time);
  if (event->has_time)
    fp_builder_set_timed (self->builder, TRUE);
  pass_time (self, &self->any_cpu, (FpMoment){ event->time, FP_NONE });

  typed.current.is_comm_cut = event->is_comm_cut;
  if (!is_placed)
    {
      self->has_unplaced_switches |= typed.kind == FP_KERNEL_SWITCH;
      return fp_scheduler_get_thread (self->scheduler, &typed.current, event->time);
    }

  pass_time (self, get_cpu (self, event->cpu), typed.at);
  if (typed.kind != FP_KERNEL_OTHER && !read_fields (self, class, event, &typed))
    {
      g_autofree char *name = fp_slice_dup (fp_tracepoint_get_bare_name (event->name));

      fp_line_warnings_add (self->warnings, line, _ ("The fields of %s are not understood."), name);
      typed.kind = FP_KERNEL_OTHER;
    }
  return fp_scheduler_add_event (self->scheduler, &typed);
}

void
fp_tracepoints_finish (FpTracepoints *self)
{
  for (guint32 i = 0; i < self->cpus.len; i++)
    if (self->cpus.data[i].is_in_loss)
      pass_time (self, &self->cpus.data[i], (FpMoment){ self->any_cpu.last_time, i });
  if (self->any_cpu.is_in_loss)
    pass_time (self, &self->any_cpu, (FpMoment){ self->any_cpu.last_time, FP_NONE });
  if (self->has_unplaced_switches)
    fp_builder_warn (self->builder, _ ("The scheduler’s events give no thread states, because they "
                                       "were printed without their time or CPU."));
  fp_scheduler_finish (self->scheduler);
  FP_COLUMN_CLEAR (self->classes);
  FP_COLUMN_CLEAR (self->cpus);
  fp_index_clear (&self->class_by_name);
  fp_index_clear (&self->syscall_names);
  g_free (self->machine);
  g_free (self->filename);
  g_free (self);
}
