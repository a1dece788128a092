/* Records a program, a process or the whole machine into a folder that Flamepath opens. */
#pragma once

#include "base/fp-base.h"

typedef enum
{
  FP_TRACER_LTTNG,
  FP_TRACER_PERF,
} FpTracer;

typedef struct
{
  FpTracer tracer;
  char *folder;    /* absolute */
  GStrv program;   /* or NULL for what is already running */
  int pid;         /* or 0 */
  gint64 duration; /* nanoseconds; 0 until the program ends or the recorder is stopped */
  gboolean with_kernel;
  const char *call_graph; /* perf's "fp" or "dwarf" */
} FpRecordRequest;

/* The shell commands that would make the recording, one on each line. */
char *fp_record_request_to_script (const FpRecordRequest *request);

typedef struct FpRecorder FpRecorder;

/* Checks that what is to be recorded exists, and makes the folder. It borrows `request`. */
FpRecorder *fp_recorder_new (const FpRecordRequest *request, GError **error);
void fp_recorder_free (FpRecorder *recorder);

/* Blocks until the recording has ended and its binaries are saved. Cancelling ends the program and
 * the tracer, and is an error. */
gboolean fp_recorder_run (FpRecorder *recorder, GCancellable *cancellable, GError **error);

/* Ends the recording, and keeps it. The running program gets `signal_number`, unless that is 0.
 * Any thread may call this, and so may a signal handler. */
void fp_recorder_stop (FpRecorder *recorder, int signal_number);

/* Translated sentences, which a run that failed may have too. */
const GPtrArray *fp_recorder_get_warnings (const FpRecorder *recorder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpRecorder, fp_recorder_free)
