#include "symbols/fp-source-lines.h"

#include "base/fp-column.h"
#include "base/fp-index.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct
{
  Dwarf_Die die;
  gboolean is_read;
} Unit;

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

char *
fp_source_lines_find (FpSourceLines *lines, guint64 address, guint32 *line)
{
  if (lines->ranges.len == 0)
    return NULL;
  const UnitRange *range = bsearch (&address, lines->ranges.data, lines->ranges.len,
                                    sizeof (UnitRange), compare_address_to_range);
  if (range == NULL)
    return NULL;

  Unit *unit = &lines->units.data[range->unit];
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
