/* The figures of one frame or function. Its height never changes, so the page above it stays still.
 */
#pragma once

#include "calltree/fp-comparison.h"

#include <gtk/gtk.h>

typedef struct
{
  const FpRecording *recording;
  const FpMetric *metric;
  const char *name;
  const FpFunction *function; /* or NULL */
  /* Cost vectors. Shares are of `whole`. */
  const gint64 *total;
  const gint64 *self;
  const gint64 *whole;
  gint64 calls;                                   /* -1 where unknown */
  const FpStatistic *statistics[FP_N_CALL_TIMES]; /* each may be NULL */
  const gint64 *state_times;                      /* one for each FpState, or NULL */
} FpSubject;

#define FP_TYPE_DETAILS (fp_details_get_type ())
G_DECLARE_FINAL_TYPE (FpDetails, fp_details, FP, DETAILS, GtkBox)

/* Neither keeps its arguments. */
void fp_details_show (FpDetails *self, const FpSubject *subject);
void fp_details_show_node (FpDetails *self,
                           const FpCallTree *tree,
                           FpNodeId node,
                           const FpMetric *metric);

/* After either: puts before, after and change in the place of the figures, unless it gets NULL. */
void fp_details_show_change (FpDetails *self, const FpComparison *comparison, FpNodeId node);
