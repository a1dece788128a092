/* One thread's slices, from any order to lanes of nested calls. */
#pragma once

#include "model/fp-builder.h"

typedef enum
{
  FP_SLICE_WHOLE,
  FP_SLICE_UNFINISHED,
  FP_SLICE_BEGIN,
  FP_SLICE_END
} FpChromeSliceKind;

typedef struct
{
  FpRange range;      /* only `from` for a begin or an end */
  FpFrameId frame;    /* FP_NONE for an end with no name */
  guint32 group : 30; /* slices nest only within a group: 0, or an async operation */
  guint32 kind : 2;   /* FpChromeSliceKind */
  guint32 args;       /* an index into the capture's `args`, or FP_NONE */
} FpChromeSlice;

typedef FP_COLUMN (FpChromeSlice) FpChromeSlices;

typedef struct
{
  guint64 stray_ends;
  guint64 unfinished;
} FpChromeSliceFaults;

/* Empties `slices`. Those with no end last until `end`. */
void fp_chrome_nest_slices (FpBuilder *builder,
                            guint32 thread,
                            FpChromeSlices *slices,
                            FpTime end,
                            FpChromeSliceFaults *faults);
