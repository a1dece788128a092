#include "symbols/fp-symbol-table.h"

typedef struct
{
  FpSymbol symbol;
  guint64 extent;
  guint32 enclosing; /* the nearest earlier entry that reaches further, or FP_NONE */
} Entry;

struct FpSymbolTable
{
  GArray *entries;
  GStringChunk *strings;
};

FpSymbolTable *
fp_symbol_table_new (void)
{
  FpSymbolTable *table = g_new0 (FpSymbolTable, 1);
  table->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  table->strings = g_string_chunk_new (1 << 16);
  return table;
}

void
fp_symbol_table_free (FpSymbolTable *table)
{
  g_array_unref (table->entries);
  g_string_chunk_free (table->strings);
  g_free (table);
}

/* ARM's "$x" and the assembler's ".L5" lie inside functions. */
static gboolean
is_label (const char *name)
{
  return (name[0] == '$' && name[1] != '\0' && strchr ("adtx", name[1]) != NULL
          && (name[2] == '\0' || name[2] == '.'))
         || g_str_has_prefix (name, ".L");
}

void
fp_symbol_table_add (FpSymbolTable *table, const FpSymbol *symbol)
{
  Entry entry = { .symbol = *symbol };

  if (symbol->name != NULL && is_label (symbol->name))
    return;
  if (symbol->name != NULL)
    entry.symbol.name = g_string_chunk_insert (table->strings, symbol->name);
  if (symbol->module != NULL)
    entry.symbol.module = g_string_chunk_insert_const (table->strings, symbol->module);
  if (symbol->file != NULL)
    entry.symbol.file = g_string_chunk_insert_const (table->strings, symbol->file);
  g_array_append_val (table->entries, entry);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const guint64 x = ((const Entry *)a)->symbol.start, y = ((const Entry *)b)->symbol.start;
  return (x > y) - (x < y);
}

/* Prefers "write" to "__write", and a function to a label such as "_stext". */
static int
rate (const FpSymbol *symbol)
{
  if (symbol->name == NULL)
    return 0;
  const int underscores = MIN (strspn (symbol->name, "_"), 3);
  return 1 + (symbol->size > 0) * 16 + (3 - underscores) * 4 + symbol->binding;
}

static void
drop_aliases (GArray *array)
{
  Entry *entries = (Entry *)array->data;
  guint kept = 0;

  for (guint i = 0; i < array->len; i++)
    if (kept == 0 || entries[kept - 1].symbol.start != entries[i].symbol.start)
      entries[kept++] = entries[i];
    else if (rate (&entries[i].symbol) >= rate (&entries[kept - 1].symbol))
      entries[kept - 1] = entries[i];
  g_array_set_size (array, kept);
}

static guint64
find_extent (const FpSymbol *symbol, const FpSymbol *next)
{
  if (symbol->size > 0)
    return MIN (symbol->size, G_MAXUINT64 - symbol->start);

  guint64 end = symbol->limit;
  if (next != NULL)
    end = end > 0 ? MIN (end, next->start) : next->start;
  return end > symbol->start ? end - symbol->start : 1;
}

static gboolean
covers (const Entry *entry, guint64 address)
{
  return address - entry->symbol.start < entry->extent;
}

/* From entry `i` outwards, the first that covers an address which is not below its start. */
static guint32
find_covering (const Entry *entries, guint32 i, guint64 address)
{
  while (i != FP_NONE && !covers (&entries[i], address))
    i = entries[i].enclosing;
  return i;
}

void
fp_symbol_table_seal (FpSymbolTable *table)
{
  g_array_sort (table->entries, compare_starts); /* stable */
  drop_aliases (table->entries);

  Entry *entries = (Entry *)table->entries->data;
  const guint n = table->entries->len;
  for (guint i = 0; i < n; i++)
    {
      Entry *entry = &entries[i];
      entry->extent = find_extent (&entry->symbol, i + 1 < n ? &entries[i + 1].symbol : NULL);
      entry->enclosing
          = find_covering (entries, i > 0 ? i - 1 : FP_NONE, entry->symbol.start + entry->extent);
    }
}

const FpSymbol *
fp_symbol_table_find (const FpSymbolTable *table, guint64 address)
{
  const Entry *entries = (const Entry *)table->entries->data;
  guint low = 0, high = table->entries->len;

  while (low < high)
    {
      const guint middle = low + (high - low) / 2;
      if (entries[middle].symbol.start <= address)
        low = middle + 1;
      else
        high = middle;
    }

  const guint32 i = find_covering (entries, low > 0 ? low - 1 : FP_NONE, address);
  return i != FP_NONE && entries[i].symbol.name != NULL ? &entries[i].symbol : NULL;
}
