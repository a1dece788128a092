#include "readers/ctf/fp-ctf-table.h"

#include <fnmatch.h>
#include <string.h>

/* Names and paths are globs. Alternatives are separated by `|`, the preferred one first. GLib's
 * matcher will not do, as it aborts on a name that is not UTF-8. */

typedef struct
{
  const char *paths;
  FpCtfSlot slot;
  FpCtfValueType type;
  guint n_slots; /* if not 0, each field that matches takes the next of this many slots */
} FieldRow;

typedef struct
{
  const char *names;
  FpCtfKind kind;
  const FieldRow *fields;
} EventRow;

#define FIELDS(...) ((const FieldRow[]){ __VA_ARGS__, { NULL } })

/* Loaded from every event that has them. */
static const FieldRow context_rows[] = {
  { "context.vtid|context.tid|payload.perf_tid", FP_CTF_SLOT_TID },
  { "context.vpid|context.pid|payload.perf_pid", FP_CTF_SLOT_PID },
  { "context.procname", FP_CTF_SLOT_PROCNAME, FP_CTF_COMM },
  { "context.perf_thread_*", FP_CTF_SLOT_COUNTER, FP_CTF_INTEGER, FP_CTF_MAX_COUNTERS },
  { "context.tid|payload.common_pid|payload.perf_tid", FP_CTF_SLOT_HOST_TID },
  { "context.pid|payload.perf_pid", FP_CTF_SLOT_HOST_PID },
  { "context.pid_ns", FP_CTF_SLOT_PID_NS },
  { "payload.perf_cpu", FP_CTF_SLOT_CPU },
  { "payload.common_flags", FP_CTF_SLOT_FLAGS },
  { "payload.perf_ip", FP_CTF_SLOT_IP },
  { "payload.perf_period", FP_CTF_SLOT_PERIOD },
  { "context.callstack_kernel|payload.perf_callchain", FP_CTF_SLOT_KERNEL_STACK, FP_CTF_INTEGERS },
  { "context.callstack_user", FP_CTF_SLOT_USER_STACK, FP_CTF_INTEGERS },
  { NULL },
};

static const FieldRow call_rows[] = {
  { "payload.addr", FP_CTF_SLOT_ADDRESS },
  { "payload.call_site", FP_CTF_SLOT_CALL_SITE },
  { NULL },
};

static const FieldRow mapping_rows[] = {
  { "payload.baddr", FP_CTF_SLOT_ADDRESS },
  { "payload.memsz", FP_CTF_SLOT_SIZE },
  { "payload.is_pic", FP_CTF_SLOT_IS_PIC },
  { "payload.path|payload.filename", FP_CTF_SLOT_NAME, FP_CTF_TEXT },
  { "payload.build_id", FP_CTF_SLOT_BUILD_ID, FP_CTF_INTEGERS },
  { NULL },
};

/* What LTTng calls a tid, the kernel's own tracepoints, and so perf, call a pid. */

static const FieldRow switch_rows[] = {
  { "payload.prev_tid|payload.prev_pid", FP_CTF_SLOT_SUBJECT_TID },
  { "payload.prev_comm", FP_CTF_SLOT_SUBJECT_COMM, FP_CTF_COMM },
  { "payload.prev_state", FP_CTF_SLOT_STATE },
  { "payload.next_tid|payload.next_pid", FP_CTF_SLOT_OBJECT_TID },
  { "payload.next_comm", FP_CTF_SLOT_OBJECT_COMM, FP_CTF_COMM },
  { NULL },
};

static const FieldRow task_rows[] = {
  { "payload.tid|payload.pid", FP_CTF_SLOT_SUBJECT_TID },
  { "payload.comm", FP_CTF_SLOT_SUBJECT_COMM, FP_CTF_COMM },
  { "payload.target_cpu", FP_CTF_SLOT_NUMBER },
  { "payload.success", FP_CTF_SLOT_STATE },
  { "payload.old_tid|payload.old_pid", FP_CTF_SLOT_OBJECT_TID },
  { "payload.filename", FP_CTF_SLOT_NAME, FP_CTF_TEXT },
  { NULL },
};

static const FieldRow fork_rows[] = {
  { "payload.parent_tid|payload.parent_pid", FP_CTF_SLOT_SUBJECT_TID },
  { "payload.parent_pid", FP_CTF_SLOT_SUBJECT_PID },
  { "payload.parent_comm", FP_CTF_SLOT_SUBJECT_COMM, FP_CTF_COMM },
  { "payload.child_tid|payload.child_pid", FP_CTF_SLOT_OBJECT_TID },
  { "payload.child_pid", FP_CTF_SLOT_OBJECT_PID },
  { "payload.child_comm", FP_CTF_SLOT_OBJECT_COMM, FP_CTF_COMM },
  { "payload.child_ns_inum", FP_CTF_SLOT_SUBJECT_NS },
  { "payload.vtids", FP_CTF_SLOT_VTIDS, FP_CTF_INTEGERS },
  { NULL },
};

static const FieldRow dump_rows[] = {
  { "payload.tid", FP_CTF_SLOT_SUBJECT_TID },
  { "payload.pid", FP_CTF_SLOT_SUBJECT_PID },
  { "payload.ppid", FP_CTF_SLOT_OBJECT_PID },
  { "payload.name|payload.comm", FP_CTF_SLOT_SUBJECT_COMM, FP_CTF_COMM },
  { "payload.status", FP_CTF_SLOT_STATE },
  { "payload.vtid", FP_CTF_SLOT_OBJECT_TID },
  { "payload.ns_inum", FP_CTF_SLOT_SUBJECT_NS },
  { "payload.ns_level", FP_CTF_SLOT_NUMBER },
  { NULL },
};

static const FieldRow interrupt_rows[] = {
  { "payload.irq|payload.vec", FP_CTF_SLOT_NUMBER },
  { "payload.name|payload.reason", FP_CTF_SLOT_NAME, FP_CTF_TEXT },
  { NULL },
};

static const FieldRow numbered_syscall_rows[] = {
  { "payload.id", FP_CTF_SLOT_NUMBER },
  { NULL },
};

/* Headers lie in variants, whose names have changed, or at the top in the inet_sock_local events.
 */
static const FieldRow packet_rows[] = {
  { "payload.skbaddr", FP_CTF_SLOT_ADDRESS },
  { "payload.name", FP_CTF_SLOT_NAME, FP_CTF_TEXT },
  { "payload.sk", FP_CTF_SLOT_SOCKET },
  { "payload*.saddr", FP_CTF_SLOT_SOURCE, FP_CTF_INTEGERS },
  { "payload*.daddr", FP_CTF_SLOT_DESTINATION, FP_CTF_INTEGERS },
  { "payload*.source_port|payload*.source", FP_CTF_SLOT_SOURCE_PORT },
  { "payload*.dest_port|payload*.dest", FP_CTF_SLOT_DESTINATION_PORT },
  { "payload.*.*_len", FP_CTF_SLOT_SIZE }, /* IPv4's tot_len and IPv6's payload_len */
  { "payload.*.id", FP_CTF_SLOT_IP_ID },
  { "payload.*.ihl", FP_CTF_SLOT_IP_HEADER_WORDS },
  { "payload.*.frag_off", FP_CTF_SLOT_FRAGMENT },
  { "payload*.seq", FP_CTF_SLOT_SEQUENCE },
  { "payload*.ack_seq", FP_CTF_SLOT_ACKNOWLEDGEMENT },
  { "payload.*.data_offset", FP_CTF_SLOT_TCP_HEADER_WORDS },
  { "payload*.flags", FP_CTF_SLOT_TCP_FLAGS },
  { "payload*.window*", FP_CTF_SLOT_WINDOW },
  { "payload.*udp.len", FP_CTF_SLOT_UDP_LENGTH },
  { "payload.*udp.check", FP_CTF_SLOT_UDP_CHECKSUM },
  { NULL },
};

/* The first row that matches applies. */
static const EventRow event_rows[] = {
  { "lttng_ust_cyg_profile*:func_entry", FP_CTF_CALL_ENTRY, call_rows },
  { "lttng_ust_cyg_profile*:func_exit", FP_CTF_CALL_EXIT, call_rows },
  { "lttng_ust_statedump:start", FP_CTF_DUMP_BEGIN },
  { "lttng_ust_statedump:end", FP_CTF_DUMP_END },
  { "lttng_ust_statedump:procname", FP_CTF_PROCESS_NAME,
    FIELDS ({ "payload.procname", FP_CTF_SLOT_NAME, FP_CTF_TEXT }) },
  { "lttng_ust_statedump:bin_info|lttng_ust_dl:dlopen|lttng_ust_dl:dlmopen", FP_CTF_MAP,
    mapping_rows },
  { "lttng_ust_lib:load", FP_CTF_LIBRARY_LOAD, mapping_rows },
  { "lttng_ust_lib:unload", FP_CTF_LIBRARY_UNLOAD, mapping_rows },
  { "lttng_ust_dl:dlclose", FP_CTF_DLCLOSE, mapping_rows },
  { "lttng_ust_statedump:build_id|lttng_ust_dl:build_id|lttng_ust_lib:build_id", FP_CTF_BUILD_ID,
    mapping_rows },
  { "lttng_ust_statedump:debug_link|lttng_ust_dl:debug_link|lttng_ust_lib:debug_link",
    FP_CTF_DEBUG_LINK, mapping_rows },
  { "lttng_ust_statedump:*|lttng_ust_lib:*|lttng_ust_dl:*", FP_CTF_TRACER },
  { "sched_switch|sched:sched_switch", FP_CTF_SWITCH, switch_rows },
  { "sched_waking|sched:sched_waking|sched_ttwu", FP_CTF_WAKING, task_rows },
  { "sched_wakeup|sched:sched_wakeup", FP_CTF_WAKEUP, task_rows },
  { "sched_wakeup_new|sched:sched_wakeup_new", FP_CTF_WAKEUP_NEW, task_rows },
  { "sched_process_fork|sched:sched_process_fork", FP_CTF_FORK, fork_rows },
  { "sched_process_exec|sched:sched_process_exec", FP_CTF_EXEC, task_rows },
  { "sched_process_exit|sched:sched_process_exit", FP_CTF_EXIT, task_rows },
  { "lttng_statedump_process_state", FP_CTF_TASK_STATE, dump_rows },
  { "lttng_statedump_process_pid_ns|perf_comm", FP_CTF_TASK_IDS, dump_rows },
  { "raw_syscalls:sys_enter|*syscall_entry_unknown|sys_unknown|compat_sys_unknown",
    FP_CTF_SYSCALL_ENTRY, numbered_syscall_rows },
  { "raw_syscalls:sys_exit|*syscall_exit_unknown", FP_CTF_SYSCALL_EXIT, numbered_syscall_rows },
  { "syscall_entry_*|compat_syscall_entry_*|sys_*|compat_sys_*|syscalls:sys_enter_*",
    FP_CTF_SYSCALL_ENTRY },
  { "syscall_exit_*|compat_syscall_exit_*|exit_syscall|syscalls:sys_exit_*", FP_CTF_SYSCALL_EXIT },
  { "irq_handler_entry|irq:irq_handler_entry", FP_CTF_IRQ_ENTRY, interrupt_rows },
  { "irq_handler_exit|irq:irq_handler_exit", FP_CTF_IRQ_EXIT },
  { "x86_irq_vectors_*_entry|irq_vectors:*_entry", FP_CTF_VECTOR_ENTRY },
  { "x86_irq_vectors_*_exit|irq_vectors:*_exit", FP_CTF_VECTOR_EXIT },
  { "ipi_entry|ipi:ipi_entry", FP_CTF_IPI_ENTRY, interrupt_rows },
  { "ipi_exit|ipi:ipi_exit", FP_CTF_IPI_EXIT },
  { "softirq_entry|irq?softirq_entry", FP_CTF_SOFTIRQ_ENTRY, interrupt_rows },
  { "softirq_exit|irq?softirq_exit", FP_CTF_SOFTIRQ_EXIT },
  { "softirq_raise|irq?softirq_raise", FP_CTF_SOFTIRQ_RAISE, interrupt_rows },
  { "hrtimer_expire_entry|timer?hrtimer_expire_entry", FP_CTF_HRTIMER_ENTRY },
  { "hrtimer_expire_exit|timer?hrtimer_expire_exit", FP_CTF_HRTIMER_EXIT },
  { "block_rq_complete|block:block_rq_complete|block_bio_complete|block:block_bio_complete",
    FP_CTF_BLOCK_COMPLETION },
  { "net_dev_queue|inet_sock_local_out", FP_CTF_SEND, packet_rows },
  { "net_if_receive_skb|netif_receive_skb|inet_sock_local_in", FP_CTF_RECEIVE, packet_rows },
  { "*", FP_CTF_OTHER },
};

/* In a UTF-8 locale fnmatch() converts both strings first, and a kernel has hundreds of events. */
static gboolean
matches (const char *glob, const char *name)
{
  return strncmp (glob, name, strcspn (glob, "*?[")) == 0 && fnmatch (glob, name, 0) == 0;
}

static const EventRow *
find_event_row (const char *name)
{
  for (const EventRow *row = event_rows;; row++)
    {
      g_auto (GStrv) globs = g_strsplit (row->names, "|", -1);
      for (guint i = 0; globs[i] != NULL; i++)
        if (matches (globs[i], name))
          return row;
    }
}

FpCtfKind
fp_ctf_find_kind (const char *event_name)
{
  return find_event_row (event_name)->kind;
}

static void
bind_field (FpCtfEventClass *self, guint slot, FpCtfValueType type, const char *path, guint field)
{
  if (self->words[slot] == FP_CTF_NO_WORD)
    {
      self->words[slot] = self->n_words;
      self->paths[slot] = g_strdup (path);
      self->n_words += type == FP_CTF_COMM ? 2 : 1;
    }
  const FpCtfBinding binding = { field, self->words[slot], type };
  g_array_append_val (self->bindings, binding);
}

static void
bind_row (FpCtfEventClass *self, const FieldRow *row, const FpCtfField *fields, guint n_fields)
{
  g_auto (GStrv) globs = g_strsplit (row->paths, "|", -1);
  const FpCtfValueType type = row->type == FP_CTF_COMM ? FP_CTF_TEXT : row->type;
  guint n_bound = 0;

  for (guint g = 0; globs[g] != NULL && self->words[row->slot] == FP_CTF_NO_WORD; g++)
    for (guint i = 0; i < n_fields; i++)
      {
        if (fields[i].type != type || !matches (globs[g], fields[i].path))
          continue;
        if (row->n_slots == 0)
          bind_field (self, row->slot, row->type, fields[i].path, i);
        else if (n_bound < row->n_slots)
          bind_field (self, row->slot + n_bound++, row->type, fields[i].path, i);
        else
          self->has_excess_fields = TRUE;
      }
}

FpCtfEventClass *
fp_ctf_event_class_new (const char *name, const FpCtfField *fields, guint n_fields)
{
  FpCtfEventClass *self = g_new0 (FpCtfEventClass, 1);
  const EventRow *event_row = find_event_row (name);

  self->name = g_strdup (name);
  self->kind = event_row->kind;
  self->bindings = g_array_new (FALSE, FALSE, sizeof (FpCtfBinding));
  memset (self->words, FP_CTF_NO_WORD, sizeof self->words);

  for (const FieldRow *row = event_row->fields; row != NULL && row->paths != NULL; row++)
    bind_row (self, row, fields, n_fields);
  for (const FieldRow *row = context_rows; row->paths != NULL; row++)
    bind_row (self, row, fields, n_fields);
  return self;
}

void
fp_ctf_event_class_free (FpCtfEventClass *event_class)
{
  for (guint slot = 0; slot < FP_CTF_N_SLOTS; slot++)
    g_free (event_class->paths[slot]);
  g_array_unref (event_class->bindings);
  g_free (event_class->name);
  g_free (event_class);
}
