/* The rows of the thread list: hosts, their processes and their threads, flattened. Those with
 * calls come first, and then those with other stacks. */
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
  gboolean is_folded;
} FpThreadRow;

typedef struct
{
  FpRecording *recording;
  FP_COLUMN (FpThreadRow) rows;
  FP_COLUMN (guint) shown; /* the rows that no fold hides */
  FP_COLUMN (FpThreadId) threads;
} FpThreadRows;

/* Keeps the threads whose own name or id, or whose process's, contains `filter`. A lone host, and a
 * process with one thread, get no row. */
FpThreadRows *fp_thread_rows_new (FpRecording *recording, const char *filter);
void fp_thread_rows_free (FpThreadRows *rows);

/* Folds or unfolds the row at that position in `shown`. */
void fp_thread_rows_toggle_fold (FpThreadRows *rows, guint position);
