/* Events at one moment: marks, the values of counters, and the ends of arrows. */
#pragma once

#include "model/fp-builder.h"

typedef enum
{
  FP_POINT_INSTANT,
  FP_POINT_VALUE,
  FP_POINT_FLOW_START,
  FP_POINT_FLOW_STEP,
  FP_POINT_FLOW_END
} FpChromePointKind;

typedef struct
{
  FpTime time;
  double value;
  guint32 thread; /* FP_NONE for a value */
  guint32 series; /* its gauge or its flow */
  FpNameId name;
  FpChromePointKind kind;
} FpChromePoint;

typedef FP_COLUMN (FpChromePoint) FpChromePoints;

/* Takes them in any order. Flows are numbered up to `n_series`. */
void fp_chrome_add_points (FpBuilder *builder, FpChromePoints *points, gsize n_series);
