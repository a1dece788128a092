/* Lays out function_graph's calls in time. The tracer gives durations to the nanosecond, but times
 * only to the microsecond or not at all, so a call is placed once its caller's duration is known.
 */
#pragma once

#include "readers/ftrace/fp-ftrace-syntax.h"

typedef struct FpFtraceGraph FpFtraceGraph;

FpFtraceGraph *fp_ftrace_graph_new (FpBuilder *builder);

/* Gives the builder the calls, and frees `self`. */
void fp_ftrace_graph_finish (FpFtraceGraph *self);

/* `thread` is FP_NONE for the idle task, or for the CPU's task before its first switch. */
void fp_ftrace_graph_add_call (FpFtraceGraph *self, guint32 thread, const FpFtraceLine *line);
void fp_ftrace_graph_switch (FpFtraceGraph *self, const FpFtraceLine *line);
