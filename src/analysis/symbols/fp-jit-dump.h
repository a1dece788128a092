/* A jitdump file, in which a JIT notes each function that it compiles or moves, and when. */
#pragma once

#include "base/fp-base.h"

typedef struct FpJitDump FpJitDump;

/* NULL if there is no such file. Of one that is cut short, the start is used. */
FpJitDump *fp_jit_dump_open (const char *path);
void fp_jit_dump_free (FpJitDump *self);

/* The function that held `address` at `time` on the monotonic clock, or NULL. Ask in order of time,
 * or with FP_TIME_MAX for the last function that was there. */
const char *fp_jit_dump_find (FpJitDump *self, guint64 address, FpTime time);
