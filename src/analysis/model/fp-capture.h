/* A capture is what was read of one host, on that host's own clock. FpBuilder fills it; after that
 * it never changes, so any thread reads its fields without a lock. */
#pragma once

#include "base/fp-column.h"
#include "model/fp-call-graph.h"
#include "model/fp-names.h"
#include "model/fp-network.h"
#include "model/fp-state.h"

#define FP_MAX_STACK_DEPTH 1000000

typedef guint32 FpFrameId;
typedef guint32 FpStackId;

#define FP_EMPTY_STACK 0

/* The real event types that Flamepath measures itself. */
#define FP_TYPE_TIME "time"
#define FP_TYPE_CPU "cpu"
#define FP_TYPE_OFF_CPU "off_cpu"
#define FP_TYPE_CALLS "calls"
#define FP_TYPE_SAMPLES "samples"
#define FP_TYPE_BASELINE "baseline" /* the first of two columns of folded stacks */

typedef enum
{
  FP_UNIT_COUNT,
  FP_UNIT_NANOSECONDS
} FpUnit;

/* Something that was measured. A stored value v means v / 10^scale. */
typedef struct
{
  char *name;
  char *long_name; /* never translated, since exports hold it */
  FpUnit unit;
  guint scale;
} FpRealType;

/* A profile's `event:` line. The strings are sanitised. */
typedef struct
{
  char *name;
  char *long_name; /* or NULL */
  char *formula;   /* NULL where the line only gives a long name */
} FpTypeDefinition;

/* An executable or library, as the trace describes it. The strings are the trace's own bytes. */
typedef struct
{
  char *path;
  char *build_id;   /* lower-case hexadecimal, or NULL */
  char *debug_link; /* or NULL */
} FpBinary;

/* A name, or an address that FpFunctions will name. A name with a file offset only stands in for
 * the one that the binary has there. */
typedef struct
{
  FpNameId name;
  FpNameId file;            /* the source file, where the input gives it */
  guint32 binary;           /* FP_NONE where no mapping holds the address */
  guint32 process;          /* FP_NONE for a name or a kernel address */
  guint64 address;          /* as the process saw it; 0 in a frame that has a name */
  guint64 file_offset;      /* in the binary, where the input tells that and no load bias; or 0 */
  guint64 load_bias;        /* address - load_bias is the address that `nm` shows */
  guint8 is_return_address; /* from a sampled stack: the call is the instruction before */
} FpFrame;

/* A node of the trie of stacks. A parent's id is less than its children's. */
typedef struct
{
  FpStackId parent;
  FpFrameId frame;
  guint32 depth; /* 0 for FP_EMPTY_STACK */
} FpStack;

typedef enum
{
  FP_STEP_ENTRY,    /* one call begins: the stack is a child of the one before */
  FP_STEP_EXIT,     /* one call ends: the stack is the parent of the one before */
  FP_STEP_INFERRED, /* any change. Calls that begin here have time, but no count */
} FpStepKind;

typedef struct
{
  guint32 stack : 30;
  guint32 kind : 2;
} FpStep;

/* A stack timeline: from times[i] until times[i + 1] the stack is steps[i].stack. Times never
 * decrease, and the last stack is empty. */
typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (FpStep) steps;
  /* Empty, or for each step the reading of each of the capture's `counter_types`. */
  FP_COLUMN (gint64) counters;
  guint32 max_depth;
  gboolean has_uncounted_calls; /* whether an inferred step may begin a call */
} FpLane;

/* One weight on one stack. A sample with several weights takes several rows. */
typedef struct
{
  gint64 weight;
  FpStackId stack;
  guint16 type;       /* among the capture's types */
  guint16 count_type; /* a type that gains 1 as well, or FP_NO_TYPE */
} FpSample;

#define FP_NO_TYPE G_MAXUINT16

/* In order of time. In a capture that is not `timed`, every time is 0. */
typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (FpSample) rows;
} FpSamples;

typedef struct
{
  /* The system call or interrupt, as an FpNameId; in FP_STATE_PREEMPTED, the CPU waited for; in a
   * blocked state, an index into the thread's `wakeups`. FP_NONE where unknown. */
  guint32 detail;
  guint8 state; /* FpState */
} FpStateChange;

/* From times[i] on, changes[i] holds. Before the first the state is unknown. */
typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (FpStateChange) changes;
} FpStates;

/* Whether the trace proves a wake-up's waker, and if not, which events would have. */
typedef enum
{
  FP_WAKER_RECORDED,
  /* It ran the network softirq with no device's interrupt before, as a sender over loopback does.
   * softirq_raise would tell. */
  FP_WAKER_GUESSED_LOOPBACK,
  /* It was on the CPU, but may only have been interrupted. Timer and interrupt events would tell.
   */
  FP_WAKER_GUESSED_UNINTERRUPTED,
} FpWakerEvidence;

/* What ended a wait. The blocked state before it names the kind of cause. */
typedef struct
{
  FpTime time;
  guint32 waker;   /* the thread that caused it, or FP_NONE */
  guint32 cpu;     /* on which it happened, or FP_NONE */
  FpNameId source; /* the interrupt in which it happened, or FP_NO_NAME */
  FpWakerEvidence evidence;
} FpWakeup;

/* The program's own tracepoints, in order of time. */
typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (FpNameId) names;
} FpInstants;

typedef struct
{
  FpStackId stack;
  guint32 args; /* an offset into the capture's `args` */
} FpCallArgsRow;

/* The calls that have arguments, by the time at which they begin. */
typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (FpCallArgsRow) rows;
} FpCallArgs;

/* A quantity that a process reported over time: from times[i] on it is values[i]. */
typedef struct
{
  guint32 process;
  FpNameId name;
  FP_COLUMN (FpTime) times;
  FP_COLUMN (double) values;
} FpGauge;

/* Work that the program says passed from one thread, at `range.from`, to another. */
typedef struct
{
  FpRange range;
  guint32 from_thread;
  guint32 to_thread;
  FpNameId name;
} FpFlow;

/* From times[i] on, the CPU runs threads[i], or where that is FP_NONE idles or is in a loss. */
typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (guint32) threads;
} FpCpu;

typedef struct
{
  gint64 pid; /* -1 where unknown */
  FpNameId name;
  /* Or FP_NONE. It may have no threads, if it never ran. Following parents always comes to an end.
   */
  guint32 parent;
  FpNameId executable;   /* the path of the last program that it ran, or FP_NO_NAME */
  FpNameId command_line; /* or FP_NO_NAME; traces have it at most for the recorded program */
  FpTime exec_time;      /* of its last exec, or FP_TIME_MIN if the trace has none */
  gboolean is_tracer;    /* perf, trace-cmd, LTTng, Flamepath, or the `sleep` that times them */
} FpProcess;

/* A reused tid is another thread. */
typedef struct
{
  gint64 tid;
  gint64 vtid; /* what it calls itself, which differs in a container; 0 where unknown */
  guint32 process;
  FpNameId name;   /* the last that it had */
  guint32 creator; /* the thread that forked it at `life.from`, or FP_NONE */
  FpRange life;    /* within the capture's range */
  /* Recorded calls. Lanes after the first hold slices that overlap without nesting. */
  FP_COLUMN (FpLane) lanes;
  /* For a thread with no recorded calls: what its samples or system calls tell of its stack. */
  FpLane inferred;
  FpSamples samples;
  FP_COLUMN (FpCallGraph) graphs; /* from which its samples were derived */
  FpStates states;
  FP_COLUMN (FpWakeup) wakeups;
  FpInstants instants;
  FpCallArgs call_args;
} FpThread;

/* Events that the tracer discarded, somewhere in `range`. */
typedef struct
{
  FpRange range;
  guint64 n_events; /* 0 where the number is unknown */
  guint32 cpu;      /* or FP_NONE */
  gboolean in_kernel;
} FpLoss;

/* Of CTF. */
typedef enum
{
  FP_DECODER_ANY = 0,
  FP_DECODER_DIRECT = 1 << 0,
  FP_DECODER_BABELTRACE = 1 << 1,
} FpDecoder;

/* See readers/fp-input-format.h. */
typedef struct FpInputFormat FpInputFormat;

/* Where the raw events can be read again. */
typedef struct
{
  GStrv paths;
} FpOrigin;

typedef struct
{
  char *host;
  char *boot_id;               /* or NULL */
  const FpInputFormat *format; /* NULL in a capture that no reader made */
  gboolean lacks_network;      /* its format has no packets to correct a clock with */
  gboolean timed;
  gboolean is_partial;       /* only a range of the trace was loaded */
  gboolean has_dwarf_stacks; /* perf unwound them without frame pointers */
  FpRange range;             /* from the first event to the last */
  FpRange whole_range;       /* likewise, with what a partial one left out */
  guint64 n_events;
  guint64 n_lost_events;

  /* The process that was recorded: the one that the tracer started or attached to, or else the
   * ancestor of all that have instrumented calls. FP_NONE where the trace does not tell. */
  guint32 program;
  /* When its own code starts, after the tracer's start-up: its exec, or else its birth or the start
   * of the trace. Always within `range`. */
  FpTime program_start;
  FpNameId tracer_command; /* "perf record -g -- make -j8", or FP_NO_NAME */

  FpNames *names;
  FP_COLUMN (FpRealType) types; /* the first is the input's default */
  FP_COLUMN (guint16) counter_types;
  FP_COLUMN (FpTypeDefinition) definitions;
  FP_COLUMN (FpBinary) binaries;
  FP_COLUMN (FpFrame) frames;
  FP_COLUMN (FpStack) stacks;
  /* By stack, and it may end early: whether its weight was guessed from a call graph. */
  FP_COLUMN (guint8) estimated_stacks;
  FP_COLUMN (FpProcess) processes;
  FP_COLUMN (FpThread) threads;
  FP_COLUMN (FpCpu) cpus; /* by number */
  FP_COLUMN (FpLoss) losses;
  FpNetwork network;
  FP_COLUMN (FpOrigin) origins;
  FpDecoder decoders; /* all that ran */
  FP_COLUMN (FpGauge) gauges;
  FP_COLUMN (FpFlow) flows; /* in order of arrival */
  FP_COLUMN (char) args;    /* JSON objects as the input had them, each followed by a NUL */
  GPtrArray *archives; /* the FpTempFolders that events and binaries are read from later, or NULL */
  GPtrArray *inputs;   /* the paths of the files and folders that its load opened, or NULL */
  GPtrArray *warnings; /* translated sentences */
} FpCapture;

/* For FpBuilder. */
FpCapture *fp_capture_new (const char *host, const char *boot_id);
FpCapture *fp_capture_ref (FpCapture *capture);
void fp_capture_unref (FpCapture *capture);

static inline const char *
fp_capture_get_name (const FpCapture *capture, FpNameId id)
{
  return fp_names_get (capture->names, id);
}

/* The innermost stack that both start with. */
FpStackId fp_capture_find_common_stack (const FpCapture *capture, FpStackId a, FpStackId b);

/* The arguments of the call that began at `start`, as JSON that is not sanitised; or NULL. */
const char *fp_capture_find_args (const FpCapture *capture,
                                  const FpThread *thread,
                                  FpTime start,
                                  FpStackId stack);

/* What tells each host from the others before it: the second "web" is "web#2". */
GStrv fp_captures_name_hosts (FpCapture *const *captures, guint n_captures);

void fp_real_type_clear (FpRealType *type);
FpStackId fp_lane_get_stack_at (const FpLane *lane, FpTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCapture, fp_capture_unref)
