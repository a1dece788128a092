/* The packet that ended a wait, traced back to its sender. */
#pragma once

#include "model/fp-recording.h"

typedef struct
{
  FpThreadId sender; /* FP_NONE where the trace does not tell */
  FpTime sent; /* on the reference clock. It can be a little after the wake-up, or FP_TIME_MIN */
} FpTransit;

FpTransit fp_find_transit (const FpRecording *recording, FpThreadId thread, guint32 wakeup);
