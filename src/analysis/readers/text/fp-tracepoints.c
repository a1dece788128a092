#include "config.h"

#include "readers/text/fp-tracepoints.h"

#include "base/fp-index.h"
#include "readers/fp-perf.h"
#include "readers/text/fp-payload.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  KIND_OTHER,
  KIND_SWITCH,
  KIND_WAKE,
  KIND_FORK,
  KIND_EXEC,
  KIND_EXIT,
  KIND_SYSCALL_ENTRY,
  KIND_SYSCALL_EXIT,
  KIND_INTERRUPT_ENTRY,
  KIND_INTERRUPT_EXIT,
  KIND_SOFTIRQ_RAISE,
  KIND_BLOCK_COMPLETE,
} Kind;

typedef struct
{
  const char *pattern; /* a star at the end stands for a system call */
  Kind kind;
  int variant; /* an FpWakeKind or FpInterruptKind */
} Rule;

#define INTERRUPT(stem, kind)                                                                      \
  { stem "_entry", KIND_INTERRUPT_ENTRY, kind }, { stem "_exit", KIND_INTERRUPT_EXIT, kind }

static const Rule rules[] = {
  { "sched_switch", KIND_SWITCH },
  { "sched_waking", KIND_WAKE, FP_WAKE_WAKING },
  { "sched_wakeup", KIND_WAKE, FP_WAKE_WAKEUP },
  { "sched_wakeup_new", KIND_WAKE, FP_WAKE_NEW },
  { "sched_process_fork", KIND_FORK },
  { "sched_process_exec", KIND_EXEC },
  { "sched_process_exit", KIND_EXIT },
  { "sys_enter", KIND_SYSCALL_ENTRY },
  { "sys_enter_*", KIND_SYSCALL_ENTRY },
  { "sys_exit", KIND_SYSCALL_EXIT },
  { "sys_exit_*", KIND_SYSCALL_EXIT },
  { "softirq_raise", KIND_SOFTIRQ_RAISE },
  { "block_rq_complete", KIND_BLOCK_COMPLETE },
  INTERRUPT ("irq_handler", FP_INTERRUPT_IRQ),
  INTERRUPT ("softirq", FP_INTERRUPT_SOFTIRQ),
  INTERRUPT ("hrtimer_expire", FP_INTERRUPT_HRTIMER),
  INTERRUPT ("ipi", FP_INTERRUPT_IPI),
  INTERRUPT ("local_timer", FP_INTERRUPT_VECTOR),
  INTERRUPT ("reschedule", FP_INTERRUPT_VECTOR),
  INTERRUPT ("call_function", FP_INTERRUPT_VECTOR),
  INTERRUPT ("call_function_single", FP_INTERRUPT_VECTOR),
  INTERRUPT ("irq_work", FP_INTERRUPT_VECTOR),
  INTERRUPT ("x86_platform_ipi", FP_INTERRUPT_VECTOR),
  INTERRUPT ("thermal_apic", FP_INTERRUPT_VECTOR),
};

static const Rule no_rule = { "", KIND_OTHER };

/* What is known of all events of one name. */
typedef struct
{
  const Rule *rule;
  FpNameId subject; /* the system call or vector in the name */
} Class;

static const Class no_class = { &no_rule };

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
  FP_COLUMN (Class) classes;
  FpIndex class_by_name;
  FpIndex syscall_names;
  FP_COLUMN (Cpu) cpus;
  Cpu any_cpu;
  FpTime first_time;
  gboolean has_wrapped;
  gboolean has_unplaced_switches;
};

/* An event that is being applied. */
typedef struct
{
  const FpTextEvent *event;
  const Class *class;
  FpMoment at;
  FpPayload payload;
  guint32 thread;
} Hit;

/* An FpTask with room for its name. */
typedef struct
{
  FpTask task;
  char comm[FP_COMM_SIZE + 1];
} NamedTask;

FpSlice
fp_tracepoint_get_bare_name (FpSlice name)
{
  const char *colon = fp_slice_find_char (name, ':');
  FpSlice bare = { colon != NULL ? colon + 1 : name.start };

  for (bare.end = bare.start; bare.end < name.end && *bare.end != ':' && *bare.end != '/';)
    bare.end++;
  return bare;
}

static const Rule *
find_rule (FpSlice bare_name, FpSlice *subject)
{
  for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS (rules); rule++)
    {
      FpSlice stem = fp_slice_of (rule->pattern);
      const gboolean is_prefix = fp_slice_take_suffix (&stem, "*");
      const gsize length = fp_slice_length (stem);

      if (is_prefix ? fp_slice_length (bare_name) <= length
                          || memcmp (bare_name.start, stem.start, length) != 0
                    : !fp_slices_equal (bare_name, stem))
        continue;
      *subject = (FpSlice){ bare_name.start + length, bare_name.end };
      if (rule->kind == KIND_INTERRUPT_ENTRY && rule->variant == FP_INTERRUPT_VECTOR)
        *subject = (FpSlice){ bare_name.start, bare_name.end - strlen ("_entry") };
      return rule;
    }
  return &no_rule;
}

gboolean
fp_tracepoint_is_known (FpSlice name)
{
  FpSlice subject;

  return find_rule (fp_tracepoint_get_bare_name (name), &subject) != &no_rule;
}

static const Class *
get_class (FpTracepoints *self, FpSlice name)
{
  const FpNameId id = fp_slice_intern (name, self->builder);
  const guint32 known = fp_index_lookup (&self->class_by_name, id, 0);

  if (G_LIKELY (known != FP_NONE))
    return &self->classes.data[known];

  FpSlice subject = { 0 };
  const Rule *rule = find_rule (fp_tracepoint_get_bare_name (name), &subject);

  fp_index_insert (&self->class_by_name, id, 0, self->classes.len);
  FP_COLUMN_APPEND (self->classes, (Class){ rule, fp_slice_intern (subject, self->builder) });
  return &FP_COLUMN_LAST (self->classes);
}

FpTracepoints *
fp_tracepoints_new (FpBuilder *builder, FpLineWarnings *warnings, const char *machine)
{
  FpTracepoints *self = g_new0 (FpTracepoints, 1);

  self->builder = builder;
  self->scheduler = fp_scheduler_new (builder);
  self->warnings = warnings;
  self->machine = g_strdup (machine);
  return self;
}

static const FpTask *
make_task (NamedTask *named, gint64 tid, gint64 pid, FpSlice comm)
{
  const gsize length = MIN (fp_slice_length (comm), FP_COMM_SIZE);

  if (length > 0)
    memcpy (named->comm, comm.start, length);
  named->comm[length] = '\0';
  named->task = (FpTask){ tid, pid, length > 0 ? named->comm : NULL };
  return &named->task;
}

/* Its tid is -1 where the payload lacks it. */
static const FpTask *
get_task (NamedTask *named, const Hit *hit, const char *tid_key, const char *comm_key)
{
  return make_task (named, fp_payload_get_integer (&hit->payload, tid_key, -1), -1,
                    fp_payload_get (&hit->payload, comm_key));
}

static FpLeave
parse_leave (FpSlice state)
{
  gint64 bits;

  return fp_slice_to_integer (state, &bits)
             ? fp_leave_from_bits (bits, fp_linux_parse_release (NULL))
             : fp_leave_from_letters (state.start);
}

static gboolean
apply_switch (FpTracepoints *self, Hit *hit)
{
  NamedTask prev, next;
  const FpSlice state = fp_payload_get (&hit->payload, "prev_state");

  if (get_task (&prev, hit, "prev_pid", "prev_comm")->tid < 0
      || get_task (&next, hit, "next_pid", "next_comm")->tid < 0 || fp_slice_is_empty (state))
    return FALSE;
  /* perf no longer knows the tid of a thread that has exited. */
  hit->thread
      = fp_scheduler_switch (self->scheduler, hit->at, &prev.task, parse_leave (state), &next.task);
  return TRUE;
}

static gboolean
apply_wake (FpTracepoints *self, const Hit *hit)
{
  NamedTask target;
  const gint64 cpu = fp_payload_get_integer (&hit->payload, "target_cpu", -1);
  const FpWake wake = { hit->class->rule->variant, *get_task (&target, hit, "pid", "comm"),
                        cpu >= 0 && cpu < FP_MAX_CPUS ? cpu : FP_NONE, hit->event->context };

  if (wake.target.tid >= 0 && fp_payload_get_integer (&hit->payload, "success", 1) != 0)
    fp_scheduler_wake (self->scheduler, hit->at, &wake);
  return wake.target.tid >= 0;
}

static gboolean
apply_life (FpTracepoints *self, const Hit *hit)
{
  NamedTask named, child;
  const FpTask *task = get_task (&named, hit, "pid", "comm");

  if (task->tid < 0)
    return FALSE;
  if (hit->class->rule->kind == KIND_FORK)
    fp_scheduler_fork (self->scheduler, hit->at, task,
                       get_task (&child, hit, "child_pid", "child_comm"));
  else if (hit->class->rule->kind == KIND_EXIT)
    fp_scheduler_exit (self->scheduler, hit->at, task);
  else
    {
      g_autofree char *filename = fp_slice_dup (fp_payload_get (&hit->payload, "filename"));

      fp_scheduler_exec (self->scheduler, hit->at, task->tid,
                         fp_payload_get_integer (&hit->payload, "old_pid", task->tid), filename);
    }
  return TRUE;
}

static FpNameId
get_syscall (FpTracepoints *self, const Hit *hit)
{
  const gint64 number = fp_payload_get_integer (&hit->payload, "id", -1);

  if (hit->class->subject != FP_NO_NAME || number < 0)
    return hit->class->subject;

  FpNameId id = fp_index_lookup (&self->syscall_names, number, 0);
  if (id == FP_NONE)
    {
      g_autofree char *name = fp_get_syscall_name (self->machine, number);

      id = fp_builder_intern (self->builder, name, -1);
      fp_index_insert (&self->syscall_names, number, 0, id);
    }
  return id;
}

static void
enter_interrupt (FpTracepoints *self, const Hit *hit)
{
  const FpInterruptKind kind = hit->class->rule->variant;
  FpSlice name = fp_payload_get (&hit->payload, kind == FP_INTERRUPT_IPI ? "text" : "name");

  if (kind == FP_INTERRUPT_IPI && fp_slice_take_prefix (&name, "("))
    fp_slice_take_suffix (&name, ")");
  fp_scheduler_enter_interrupt (
      self->scheduler, hit->at, kind,
      fp_payload_get_integer (&hit->payload, kind == FP_INTERRUPT_SOFTIRQ ? "vec" : "irq", -1),
      kind == FP_INTERRUPT_VECTOR ? hit->class->subject : fp_slice_intern (name, self->builder));
}

static gboolean
needs_payload (const Class *class)
{
  const Kind kind = class->rule->kind;

  return kind != KIND_INTERRUPT_EXIT && kind != KIND_BLOCK_COMPLETE && class->subject == FP_NO_NAME
         && (kind != KIND_INTERRUPT_ENTRY || class->rule->variant != FP_INTERRUPT_HRTIMER);
}

/* Fails if a field that the event needs is missing. */
static gboolean
apply (FpTracepoints *self, Hit *hit)
{
  hit->payload.n_fields = 0;
  if (needs_payload (hit->class))
    fp_payload_parse (&hit->payload, fp_slice_of (hit->class->rule->pattern), hit->event->payload);
  switch (hit->class->rule->kind)
    {
    case KIND_SWITCH:
      return apply_switch (self, hit);
    case KIND_WAKE:
      return apply_wake (self, hit);
    case KIND_FORK:
    case KIND_EXEC:
    case KIND_EXIT:
      return apply_life (self, hit);
    case KIND_SYSCALL_ENTRY:
      fp_scheduler_enter_syscall (self->scheduler, hit->at, get_syscall (self, hit));
      break;
    case KIND_SYSCALL_EXIT:
      fp_scheduler_exit_syscall (self->scheduler, hit->at, get_syscall (self, hit));
      break;
    case KIND_INTERRUPT_ENTRY:
      enter_interrupt (self, hit);
      break;
    case KIND_INTERRUPT_EXIT:
      fp_scheduler_exit_interrupt (self->scheduler, hit->at, hit->class->rule->variant);
      break;
    case KIND_SOFTIRQ_RAISE:
      fp_scheduler_raise_softirq (self->scheduler, hit->at,
                                  fp_payload_get_integer (&hit->payload, "vec", -1));
      break;
    case KIND_BLOCK_COMPLETE:
      fp_scheduler_complete_block_request (self->scheduler, hit->at);
      break;
    case KIND_OTHER:
      break;
    }
  return TRUE;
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
  NamedTask current;
  Hit hit;

  if (!self->any_cpu.has_events)
    self->first_time = event->time;
  fp_builder_count_events (self->builder, 1, event->time, event->time);
  fp_builder_get_capture (self->builder)->timed |= event->has_time;
  pass_time (self, &self->any_cpu, (FpMoment){ event->time, FP_NONE });

  hit.event = event;
  hit.at = (FpMoment){ event->time, event->cpu };
  hit.class = fp_slice_is_empty (event->payload) ? &no_class : get_class (self, event->name);
  make_task (&current, event->tid, event->pid, event->comm);
  if (!is_placed)
    {
      self->has_unplaced_switches |= hit.class->rule->kind == KIND_SWITCH;
      return fp_scheduler_get_thread (self->scheduler, &current.task, event->time);
    }

  pass_time (self, get_cpu (self, event->cpu), hit.at);
  /* After an exec in another thread, the line already has the tid that the thread takes over. */
  if (hit.class->rule->kind == KIND_EXEC && apply (self, &hit))
    return fp_scheduler_set_current (self->scheduler, hit.at, &current.task);
  hit.thread = fp_scheduler_set_current (self->scheduler, hit.at, &current.task);
  if (hit.class->rule->kind != KIND_OTHER && !apply (self, &hit))
    fp_line_warnings_add (self->warnings, line, _ ("The fields of %s are not understood."),
                          hit.class->rule->pattern);
  return hit.thread;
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
  g_free (self);
}
