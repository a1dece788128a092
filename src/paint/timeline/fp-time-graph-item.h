/* The things in a time graph's rows that can be pointed at, selected and stepped through. */
#pragma once

#include "paint/timeline/fp-time-graph-rows.h"

/* What an item's `index` is. */
typedef enum
{
  FP_ITEM_NONE,
  FP_ITEM_ROW,     /* nothing in particular: its range is empty, and says where */
  FP_ITEM_STATE,   /* a change of the track's states; on a CPU, that is a thread's turn */
  FP_ITEM_CALL,    /* the step that begins it */
  FP_ITEM_INSTANT, /* one of the thread's instants */
  FP_ITEM_LOSS,    /* one of the host digest's losses */
  FP_ITEM_VALUE,   /* one of the gauge's values */
} FpTimeItemKind;

typedef struct
{
  FpTimeItemKind kind;
  FpTimeRow row;
  gsize index;
  FpRange range; /* on the reference clock */
} FpTimeItem;

static inline FpTimeItem
fp_time_item_of_row (FpTimeRow row, FpTime time)
{
  return (FpTimeItem){ FP_ITEM_ROW, row, 0, { time, time } };
}

/* What the row holds at `time`, or else the row itself. */
FpTimeItem fp_time_item_find (const FpTimeModel *model, FpTimeRow row, FpTime time);

/* The next (1) or previous (-1) one in its row, or FP_ITEM_NONE. */
FpTimeItem fp_time_item_step (const FpTimeModel *model, const FpTimeItem *item, int direction);

/* The thread's innermost call that has just that range; or else, if the range was cut out of a
 * call, the innermost call around it; or else FP_ITEM_NONE. */
FpTimeItem fp_time_item_find_call (const FpTimeModel *model, guint32 track, FpRange range);

/* Or FP_NONE. */
FpThreadId fp_time_item_get_thread (const FpTimeModel *model, const FpTimeItem *item);

/* The thread that ended a wait, and when; or FP_NONE. */
FpThreadId fp_time_item_get_waker (const FpTimeModel *model, const FpTimeItem *item, FpTime *time);

/* Plain text for people: a few words, as on the item itself; and those followed by a line for each
 * fact. */
char *fp_time_item_get_title (const FpTimeModel *model, const FpTimeItem *item);
GStrv fp_time_item_describe (const FpTimeModel *model, const FpTimeItem *item);

/* The arguments of a call, as sanitised JSON on one line, cut if it is long; or NULL. */
char *fp_time_item_get_args (const FpTimeModel *model, const FpTimeItem *item);

/* The name of the innermost frame of one of the track's stacks. */
const char *
fp_time_model_get_function_name (const FpTimeModel *model, const FpTrack *track, FpStackId stack);
