#include "symbols/fp-source-lines.h"

#include "base/fp-column.h"
#include "base/fp-index.h"
#include "symbols/fp-range-map.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct
{
  Dwarf_Die die;
  gboolean is_read;
  gboolean has_scopes;
} Unit;

/* A function, or a copy of one that was inlined. */
typedef struct
{
  Dwarf_Die die;
  guint32 outer;    /* the scope that it was inlined into, or FP_NONE */
  gboolean is_read; /* what was inlined into it has its scopes */
} Scope;

typedef struct
{
  Dwarf_Addr start;
  Dwarf_Addr end;
  gsize unit;
} UnitRange;

struct FpSourceLines
{
  Dwarf *dwarf;
  FP_COLUMN (Unit) units;
  FP_COLUMN (UnitRange) ranges; /* sorted; .debug_aranges would do, but clang writes none */
  FP_COLUMN (Dwarf_Die) functions;
  FpIndex function_by_start;
  FP_COLUMN (Scope) scopes;
  FpRangeMap *innermost; /* to indices of scopes */
};

static int
compare_ranges (const void *a, const void *b)
{
  const Dwarf_Addr x = ((const UnitRange *)a)->start, y = ((const UnitRange *)b)->start;
  return (x > y) - (x < y);
}

static void
add_unit (FpSourceLines *lines, Dwarf_Die *die)
{
  Dwarf_Addr base, start, end;

  /* The linker moves code that it discards to address 0. */
  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    if (start != 0 && start < end)
      FP_COLUMN_APPEND (lines->ranges, (UnitRange){ start, end, lines->units.len });
  FP_COLUMN_APPEND (lines->units, (Unit){ *die, FALSE });
}

FpSourceLines *
fp_source_lines_new (Elf *elf)
{
  Dwarf *dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);
  if (dwarf == NULL)
    return NULL;

  FpSourceLines *lines = g_new0 (FpSourceLines, 1);
  Dwarf_Die die;
  lines->dwarf = dwarf;
  lines->innermost = fp_range_map_new ();
  for (Dwarf_CU *unit = NULL; dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
    if (die.addr != NULL)
      add_unit (lines, &die);
  if (lines->ranges.len > 0)
    qsort (lines->ranges.data, lines->ranges.len, sizeof (UnitRange), compare_ranges);
  return lines;
}

void
fp_source_lines_free (FpSourceLines *lines)
{
  dwarf_end (lines->dwarf);
  FP_COLUMN_CLEAR (lines->units);
  FP_COLUMN_CLEAR (lines->ranges);
  FP_COLUMN_CLEAR (lines->functions);
  fp_index_clear (&lines->function_by_start);
  FP_COLUMN_CLEAR (lines->scopes);
  fp_range_map_free (lines->innermost);
  g_free (lines);
}

static int
compare_address_to_range (const void *key, const void *element)
{
  const Dwarf_Addr address = *(const guint64 *)key;
  const UnitRange *range = element;
  return (address >= range->end) - (address < range->start);
}

static int
add_function (Dwarf_Die *die, void *user_data)
{
  FpSourceLines *lines = user_data;
  Dwarf_Addr base, start, end;

  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    {
      fp_index_insert (&lines->function_by_start, start, 0, lines->functions.len);
      FP_COLUMN_APPEND (lines->functions, *die);
    }
  return DWARF_CB_OK;
}

static const char *
find_in_unit (FpSourceLines *lines, Unit *unit, guint64 address, int *line)
{
  if (!unit->is_read)
    dwarf_getfuncs (&unit->die, add_function, lines, 0);
  unit->is_read = TRUE;

  const guint32 function = fp_index_lookup (&lines->function_by_start, address, 0);
  const char *file = NULL;
  if (function != FP_NONE)
    {
      file = dwarf_decl_file (&lines->functions.data[function]);
      dwarf_decl_line (&lines->functions.data[function], line);
    }
  if (file != NULL)
    return file;

  /* Assembly and split DWARF have only the line table. */
  Dwarf_Line *row = dwarf_getsrc_die (&unit->die, address);
  if (row == NULL)
    return NULL;
  dwarf_lineno (row, line);
  return dwarf_linesrc (row, NULL, NULL);
}

static Unit *
find_unit (const FpSourceLines *lines, guint64 address)
{
  if (lines->ranges.len == 0)
    return NULL;

  const UnitRange *range = bsearch (&address, lines->ranges.data, lines->ranges.len,
                                    sizeof (UnitRange), compare_address_to_range);
  return range != NULL ? &lines->units.data[range->unit] : NULL;
}

char *
fp_source_lines_find (FpSourceLines *lines, guint64 address, guint32 *line)
{
  Unit *unit = find_unit (lines, address);
  if (unit == NULL)
    return NULL;

  int number = 0;
  const char *file = find_in_unit (lines, unit, address, &number);
  if (file == NULL)
    return NULL;

  Dwarf_Attribute attribute;
  const char *folder = dwarf_formstring (dwarf_attr (&unit->die, DW_AT_comp_dir, &attribute));
  *line = MAX (number, 0);
  return folder != NULL && g_path_is_absolute (folder) ? g_canonicalize_filename (file, folder)
                                                       : g_strdup (file);
}

static guint32
add_scope (FpSourceLines *lines, Dwarf_Die *die, guint32 outer)
{
  const guint32 scope = lines->scopes.len;
  Dwarf_Addr base, start, end;

  FP_COLUMN_APPEND (lines->scopes, (Scope){ *die, outer });
  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    if (start != 0)
      fp_range_map_add (lines->innermost,
                        (FpMappedRange){ start, end, 0, GUINT_TO_POINTER (scope) });
  return scope;
}

static int
add_function_scope (Dwarf_Die *die, void *lines)
{
  if (dwarf_hasattr (die, DW_AT_low_pc) || dwarf_hasattr (die, DW_AT_ranges))
    add_scope (lines, die, FP_NONE);
  return DWARF_CB_OK;
}

/* Only one level, so that code which was never sampled costs nothing. */
static void
read_scope (FpSourceLines *lines, guint32 scope)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
  Dwarf_Die child;

  lines->scopes.data[scope].is_read = TRUE;
  g_array_append_val (blocks, lines->scopes.data[scope].die);
  for (guint i = 0; i < blocks->len; i++)
    for (int status = dwarf_child (&g_array_index (blocks, Dwarf_Die, i), &child); status == 0;
         status = dwarf_siblingof (&child, &child))
      if (dwarf_tag (&child) == DW_TAG_inlined_subroutine)
        add_scope (lines, &child, scope);
      else if (dwarf_tag (&child) == DW_TAG_lexical_block)
        g_array_append_val (blocks, child);
}

static guint32
find_scope (const FpSourceLines *lines, guint64 address)
{
  const FpMappedRange *range = fp_range_map_find (lines->innermost, address);

  return range != NULL ? GPOINTER_TO_UINT (range->value) : FP_NONE;
}

static const char *
get_symbol (Dwarf_Die *die)
{
  static const guint kinds[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
  const char *symbol = NULL;
  Dwarf_Attribute attribute;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds) && symbol == NULL; i++)
    symbol = dwarf_formstring (dwarf_attr_integrate (die, kinds[i], &attribute));
  return symbol;
}

void
fp_source_lines_find_inlined (FpSourceLines *lines, guint64 address, GPtrArray *symbols)
{
  Unit *unit = find_unit (lines, address);
  guint32 scope;

  if (unit == NULL)
    return;
  if (!unit->has_scopes)
    dwarf_getfuncs (&unit->die, add_function_scope, lines, 0);
  unit->has_scopes = TRUE;

  while ((scope = find_scope (lines, address)) != FP_NONE && !lines->scopes.data[scope].is_read)
    read_scope (lines, scope);
  for (; scope != FP_NONE && lines->scopes.data[scope].outer != FP_NONE;
       scope = lines->scopes.data[scope].outer)
    {
      const char *symbol = get_symbol (&lines->scopes.data[scope].die);

      if (symbol != NULL)
        g_ptr_array_add (symbols, (gpointer)symbol);
    }
}
