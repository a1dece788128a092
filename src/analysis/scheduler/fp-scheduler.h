/* Turns a kernel's scheduler, system-call and interrupt events into thread states, wake-ups and CPU
 * timelines, by the rules in docs/thread-states.md. It knows no file format. Call it in order of
 * time, with one scheduler for a host. */
#pragma once

#include "model/fp-builder.h"

#define FP_MAX_CPUS 8192
#define FP_COMM_SIZE 16

typedef struct FpScheduler FpScheduler;

/* When and where an event happened. One on a CPU past FP_MAX_CPUS is ignored. */
typedef struct
{
  FpTime time;
  guint32 cpu;
} FpMoment;

/* As the kernel numbers it. Tid 0 is the idle task, which is no thread. */
typedef struct
{
  gint64 tid;
  gint64 pid;       /* -1 where unknown */
  const char *comm; /* up to a NUL or FP_COMM_SIZE bytes; NULL where unknown */
} FpTask;

/* Why a task left its CPU. */
typedef enum
{
  FP_LEAVE_RUNNABLE,
  FP_LEAVE_BLOCKED,
  FP_LEAVE_DEAD,
} FpLeave;

#define FP_LINUX(major, minor) ((major)*1000 + (minor))

/* FP_LINUX() of a release such as "6.1.0-13-amd64". NULL or nonsense gives a recent kernel's. */
guint fp_linux_parse_release (const char *release);

/* From sched_switch's prev_state, as a number or as "R+", "S" or "D|K". */
FpLeave fp_leave_from_bits (gint64 prev_state, guint linux_version);
FpLeave fp_leave_from_letters (const char *prev_state);

typedef enum
{
  FP_WAKE_WAKING, /* sched_waking or sched_ttwu, which fire in the waker's context */
  FP_WAKE_WAKEUP, /* sched_wakeup, which may fire on the target's CPU */
  FP_WAKE_NEW,    /* sched_wakeup_new */
} FpWakeKind;

/* What an event's own flags say of its context, where the tracer records any. */
typedef enum
{
  FP_CONTEXT_UNKNOWN,
  FP_CONTEXT_TASK,
  FP_CONTEXT_INTERRUPT,
} FpContext;

typedef struct
{
  FpWakeKind kind;
  FpTask target;
  guint32 target_cpu; /* or FP_NONE */
  FpContext context;
} FpWake;

typedef enum
{
  FP_INTERRUPT_IRQ,     /* a device's handler, with its number and name */
  FP_INTERRUPT_VECTOR,  /* one of the CPU's own, such as "local_timer" or "reschedule" */
  FP_INTERRUPT_IPI,     /* one that the trace calls an IPI */
  FP_INTERRUPT_SOFTIRQ, /* with its number */
  FP_INTERRUPT_HRTIMER,
  FP_N_INTERRUPT_KINDS
} FpInterruptKind;

FpScheduler *fp_scheduler_new (FpBuilder *builder);

/* Gives the builder the states, and frees the scheduler. Count the builder's events first.
 * Without a single switch, there are no states. */
void fp_scheduler_finish (FpScheduler *scheduler);

/* The builder's thread for the task, or FP_NONE for the idle task. */
guint32 fp_scheduler_get_thread (FpScheduler *scheduler, const FpTask *task, FpTime time);

/* The thread that last had `tid`, or FP_NONE. */
guint32 fp_scheduler_find_thread (const FpScheduler *scheduler, gint64 tid);

/* FP_NONE if the CPU idles, or its thread is not known. */
guint32 fp_scheduler_get_current (const FpScheduler *scheduler, guint32 cpu);
gboolean fp_scheduler_is_on_cpu (const FpScheduler *scheduler, guint32 thread);

/* For an event that names the task in which it happened, before the call for the event itself.
 * Returns what fp_scheduler_get_thread() does. */
guint32 fp_scheduler_set_current (FpScheduler *scheduler, FpMoment at, const FpTask *task);

/* Returns the thread of `prev`. */
guint32 fp_scheduler_switch (
    FpScheduler *scheduler, FpMoment at, const FpTask *prev, FpLeave leave, const FpTask *next);
void fp_scheduler_wake (FpScheduler *scheduler, FpMoment at, const FpWake *wake);

/* Returns the child's thread. */
guint32
fp_scheduler_fork (FpScheduler *scheduler, FpMoment at, const FpTask *parent, const FpTask *child);

/* `old_tid` differs from `tid` when a thread other than the main one calls exec. */
void fp_scheduler_exec (
    FpScheduler *scheduler, FpMoment at, gint64 tid, gint64 old_tid, const char *filename);
/* A birth from before the loaded range, which tells no state. */
guint32 fp_scheduler_recall_fork (FpScheduler *scheduler,
                                  FpTime time,
                                  const FpTask *parent,
                                  const FpTask *child);

void fp_scheduler_exit (FpScheduler *scheduler, FpMoment at, const FpTask *task);

/* A task in a list of all that exist. Returns its thread. */
guint32
fp_scheduler_dump (FpScheduler *scheduler, FpTime time, const FpTask *task, gboolean is_asleep);

/* Any `name` may be FP_NO_NAME. */
void fp_scheduler_enter_syscall (FpScheduler *scheduler, FpMoment at, FpNameId name);
void fp_scheduler_exit_syscall (FpScheduler *scheduler, FpMoment at, FpNameId name);
void fp_scheduler_enter_interrupt (
    FpScheduler *scheduler, FpMoment at, FpInterruptKind kind, gint64 number, FpNameId name);
void fp_scheduler_exit_interrupt (FpScheduler *scheduler, FpMoment at, FpInterruptKind kind);
void fp_scheduler_raise_softirq (FpScheduler *scheduler, FpMoment at, gint64 number);
void fp_scheduler_complete_block_request (FpScheduler *scheduler, FpMoment at);

/* For any other event: states are known from the first event to the last. */
void fp_scheduler_pass_time (FpScheduler *scheduler, FpMoment at);

/* The CPU's events are missing from `at.time` to `until`. A CPU of FP_NONE means all of them. */
void fp_scheduler_lose (FpScheduler *scheduler, FpMoment at, FpTime until);
