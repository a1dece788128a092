#include "readers/ftrace/fp-ftrace-syntax.h"

#include "readers/text/fp-payload.h"

#define MICROSECOND_DECIMALS 3

/* Linux prints four or five flags, and PREEMPT_RT up to eight. */
#define MIN_FLAGS 4
#define MAX_FLAGS 8

/* What the latency format and function_graph keep of a task's name. */
#define LATENCY_COMM_LENGTH 8
#define GRAPH_COMM_LENGTH 7

/* Room for trace-cmd's name of a buffer, and a padded comm. */
#define MAX_TASK_OFFSET 96

FpFtraceSyntax
fp_ftrace_syntax_begin (const char *head)
{
  head += strspn (head, " \t\r\n");
  return (FpFtraceSyntax){ .is_html
                           = g_ascii_strncasecmp (head, "<!DOCTYPE", strlen ("<!DOCTYPE")) == 0
                             || g_ascii_strncasecmp (head, "<html", strlen ("<html")) == 0 };
}

static gboolean
take_cpu (FpSlice *text, guint32 *cpu)
{
  gint64 number;

  if (fp_slice_has_prefix (*text, "-") || !fp_slice_take_integer (text, &number))
    return FALSE;
  *cpu = MIN (number, FP_NONE);
  return TRUE;
}

static FpSlice
clean_comm (FpSlice comm)
{
  comm = fp_slice_trim (comm);
  return fp_slice_is (comm, "<...>") ? (FpSlice){ 0 } : comm;
}

/* "d.h1.", or from PREEMPT_RT "d..h1..". No other column uses the letters of the interrupt's. */
static void
parse_flags (FpSlice flags, FpTextEvent *event)
{
  if (fp_slice_length (flags) < MIN_FLAGS)
    return;
  event->context = FP_CONTEXT_TASK;
  for (const char *flag = flags.start; flag < flags.end; flag++)
    if (*flag == 's')
      event->context = FP_CONTEXT_SOFTIRQ;
    else if (g_ascii_tolower (*flag) == 'h' || g_ascii_tolower (*flag) == 'z')
      event->context = FP_CONTEXT_HARDIRQ;
}

/* "12.345678:", the latency format's "678us+:", or a counter's "12345:". */
static gboolean
parse_time (FpSlice word, FpFtraceLine *line)
{
  const char *unit = fp_slice_find_char (word, 'u');

  if (!fp_slice_take_suffix (&word, ":") && unit == NULL)
    return FALSE;
  if (unit != NULL)
    return fp_slice_has_prefix ((FpSlice){ unit, word.end }, "us")
           && fp_slice_to_fixed ((FpSlice){ word.start, unit }, MICROSECOND_DECIMALS,
                                 &line->event.time);
  line->has_counter_clock = fp_slice_find_char (word, '.') == NULL;
  return fp_slice_to_fixed (word, line->has_counter_clock ? 0 : 9, &line->event.time);
}

/* From the tid to the time. */
static gboolean
take_columns (FpSlice *text, FpFtraceLine *line)
{
  FpTextEvent *event = &line->event;
  FpSlice rest = *text;

  *event = FP_TEXT_EVENT_INIT;
  if (!fp_slice_to_integer (fp_slice_take_word (&rest), &event->tid) || event->tid < 0)
    return FALSE;
  rest = fp_slice_trim_start (rest);
  if (fp_slice_take_prefix (&rest, "("))
    {
      const char *close = fp_slice_find_char (rest, ')');

      if (close == NULL)
        return FALSE;
      fp_slice_to_integer (fp_slice_trim ((FpSlice){ rest.start, close }), &event->pid);
      rest = fp_slice_trim_start ((FpSlice){ close + 1, rest.end });
    }

  const gboolean is_bracketed = fp_slice_take_prefix (&rest, "[");
  if (!take_cpu (&rest, &event->cpu) || (is_bracketed && !fp_slice_take_prefix (&rest, "]")))
    return FALSE;

  const FpSlice word = fp_slice_take_word (&rest);
  if (!parse_time (word, line))
    {
      parse_flags (word, event);
      if (fp_slice_length (word) > MAX_FLAGS || !parse_time (fp_slice_take_word (&rest), line))
        return FALSE;
    }
  else if (!is_bracketed)
    return FALSE;
  if (rest.start[-1] != ':' && !fp_slice_take_prefix (&rest, " :"))
    return FALSE;
  event->has_time = TRUE;
  event->is_comm_cut = !is_bracketed;
  *text = fp_slice_trim (rest);
  return TRUE;
}

/* A name can have dashes and digits of its own, so each dash is tried. */
static gboolean
take_header (FpSlice *text, FpFtraceLine *line)
{
  FpSlice dashes = { text->start, text->start + MIN (fp_slice_length (*text), MAX_TASK_OFFSET) };

  for (const char *dash; (dash = fp_slice_find_char (dashes, '-')) != NULL; dashes.start = dash + 1)
    {
      FpSlice rest = { dash + 1, text->end };
      FpSlice comm = { text->start, dash };

      if (fp_slice_is_empty (rest) || !fp_is_digit (*rest.start) || !take_columns (&rest, line))
        continue;

      FpSlice after_buffer = comm;
      if (fp_slice_length (comm) > (line->event.is_comm_cut ? LATENCY_COMM_LENGTH : FP_COMM_SIZE)
          && fp_slice_has_suffix (fp_slice_take_word (&after_buffer), ":"))
        comm = after_buffer;
      line->event.comm = clean_comm (comm);
      line->event.is_comm_cut &= fp_slice_length (line->event.comm) == LATENCY_COMM_LENGTH;
      *text = rest;
      return TRUE;
    }
  return FALSE;
}

/* "sys_read(fd: 3)" and "sys_read -> 0x1" get the names that the events have elsewhere. */
static gboolean
parse_syscall (FpFtraceSyntax *syntax, FpSlice text, FpTextEvent *event)
{
  if (!fp_slice_take_prefix (&text, "sys_"))
    return FALSE;

  FpSlice rest = text;
  while (rest.start < rest.end && (g_ascii_isalnum (*rest.start) || *rest.start == '_'))
    rest.start++;

  const int length = (int)MIN ((gsize)(rest.start - text.start), sizeof syntax->syscall);
  const gboolean is_entry = fp_slice_take_prefix (&rest, "(");

  if (is_entry)
    fp_slice_take_suffix (&rest, ")");
  else if (!fp_slice_take_prefix (&rest, " -> "))
    return FALSE;
  g_snprintf (syntax->syscall, sizeof syntax->syscall, "sys_%s_%.*s", is_entry ? "enter" : "exit",
              length, text.start);
  event->name = fp_slice_of (syntax->syscall);
  event->payload = rest;
  return TRUE;
}

static gboolean
take_name (FpSlice *text, FpSlice *name)
{
  FpSlice rest = *text;
  FpSlice word = fp_slice_take_word (&rest);

  if (!fp_slice_take_suffix (&word, ":") || fp_slice_is_empty (word))
    return FALSE;
  *name = word;
  *text = fp_slice_trim_start (rest);
  return TRUE;
}

static gboolean
parse_event (FpFtraceSyntax *syntax, FpSlice text, FpTextEvent *event)
{
  if (parse_syscall (syntax, text, event))
    return TRUE;
  if (!take_name (&text, &event->name))
    {
      if (fp_slice_has_suffix (text, "stack trace>"))
        event->name = fp_slice_of (FP_FTRACE_STACK);
      else if (fp_slice_find (text, " <-") != NULL)
        event->name = fp_slice_of (FP_FTRACE_FUNCTION);
      else
        return FALSE;
    }
  else if (fp_slice_is (event->name, "print"))
    take_name (&text, &event->name);
  else if (fp_slice_is (event->name, "kernel_stack") || fp_slice_is (event->name, "user_stack"))
    event->name = fp_slice_of (FP_FTRACE_STACK);

  /* A kernel that hides its symbols prints a number in place of the marker's name. */
  if (fp_slice_is (event->name, "0") || fp_slice_has_prefix (event->name, "0x")
      || fp_slice_has_prefix (event->name, FP_FTRACE_MARKER))
    event->name = fp_slice_of (FP_FTRACE_MARKER);
  event->payload = text;
  return TRUE;
}

static gboolean
parse_graph_task (FpSlice text, gint64 *tid, FpSlice *comm)
{
  const char *dash = fp_slice_find_last_char (text, '-');

  if (dash == NULL
      || !fp_slice_to_integer (fp_slice_trim_end ((FpSlice){ dash + 1, text.end }), tid))
    return FALSE;
  *comm = clean_comm ((FpSlice){ text.start, dash });
  return TRUE;
}

/* "3)" */
static gboolean
take_graph_cpu (FpSlice *text, guint32 *cpu)
{
  FpSlice rest = fp_slice_trim_start (*text);
  guint32 number;

  if (!take_cpu (&rest, &number) || !fp_slice_take_prefix (&rest, ")"))
    return FALSE;
  *cpu = number;
  *text = rest;
  return TRUE;
}

/* Every column is optional, so each is told by what it holds. Fails for one that is not a column.
 */
static gboolean
parse_graph_column (FpSlice column, FpFtraceLine *line)
{
  FpTextEvent *event = &line->event;
  FpSlice rest = column = fp_slice_trim (column);

  /* The latency tracers' relative time comes before the duration, which then replaces it. */
  line->call.duration = -1;
  if (fp_slice_take_suffix (&rest, " us"))
    return fp_slice_to_fixed (fp_slice_take_last_word (&rest), MICROSECOND_DECIMALS,
                              &line->call.duration);
  if (!event->has_time && fp_slice_to_time (column, &event->time))
    return event->has_time = TRUE;
  if (parse_graph_task (column, &event->tid, &event->comm))
    {
      event->is_comm_cut = fp_slice_length (event->comm) == GRAPH_COMM_LENGTH;
      return TRUE;
    }
  if (fp_slice_length (column) <= MAX_FLAGS)
    parse_flags (column, event);
  return fp_slice_length (column) <= MAX_FLAGS || fp_slice_find (column, "=====") != NULL;
}

/* A closing brace may name its function in a comment, before any return value. */
static FpSlice
get_exit_name (FpSlice text)
{
  if (!fp_slice_take_prefix (&text, "} /* "))
    return (FpSlice){ 0 };

  FpSlice name = fp_slice_take_word (&text);
  const FpSlice module = fp_slice_take_word (&text);

  if (fp_slice_has_prefix (module, "["))
    name.end = module.end;
  return fp_slice_find_char (name, '=') == NULL ? name : (FpSlice){ 0 };
}

static gboolean
parse_call (FpSlice text, FpFtraceCall *call)
{
  if (fp_slice_has_prefix (text, "}"))
    {
      call->exits = TRUE;
      call->function = get_exit_name (text);
      return TRUE;
    }

  const char *open = fp_slice_find_char (text, '(');
  if (open == NULL || open == text.start)
    return FALSE;

  const FpSlice rest = { open, text.end };
  call->function = (FpSlice){ text.start, open };
  call->enters = TRUE;
  call->exits = fp_slice_find (rest, ") {") == NULL;
  return !call->exits || fp_slice_find (rest, ");") != NULL;
}

static FpFtraceLineKind
parse_graph (FpFtraceSyntax *syntax, FpSlice text, FpFtraceLine *line)
{
  const char *start = text.start;

  line->call.duration = -1;
  for (const char *bar;; text.start = bar + 1)
    {
      take_graph_cpu (&text, &line->event.cpu);
      bar = fp_slice_find_char (text, '|');
      if (bar == NULL || fp_slice_find ((FpSlice){ text.start, bar }, "/*") != NULL
          || !parse_graph_column ((FpSlice){ text.start, bar }, line))
        break;
    }

  const gboolean has_columns = text.start != start;
  FpSlice body = fp_slice_trim (text);
  const char *arrow = fp_slice_find (body, " => ");
  guint32 *current = &syntax->tid_by_cpu[line->event.cpu % FP_MAX_CPUS];

  if (line->event.tid < 0)
    line->event.tid = (gint64)*current - 1;
  line->call.indent = body.start - text.start;
  if (fp_slice_is_empty (body) || fp_slice_has_prefix (body, "==========>")
      || fp_slice_has_prefix (body, "<=========="))
    return FP_FTRACE_LINE_NOTHING;
  if (has_columns && fp_slice_take_prefix (&body, "/*"))
    {
      fp_slice_take_suffix (&body, "*/");
      body = fp_slice_trim (body);
      if (!parse_event (syntax, body, &line->event))
        {
          line->event.name = fp_slice_of (FP_FTRACE_MARKER);
          line->event.payload = body;
        }
      return FP_FTRACE_LINE_EVENT;
    }
  if (arrow != NULL
      && parse_graph_task ((FpSlice){ body.start, arrow }, &line->event.tid, &line->event.comm)
      && parse_graph_task ((FpSlice){ arrow + strlen (" => "), body.end }, &line->next_tid,
                           &line->next_comm))
    {
      *current = (guint32)line->next_tid + 1;
      return FP_FTRACE_LINE_SWITCH;
    }
  if (!has_columns || !parse_call (body, &line->call))
    return FP_FTRACE_LINE_BAD;
  line->event.name = fp_slice_of (line->call.enters ? "funcgraph_entry" : "funcgraph_exit");
  line->event.payload = body;
  return FP_FTRACE_LINE_CALL;
}

/* "func=vfs_read depth=2", and in an exit also "calltime=0x10 rettime=0x2a". */
static gboolean
parse_raw_call (FpSlice text, FpFtraceCall *call, gint64 *depth, FpRange *times)
{
  FpPayload payload;

  fp_payload_parse (&payload, fp_slice_of (""), text);
  call->function = fp_payload_get (&payload, "func");
  *depth = fp_payload_get_integer (&payload, "depth", -1);
  *times = (FpRange){ fp_payload_get_integer (&payload, "calltime", -1),
                      fp_payload_get_integer (&payload, "rettime", -1) };
  return !fp_slice_is_empty (call->function);
}

/* After an arrow, "vfs_read (2)", and in an exit also "(start: 10  end: 2a)". */
static gboolean
parse_unformatted_call (FpSlice text, FpFtraceCall *call, gint64 *depth, FpRange *times)
{
  const char *open = fp_slice_find (text, " (");
  guint64 start, end;

  if (open == NULL)
    return FALSE;
  call->function = (FpSlice){ text.start, open };
  text.start = open + strlen (" (");
  if (!fp_slice_take_integer (&text, depth))
    return FALSE;
  if (fp_slice_take_prefix (&text, ") (start:")
      && fp_slice_to_address (fp_slice_take_word (&text), &start)
      && fp_slice_is (fp_slice_take_word (&text), "end:"))
    {
      FpSlice last = fp_slice_take_word (&text);

      if (fp_slice_take_suffix (&last, ")") && fp_slice_to_address (last, &end))
        *times = (FpRange){ (FpTime)start, (FpTime)end };
    }
  return TRUE;
}

/* trace-cmd draws the graph as the kernel does, unless it is told to print fields (-R) or to use no
 * plug-ins (-N). */
static FpFtraceLineKind
parse_graph_event (FpFtraceSyntax *syntax, FpFtraceLine *line)
{
  FpSlice text = line->event.payload;
  FpFtraceCall *call = &line->call;
  FpRange times = { -1, -1 };
  gint64 depth = -1;
  gboolean is_read;

  if (fp_slice_has_prefix (text, "func="))
    is_read = parse_raw_call (text, call, &depth, &times);
  else if (fp_slice_take_prefix (&text, "--> ") || fp_slice_take_prefix (&text, "<-- "))
    is_read = parse_unformatted_call (text, call, &depth, &times);
  else
    return parse_graph (syntax, text, line);

  if (!is_read || depth < 0 || depth > FP_MAX_STACK_DEPTH)
    return FP_FTRACE_LINE_BAD;
  call->exits = fp_slice_is (line->event.name, "funcgraph_exit");
  call->enters = !call->exits;
  call->indent = depth;
  call->duration = times.from >= 0 && times.to >= times.from ? times.to - times.from : -1;
  return FP_FTRACE_LINE_CALL;
}

/* "CPU:1 [LOST 12 EVENTS]" from the kernel, "CPU:1 [12 EVENTS DROPPED]" from trace-cmd. */
static gboolean
parse_loss (FpSlice text, FpFtraceLine *line)
{
  if (!fp_slice_take_prefix (&text, "CPU:") || !take_cpu (&text, &line->event.cpu)
      || !fp_slice_take_prefix (&text, " ["))
    return FALSE;
  fp_slice_take_prefix (&text, "LOST ");
  fp_slice_take_integer (&text, &line->n_lost);
  return line->n_lost >= 0 && fp_slice_find (text, "EVENTS") != NULL;
}

static gboolean
parse_overwritten (FpSlice text, FpFtraceLine *line)
{
  gint64 n_kept, n_written;

  if (!fp_slice_take_prefix (&text, "# entries-in-buffer/entries-written: ")
      || !fp_slice_take_integer (&text, &n_kept) || !fp_slice_take_prefix (&text, "/")
      || !fp_slice_take_integer (&text, &n_written) || n_kept < 0 || n_written <= n_kept)
    return FALSE;
  line->n_lost = n_written - n_kept;
  return TRUE;
}

/* What the tools print around events. */
static gboolean
is_chatter (FpSlice text)
{
  static const char *const prefixes[]
      = { "#", "=> ", "------", "cpus=", "version = ", "TRACE:", "capturing trace", "(Overruns:" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (fp_slice_has_prefix (text, prefixes[i]))
      return TRUE;
  return fp_slice_is_empty (text)
         || (fp_slice_has_prefix (text, "CPU ") && fp_slice_has_suffix (text, " is empty"));
}

/* systrace keeps the text in a script element, at first as a string with escaped line ends. */
static gboolean
unwrap_html (FpFtraceSyntax *syntax, FpSlice *text)
{
  syntax->in_trace |= fp_slice_has_prefix (*text, "# tracer: ");
  if (!syntax->in_trace)
    return FALSE;

  const char *end = fp_slice_find (*text, "</script>");
  if (end != NULL)
    text->end = end;
  if (end != NULL || fp_slice_take_suffix (text, "\\n\";"))
    syntax->in_trace = FALSE;
  fp_slice_take_suffix (text, "\\n\\");
  return TRUE;
}

FpFtraceLineKind
fp_ftrace_parse_line (FpFtraceSyntax *syntax, FpSlice text, FpFtraceLine *line)
{
  if (syntax->is_html && !unwrap_html (syntax, &text))
    return FP_FTRACE_LINE_NOTHING;

  *line = (FpFtraceLine){ 0 };
  if (!fp_slice_has_prefix (text, "#") && take_header (&text, line))
    {
      if (!parse_event (syntax, text, &line->event))
        return FP_FTRACE_LINE_BAD;
      return fp_slice_has_prefix (line->event.name, "funcgraph_") ? parse_graph_event (syntax, line)
                                                                  : FP_FTRACE_LINE_EVENT;
    }

  const FpSlice trimmed = fp_slice_trim (text);
  *line = (FpFtraceLine){ .event = FP_TEXT_EVENT_INIT };
  if (parse_overwritten (trimmed, line))
    return FP_FTRACE_LINE_OVERWRITTEN;
  if (is_chatter (trimmed))
    return FP_FTRACE_LINE_NOTHING;
  return parse_loss (trimmed, line) ? FP_FTRACE_LINE_LOSS : parse_graph (syntax, text, line);
}
