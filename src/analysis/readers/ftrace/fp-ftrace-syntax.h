/* The lines of tracefs's `trace`, of `trace-cmd report`, and of systrace:
 *
 *   COMM-TID (TGID) [CPU] FLAGS TIME: EVENT: PAYLOAD
 *   TIME | CPU) COMM-TID | FLAGS | DURATION | function() {
 */
#pragma once

#include "readers/text/fp-tracepoints.h"

#define FP_FTRACE_MARKER "tracing_mark_write"
#define FP_FTRACE_FUNCTION "function"
#define FP_FTRACE_STACK "stack"

typedef enum
{
  FP_FTRACE_LINE_NOTHING, /* blank, a comment, or what surrounds the trace */
  FP_FTRACE_LINE_EVENT,
  FP_FTRACE_LINE_CALL,
  FP_FTRACE_LINE_SWITCH, /* function_graph's note that `event`'s CPU goes to `next_tid` */
  FP_FTRACE_LINE_LOSS,
  FP_FTRACE_LINE_OVERWRITTEN,
  FP_FTRACE_LINE_BAD,
} FpFtraceLineKind;

/* A line of function_graph. A call that makes no others enters and exits on one. */
typedef struct
{
  gboolean enters;
  gboolean exits;
  FpSlice function; /* may be empty in an exit */
  guint indent;
  FpTime duration; /* or -1 */
} FpFtraceCall;

typedef struct
{
  FpTextEvent event;
  gboolean has_counter_clock; /* the time is a count of something other than seconds */
  FpFtraceCall call;
  gint64 next_tid;
  FpSlice next_comm;
  gint64 n_lost; /* 0 where unknown */
} FpFtraceLine;

/* What the lines so far say of the next. */
typedef struct
{
  gboolean is_html;
  gboolean in_trace;
  char syscall[64];
  /* For function_graph with no task column: what each CPU last switched to, plus one. */
  guint32 tid_by_cpu[FP_MAX_CPUS];
} FpFtraceSyntax;

/* `head` is the start of the file, up to a NUL. */
FpFtraceSyntax fp_ftrace_syntax_begin (const char *head);

FpFtraceLineKind fp_ftrace_parse_line (FpFtraceSyntax *syntax, FpSlice text, FpFtraceLine *line);
