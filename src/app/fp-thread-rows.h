/* The rows of the thread list: hosts, their processes and their threads, flattened. Threads with
 * stacks come first. Immutable. */
#pragma once

#include "base/fp-column.h"
#include "model/fp-recording.h"

typedef enum
{
  FP_ROW_HOST,
  FP_ROW_PROCESS,
  FP_ROW_THREAD
} FpThreadRowKind;

typedef struct
{
  FpThreadRowKind kind;
  guint indent;
  const char *name; /* the recording's */
  gint64 id;        /* the pid or tid, or -1 */
  gboolean has_stacks;
  guint first; /* the row stands for `count` of the `threads`, from this one */
  guint count;
} FpThreadRow;

typedef struct
{
  FpRecording *recording;
  FP_COLUMN (FpThreadRow) rows;
  FP_COLUMN (FpThreadId) threads;
} FpThreadRows;

/* Keeps the threads whose own name or id, or whose process's, contains `filter`. A lone host, and a
 * process with one thread, get no row. */
FpThreadRows *fp_thread_rows_new (FpRecording *recording, const char *filter);
void fp_thread_rows_free (FpThreadRows *rows);
