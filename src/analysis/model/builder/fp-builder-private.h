/* What the builder's files share. Each calls only those that are declared before it. */
#pragma once

#include "base/fp-index.h"
#include "model/fp-builder.h"

/* How many states of each thread a loaded range keeps before it, and after it. A critical path
 * looks there for what a wait was about. */
#define FP_N_NEIGHBOURING_STATES 2048

typedef struct FpCallTracker FpCallTracker;
typedef struct FpCallQueue FpCallQueue;

typedef struct
{
  FpBinary binary;
  guint32 binary_id; /* FP_NONE until a frame needs it */
  guint64 base;
  guint64 size;
  gboolean is_pic;
  gboolean is_part;
  guint64 file_offset;
  FpRange life;
  FpTime last_listed;
  guint32 program;
} FpLiveMapping;

typedef struct
{
  FP_COLUMN (FpLiveMapping) mappings;
  /* Within one space an address always means the same code. Unique in the capture. */
  guint32 space;
  guint32 program; /* how many times it has exec'd */
  FpTime first_seen;
  FpTime dump_start;
  GTree *function_starts;       /* the addresses that were entered, or NULL */
  guint32 last_caller_plus_one; /* the latest of its threads to make a first call, or 0 */
} FpProcessDraft;

typedef struct
{
  FpCallTracker *calls;   /* or NULL */
  guint32 chain_plus_one; /* its place in the queue, or 0 */
  gboolean samples_unsorted;
  FpStackId stack_at_birth; /* its creator's */
} FpThreadDraft;

/* When and in which of its process's programs an address was first seen. */
typedef struct
{
  FpTime time;
  guint32 program;
  gboolean is_entered;
} FpFrameDraft;

/* The last two calls that were found to be made from a stack. A zeroed one matches none. */
typedef struct
{
  guint64 keys[2];
  guint32 spaces[2];
  FpStackId stacks[2];
} FpLatestCalls;

/* What had to be mended in the calls. */
typedef struct
{
  guint64 missing_entries;
  guint64 missing_exits;
  guint64 stray_exits;
} FpCallRepairs;

/* The first time that a process entered a function. */
typedef struct
{
  FpTime time;
  guint32 thread;
  FpStackId stack;
  guint32 previous; /* of the same function by another process, or FP_NONE */
} FpFirstEntry;

struct FpBuilder
{
  FpCapture *capture;
  GError *error;

  /* Side by side with the capture's columns. */
  FP_COLUMN (FpProcessDraft) processes;
  FP_COLUMN (FpThreadDraft) threads;
  FP_COLUMN (FpFrameDraft) frames;

  FpIndex process_by_pid;
  FpIndex thread_by_tid;
  FpIndex thread_by_pid_and_tid;
  FpIndex binary_by_path_and_build;
  FpIndex frame_by_name;
  FpIndex frame_by_address;
  FpIndex stack_by_frame;
  FpIndex process_by_name; /* for threads whose pid is unknown */
  guint32 n_spaces;
  guint16 profile_type;
  FpStackId *syscall_stacks; /* by name, once reading has ended */

  /* (stack and space, address and call site) -> the stack that such a call leads to. */
  FpIndex stack_by_call;
  /* A part of that, by stack: related stacks lie together, so it misses the CPU's cache less. */
  FP_COLUMN (FpLatestCalls) latest_calls;
  /* (space, address and call site) -> the first stack that such a call led to. */
  FpIndex first_stack_by_call;
  /* (process, call site), for sites that wrongly looked like the sign of a longjmp. */
  FpIndex misleading_sites;
  guint32 n_call_losses;
  FpTime call_loss_end;
  FpTime calls_complete_from;
  FpCallRepairs repairs;
  FpCallQueue *queue; /* or NULL */

  /* What tells which calls a forked child is in. */
  FP_COLUMN (guint64) call_sites; /* by stack, of its innermost call; it may end early */
  FP_COLUMN (FpFirstEntry) first_entries;
  GTree *first_entry_by_address; /* the latest, or NULL */

  FpRange kept;
};

static inline gboolean
fp_mapping_is_live (const FpLiveMapping *mapping)
{
  return mapping->life.to == FP_TIME_MAX;
}

static inline gboolean
fp_mapping_holds (const FpLiveMapping *mapping, guint64 address)
{
  return address - mapping->base < mapping->size;
}

static inline gboolean
fp_builder_is_main_thread (const FpBuilder *builder, guint32 thread)
{
  const FpThread *data = &builder->capture->threads.data[thread];

  return data->tid == builder->capture->processes.data[data->process].pid;
}

/* fp-builder.c */
void fp_builder_fail (FpBuilder *builder, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* fp-builder-stacks.c */
guint32 fp_builder_get_binary (FpBuilder *builder, const FpBinary *binary);
FpLane *fp_builder_get_lane (FpBuilder *builder, guint32 thread, guint lane);
void fp_builder_finish_stacks (FpBuilder *builder, guint32 thread);

/* The files of fp-call-tracker.h. */
void fp_call_tracker_free (FpCallTracker *tracker);
void fp_builder_warn_of_repairs (FpBuilder *builder);

/* fp-builder-calls.c, which knows nothing of queued calls. */
guint64 fp_builder_get_outermost_address (const FpBuilder *builder, guint32 thread);
void fp_builder_close_built_calls (FpBuilder *builder, guint32 thread, FpTime time);
void fp_builder_finish_calls (FpBuilder *builder, guint32 thread);
void fp_builder_add_call_event (FpBuilder *builder,
                                guint32 thread,
                                const FpCallEvent *event,
                                gboolean is_entry);

/* Adds events until one needs mending or makes a new stack, and returns how many. It writes only to
 * the thread, so several cores may call it for different ones. */
gsize fp_builder_add_plain_calls (const FpBuilder *builder,
                                  guint32 thread,
                                  const FpBareCall *events,
                                  gsize n_events);

/* fp-builder-queue.c */

/* Builds what fp_builder_add_calls() was given. It comes before anything that reads a thread's open
 * calls, or changes what an address or a gap means. */
void fp_builder_flush_calls (FpBuilder *builder);
FpStackId fp_builder_get_open_stack (FpBuilder *builder, guint32 thread);
void fp_builder_close_calls (FpBuilder *builder, guint32 thread, FpTime time);
void fp_call_queue_free (FpCallQueue *queue);

/* fp-builder-mappings.c */
void fp_builder_bind_addresses (FpBuilder *builder);
void fp_process_draft_clear (FpProcessDraft *process);

/* fp-builder-inferred.c */
void fp_builder_infer_stacks (FpBuilder *builder);

/* fp-builder-cut.c */
void fp_capture_cut (FpCapture *capture, FpRange range);
