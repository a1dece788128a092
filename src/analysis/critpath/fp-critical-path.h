/* What a thread's time depended on: the thread itself, but wherever it waited for another thread,
 * that thread's own path back to their last contact. Immutable and reference-counted, so any thread
 * reads its fields without a lock. Times are on the reference clock. */
#pragma once

#include "calltree/fp-aggregate.h"

/* Why the trace does not tell what a stretch was waiting for. */
typedef enum
{
  FP_GAP_NONE,
  FP_GAP_NOT_ALIVE,   /* before the thread's start, with no known creator, or after its end */
  FP_GAP_NOT_TRACED,  /* before or after the host's trace */
  FP_GAP_CLOCKS,      /* by the clocks, the packet that ended the wait left well after it arrived */
  FP_GAP_NO_STATE,    /* no scheduler event tells the thread's state */
  FP_GAP_LOST_EVENTS, /* the tracer discarded events meanwhile */
  FP_GAP_NEVER_WOKEN, /* the wait outlasts the trace */
  FP_GAP_NO_WAKEUP,   /* the thread ran again with no wake-up event */
  FP_GAP_NO_WAKER,    /* the wake-up came from no known thread or device */
  FP_GAP_CYCLE,       /* by the events, threads waited for each other */
  FP_GAP_OTHER_CLIENTS, /* only clients that had nothing to do with the request woke the server */
} FpGap;

#define FP_N_GAPS (FP_GAP_OTHER_CLIENTS + 1)

/* Why a stretch may belong to another thread than the one that it is given to. */
typedef enum
{
  FP_GUESS_NONE,
  FP_GUESS_LOOPBACK,  /* the waker ran the network softirq, as a sender over loopback does */
  FP_GUESS_INTERRUPT, /* the waker was on the CPU, but may only have been interrupted */
  FP_GUESS_RESUMED,   /* a timer broke the wait, and no stack confirms that it was resumed */
  FP_GUESS_TIMER,     /* an event loop served other clients on its way to a timer */
  FP_GUESS_REPLY,     /* its reply seems to have come while the event loop was awake */
  FP_GUESS_CALLER,    /* it called the server unasked, just before the answer */
  FP_GUESS_POLL,      /* its end seems to be what its parent checked for between sleeps */
  FP_GUESS_CONTACT,   /* the search for a contact was given up */
} FpGuess;

#define FP_N_GUESSES (FP_GUESS_CONTACT + 1)

/* What is known of a span beyond its state. */
typedef struct
{
  guint32 cpu;        /* the one that a preempted thread waited for, or FP_NONE */
  FpNameId interrupt; /* that ended a wait in FP_STATE_WAIT_IRQ, in its host's names */
  FpGap gap;          /* set in FP_STATE_UNKNOWN and FP_STATE_BLOCKED, and in some transits */
  FpGuess guess;
  FpThreadId client; /* of another process, that the thread was working for; or FP_NONE */
} FpSpanCause;

typedef struct
{
  FpRecording *recording;
  FpThreadId thread;
  FpRange range; /* never empty */

  /* In order of time; none is empty, and they cover the range exactly. All running is
   * FP_STATE_USER, and no span has FP_STATE_WAIT_THREAD or FP_STATE_EXITED. */
  FP_COLUMN (FpSpan) spans;
  FP_COLUMN (FpSpanCause) causes; /* one for each span */
} FpCriticalPath;

/* An end of `range` that is FP_TIME_MIN or FP_TIME_MAX means that end of the thread's life, less
 * the tracer's start-up. Fails for a recording with no thread states, and for an empty range. */
FpCriticalPath *fp_critical_path_new (FpRecording *recording,
                                      FpThreadId thread,
                                      FpRange range,
                                      GCancellable *cancellable,
                                      GError **error);
FpCriticalPath *fp_critical_path_ref (FpCriticalPath *path);
void fp_critical_path_unref (FpCriticalPath *path);

static inline gint64
fp_critical_path_get_length (const FpCriticalPath *path)
{
  return path->range.to - path->range.from;
}

/* What a range stands for when its ends are left open, as above. */
FpRange fp_critical_path_get_default_range (const FpRecording *recording, FpThreadId thread);

/* The thread whose path a user most likely wants: the main thread of the recorded program. FP_NONE
 * if no thread has states. */
FpThreadId fp_critical_path_suggest_thread (const FpRecording *recording);

/* The query for the path's flame graph. It borrows the spans. */
FpTreeQuery fp_critical_path_get_query (const FpCriticalPath *path, FpGrouping grouping);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCriticalPath, fp_critical_path_unref)
