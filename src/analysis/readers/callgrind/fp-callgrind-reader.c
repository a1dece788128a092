#include "config.h"

#include "readers/callgrind/fp-callgrind-reader.h"

#include "base/fp-files.h"
#include "readers/callgrind/fp-callgrind-header.h"
#include "readers/callgrind/fp-callgrind-part.h"
#include "readers/text/fp-text-reader.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define BLANKS " \t"

/* Each has its own table of compressed names. */
typedef enum
{
  OBJECTS,
  FILES,
  FUNCTIONS
} Table;

/* What the next line of numbers stands for. */
typedef enum
{
  NEXT_SELF,
  NEXT_CALL,
  NEXT_JUMP,
  NEXT_NOTHING, /* it belongs to a line that was bad */
} Next;

/* Functions are indices into `symbols`. Anything may be FP_NONE. */
typedef struct
{
  guint32 object;
  guint32 file;
  guint32 function;
} Place;

static const Place nowhere = { FP_NONE, FP_NONE, FP_NONE };

typedef struct
{
  FpBuilder *builder;
  FpLineWarnings *warnings;
  guint64 line_number;
  GError *error;

  FpCallgrindHeader header;
  gboolean is_first_file; /* of the builder, so nothing else refers to its types */
  gboolean lacks_total;
  gulong n_negative; /* costs */
  FpIndex names;     /* by table and number */
  FP_COLUMN (FpCallgrindSymbol) symbols;
  GStringChunk *chains;
  GHashTable *part_by_key;
  GPtrArray *parts;

  FpCallgrindPart *part; /* NULL before its first costs */
  Place current, callee;
  guint32 source_file; /* `current.file`, or one inlined in it */
  Place function;      /* as of the last `fn=` */
  guint32 node;        /* of `function`, or FP_NONE before its first costs */
  guint64 line;
  Next next;
  gint64 n_calls;
  guint64 n_costs;
} Reader;

static void
warn (Reader *reader, const char *sentence)
{
  fp_line_warnings_add (reader->warnings, reader->line_number, "%s", sentence);
}

static void
fail (Reader *reader, FpError code, const char *reason)
{
  g_set_error (&reader->error, FP_ERROR, code, _ ("line %lu: %s"), (gulong)reader->line_number,
               reason);
}

static inline gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

static inline char *
skip_blanks (char *text)
{
  while (is_blank (*text))
    text++;
  return text;
}

/* Decimal, or hexadecimal after 0x. Returns its end, or NULL. */
static inline char *
parse_number (char *text, guint64 *number)
{
  char *at = text;
  guint64 value = 0;

  if (text[0] == '0' && text[1] == 'x' && g_ascii_isxdigit (text[2]))
    for (at += 2; g_ascii_isxdigit (*at); at++)
      {
        if (value >> 60 != 0)
          return NULL;
        value = value << 4 | (guint)((*at & 15) + (*at > '9' ? 9 : 0));
      }
  else
    for (; *at >= '0' && *at <= '9'; at++)
      if (__builtin_mul_overflow (value, 10, &value)
          || __builtin_add_overflow (value, *at - '0', &value))
        return NULL;
  *number = value;
  return at > text ? at : NULL;
}

/* Costs */

/* Returns what follows it, or NULL. */
static inline char *
parse_position (char *at, guint64 *position)
{
  const char sign = *at;
  guint64 number = 0;

  at = sign == '*' ? at + 1 : parse_number (at + (sign == '+' || sign == '-'), &number);
  if (sign == '-')
    *position -= MIN (number, *position);
  else
    *position = sign == '*' || sign == '+' ? *position + number : number;
  /* The end of a range. */
  if (at != NULL && (*at == '+' || *at == '-' || *at == ':'))
    at = parse_number (at + 1, &number);
  return at != NULL && (*at == '\0' || is_blank (*at)) ? skip_blanks (at) : NULL;
}

static gboolean
parse_costs (Reader *reader, char *at, gint64 *costs, guint *n_costs)
{
  for (guint i = 0; i < reader->header.n_positions && at != NULL; i++)
    {
      guint64 address = 0;
      at = parse_position (at, i == reader->header.line_position ? &reader->line : &address);
    }
  for (*n_costs = 0; at != NULL && *at != '\0';)
    {
      const gboolean is_negative = *at == '-';
      guint64 cost = 0;

      /* Cachegrind may write a dot for zero. */
      at = *at == '.' ? at + 1 : parse_number (at + is_negative, &cost);
      if (at == NULL || cost > G_MAXINT64 || (*at != '\0' && !is_blank (*at)))
        return FALSE;
      if (*n_costs == reader->header.n_types)
        {
          warn (reader, _ ("It has more costs than “events:” names, and those are left out."));
          break;
        }
      reader->n_negative += is_negative && cost > 0;
      costs[(*n_costs)++] = is_negative ? 0 : (gint64)cost;
      at = skip_blanks (at);
    }
  return at != NULL;
}

static FpCallgrindPart *
get_part (Reader *reader)
{
  g_autoptr (GString) key = g_string_new (NULL);
  /* Every process numbers its threads from 1, and a file of all its threads has no number. */
  const guint32 thread = fp_builder_get_thread (
      reader->builder, reader->header.pid,
      reader->header.tid >= 0 ? reader->header.tid : reader->header.pid, 0);

  g_string_printf (key, "%u", thread);
  for (guint i = 0; i < reader->header.n_types; i++)
    g_string_append_printf (key, " %u", reader->header.types[i]);

  FpCallgrindPart *part = g_hash_table_lookup (reader->part_by_key, key->str);
  if (part != NULL)
    return part;
  part = fp_callgrind_part_new (reader->builder, thread, reader->header.types,
                                reader->header.n_types);
  part->separates_recursion = reader->header.is_own;
  part->counts_calls = reader->header.counts_calls;
  fp_builder_name_thread (reader->builder, thread, reader->header.command);
  g_hash_table_insert (reader->part_by_key, g_strdup (key->str), part);
  g_ptr_array_add (reader->parts, part);
  return part;
}

static guint32
get_node (Reader *reader, Place place)
{
  const FpCallgrindSymbol symbol
      = place.function != FP_NONE
            ? reader->symbols.data[place.function]
            : (FpCallgrindSymbol){ fp_builder_intern (reader->builder, "???", -1), FALSE, "" };

  return fp_callgrind_part_get_node (reader->part, &symbol,
                                     place.object != FP_NONE ? place.object : FP_NO_NAME,
                                     place.file != FP_NONE ? place.file : FP_NO_NAME);
}

static void
read_costs (Reader *reader, char *text)
{
  const Next kind = reader->next;
  Place callee = reader->callee;
  gint64 costs[FP_CALLGRIND_MAX_COLUMNS];
  guint n_costs;

  reader->next = NEXT_SELF;
  if (kind == NEXT_CALL || kind == NEXT_NOTHING)
    reader->callee.object = reader->callee.file = FP_NONE;
  if (G_UNLIKELY (reader->header.n_types == 0))
    {
      fail (reader, FP_ERROR_INPUT,
            _ ("There are costs before the “events:” line that names them"));
      return;
    }
  if (!parse_costs (reader, text, costs, &n_costs))
    {
      warn (reader, _ ("It is not a position followed by costs, and is left out."));
      return;
    }
  if (kind == NEXT_JUMP || kind == NEXT_NOTHING)
    return;

  if (G_UNLIKELY (reader->part == NULL))
    reader->part = get_part (reader);
  if (reader->node == FP_NONE)
    reader->node = get_node (reader, reader->function);
  callee.object = callee.object != FP_NONE ? callee.object : reader->current.object;
  callee.file = callee.file != FP_NONE ? callee.file : reader->source_file;
  fp_callgrind_part_add (
      reader->part,
      &(FpCallgrindCosts){ reader->node, kind == NEXT_CALL ? get_node (reader, callee) : FP_NONE,
                           reader->n_calls,
                           reader->source_file != FP_NONE ? reader->source_file : FP_NO_NAME,
                           MIN (reader->line, G_MAXINT32), costs, n_costs });
  reader->lacks_total = reader->header.ends_with_total;
  reader->n_costs++;
}

/* Names */

static guint32
intern (Reader *reader, Table table, const char *text)
{
  if (table != FUNCTIONS)
    return g_str_equal (text, "???") ? FP_NO_NAME : fp_builder_intern (reader->builder, text, -1);

  const FpDecoratedName name = fp_callgrind_split_name (text, reader->header.decoration);
  FP_COLUMN_APPEND (
      reader->symbols,
      (FpCallgrindSymbol){ fp_builder_intern (reader->builder, text, name.length), name.is_nested,
                           *name.callers != '\0'
                               ? g_string_chunk_insert_const (reader->chains, name.callers)
                               : "" });
  return reader->symbols.len - 1;
}

/* "name", "(7) name", which also defines 7, or "(7)". */
static guint32
read_name (Reader *reader, Table table, char *text)
{
  guint64 number;
  char *end = *text == '(' ? parse_number (text + 1, &number) : NULL;

  if (end == NULL || *end != ')')
    return intern (reader, table, g_strchomp (text));

  end = skip_blanks (end + 1);
  if (*end != '\0')
    fp_index_insert (&reader->names, table, number, intern (reader, table, g_strchomp (end)));

  const guint32 name = fp_index_lookup (&reader->names, table, number);
  if (name == FP_NONE)
    warn (reader, _ ("It refers to a name that no earlier line defines."));
  return name;
}

static void
read_calls (Reader *reader, char *text)
{
  guint64 count;
  const char *end = parse_number (text, &count);

  reader->next = NEXT_NOTHING;
  if (end == NULL || count > G_MAXINT64 || (*end != '\0' && !is_blank (*end)))
    warn (reader, _ ("The number of calls cannot be read, and the call is left out."));
  else if (reader->callee.function == FP_NONE)
    warn (reader, _ ("No “cfn=” line names the function called, and the call is left out."));
  else
    {
      reader->next = NEXT_CALL;
      reader->n_calls = (gint64)count;
    }
}

#define IS(word) (strcmp (key, word) == 0)

/* KEY=VALUE. Returns whether the key is known. */
static gboolean
read_specification (Reader *reader, const char *key, char *value)
{
  if (IS ("jcnd") || IS ("jump"))
    reader->next = NEXT_JUMP;
  else if (IS ("calls") || IS ("rcalls"))
    read_calls (reader, value);
  else if (IS ("cfn"))
    reader->callee.function = read_name (reader, FUNCTIONS, value);
  else if (IS ("cfi") || IS ("cfl"))
    reader->callee.file = read_name (reader, FILES, value);
  else if (IS ("cob"))
    reader->callee.object = read_name (reader, OBJECTS, value);
  else if (IS ("fn"))
    {
      reader->current.function = read_name (reader, FUNCTIONS, value);
      reader->function = reader->current;
      reader->source_file = reader->current.file;
      reader->callee = nowhere;
      reader->node = FP_NONE;
    }
  else if (IS ("fl"))
    reader->source_file = reader->current.file = read_name (reader, FILES, value);
  else if (IS ("fi") || IS ("fe"))
    reader->source_file = read_name (reader, FILES, value);
  else if (IS ("ob"))
    reader->current.object = read_name (reader, OBJECTS, value);
  else if (IS ("jfi") || IS ("jfn")) /* they can define names that are used later */
    read_name (reader, IS ("jfi") ? FILES : FUNCTIONS, value);
  else
    return FALSE;
  return TRUE;
}

/* The header */

static void
begin_part (Reader *reader)
{
  reader->part = NULL;
  fp_callgrind_header_begin_part (&reader->header);
  reader->line = 0;
  reader->current = reader->callee = reader->function = nowhere;
  reader->source_file = reader->node = FP_NONE;
}

/* KEY: VALUE. Returns whether the key is known. */
static gboolean
read_header (Reader *reader, const char *key, char *value)
{
  if (reader->part != NULL
      && (IS ("events") || IS ("positions") || IS ("pid") || IS ("thread") || IS ("part")))
    begin_part (reader);

  if (IS ("summary") || IS ("totals"))
    {
      reader->lacks_total = FALSE;
      if (reader->header.n_types == 0)
        fail (reader, FP_ERROR_INPUT,
              _ ("There are costs before the “events:” line that names them"));
    }
  else if (IS ("pid") || IS ("thread"))
    {
      if (!g_ascii_string_to_signed (value, 10, 0, G_MAXINT64,
                                     IS ("pid") ? &reader->header.pid : &reader->header.tid, NULL))
        warn (reader, _ ("Its number cannot be read."));
    }
  else
    {
      g_autoptr (GError) error = NULL;
      const gboolean is_known = fp_callgrind_header_read (&reader->header, key, value, &error);

      if (error != NULL)
        fail (reader, error->code, error->message);
      return is_known;
    }
  return TRUE;
}

static void
read_line (Reader *reader, const FpLine *line)
{
  char *text = skip_blanks (line->text);
  char *end = text;

  reader->line_number = line->number;
  if (g_ascii_isdigit (*text) || *text == '+' || *text == '-' || *text == '*')
    {
      read_costs (reader, text);
      return;
    }
  /* Xdebug puts a row of equals signs between the runs that it appends. */
  if (text == line->end || *text == '#' || strncmp (text, "====", 4) == 0)
    return;
  if (reader->next == NEXT_CALL)
    warn (reader, _ ("The costs of the call before it are missing."));
  reader->next = NEXT_SELF;

  while (g_ascii_islower (*end))
    end++;

  const char separator = *end;
  *end = '\0';
  if (separator == '=' ? !read_specification (reader, text, skip_blanks (end + 1))
                       : separator != ':' || !read_header (reader, text, g_strstrip (end + 1)))
    warn (reader, _ ("It is no line of the Callgrind format, and is left out."));
}

static FpConfidence
probe (const char *head, gsize length)
{
  const char *const starts[] = { "# callgrind format", "events:", "creator:" };

  for (const char *line = head; line != NULL; line = strchr (line, '\n'))
    {
      line += strspn (line, "\n" BLANKS);
      for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
        if (strncmp (line, starts[i], strlen (starts[i])) == 0)
          /* YAML has such lines too. */
          return i == 0 || strstr (line, "\nfn=") != NULL ? FP_CONFIDENCE_CERTAIN
                                                          : FP_CONFIDENCE_POSSIBLE;
      /* Past its first lines, a file is searched only as long as it looks like a header. */
      if (line - head > 2047 && line[strspn (line, "abcdefghijklmnopqrstuvwxyz")] != ':'
          && *line != '#' && !g_ascii_iscntrl (*line))
        break;
    }
  return FP_CONFIDENCE_NONE;
}

/* The first type is the default, so it must not be all zeros, as the bytes still in use are in
 * what `valgrind --xtree-memory` writes of a program that frees them. */
static void
put_default_type_first (const Reader *reader)
{
  FpCallgrindPart **parts = (FpCallgrindPart **)reader->parts->pdata;
  guint16 chosen = FP_NO_TYPE;

  for (guint i = 0; i < reader->parts->len; i++)
    {
      const gsize lead = fp_callgrind_part_find_lead (parts[i]);

      if (lead < parts[i]->graph.types.len)
        chosen = MIN (chosen, parts[i]->graph.types.data[lead]);
    }
  if (chosen == FP_NO_TYPE)
    return;

  fp_builder_put_type_first (reader->builder, chosen);
  for (guint i = 0; i < reader->parts->len; i++)
    for (gsize column = 0; column < parts[i]->graph.types.len; column++)
      {
        guint16 *index = &parts[i]->graph.types.data[column];

        *index = *index == chosen ? 0 : *index + (*index < chosen);
      }
}

static gboolean
finish (Reader *reader, const FpLine *last_line, GError **error)
{
  FpReadContext *context = reader->warnings->context;
  const FpInput *input = reader->warnings->input;

  if (reader->error == NULL && reader->header.n_types == 0)
    g_set_error_literal (&reader->error, FP_ERROR, FP_ERROR_INPUT,
                         _ ("It has no “events:” line that names its costs"));
  if (reader->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&reader->error));
      return FALSE;
    }
  if (fp_read_is_abandoned (input))
    return fp_input_check (input, error);
  if ((reader->lacks_total || reader->next == NEXT_CALL) && fp_input_check (input, NULL))
    warn (reader, _ ("The file ends without its totals, so it may have been cut short."));
  if (reader->header.ends_every_line)
    fp_line_warnings_check_end (reader->warnings, last_line);
  if (reader->n_negative > 0)
    fp_read_context_warn (context,
                          ngettext ("%s has %'lu negative cost, which counts as zero.",
                                    "%s has %'lu negative costs, which count as zero.",
                                    reader->n_negative),
                          fp_input_get_name (input), reader->n_negative);

  if (reader->is_first_file)
    put_default_type_first (reader);
  fp_builder_count_events (reader->builder, reader->n_costs, 0, 0);
  for (guint i = 0; i < reader->parts->len; i++)
    if (!fp_callgrind_part_finish (reader->parts->pdata[i], context->cancellable, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  if (!fp_text_reader_check_line_ends (input, error))
    return FALSE;

  g_auto (FpLineWarnings) warnings = { context, input };
  g_autoptr (GStringChunk) chains = g_string_chunk_new (1 << 16);
  g_autoptr (GHashTable) part_by_key
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) parts
      = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_callgrind_part_free);
  Reader reader = { fp_read_context_get_untimed_builder (context), &warnings, .chains = chains,
                    .part_by_key = part_by_key, .parts = parts };
  g_autofree char *name = g_path_get_basename (fp_input_get_name (input));
  FpLine line = { 0 };
  gsize length;

  reader.is_first_file = fp_builder_get_capture (reader.builder)->types.len == 0;
  fp_callgrind_header_init (&reader.header, reader.builder, name);
  reader.header.decoration = fp_callgrind_guess_decoration (fp_input_peek (input, &length));
  begin_part (&reader);
  while (reader.error == NULL && fp_input_read_line (input, &line))
    read_line (&reader, &line);
  FP_COLUMN_CLEAR (reader.symbols);
  fp_index_clear (&reader.names);
  return finish (&reader, &line, error);
}

/* Valgrind leaves an empty `callgrind.out.PID` beside the files of the threads. */
static gboolean
find_profiles (FpReadContext *context, const char *folder, GPtrArray *files, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if ((g_str_has_prefix (name, "callgrind.out") || g_str_has_prefix (name, "cachegrind.out"))
          && g_stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size > 0)
        g_ptr_array_add (files, g_steal_pointer (&path));
    }
  fp_sort_paths (files);
  return TRUE;
}

const FpInputFormat fp_callgrind_format = {
  .name = "Callgrind",
  .probe = probe,
  .read = read_file,
  .find = find_profiles,
};
