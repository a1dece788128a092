/* The text is read an item at a time: a record, a member of the object around the records, or a
 * bracket. An item that reaches past the input's buffer is read again when there is more.
 *
 * A broken item may have swallowed whole ones, as when a writer was killed in a string. So the
 * parser then tries each brace and quote from that item's second byte on, and takes nothing but a
 * whole record or the start of a section.
 *
 * A record that was torn inside an array takes the later events for its elements, and is sound up
 * to the end of the text. A whole record may hold events too, so those end it only where there is
 * a sign of damage. */
#include "readers/chrome/fp-chrome-parser.h"

#include "readers/ftrace/fp-ftrace.h"

#include <glib/gi18n.h>

/* Failed tries may scan the text this many times over, which keeps the time linear. */
#define MAX_RESCANS 16

/* In bytes. No whole record that holds events is as long. */
#define LONG_RECORD (1 << 20)

typedef struct
{
  FpJsonKind kind;
  guint64 line;
  guint64 from; /* offsets in the file: of the item, and of where it failed */
  guint64 to;
} Fault;

typedef struct
{
  FpInput *input;
  FpLineWarnings *warnings;
  FpChromeRecordFunc func;
  gpointer user_data;
  GString *system_trace;
  FpChromeRecord record;
  guint64 n_records;

  FpJsonScanner scanner;
  const char *buffer;
  guint64 buffer_offset;
  const char *counted; /* where `line` is */
  guint64 line;

  FpChromeSection section; /* FP_CHROME_OTHER_SECTION outside any */
  gboolean in_trace_object;
  gboolean has_section;

  gboolean is_lost; /* since `fault`, of which there has been no warning yet */
  Fault fault;
  Fault first_fault;
  guint64 n_rescanned;
  gboolean has_long_record; /* at the start of the buffer */
} Parser;

/* The buffer */

static guint64
get_offset (const Parser *parser, const char *at)
{
  return parser->buffer_offset + (at - parser->buffer);
}

/* `at` never goes back. */
static guint64
get_line (Parser *parser, const char *at)
{
  for (const char *p = parser->counted; (p = memchr (p, '\n', at - p)) != NULL; p++)
    parser->line++;
  parser->counted = at;
  return parser->line;
}

static void
take_buffer (Parser *parser, gboolean has_more)
{
  gsize length;

  parser->counted = parser->buffer = fp_input_peek (parser->input, &length);
  parser->scanner = (FpJsonScanner){ parser->buffer, parser->buffer + length, has_more };
}

static void
read_more (Parser *parser, const char *first_needed)
{
  parser->has_long_record
      = parser->scanner.end - first_needed > LONG_RECORD
        && (parser->section != FP_CHROME_OTHER_SECTION || parser->n_records > 0);
  get_line (parser, first_needed);
  parser->buffer_offset = get_offset (parser, first_needed);
  take_buffer (parser, fp_input_read_more (parser->input, first_needed - parser->buffer));
}

/* Faults */

static char *
describe (const Fault *fault)
{
  if (fault->kind == FP_JSON_TOO_DEEP)
    return g_strdup_printf (_ ("line %lu: the JSON nests more than %d levels deep"),
                            (gulong)fault->line, FP_JSON_MAX_DEPTH);
  return g_strdup_printf (fault->kind == FP_JSON_CUT ? _ ("line %lu: the JSON is cut short")
                                                     : _ ("line %lu: the JSON is broken"),
                          (gulong)fault->line);
}

static void
report_fault (Parser *parser)
{
  const Fault *fault = &parser->fault;

  if (G_LIKELY (!parser->is_lost))
    return;
  parser->is_lost = FALSE;
  if (fault->kind == FP_JSON_TOO_DEEP)
    fp_line_warnings_add (parser->warnings, fault->line,
                          _ ("The JSON at byte %'lu nests more than %d levels deep, and was left "
                             "out."),
                          (gulong)fault->from + 1, FP_JSON_MAX_DEPTH);
  else
    fp_line_warnings_add (parser->warnings, fault->line,
                          _ ("What starts at byte %'lu is not a whole event, and was left out."),
                          (gulong)fault->from + 1);
}

static void
add_fault (Parser *parser, FpJsonKind kind, const char *item)
{
  report_fault (parser);
  parser->is_lost = TRUE;
  parser->fault = (Fault){ kind, get_line (parser, item), get_offset (parser, item),
                           get_offset (parser, parser->scanner.at) };
  if (parser->first_fault.line == 0)
    parser->first_fault = parser->fault;
}

/* Goes back to just after the start of an item that was not taken. */
static void
retry_within (Parser *parser, const char *item)
{
  const char *stop = parser->scanner.at;

  parser->n_rescanned += stop - item;
  if (stop == item || parser->n_rescanned <= MAX_RESCANS * get_offset (parser, parser->scanner.end))
    parser->scanner.at = item + 1;
}

/* Items. These return a value's kind if they took it, FP_JSON_KEY if it is sound but nothing to go
 * on from when lost, and otherwise the fault. */

static FpJsonKind
read_fields (Parser *parser)
{
  FpChromeRecord *record = &parser->record;
  FpJsonScanner *scanner = &parser->scanner;
  const char *start = scanner->at;

  record->section = parser->section;
  record->may_be_torn
      = parser->first_fault.line > 0 || (parser->has_long_record && start == parser->buffer + 1);

  const FpJsonKind kind = fp_chrome_record_read (record, scanner);
  if (G_LIKELY (kind != FP_JSON_OBJECT || !parser->in_trace_object
                || fp_json_skip_blanks (scanner)))
    return kind;
  if (scanner->has_more)
    return FP_JSON_CUT;

  /* Its last brace may be that of the whole trace. */
  scanner->at = start;
  record->may_be_torn = TRUE;
  return fp_chrome_record_read (record, scanner);
}

static FpJsonKind
read_record (Parser *parser, const FpJsonToken *frame_key)
{
  FpChromeRecord *record = &parser->record;
  const FpJsonKind kind = read_fields (parser);

  if (kind == FP_JSON_KEY)
    {
      parser->in_trace_object = TRUE;
      parser->section = FP_CHROME_OTHER_SECTION;
      return parser->is_lost ? FP_JSON_KEY : FP_JSON_OBJECT;
    }
  if (kind != FP_JSON_OBJECT)
    return kind;

  const FpChromeField proof = frame_key != NULL                      ? FP_CHROME_NAME
                              : parser->section == FP_CHROME_SAMPLES ? FP_CHROME_TIME
                                                                     : FP_CHROME_PHASE;
  const gboolean is_sure = !fp_slice_is_empty (record->fields[proof]);
  if (!is_sure && parser->is_lost)
    return FP_JSON_KEY;
  if (!is_sure && parser->section == FP_CHROME_OTHER_SECTION
      && fp_slice_is_empty (record->fields[FP_CHROME_TIME]))
    return FP_JSON_OBJECT;

  if (frame_key != NULL)
    fp_chrome_record_set (record, FP_CHROME_ID, frame_key);
  else if (parser->section != FP_CHROME_SAMPLES)
    record->section = FP_CHROME_EVENTS;
  parser->func (record, parser->user_data);
  parser->n_records++;
  return FP_JSON_OBJECT;
}

static FpJsonKind
read_system_trace (Parser *parser, const FpJsonToken *value)
{
  GString *text = parser->system_trace;
  const gsize length_before = text->len;

  if (value->kind == FP_JSON_STRING
      || (value->kind == FP_JSON_CUT && !parser->scanner.has_more && value->start[-1] == '"'))
    fp_json_unescape (value, text, FP_JSON_EACH_ALONE);

  const char *added = text->str + length_before;
  if (value->kind == FP_JSON_OBJECT || value->kind == FP_JSON_ARRAY
      || (added[strspn (added, " \r\n")] != '\0'
          && fp_ftrace_format.probe (added, text->len - length_before) == FP_CONFIDENCE_NONE))
    {
      g_string_truncate (text, length_before);
      fp_read_context_warn (
          parser->warnings->context,
          _ ("The “systemTraceEvents” of %s are not ftrace’s text, and were left out."),
          fp_input_get_name (parser->input));
    }
  return value->kind;
}

static FpJsonKind
read_member (Parser *parser, const FpJsonToken *key)
{
  const FpChromeSection section = fp_chrome_find_section (key);
  const gboolean is_frame = parser->section == FP_CHROME_STACK_FRAMES;
  FpJsonScanner inside = parser->scanner;
  FpJsonToken value;
  const FpJsonKind kind = fp_json_read_token (&inside, &value);

  if (is_frame && kind == FP_JSON_OBJECT)
    {
      parser->scanner = inside;
      return read_record (parser, key);
    }
  /* V8's events have a list of numbers that is called "samples" too. */
  if (parser->is_lost && section == FP_CHROME_SAMPLES && kind == FP_JSON_ARRAY
      && (!fp_json_skip_blanks (&inside) || *inside.at != '{'))
    return inside.at == inside.end && inside.has_more ? FP_JSON_CUT : FP_JSON_KEY;
  if (section < FP_CHROME_SYSTEM_TRACE
      && kind == (section == FP_CHROME_STACK_FRAMES ? FP_JSON_OBJECT : FP_JSON_ARRAY))
    {
      parser->scanner = inside;
      parser->section = section;
      parser->in_trace_object = TRUE;
      parser->has_section |= section != FP_CHROME_SAMPLES;
      return kind;
    }
  if (section != FP_CHROME_SYSTEM_TRACE && parser->is_lost)
    return kind == FP_JSON_CUT ? kind : FP_JSON_KEY;
  /* Among events, a member is what is left of one that lost its start. */
  if (section != FP_CHROME_SYSTEM_TRACE
      && (!parser->in_trace_object || parser->section != FP_CHROME_OTHER_SECTION))
    return kind == FP_JSON_CUT ? kind : FP_JSON_BAD;

  fp_json_read_value (&parser->scanner, &value, FP_JSON_MAX_DEPTH);
  if (section != FP_CHROME_SYSTEM_TRACE)
    return value.kind;
  parser->section = FP_CHROME_OTHER_SECTION;
  parser->has_section = TRUE;
  return read_system_trace (parser, &value);
}

static FpJsonKind
read_item (Parser *parser)
{
  FpJsonToken token;
  const FpJsonKind kind = fp_json_read_token (&parser->scanner, &token);

  if (G_LIKELY (kind == FP_JSON_OBJECT))
    return read_record (parser, NULL);
  if (kind == FP_JSON_KEY)
    return read_member (parser, &token);
  if (kind == FP_JSON_CUT || parser->is_lost)
    return kind == FP_JSON_CUT ? kind : FP_JSON_KEY;

  if (kind == FP_JSON_ARRAY)
    {
      parser->section = FP_CHROME_EVENTS;
      parser->has_section = TRUE;
    }
  else if (kind == FP_JSON_ARRAY_END
           || (kind == FP_JSON_OBJECT_END && parser->section == FP_CHROME_STACK_FRAMES))
    parser->section = FP_CHROME_OTHER_SECTION;
  else if (kind == FP_JSON_OBJECT_END && parser->section == FP_CHROME_OTHER_SECTION)
    parser->in_trace_object = FALSE;
  else if (kind != FP_JSON_WORD || !fp_json_token_is (&token, "null"))
    return FP_JSON_BAD;
  return FP_JSON_WORD;
}

/* Returns whether the buffer has one. */
static gboolean
find_item (Parser *parser)
{
  FpJsonScanner *scanner = &parser->scanner;

  while (parser->is_lost && scanner->at < scanner->end && *scanner->at != '{'
         && *scanner->at != '"')
    scanner->at++;
  return fp_json_skip_blanks (scanner);
}

/* While lost, only a broken object that comes after the last fault is another. */
static gboolean
is_new_fault (const Parser *parser, const char *item)
{
  FpJsonScanner inside = { item + 1, parser->scanner.end };

  return !parser->is_lost
         || (*item == '{' && get_offset (parser, item) + 1 >= parser->fault.to
             && fp_json_skip_blanks (&inside) && *inside.at == '"');
}

static void
read_items (Parser *parser)
{
  for (gboolean has_item; (has_item = find_item (parser)) || parser->scanner.has_more;)
    {
      const char *item = parser->scanner.at;
      const FpJsonKind kind = has_item ? read_item (parser) : FP_JSON_CUT;

      if (G_LIKELY (fp_json_is_value (kind)))
        report_fault (parser);
      else if (kind == FP_JSON_CUT && parser->scanner.has_more)
        read_more (parser, item);
      else
        {
          if (kind != FP_JSON_KEY && is_new_fault (parser, item))
            add_fault (parser, kind, item);
          retry_within (parser, item);
        }
      if (G_UNLIKELY (!parser->scanner.has_more) && fp_read_is_abandoned (parser->input))
        return;
    }
  /* The format lets a bare list stay open, for programs that never get to close it. */
  if (parser->in_trace_object && !parser->is_lost)
    add_fault (parser, FP_JSON_CUT, parser->scanner.end);
}

gboolean
fp_chrome_parse (FpReadContext *context,
                 FpInput *input,
                 FpChromeRecordFunc func,
                 gpointer user_data,
                 GString *system_trace,
                 GError **error)
{
  g_auto (FpLineWarnings) warnings = { context, input };
  Parser parser = {
    input, &warnings, func, user_data, system_trace, .line = 1, .section = FP_CHROME_OTHER_SECTION
  };

  take_buffer (&parser, TRUE);
  read_items (&parser);
  fp_chrome_record_clear (&parser.record);

  if (parser.n_records == 0 && system_trace->len == 0
      && (parser.first_fault.line > 0 || !parser.has_section))
    {
      g_autofree char *fault = parser.first_fault.line > 0 ? describe (&parser.first_fault) : NULL;

      g_set_error_literal (
          error, FP_ERROR, FP_ERROR_INPUT,
          fault != NULL ? fault : _ ("this JSON is not a Chrome trace: it has no “traceEvents”"));
      return FALSE;
    }
  if (parser.is_lost && parser.fault.kind == FP_JSON_CUT)
    {
      g_autofree char *fault = describe (&parser.fault);

      /* Translators: a file, and a fault such as "line 3: the JSON is cut short" */
      fp_read_context_warn (context, _ ("%s, %s. Only the events before that were read."),
                            fp_input_get_name (input), fault);
    }
  else
    report_fault (&parser);
  return TRUE;
}
