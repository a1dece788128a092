/* The kernel's scheduler, system-call and interrupt events, in no file format's terms. */
#pragma once

#include "model/fp-names.h"

#define FP_MAX_CPUS 8192
#define FP_COMM_SIZE 16

/* When and where an event happened. One on a CPU past FP_MAX_CPUS is ignored. */
typedef struct
{
  FpTime time;
  guint32 cpu;
} FpMoment;

/* As the kernel numbers it. Tid 0 is the idle task, which is no thread. */
typedef struct
{
  gint64 tid;              /* -1 where unknown */
  gint64 pid;              /* likewise */
  char comm[FP_COMM_SIZE]; /* with no NUL if it fills them; empty where unknown */
  gboolean is_comm_cut;    /* the name may go on */
} FpTask;

/* Why a task left its CPU. */
typedef enum
{
  FP_LEAVE_RUNNABLE,
  FP_LEAVE_BLOCKED,
  FP_LEAVE_DEAD,
  FP_LEAVE_DEAD_OR_PARKED, /* dead before Linux 4.14, and parked since */
} FpLeave;

#define FP_LINUX(major, minor) ((major)*1000 + (minor))
#define FP_LINUX_UNKNOWN G_MAXUINT

/* FP_LINUX() of a release such as "6.1.0-13-amd64". `release` may be NULL. */
guint fp_linux_parse_release (const char *release);

/* From sched_switch's prev_state, as a number or as "R+", "S" or "D|K". */
FpLeave fp_leave_from_bits (gint64 prev_state, guint linux_version);
FpLeave fp_leave_from_letters (const char *prev_state, guint linux_version);

/* What an event's own flags say of where it fired, if the tracer records any. */
typedef enum
{
  FP_CONTEXT_UNKNOWN,
  FP_CONTEXT_TASK,
  FP_CONTEXT_SOFTIRQ,
  FP_CONTEXT_HARDIRQ,
} FpContext;

/* From a tracepoint's common_flags, or -1. */
static inline FpContext
fp_context_from_flags (gint64 flags)
{
  const gint64 hardirq_or_nmi = 0x48, softirq = 0x10;

  return flags < 0                       ? FP_CONTEXT_UNKNOWN
         : (flags & hardirq_or_nmi) != 0 ? FP_CONTEXT_HARDIRQ
         : (flags & softirq) != 0        ? FP_CONTEXT_SOFTIRQ
                                         : FP_CONTEXT_TASK;
}

typedef enum
{
  FP_INTERRUPT_IRQ,     /* a device's handler, with its number and name */
  FP_INTERRUPT_VECTOR,  /* one of the CPU's own, such as "local_timer" or "reschedule" */
  FP_INTERRUPT_IPI,     /* one that the trace calls an IPI */
  FP_INTERRUPT_SOFTIRQ, /* with its number */
  FP_INTERRUPT_HRTIMER,
  FP_N_INTERRUPT_KINDS
} FpInterruptKind;

/* Each names the member of FpKernelEvent that it fills. */
typedef enum
{
  FP_KERNEL_OTHER,           /* none: it tells only the time, and who runs */
  FP_KERNEL_SWITCH,          /* context_switch */
  FP_KERNEL_WAKING,          /* wake: sched_waking or sched_ttwu, fired by the waker */
  FP_KERNEL_WAKEUP,          /* wake: sched_wakeup, which may fire on the target's CPU */
  FP_KERNEL_WAKEUP_NEW,      /* wake */
  FP_KERNEL_FORK,            /* fork */
  FP_KERNEL_EXEC,            /* exec */
  FP_KERNEL_EXIT,            /* exit */
  FP_KERNEL_LISTING,         /* listing: one task in a list of all that exist */
  FP_KERNEL_SYSCALL_ENTRY,   /* syscall */
  FP_KERNEL_SYSCALL_EXIT,    /* syscall */
  FP_KERNEL_INTERRUPT_ENTRY, /* interrupt */
  FP_KERNEL_INTERRUPT_EXIT,  /* interrupt, of which only the kind counts */
  FP_KERNEL_SOFTIRQ_RAISE,   /* interrupt, of which only the number counts */
  FP_KERNEL_BLOCK_COMPLETE,  /* none */
} FpKernelEventKind;

typedef struct
{
  FpKernelEventKind kind;
  FpMoment at;
  FpContext context;
  FpTask current; /* in which it fired; its tid is -1 where the tracer does not say */
  /* `current` has the ids of the tracer's own pid namespace, as perf gives them. */
  gboolean has_local_ids;
  union
  {
    struct
    {
      FpTask prev;
      FpTask next;
      FpLeave leave;
    } context_switch;
    struct
    {
      FpTask target;
      guint32 target_cpu; /* or FP_NONE */
    } wake;
    struct
    {
      FpTask parent;
      FpTask child;
    } fork;
    struct
    {
      gint64 tid;
      gint64 old_tid; /* differs when a thread other than the main one calls exec */
      const char *filename;
    } exec;
    FpTask exit;
    struct
    {
      FpTask task;
      gint64 parent_pid; /* or -1 */
      gboolean is_asleep;
    } listing;
    FpNameId syscall; /* or FP_NO_NAME */
    struct
    {
      FpInterruptKind kind;
      gint64 number; /* or -1 */
      FpNameId name; /* or FP_NO_NAME */
    } interrupt;
  };
} FpKernelEvent;

/* What the name of one of the kernel's tracepoints tells. */
typedef struct
{
  FpKernelEventKind kind;
  FpInterruptKind interrupt;
  /* The part of the name that is a system call's or a vector's, if any. */
  gsize subject_offset;
  gsize subject_length;
} FpTracepoint;

/* `name` is the kernel's own, without its system: "sched_switch". */
FpTracepoint fp_tracepoint_classify (const char *name, gsize length);
