#include "config.h"

#include "readers/ftrace/fp-ftrace.h"

#include "readers/ftrace/fp-ftrace-events.h"
#include "readers/ftrace/fp-ftrace-graph.h"
#include "readers/text/fp-text-events.h"

#include <glib/gi18n-lib.h>

#define PROBED_LINES 100

typedef struct
{
  FpBuilder *builder;
  FpLineWarnings *warnings;
  FpTracepoints *tracepoints;
  FpFtraceGraph *graph;
  FP_COLUMN (FpStackId) marker_stacks; /* by thread */
  gboolean has_calls;
  gboolean has_counter_clock;
  gboolean has_stack_traces;
  guint64 n_stray_ends;
  guint64 n_other_markers;
} Reader;

static FpConfidence
probe (const char *head, gsize length)
{
  FpSlice rest = { head, head + length };
  FpFtraceSyntax syntax = fp_ftrace_syntax_begin (head);
  FpFtraceLine line;
  guint n_good = 0, n_bad = 0;

  /* systrace puts megabytes of its viewer before the trace. */
  if (syntax.is_html)
    return fp_slice_find (rest, "Android System Trace") != NULL
                   || fp_slice_find (rest, "\n# tracer: ") != NULL
               ? FP_CONFIDENCE_CERTAIN
               : FP_CONFIDENCE_NONE;
  while (n_good + n_bad < PROBED_LINES && !fp_slice_is_empty (rest))
    {
      const FpSlice text = fp_slice_take_line (&rest);
      const FpFtraceLineKind kind = fp_ftrace_parse_line (&syntax, text, &line);

      if (n_bad == 0 && fp_slice_has_prefix (text, "# tracer: "))
        return FP_CONFIDENCE_CERTAIN;
      n_good += kind == FP_FTRACE_LINE_EVENT || kind == FP_FTRACE_LINE_CALL;
      n_bad += kind == FP_FTRACE_LINE_BAD;
    }
  return n_good > 0 && n_good >= n_bad ? FP_CONFIDENCE_CERTAIN : FP_CONFIDENCE_NONE;
}

static void
add_instant (Reader *self, guint32 thread, FpTime time, FpSlice name)
{
  fp_builder_add_instant (self->builder, thread, time, fp_slice_intern (name, self->builder));
}

static void
add_slice_step (Reader *self, guint32 thread, FpTime time, FpSlice name, FpStepKind kind)
{
  while (self->marker_stacks.len <= thread)
    FP_COLUMN_APPEND (self->marker_stacks, FP_EMPTY_STACK);

  FpStackId *stack = &self->marker_stacks.data[thread];
  if (kind == FP_STEP_EXIT && *stack == FP_EMPTY_STACK)
    {
      self->n_stray_ends++;
      return;
    }
  *stack = kind == FP_STEP_ENTRY
               ? fp_push_name (self->builder, *stack, fp_slice_intern (name, self->builder))
               : fp_builder_get_capture (self->builder)->stacks.data[*stack].parent;
  fp_builder_add_step (self->builder, thread, 0, time, *stack, kind);
}

/* Takes "B|300|" from "B|300|serve", and returns the letter, or 0 for other text. */
static char
take_marker_kind (FpSlice *text, gint64 *pid)
{
  FpSlice rest = *text;

  if (fp_slice_is (rest, "E") || fp_slice_is (rest, "E|"))
    return 'E';
  if (fp_slice_length (rest) < 3 || !g_ascii_isupper (rest.start[0]) || rest.start[1] != '|')
    return 0;

  const char kind = rest.start[0];
  rest.start += 2;
  fp_slice_take_integer (&rest, pid);
  fp_slice_take_prefix (&rest, "|");
  *text = rest;
  return kind;
}

static void
read_marker (Reader *self, guint32 thread, const FpTextEvent *event)
{
  FpSlice text = event->payload;
  gint64 pid = -1;
  const char kind = take_marker_kind (&text, &pid);

  /* Among function_graph's calls, slices would not nest. */
  if (kind == 0 || kind == 'I' || (self->has_calls && kind == 'B'))
    add_instant (self, thread, event->time, text);
  else if (kind != 'B' && kind != 'E')
    self->n_other_markers++;
  else if (!self->has_calls)
    add_slice_step (self, thread, event->time, text, kind == 'B' ? FP_STEP_ENTRY : FP_STEP_EXIT);
  if (kind == 'B' && pid > 0)
    fp_builder_place_thread (self->builder, thread, pid, event->time);
}

/* The function tracer's "vfs_read <-ksys_read". trace-cmd indents it, and may give no caller. */
static void
read_function (Reader *self, guint32 thread, const FpTextEvent *event)
{
  const char *arrow = fp_slice_find (event->payload, " <-");
  FpSlice function = event->payload;
  FpStackId stack = FP_EMPTY_STACK;

  if (arrow != NULL)
    {
      FpSlice caller = { arrow + strlen (" <-"), function.end };

      fp_slice_take_prefix (&caller, "-");
      function.end = arrow;
      stack = fp_push_name (self->builder, stack,
                            fp_slice_intern (fp_slice_trim (caller), self->builder));
    }

  const char *arguments = fp_slice_find_char (function, '(');
  if (arguments != NULL)
    function.end = arguments;
  stack = fp_push_name (self->builder, stack, fp_slice_intern (function, self->builder));
  if (thread == FP_NONE)
    thread = fp_text_reader_get_idle_thread (self->builder);
  fp_builder_add_sample (
      self->builder, thread, event->time,
      &(FpSample){ 1, stack, fp_text_reader_add_samples_type (self->builder), FP_NO_TYPE });
}

static void
read_event (Reader *self, const FpFtraceLine *line, guint64 number, gboolean is_call)
{
  const FpTextEvent *event = &line->event;
  const guint32 thread = fp_tracepoints_add (self->tracepoints, event, number);

  self->has_counter_clock |= line->has_counter_clock;
  self->has_calls |= is_call;
  if (is_call)
    fp_ftrace_graph_add_call (self->graph, thread, line);
  else if (fp_slice_is (event->name, FP_FTRACE_MARKER) && thread != FP_NONE && event->has_time)
    read_marker (self, thread, event);
  else if (fp_slice_is (event->name, FP_FTRACE_FUNCTION))
    read_function (self, thread, event);
  else
    self->has_stack_traces |= fp_slice_is (event->name, FP_FTRACE_STACK);
}

static void
read_line (Reader *self, FpFtraceSyntax *syntax, const FpLine *text)
{
  FpFtraceLine line;
  const FpFtraceLineKind kind = fp_ftrace_parse_line (syntax, fp_line_get_slice (text), &line);

  switch (kind)
    {
    case FP_FTRACE_LINE_EVENT:
    case FP_FTRACE_LINE_CALL:
      read_event (self, &line, text->number, kind == FP_FTRACE_LINE_CALL);
      break;
    case FP_FTRACE_LINE_SWITCH:
      fp_ftrace_graph_switch (self->graph, &line);
      break;
    case FP_FTRACE_LINE_LOSS:
      fp_tracepoints_add_loss (self->tracepoints, line.event.cpu, line.n_lost);
      break;
    case FP_FTRACE_LINE_OVERWRITTEN:
      fp_tracepoints_add_overwritten (self->tracepoints, line.n_lost);
      break;
    case FP_FTRACE_LINE_BAD:
      fp_line_warnings_add (self->warnings, text->number, "%s",
                            text->is_unterminated
                                ? _ ("The file is cut short, and its last event was left out.")
                                : _ ("It is not an event, and was left out."));
      break;
    case FP_FTRACE_LINE_NOTHING:
      break;
    }
}

static void
warn (const Reader *self)
{
  if (self->has_counter_clock)
    fp_builder_warn (self->builder,
                     _ ("The trace’s clock does not count seconds, so its ticks are shown as "
                        "nanoseconds. Set trace_clock to “local” or “mono”."));
  if (self->has_stack_traces)
    fp_builder_warn (
        self->builder,
        _ ("ftrace’s stack traces are not shown. Record with perf to see the stacks of events."));
  if (self->n_stray_ends > 0)
    fp_builder_warn (
        self->builder,
        ngettext ("%'lu marker ends a slice whose start the trace lacks, and was left out.",
                  "%'lu markers end slices whose start the trace lacks, and were left out.",
                  self->n_stray_ends),
        (gulong)self->n_stray_ends);
  if (self->n_other_markers > 0)
    fp_builder_warn (
        self->builder,
        ngettext (
            "%'lu marker of a counter or an asynchronous slice is only listed among the events.",
            "%'lu markers of counters or asynchronous slices are only listed among the events.",
            self->n_other_markers),
        (gulong)self->n_other_markers);
}

void
fp_ftrace_read_into (FpReadContext *context, FpInput *input, FpBuilder *builder)
{
  g_auto (FpLineWarnings) warnings = { context, input };
  Reader self = { builder, &warnings, fp_tracepoints_new (builder, &warnings, NULL),
                  fp_ftrace_graph_new (builder) };
  gsize length;
  FpFtraceSyntax syntax = fp_ftrace_syntax_begin (fp_input_peek (input, &length));
  FpLine line = { 0 };

  while (!fp_builder_has_failed (builder) && fp_input_read_line (input, &line))
    read_line (&self, &syntax, &line);
  if (!syntax.is_html || syntax.in_trace)
    fp_line_warnings_check_end (&warnings, &line);
  fp_ftrace_graph_finish (self.graph);
  fp_tracepoints_finish (self.tracepoints);
  FP_COLUMN_CLEAR (self.marker_stacks);
  warn (&self);
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  if (!fp_text_reader_check_line_ends (input, error))
    return FALSE;

  FpBuilder *builder = fp_text_reader_add_builder (context, NULL);
  fp_ftrace_read_into (context, input, builder);
  fp_text_events_offer (builder, input);
  if (fp_builder_get_capture (builder)->n_events > 0)
    return TRUE;
  g_set_error (
      error, FP_ERROR, FP_ERROR_INPUT,
      _ ("The trace has no events. Check that some were enabled, and that tracing was on"));
  return FALSE;
}

const FpInputFormat fp_ftrace_format = {
  .name = "ftrace",
  .probe = probe,
  .read = read_file,
  .open_events = fp_ftrace_events_open,
  .no_stacks
  = { N_ ("No Function Calls in This Trace"),
      N_ ("This trace has no function calls. To record those of the kernel, use the "
          "function_graph tracer:"),
      "sudo trace-cmd record -p function_graph -F ./program && trace-cmd report -t > trace.txt" },
};
