/* Takes the events of perf and ftrace to the scheduler. */
#pragma once

#include "readers/text/fp-payload.h"
#include "readers/text/fp-text-reader.h"
#include "scheduler/fp-scheduler.h"

/* One event, as it stands in its line. */
typedef struct
{
  FpTime time;
  gboolean has_time;
  guint32 cpu;  /* or FP_NONE */
  gint64 pid;   /* or -1 */
  gint64 tid;   /* or -1 */
  FpSlice comm; /* empty where unknown */
  gboolean is_comm_cut;
  FpContext context;
  FpSlice name; /* with or without its system: "sched:sched_switch" */
  FpSlice payload;
  gint64 period;           /* or -1 */
  const FpPayload *fields; /* of a binary record, which has no `payload`; or NULL */
} FpTextEvent;

#define FP_TEXT_EVENT_INIT ((FpTextEvent){ .cpu = FP_NONE, .pid = -1, .tid = -1, .period = -1 })

/* "sched:sched_switch/call-graph=no/" gives "sched_switch". */
FpSlice fp_tracepoint_get_bare_name (FpSlice name);

/* Whether thread states depend on the event of that name. */
gboolean fp_tracepoint_is_known (FpSlice name);

typedef struct FpTracepoints FpTracepoints;

/* What perf says before its events. Any may be NULL. */
typedef struct
{
  const char *machine; /* as `uname -m` prints it */
  const char *release;
  const char *command;
} FpPerfHeader;

/* `perf` is NULL for ftrace. */
FpTracepoints *
fp_tracepoints_new (FpBuilder *builder, FpLineWarnings *warnings, const FpPerfHeader *perf);

FpScheduler *fp_tracepoints_get_scheduler (FpTracepoints *self);
FpProcessNotes *fp_tracepoints_get_process_notes (FpTracepoints *self);

/* Gives the builder the states, and frees `self`. */
void fp_tracepoints_finish (FpTracepoints *self);

/* Counts the event, which need not be a tracepoint. Returns the thread in which it happened, or
 * FP_NONE for the idle task or a task with no tid. `line` is 0 for a binary record. */
guint32 fp_tracepoints_add (FpTracepoints *self, const FpTextEvent *event, guint64 line);

/* Events were lost between the CPU's last event and its next. `cpu` may be FP_NONE, and `n_events`
 * is 0 where unknown. */
void fp_tracepoints_add_loss (FpTracepoints *self, guint32 cpu, guint64 n_events);

/* The buffers wrapped: each CPU's events are missing until its first. */
void fp_tracepoints_add_overwritten (FpTracepoints *self, guint64 n_events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpTracepoints, fp_tracepoints_finish)
