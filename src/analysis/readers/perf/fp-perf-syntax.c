#include "readers/perf/fp-perf-syntax.h"

/* Where words alone are ambiguous, the widths that perf pads to tell the columns apart. */
#define PERIOD_WIDTH 10
#define ADDRESS_WIDTH 16

#define NS_PER_SECOND 1000000000

/* A name has at most 15 bytes, and so 8 words; 5 columns can stand between it and the time. */
#define MAX_WORDS_BEFORE_TIME 14

static void
drop_offset (FpSlice *text)
{
  const char *plus = fp_slice_find_last_char (*text, '+');
  FpSlice offset = { plus, text->end };
  guint64 value;

  if (plus != NULL && fp_slice_take_prefix (&offset, "+0x") && fp_slice_to_address (offset, &value))
    text->end = plus;
}

/* The parenthesis that opens the binary's path, which may hold others: "(/a.so (deleted))". */
static const char *
find_binary (FpSlice text)
{
  guint depth = 0;

  for (const char *at = text.end; fp_slice_has_suffix (text, ")") && at-- > text.start;)
    {
      depth += (*at == ')') - (*at == '(');
      if (depth == 0)
        return at == text.start || fp_is_blank (at[-1]) ? at : NULL;
    }
  return NULL;
}

static gboolean
parse_frame (FpSlice text, FpPerfFrame *frame)
{
  if (!fp_slice_to_address (fp_slice_take_word (&text), &frame->address))
    return FALSE;
  text = fp_slice_trim (text);

  const char *open = find_binary (text);
  frame->binary = open != NULL ? (FpSlice){ open + 1, text.end - 1 } : (FpSlice){ 0 };
  frame->symbol = open != NULL ? fp_slice_trim ((FpSlice){ text.start, open }) : text;
  drop_offset (&frame->symbol);
  drop_offset (&frame->binary);
  if (fp_slice_is (frame->symbol, "[unknown]"))
    frame->symbol = (FpSlice){ 0 };
  frame->is_inlined = fp_slice_is (frame->binary, "inlined");
  if (fp_slice_is (frame->binary, "[unknown]") || frame->is_inlined)
    frame->binary = (FpSlice){ 0 };
  return TRUE;
}

/* Takes a frame from the end of a sample's line. Other addresses can come before it. */
static gboolean
take_own_frame (FpSlice *text, gboolean is_tracepoint, FpPerfFrame *frame)
{
  const char *start = is_tracepoint ? NULL : text->start;
  guint64 address;

  if (is_tracepoint && !fp_slice_has_suffix (*text, ")"))
    return FALSE;
  for (FpSlice rest = *text; !fp_slice_is_empty (rest);)
    {
      const char *column = rest.start;
      const FpSlice word = fp_slice_take_word (&rest);

      if (word.end - column > ADDRESS_WIDTH && !fp_slice_is_empty (rest)
          && fp_slice_to_address (word, &address))
        start = column;
    }
  if (start == NULL || !parse_frame ((FpSlice){ start, text->end }, frame))
    return FALSE;
  text->end = start;
  return TRUE;
}

static gboolean
consists_of (FpSlice word, const char *characters)
{
  for (const char *at = word.start; at < word.end; at++)
    if (strchr (characters, *at) == NULL)
      return FALSE;
  return !fp_slice_is_empty (word);
}

static gboolean
parse_cpu (FpSlice word, guint32 *cpu)
{
  gint64 number;

  if (!fp_slice_take_prefix (&word, "[") || !fp_slice_take_suffix (&word, "]")
      || !fp_slice_to_integer (word, &number))
    return FALSE;
  *cpu = number >= 0 && number < FP_NONE ? number : FP_NONE;
  return TRUE;
}

static gboolean
parse_ids (FpSlice word, FpTextEvent *event)
{
  gint64 first, second;

  if (!fp_slice_take_integer (&word, &first))
    return FALSE;
  if (fp_slice_is_empty (word))
    event->tid = MAX (first, -1);
  else if (fp_slice_take_prefix (&word, "/") && fp_slice_to_integer (word, &second))
    {
      event->pid = MAX (first, -1);
      event->tid = MAX (second, -1);
    }
  else
    return FALSE;
  return TRUE;
}

/* Reads the columns before the time from the right, since the name can hold anything. Returns
 * whether there is a tid or CPU. */
static gboolean
parse_task (FpSlice text, FpTextEvent *event)
{
  FpSlice rest = text;
  FpSlice word = fp_slice_take_last_word (&rest);
  gboolean has_column = FALSE;

  if (fp_slice_length (word) > 8 && word.start[2] == ':' && consists_of (word, "0123456789:."))
    {
      fp_slice_take_last_word (&rest); /* the date before that time of day */
      word = fp_slice_take_last_word (&rest);
    }
  if (!fp_slice_has_suffix (word, "]") && consists_of (word, "KUHGgMESp"))
    word = fp_slice_take_last_word (&rest);
  if (parse_cpu (word, &event->cpu))
    {
      has_column = TRUE;
      text = rest;
      word = fp_slice_take_last_word (&rest);
    }
  if (parse_ids (word, event))
    {
      has_column = TRUE;
      text = rest;
    }
  event->comm = fp_slice_trim (text);
  /* perf's name for a task whose name it does not know. */
  if (fp_slice_has_prefix (event->comm, ":") && consists_of (event->comm, ":-0123456789"))
    event->comm = (FpSlice){ 0 };
  return has_column;
}

static gboolean
is_record (FpSlice word)
{
  return fp_slice_has_prefix (word, "PERF_RECORD_");
}

static gboolean
is_event (FpSlice word)
{
  return (fp_slice_length (word) > 1 && word.end[-1] == ':') || is_record (word);
}

/* "sched:sched_switch", unlike "cycles:u", "mem:0x1000:w" and libpfm's "INST_RETIRED:ANY_P". */
static gboolean
is_tracepoint (FpSlice name)
{
  const char *colon = fp_slice_find_char (name, ':');

  /* Early versions of perf leave out the system. */
  if (colon == NULL)
    return fp_slice_find_char (name, '_') != NULL && fp_tracepoint_is_known (name);
  return !g_ascii_isupper (*name.start) && !fp_slice_has_prefix (name, "mem:")
         && fp_slice_find_char ((FpSlice){ name.start, colon }, '/') == NULL
         && !consists_of (fp_tracepoint_get_bare_name (name), "ukhIGHpPSDWebRX");
}

/* From the event's name on. */
static void
parse_event (FpSlice text, FpPerfLine *line)
{
  FpSlice rest = text;
  FpSlice word = fp_slice_take_word (&rest);

  if (is_event (word))
    {
      fp_slice_take_suffix (&word, ":");
      line->event.name = word;
      line->is_tracepoint = !is_record (word) && is_tracepoint (word);
      text = rest;
    }
  text = fp_slice_trim_end (text);
  line->has_frame = !is_record (word) && !fp_slice_is_empty (text)
                    && take_own_frame (&text, line->is_tracepoint, &line->frame);
  if (line->is_tracepoint || is_record (word))
    line->event.payload = fp_slice_trim (text);
}

/* `perf record --off-cpu` sums short waits, and dates the sums from 2^64 - 2^32 ns on. */
static gboolean
is_dummy_time (FpSlice word)
{
  gint64 seconds;

  return fp_slice_take_integer (&word, &seconds) && seconds > G_MAXINT64 / NS_PER_SECOND
         && fp_slice_take_prefix (&word, ".") && consists_of (word, "0123456789");
}

static gboolean
parse_timed_sample (FpSlice text, FpPerfLine *line)
{
  FpSlice rest = text;

  for (guint i = 0; i < MAX_WORDS_BEFORE_TIME && !fp_slice_is_empty (rest); i++)
    {
      FpSlice word = fp_slice_take_word (&rest);

      if (!fp_slice_take_suffix (&word, ":"))
        continue;
      line->event.has_time = fp_slice_to_time (word, &line->event.time);
      line->has_dummy_time = !line->event.has_time && is_dummy_time (word);
      if (!line->event.has_time && !line->has_dummy_time)
        continue;
      parse_task ((FpSlice){ text.start, word.start }, &line->event);

      FpSlice after = rest;
      word = fp_slice_take_word (&after);
      if ((word.end - rest.start <= ADDRESS_WIDTH
           || is_event (fp_slice_take_word (&(FpSlice){ after.start, after.end })))
          && fp_slice_to_integer (word, &line->event.period))
        rest = after;
      parse_event (rest, line);
      return TRUE;
    }
  return FALSE;
}

/* In "pool 3 1234 cycles:" the last number is the tid, unless it is padded like a period. */
static gboolean
parse_task_and_period (FpSlice text, FpTextEvent *event)
{
  FpSlice rest = text;
  const FpSlice word = fp_slice_take_last_word (&rest);

  rest = fp_slice_trim_end (rest);

  const FpSlice before = fp_slice_take_last_word (&(FpSlice){ rest.start, rest.end });
  const gboolean follows_column = fp_slice_find_char (before, '/') != NULL
                                      ? consists_of (before, "0123456789/")
                                      : parse_cpu (before, &event->cpu);

  if ((word.end - rest.end >= PERIOD_WIDTH || follows_column)
      && fp_slice_to_integer (word, &event->period))
    text = rest;
  return parse_task (text, event) || event->period >= 0;
}

static gboolean
parse_untimed_sample (FpSlice text, FpPerfLine *line)
{
  FpSlice rest = text;
  guint64 address;

  for (guint i = 0; i < MAX_WORDS_BEFORE_TIME && !fp_slice_is_empty (rest); i++)
    {
      const char *column = rest.start;
      const FpSlice word = fp_slice_take_word (&rest);
      const gboolean is_address
          = i > 0 && word.end - column > ADDRESS_WIDTH && fp_slice_to_address (word, &address);

      if (!is_event (word) && !is_address)
        continue;
      line->event = FP_TEXT_EVENT_INIT;
      if (!parse_task_and_period ((FpSlice){ text.start, column }, &line->event)
          && !is_record (word) && !is_address && !fp_slice_is_empty (fp_slice_trim (rest)))
        continue;
      parse_event ((FpSlice){ column, text.end }, line);
      return TRUE;
    }
  return FALSE;
}

/* Text that starts with an address is a frame, unless it has a sample's time. */
static FpPerfLineKind
classify (const FpPerfSyntax *syntax, FpSlice text, FpPerfLine *line)
{
  const gboolean awaits_frames = syntax->in_sample && !syntax->has_own_frame;

  if (*text.start == '\t' && parse_frame (text, &line->frame))
    return FP_PERF_LINE_FRAME;
  if (parse_timed_sample (text, line))
    return FP_PERF_LINE_SAMPLE;
  if (awaits_frames && fp_slice_has_suffix (fp_slice_trim_end (text), ")")
      && parse_frame (text, &line->frame))
    return FP_PERF_LINE_FRAME;
  if (syntax->in_sample && *text.start == '|')
    return FP_PERF_LINE_DETAIL;
  if (parse_untimed_sample (text, line))
    return FP_PERF_LINE_SAMPLE;
  if (awaits_frames && parse_frame (text, &line->frame))
    return FP_PERF_LINE_FRAME;
  if (syntax->in_sample)
    return fp_is_blank (*text.start) ? FP_PERF_LINE_DETAIL : FP_PERF_LINE_BAD;
  line->event = FP_TEXT_EVENT_INIT;
  /* With neither time nor event, only the space after the last column marks a sample's line. */
  return parse_task_and_period (text, &line->event)
                 || (fp_slice_has_suffix (text, " ") && fp_slice_length (text) <= FP_COMM_SIZE + 1)
             ? FP_PERF_LINE_SAMPLE
             : FP_PERF_LINE_BAD;
}

FpPerfLineKind
fp_perf_parse_line (FpPerfSyntax *syntax, FpSlice text, FpPerfLine *line)
{
  if (fp_slice_is_empty (fp_slice_trim_start (text)))
    {
      syntax->in_sample = FALSE;
      return FP_PERF_LINE_BLANK;
    }
  if (fp_slice_has_prefix (text, "# ========"))
    syntax->in_file_header = !syntax->in_file_header;
  if (*text.start == '#' && (fp_slice_length (text) == 1 || fp_is_blank (text.start[1])))
    return FP_PERF_LINE_COMMENT;

  *line = (FpPerfLine){ .event = FP_TEXT_EVENT_INIT };

  FpPerfLineKind kind = classify (syntax, text, line);
  /* The recorded command line can have line breaks. */
  if ((syntax->in_file_header || *text.start == '#')
      && (kind != FP_PERF_LINE_SAMPLE || !line->event.has_time))
    return FP_PERF_LINE_COMMENT;
  if (kind == FP_PERF_LINE_SAMPLE && is_record (line->event.name))
    kind = FP_PERF_LINE_RECORD;
  if (line->has_dummy_time)
    line->event.time = syntax->latest_time;
  if (kind != FP_PERF_LINE_FRAME && kind != FP_PERF_LINE_DETAIL)
    *syntax = (FpPerfSyntax){ .in_sample = kind != FP_PERF_LINE_BAD,
                              .has_own_frame = line->has_frame,
                              .latest_time = MAX (syntax->latest_time, line->event.time) };
  return kind;
}
