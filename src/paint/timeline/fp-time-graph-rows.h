/* Which rows of a model are unfolded, and in what order. A row is worked out when it is asked for,
 * so a stack may have a million. */
#pragma once

#include "paint/timeline/fp-time-graph-tracks.h"

/* A deeper lane ends in FP_ROW_MORE until the user asks for the rest. */
#define FP_ROWS_SHALLOW_DEPTH 16

typedef enum
{
  FP_ROW_HEAD, /* the track's name, and its states if it has any */
  FP_ROW_INSTANTS,
  FP_ROW_CALLS,
  FP_ROW_MORE, /* stands for the calls from `depth` on */
} FpRowKind;

typedef struct
{
  guint32 track;
  FpRowKind kind;
  guint32 lane;
  guint32 depth; /* from 1 */
} FpTimeRow;

typedef enum
{
  FP_FOLD_CLOSED,
  FP_FOLD_OPEN,
  FP_FOLD_DEEP
} FpFold;

typedef struct FpTimeRows FpTimeRows;

/* Keeps the folds that were changed in `previous`, which may be NULL. */
FpTimeRows *fp_time_rows_new (FpTimeModel *model, const FpTimeRows *previous);
void fp_time_rows_free (FpTimeRows *rows);

FpTimeModel *fp_time_rows_get_model (const FpTimeRows *rows);
gint64 fp_time_rows_get_count (const FpTimeRows *rows);
FpTimeRow fp_time_rows_get (const FpTimeRows *rows, gint64 index);

/* The row's index, or if it is folded away, that of the row that stands for it. */
gint64 fp_time_rows_find (const FpTimeRows *rows, FpTimeRow row);

gboolean fp_time_rows_can_fold (const FpTimeRows *rows, guint32 track);
FpFold fp_time_rows_get_fold (const FpTimeRows *rows, guint32 track);
void fp_time_rows_set_fold (FpTimeRows *rows, guint32 track, FpFold fold);

/* Opens every track, or closes every thread. */
void fp_time_rows_fold_all (FpTimeRows *rows, gboolean folded);

/* Unfolds whatever hides the row. */
void fp_time_rows_expose (FpTimeRows *rows, FpTimeRow row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpTimeRows, fp_time_rows_free)
