#include "readers/chrome/fp-chrome-parser.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

#define MAX_NESTING 1000
#define NO_FIELD FP_CHROME_N_FIELDS

typedef struct
{
  yajl_handle handle;
  FpChromeRecordFunc func;
  gpointer user_data;
  FpChromeRecord record;
  guint64 n_records;
  guint64 n_tokens;
  guint64 line;
  gboolean has_section;
  gboolean is_bare_array;

  guint depth;
  guint record_depth; /* the depth inside a record */
  FpChromeField field;
  gboolean in_id2;

  /* `args` is copied from the input as it stands. */
  const char *chunk;
  const char *args_start; /* NULL outside it */
} Parser;

#define KEY(text, value)                                                                           \
  {                                                                                                \
    text, sizeof (text) - 1, value                                                                 \
  }

typedef struct
{
  const char *text;
  gsize length;
  int value;
} Key;

/* The commonest first. */
static const Key field_keys[] = {
  KEY ("ph", FP_CHROME_PHASE),
  KEY ("ts", FP_CHROME_TIME),
  KEY ("pid", FP_CHROME_PID),
  KEY ("tid", FP_CHROME_TID),
  KEY ("name", FP_CHROME_NAME),
  KEY ("cat", FP_CHROME_CATEGORY),
  KEY ("dur", FP_CHROME_DURATION),
  KEY ("args", FP_CHROME_ARGS),
  KEY ("id", FP_CHROME_ID),
  KEY ("id2", FP_CHROME_GLOBAL_ID),
  KEY ("bind_id", FP_CHROME_BIND_ID),
  KEY ("flow_in", FP_CHROME_FLOW_IN),
  KEY ("flow_out", FP_CHROME_FLOW_OUT),
  KEY ("sf", FP_CHROME_STACK_FRAME),
  KEY ("stack", FP_CHROME_STACK),
  KEY ("parent", FP_CHROME_PARENT),
  KEY ("weight", FP_CHROME_WEIGHT),
  { NULL, 0, NO_FIELD },
};
static const Key id2_keys[]
    = { KEY ("local", FP_CHROME_ID), KEY ("global", FP_CHROME_GLOBAL_ID), { NULL, 0, NO_FIELD } };
static const Key section_keys[] = { KEY ("traceEvents", FP_CHROME_EVENTS),
                                    KEY ("samples", FP_CHROME_SAMPLES),
                                    KEY ("stackFrames", FP_CHROME_STACK_FRAMES),
                                    { NULL, 0, FP_CHROME_OTHER_SECTION } };

/* Keys are too short to be worth a call of memcmp(). */
static inline int
look_up (const Key *keys, const guchar *text, gsize length)
{
  for (; keys->text != NULL; keys++)
    if (keys->length == length)
      {
        gsize n_same = 0;

        while (n_same < length && (guchar)keys->text[n_same] == text[n_same])
          n_same++;
        if (n_same == length)
          break;
      }
  return keys->value;
}

static inline void
set_field (Parser *parser, FpChromeField field, const void *text, gsize length)
{
  GString *value = parser->record.fields[field];

  if (G_UNLIKELY (length >= value->allocated_len))
    g_string_set_size (value, length);
  memcpy (value->str, text, length);
  value->str[length] = '\0';
  value->len = length;
}

static int
on_key (void *data, const guchar *text, size_t length)
{
  Parser *parser = data;

  parser->n_tokens++;
  if (parser->depth == parser->record_depth)
    {
      parser->field = look_up (field_keys, text, length);
      parser->in_id2 = parser->field == FP_CHROME_GLOBAL_ID;
    }
  else if (parser->depth == parser->record_depth + 1 && parser->in_id2)
    parser->field = look_up (id2_keys, text, length);
  else if (parser->depth == 1)
    {
      parser->record.section = look_up (section_keys, text, length);
      parser->has_section |= parser->record.section == FP_CHROME_EVENTS
                             || parser->record.section == FP_CHROME_STACK_FRAMES;
    }
  else if (parser->depth == 2 && parser->record.section == FP_CHROME_STACK_FRAMES)
    set_field (parser, FP_CHROME_ID, text, length);
  return TRUE;
}

static int
on_number (void *data, const char *text, size_t length)
{
  Parser *parser = data;

  parser->n_tokens++;
  if (parser->field == NO_FIELD || parser->field == FP_CHROME_ARGS)
    return TRUE;
  if (parser->depth == parser->record_depth + parser->in_id2)
    set_field (parser, parser->field, text, length);
  else if (parser->field == FP_CHROME_STACK && parser->depth == parser->record_depth + 1)
    g_string_append_c (g_string_append_len (parser->record.fields[FP_CHROME_STACK], text, length),
                       '\0');
  return TRUE;
}

static int
on_string (void *data, const guchar *text, size_t length)
{
  return on_number (data, (const char *)text, length);
}

static int
on_boolean (void *data, int value)
{
  return on_number (data, "1", value ? 1 : 0);
}

static const char *
get_position (const Parser *parser)
{
  return parser->chunk + yajl_get_bytes_consumed (parser->handle);
}

static void
copy_args (Parser *parser, const char *end)
{
  g_string_append_len (parser->record.fields[FP_CHROME_ARGS], parser->args_start,
                       end - parser->args_start);
}

static int
on_map_start (void *data)
{
  Parser *parser = data;

  if (parser->depth == parser->record_depth && parser->field == FP_CHROME_ARGS)
    {
      g_string_truncate (parser->record.fields[FP_CHROME_ARGS], 0);
      parser->args_start = get_position (parser) - 1;
    }
  return ++parser->depth <= MAX_NESTING;
}

static int
on_map_end (void *data)
{
  Parser *parser = data;

  if (--parser->depth == parser->record_depth && parser->args_start != NULL)
    {
      copy_args (parser, get_position (parser));
      parser->args_start = NULL;
    }
  else if (parser->depth + 1 == parser->record_depth)
    {
      if (parser->record.section != FP_CHROME_OTHER_SECTION)
        {
          parser->func (&parser->record, parser->user_data);
          parser->n_records++;
        }
      for (int field = 0; field < FP_CHROME_N_FIELDS; field++)
        {
          parser->record.fields[field]->len = 0;
          parser->record.fields[field]->str[0] = '\0';
        }
      parser->field = NO_FIELD;
    }
  return TRUE;
}

static int
on_array_start (void *data)
{
  Parser *parser = data;

  if (parser->depth == 0)
    {
      parser->is_bare_array = parser->has_section = TRUE;
      parser->record.section = FP_CHROME_EVENTS;
      parser->record_depth = 2;
    }
  return ++parser->depth <= MAX_NESTING;
}

static int
on_array_end (void *data)
{
  ((Parser *)data)->depth--;
  return TRUE;
}

static guint64
count_lines (const char *text, const char *end)
{
  guint64 count = 0;

  for (; (text = memchr (text, '\n', end - text)) != NULL; text++)
    count++;
  return count;
}

static gboolean
parse_chunk (Parser *parser, const char *chunk, gsize length, GError **error)
{
  parser->chunk = chunk;
  if (parser->args_start != NULL)
    parser->args_start = chunk;

  const yajl_status status = yajl_parse (parser->handle, (const guchar *)chunk, length);
  const char *end = status == yajl_status_ok ? chunk + length : get_position (parser);

  parser->line += count_lines (chunk, end);
  if (parser->args_start != NULL)
    copy_args (parser, end);
  if (status == yajl_status_ok)
    return TRUE;

  if (status == yajl_status_client_canceled)
    g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
                 _ ("line %lu: the JSON nests more than %d levels deep"), (gulong)parser->line,
                 MAX_NESTING);
  /* Writers that put a comma after every event may still close the list. */
  else if (!(parser->is_bare_array && parser->depth == 1 && end > chunk && end[-1] == ']'))
    {
      guchar *reason = yajl_get_error (parser->handle, FALSE, NULL, 0);

      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("line %lu: %s"), (gulong)parser->line,
                   g_strchomp ((char *)reason));
      yajl_free_error (parser->handle, reason);
    }
  return FALSE;
}

static void
parse_input (Parser *parser, FpInput *input, GError **error)
{
  g_autoptr (GString) held = g_string_new (NULL);
  gsize n_in_one_token = 0;
  const char *block;
  gsize length;

  while ((block = fp_input_read_block (input, &length)) != NULL)
    {
      /* yajl scans an unfinished string anew for each chunk, so a long one gets ever larger chunks.
       */
      if (n_in_one_token > 0)
        {
          g_string_append_len (held, block, length);
          if (held->len < n_in_one_token)
            continue;
          block = held->str;
          length = held->len;
        }

      const guint64 n_tokens = parser->n_tokens;
      if (!parse_chunk (parser, block, length, error))
        return;
      n_in_one_token = parser->n_tokens == n_tokens ? n_in_one_token + length : 0;
      g_string_truncate (held, 0);
    }
  if (!parse_chunk (parser, held->str, held->len, error))
    return;

  /* The format lets a bare list stay open, for programs that never get to close it. */
  if (parser->depth > (parser->is_bare_array ? 1 : 0))
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("line %lu: the JSON is cut short"),
                 (gulong)parser->line);
}

gboolean
fp_chrome_parse (FpReadContext *context,
                 FpInput *input,
                 FpChromeRecordFunc func,
                 gpointer user_data,
                 GError **error)
{
  static const yajl_callbacks callbacks = {
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_map_start,
    .yajl_map_key = on_key,
    .yajl_end_map = on_map_end,
    .yajl_start_array = on_array_start,
    .yajl_end_array = on_array_end,
  };
  Parser parser
      = { .func = func, .user_data = user_data, .line = 1, .record_depth = 3, .field = NO_FIELD };
  g_autoptr (GError) fault = NULL;

  for (int field = 0; field < FP_CHROME_N_FIELDS; field++)
    parser.record.fields[field] = g_string_new (NULL);
  parser.handle = yajl_alloc (&callbacks, NULL, &parser);
  yajl_config (parser.handle, yajl_dont_validate_strings, TRUE);
  parse_input (&parser, input, &fault);
  yajl_free (parser.handle);
  for (int field = 0; field < FP_CHROME_N_FIELDS; field++)
    g_string_free (parser.record.fields[field], TRUE);

  if (fault != NULL && (parser.n_records == 0 || fault->code == FP_ERROR_LIMIT))
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }
  if (!parser.has_section)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("this JSON is not a Chrome trace: it has no “traceEvents”"));
      return FALSE;
    }
  if (fault != NULL)
    /* Translators: a file, and a fault such as "line 3: the JSON is cut short" */
    fp_read_context_warn (context, _ ("%s, %s. Only the events before that were read."),
                          fp_input_get_name (input), fault->message);
  return TRUE;
}
