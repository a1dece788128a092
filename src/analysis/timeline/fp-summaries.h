/* Block summaries of a capture's columns, which tell what a stretch holds without reading it. They
 * borrow the columns, and their times are on the capture's own clock. */
#pragma once

#include "model/fp-capture.h"

#define FP_NO_STEP G_MAXSIZE
#define FP_STATE_BLOCK 32

/* The state of a row where there is nothing to draw. */
#define FP_STATE_ABSENT FP_STATE_EXITED

typedef struct
{
  gint64 of[FP_N_STATES];
} FpStateTimes;

/* Of a thread's states, or of a CPU, which is FP_STATE_USER while it runs any thread. */
typedef struct
{
  const FpTime *times;
  gsize n_changes;
  const FpStateChange *changes; /* or NULL for a CPU */
  const guint32 *threads;
  FpTime *block_times;
  FpStateTimes *block_sums; /* of all that is before the block */
  FpStateTimes total;
} FpStateSummary;

/* The last state holds until `end`. */
void fp_state_summary_init (FpStateSummary *summary, const FpStates *states, FpTime end);
void fp_state_summary_init_cpu (FpStateSummary *summary, const FpCpu *cpu, FpTime end);
void fp_state_summary_clear (FpStateSummary *summary);

/* The state after the first `n_passed` changes. */
static inline FpState
fp_state_summary_get (const FpStateSummary *summary, gsize n_passed)
{
  if (n_passed == 0)
    return FP_STATE_ABSENT;
  if (summary->changes != NULL)
    return summary->changes[n_passed - 1].state;
  return summary->threads[n_passed - 1] != FP_NONE ? FP_STATE_USER : FP_STATE_ABSENT;
}

/* The time in each state within `range`. `n_passed` changes are before it; returns how many are
 * before its end. */
gsize fp_state_summary_measure (const FpStateSummary *summary,
                                gsize n_passed,
                                FpRange range,
                                FpStateTimes *times);

/* What some steps of a lane do. */
typedef struct
{
  guint32 kept;  /* calls down to this depth go on through all of them */
  guint32 depth; /* of `deepest` */
  FpStackId deepest;
} FpDepths;

#define FP_LANE_FAN_BITS 4
#define FP_LANE_FAN_OUT 16
#define FP_LANE_MAX_LEVELS 16

typedef struct
{
  const FpLane *lane;
  const FpStack *stacks;
  guint32 *kept; /* for each step; NULL where that follows from the steps' kinds */
  /* Level 0 is the steps themselves. Above it, an element stands for FP_LANE_FAN_OUT below. */
  guint n_levels;
  gsize lengths[FP_LANE_MAX_LEVELS];
  FpDepths *levels[FP_LANE_MAX_LEVELS];
  FpTime *times[FP_LANE_MAX_LEVELS]; /* of each element's first step */
  guint32 max_depth;
} FpLaneSummary;

void fp_lane_summary_init (FpLaneSummary *summary, const FpCapture *capture, const FpLane *lane);
void fp_lane_summary_clear (FpLaneSummary *summary);

/* For each of the ascending `edges`, how many steps are before it. */
void fp_lane_summary_count_steps (const FpLaneSummary *summary,
                                  const FpTime *edges,
                                  gsize n_edges,
                                  gsize *counts);

/* Of the steps from `first` to before `end`. */
FpDepths fp_lane_summary_measure (const FpLaneSummary *summary, gsize first, gsize end);

typedef enum
{
  FP_STEP_REACHES, /* the stack after it has a call at that depth */
  FP_STEP_BREAKS,  /* no call at that depth goes on through it */
} FpStepTest;

/* The first such step from `first` on, and the last before `end`; or FP_NO_STEP. */
gsize fp_lane_summary_find_next (const FpLaneSummary *summary,
                                 gsize first,
                                 FpStepTest test,
                                 guint32 depth);
gsize fp_lane_summary_find_previous (const FpLaneSummary *summary,
                                     gsize end,
                                     FpStepTest test,
                                     guint32 depth);

/* For each stack, an ancestor to jump to, such that any ancestor is a few jumps away. */
FpStackId *fp_stack_jumps_new (const FpCapture *capture);

/* The stack cut to at most `depth` frames. */
static inline FpStackId
fp_stack_cut (const FpStack *stacks, const FpStackId *jumps, FpStackId stack, guint32 depth)
{
  while (stacks[stack].depth > depth)
    stack = stacks[jumps[stack]].depth >= depth ? jumps[stack] : stacks[stack].parent;
  return stack;
}
