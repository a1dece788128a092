#include "config.h"

#include "symbols/fp-symbol-file.h"

#include "base/fp-text.h"
#include "symbols/fp-range-map.h"
#include "symbols/fp-unpack.h"

#include <glib/gi18n-lib.h>

#define MAX_LINES 20000000
#define BLANKS " \t"
#define CODE_TYPES "TtWwi"
#define KERNEL_SPACE (G_GUINT64_CONSTANT (1) << 63)

/* kallsyms has no sizes, and gaps of gigabytes between its parts. */
#define MAX_KERNEL_FUNCTION_SIZE (256 << 10)

typedef struct
{
  guint64 start;
  guint64 size;
  char type;
  const char *name;
} Line;

typedef gboolean (*ParseFunc) (const char *text, Line *line);

/* What the lines of a file look like. */
typedef struct
{
  gsize n_nm;
  gsize n_nm_code;
  gsize n_perf;
  gboolean has_addresses;
  gboolean is_kernel;
} Census;

static const char *
skip_blanks (const char *text)
{
  return text + strspn (text, BLANKS);
}

static gboolean
take_number (const char **text, guint64 *number)
{
  char *end;
  if (!g_ascii_isxdigit (**text))
    return FALSE;

  const guint64 value = g_ascii_strtoull (*text, &end, 16);
  if (skip_blanks (end) == end || value == G_MAXUINT64)
    return FALSE;
  *number = value;
  *text = skip_blanks (end);
  return TRUE;
}

static gboolean
take_type_and_name (const char *text, Line *line)
{
  if (!(g_ascii_isalpha (text[0]) || text[0] == '?') || skip_blanks (text + 1) == text + 1)
    return FALSE;
  line->type = text[0];
  line->name = skip_blanks (text + 1);
  return TRUE;
}

/* What follows the "file:" that `nm -A` puts first. */
static const char *
skip_file_name (const char *text)
{
  const char *colon = memrchr (text, ':', strcspn (text, BLANKS));
  return colon != NULL ? skip_blanks (colon + 1) : text;
}

/* "ADDRESS [SIZE] TYPE NAME" */
static gboolean
parse_nm (const char *text, Line *line)
{
  *line = (Line){ 0 };
  text = skip_file_name (text);
  return take_number (&text, &line->start)
         && (take_type_and_name (text, line)
             || (take_number (&text, &line->size) && take_type_and_name (text, line)));
}

/* "ADDRESS SIZE NAME" */
static gboolean
parse_perf_map (const char *text, Line *line)
{
  *line = (Line){ .type = 'T' };
  if (!take_number (&text, &line->start) || !take_number (&text, &line->size))
    return FALSE;
  line->size = MAX (line->size, 1);
  line->name = text;
  return TRUE;
}

/* Blank lines, comments, nm's undefined symbols and headings, and its symbols with no name. */
static gboolean
is_filler (const char *text)
{
  Line line;
  guint64 address;
  const char *rest = skip_file_name (text);

  return *rest == '\0' || *text == '#'
         || (take_type_and_name (rest, &line) && strchr ("Uwv", line.type) != NULL)
         || (take_number (&rest, &address) && strlen (rest) == 1 && g_ascii_isalpha (*rest));
}

static gboolean
is_code (const Line *line)
{
  return strchr (CODE_TYPES, line->type) != NULL;
}

/* Cuts `text` into trimmed lines, and stops at one too many. */
static GPtrArray *
split_lines (char *text)
{
  GPtrArray *lines = g_ptr_array_new ();

  if (g_str_has_prefix (text, "\xef\xbb\xbf"))
    text += 3;
  while (*text != '\0' && lines->len <= MAX_LINES)
    {
      char *end = text + strcspn (text, "\r\n");
      char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
      *end = '\0';
      g_ptr_array_add (lines, g_strstrip (text));
      text = next;
    }
  return lines;
}

static Census
take_census (const GPtrArray *lines)
{
  Census census = { 0 };
  Line line;

  for (guint i = 0; i < lines->len; i++)
    {
      census.n_perf += parse_perf_map (lines->pdata[i], &line);
      if (!parse_nm (lines->pdata[i], &line))
        continue;
      census.n_nm++;
      if (!is_code (&line))
        continue;
      census.n_nm_code++;
      census.has_addresses |= line.start != 0;
      census.is_kernel |= line.start >= KERNEL_SPACE || g_str_equal (line.name, "_sinittext");
    }
  return census;
}

static gboolean
marks_end_of_code (const char *name)
{
  return g_str_equal (name, "_etext") || g_str_equal (name, "etext")
         || g_str_equal (name, "_einittext") || g_str_has_suffix (name, "END__");
}

/* The "\tFILE:LINE" that `nm -l` puts after a name. */
static void
read_source_place (char *name, FpSymbol *symbol)
{
  char *tab = strchr (name, '\t');
  char *colon = tab != NULL ? strrchr (tab, ':') : NULL;
  guint64 line;

  if (colon == NULL || !g_ascii_string_to_unsigned (colon + 1, 10, 1, G_MAXUINT32, &line, NULL))
    return;
  *colon = '\0';
  symbol->file = tab + 1;
  symbol->line = line;
}

static void
add_line (FpSymbolFile *file, const Line *line)
{
  g_autofree char *name = g_strdup (line->name);
  FpSymbol symbol = { .start = line->start, .size = line->size, .name = name };

  if (file->kind == FP_SYMBOL_FILE_KERNEL)
    {
      char *module = strrchr (name, '[');
      if (module != NULL && module > name && strchr (BLANKS, module[-1]) != NULL)
        {
          module[-1] = '\0';
          symbol.module = module;
        }
      symbol.limit = line->start + MIN (MAX_KERNEL_FUNCTION_SIZE, G_MAXUINT64 - line->start);
    }
  if (file->kind != FP_SYMBOL_FILE_PERF_MAP)
    {
      read_source_place (name, &symbol);
      name[strcspn (name, "@\t")] = '\0'; /* a version follows "@" */
      g_strchomp (name);
      symbol.binding = line->type == 'T'   ? FP_SYMBOL_GLOBAL
                       : line->type == 't' ? FP_SYMBOL_LOCAL
                                           : FP_SYMBOL_WEAK;
      if (!is_code (line) || *name == '\0' || marks_end_of_code (name))
        symbol.name = NULL;
    }
  fp_symbol_table_add (file->table, &symbol);
}

/* A JIT reuses its memory, so each entry of its map has only what no later one covers. */
static void
add_latest_code (FpSymbolFile *file, const FpRangeMap *code)
{
  for (const FpMappedRange *range = fp_range_map_find_next (code, 0); range != NULL;
       range = fp_range_map_find_next (code, range->end))
    add_line (file, &(Line){ range->start, range->end - range->start, 'T', range->value });
}

static void
add_lines (FpSymbolFile *file, const GPtrArray *lines, FpFunctions *functions)
{
  const ParseFunc parse = file->kind == FP_SYMBOL_FILE_PERF_MAP ? parse_perf_map : parse_nm;
  g_autoptr (FpRangeMap) code = fp_range_map_new ();
  guint n_bad = 0, first_bad = 0;

  for (guint i = 0; i < lines->len; i++)
    {
      Line line;
      if (!parse (lines->pdata[i], &line))
        {
          if (!is_filler (lines->pdata[i]) && n_bad++ == 0)
            first_bad = i + 1;
        }
      else if (file->kind == FP_SYMBOL_FILE_PERF_MAP)
        fp_range_map_add (code,
                          (FpMappedRange){ line.start,
                                           line.start + MIN (line.size, G_MAXUINT64 - line.start),
                                           0, (gpointer)line.name });
      else
        add_line (file, &line);
    }
  add_latest_code (file, code);

  g_autofree char *path = fp_text_sanitize (file->path, -1);
  if (n_bad > 0)
    fp_functions_warn (
        functions,
        ngettext ("%s: %u line is not a symbol and was skipped (line %u).",
                  "%s: %u lines are not symbols and were skipped (the first is line %u).", n_bad),
        path, n_bad, first_bad);
}

static gboolean
load_text (FpSymbolFile *file, FpFunctions *functions, GCancellable *cancellable, GError **error)
{
  g_autofree char *text = fp_unpack_text_file (file->path, cancellable, error);
  if (text == NULL)
    return FALSE;

  const gboolean is_cut = !g_str_has_suffix (text, "\n") && !g_str_has_suffix (text, "\r");
  g_autofree char *path = fp_text_sanitize (file->path, -1);
  g_autoptr (GPtrArray) lines = split_lines (text);
  if (lines->len > MAX_LINES)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("It has more than %'d lines"), MAX_LINES);
      return FALSE;
    }

  const Census census = take_census (lines);
  /* A line with a size reads both ways, as does a map's line whose size is a single letter. */
  const gboolean is_nm = census.n_nm_code > 0 && census.n_nm >= census.n_perf;
  if (!is_nm && census.n_perf <= census.n_nm / 2)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("It lists no functions as nm, a perf map or kallsyms does"));
      return FALSE;
    }

  file->table = fp_symbol_table_new ();
  file->kind = !is_nm                                      ? FP_SYMBOL_FILE_PERF_MAP
               : census.is_kernel || !census.has_addresses ? FP_SYMBOL_FILE_KERNEL
                                                           : FP_SYMBOL_FILE_NM;
  if (is_nm && !census.has_addresses)
    fp_functions_warn (
        functions,
        _ ("Every address in %s is zero, so it gives no names. Copy /proc/kallsyms as root: the "
           "kernel hides its addresses from other users."),
        path);
  else
    add_lines (file, lines, functions);
  if (is_cut)
    fp_functions_warn (functions, _ ("%s, line %lu: %s"), path, (gulong)lines->len,
                       _ ("It does not end in a newline, so the file may have been cut short."));
  fp_symbol_table_seal (file->table);
  return TRUE;
}

FpSymbolFile *
fp_symbol_file_load (const char *path,
                     FpFunctions *functions,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (FpSymbolFile) file = g_new0 (FpSymbolFile, 1);

  fp_functions_add_input (functions, path);
  file->path = g_strdup (path);
  file->pid = -1;
  file->kind = FP_SYMBOL_FILE_ELF;
  file->elf = fp_elf_open (path, NULL);
  if (file->elf == NULL && !load_text (file, functions, cancellable, error))
    {
      g_autofree char *shown = fp_text_sanitize (path, -1);
      g_prefix_error (error, _ ("Cannot use the symbol file %s: "), shown);
      return NULL;
    }
  return g_steal_pointer (&file);
}

void
fp_symbol_file_free (FpSymbolFile *file)
{
  g_clear_pointer (&file->elf, fp_elf_unref);
  g_clear_pointer (&file->table, fp_symbol_table_free);
  g_free (file->path);
  g_free (file);
}

const FpSymbolTable *
fp_symbol_file_get_table (const FpSymbolFile *file)
{
  return file->elf != NULL ? fp_elf_get_symbols (file->elf) : file->table;
}

gboolean
fp_symbol_file_is_named_after (const FpSymbolFile *file, const char *binary_path)
{
  g_autofree char *own = g_path_get_basename (file->path);
  g_autofree char *binary = g_path_get_basename (binary_path);

  /* "prog.so.nm" is not the symbols of "prog". */
  return g_str_has_prefix (own, binary)
         && g_regex_match_simple ("^(-[0-9]+(?=\\.))?(\\.(?!so\\b)[[:alpha:]]+)*$",
                                  own + strlen (binary), 0, 0);
}
