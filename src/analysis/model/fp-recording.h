/* A recording is a list of captures with what can change after loading: functions and clock
 * corrections. It is immutable, so any thread reads its fields without a lock; a change makes a new
 * recording over the same captures. Its times are on the reference host's clock. */
#pragma once

#include "model/fp-clock.h"
#include "model/fp-functions.h"
#include "model/fp-sync.h"

/* Indices into the recording's `threads` and `processes`. */
typedef guint32 FpThreadId;
typedef guint32 FpProcessId;

typedef struct
{
  FpCapture *capture;
  char *name; /* unique among the hosts; may be "" */
  FpClock clock;
  FpThreadId first_thread; /* the id of the capture's thread 0 */
  FpProcessId first_process;
  guint32 *type_map; /* from the capture's types to the recording's */
} FpHost;

typedef struct
{
  const FpThread *data; /* on its host's own clock */
  guint32 host;
  FpProcessId process;
  const char *name;
  char *label; /* "worker (8)", or "web:worker (8)" among several hosts */
  char *key;   /* the label, never translated: for machine formats */
  FpRange life;
} FpThreadInfo;

typedef struct
{
  gint64 pid;
  guint32 host;
  const char *name;
  char *label;
  char *key;
} FpProcessInfo;

typedef struct FpSummaries FpSummaries;

typedef struct
{
  FP_COLUMN (FpHost) hosts;
  FP_COLUMN (FpThreadInfo) threads;
  FP_COLUMN (FpProcessInfo) processes;
  /* A cost vector has a cost for each of these. The first is the default. */
  FP_COLUMN (FpRealType) types;
  FpFunctions *functions;
  FpSync *sync;        /* messages and clocks; NULL in a recording that fp_load() did not make */
  GPtrArray *warnings; /* all of them: the load's, the captures', the functions' and the clocks' */
  GPtrArray *load_warnings;

  gboolean timed;
  FpRange range;
  FpRange whole_range; /* of the traces, which is wider if only a part of them was loaded */
  guint64 n_events;
  guint64 n_lost_events;
  gboolean has_calls;
  gboolean has_samples;
  gboolean has_states;
  gboolean has_graphs;

  FpSummaries *summaries; /* see fp_recording_get_summary() */
} FpRecording;

typedef struct
{
  FpCapture *const *captures;
  guint n_captures;
  FpFunctions *functions;
  const FpClock *clocks;          /* one for each capture, or NULL */
  const GPtrArray *load_warnings; /* those of no one capture, or NULL */
  FpSync *sync;                   /* or NULL. Its clocks replace `clocks` */
} FpRecordingParts;

FpRecording *fp_recording_new (const FpRecordingParts *parts);
FpRecording *fp_recording_ref (FpRecording *recording);
void fp_recording_unref (FpRecording *recording);

/* Something that is worked out once from a recording, and then lasts as long as that does. */
typedef struct
{
  gpointer (*make) (const FpRecording *recording);
  GDestroyNotify free;
} FpSummaryKind;

/* Any thread may ask. `make` must not ask for another summary. */
gpointer fp_recording_get_summary (const FpRecording *recording, const FpSummaryKind *kind);

/* Whether the two differ at most in functions and clocks. FALSE if either is NULL. */
gboolean fp_recording_has_same_captures (const FpRecording *a, const FpRecording *b);

/* What a range covers of one host in `from`, on the clock of `to`, which has the same captures. */
FpRange fp_recording_carry_range (const FpRecording *from,
                                  const FpRecording *to,
                                  guint32 host,
                                  FpRange range);

/* Returns FP_NONE for a type that the recording lacks. */
guint32 fp_recording_find_type (const FpRecording *recording, const char *name);

/* Whether the thread adds anything to an ordinary call tree. */
gboolean fp_recording_thread_has_stacks (const FpRecording *recording, FpThreadId thread);

/* The FpThreadIds that match "[HOST:]TID" or "[HOST:]NAME". */
GArray *fp_recording_find_threads (const FpRecording *recording, const char *pattern);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpRecording, fp_recording_unref)
