/* How traces are read. A zeroed one reads everything, with the decoder that suits it. */
#pragma once

#include "model/fp-capture.h"

/* One end of the slice to load. */
typedef struct
{
  enum
  {
    FP_BOUND_NONE,
    FP_BOUND_ABSOLUTE,   /* on the reference host's clock */
    FP_BOUND_FROM_START, /* after the first event of any of the traces */
  } kind;
  FpTime time;
} FpLoadBound;

typedef struct
{
  FpDecoder decoder;
  FpLoadBound from;
  FpLoadBound to;
  guint n_folded_counts;  /* at the end of each line of folded stacks: 1, 2, or 0 to guess */
  gboolean folds_inlined; /* a perf.data's inlined functions count as the function around them */
} FpReadOptions;

static inline gboolean
fp_read_options_has_range (const FpReadOptions *options)
{
  return options->from.kind != FP_BOUND_NONE || options->to.kind != FP_BOUND_NONE;
}
