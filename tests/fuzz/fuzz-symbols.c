/* Text symbol files, and what is done to the names in them. */
#include "fp-fuzz-file.h"
#include "symbols/fp-short-name.h"
#include "symbols/fp-symbol-file.h"

/* At each number that starts a line, and just past it. */
static void
look_up (const FpSymbolTable *table, const char *text)
{
  for (const char *line = text; line != NULL; line = strchr (line + 1, '\n'))
    for (guint64 offset = 0; offset < 2; offset++)
      {
        const guint64 address = g_ascii_strtoull (line, NULL, 16) + offset;
        const FpSymbol *symbol = fp_symbol_table_find (table, address);

        if (symbol == NULL)
          continue;
        g_assert_cmpuint (symbol->start, <=, address);
        g_assert_true (symbol->size == 0 || address - symbol->start < symbol->size);
        g_free (fp_shorten_templates (symbol->name));
      }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  /* ELF and compressed files go to parsers that are not ours. */
  if (size == 0 || memchr (data, '\0', size) != NULL)
    return 0;

  g_autofree char *text = g_strndup ((const char *)data, size);
  g_auto (FpFuzzFile) file = fp_fuzz_file_new (data, size);
  g_autoptr (FpFunctions) functions = fp_functions_new (NULL, 0);
  g_autoptr (GError) error = NULL;
  g_autoptr (FpSymbolFile) symbols = fp_symbol_file_load (file.path, functions, NULL, &error);

  g_assert_true ((symbols == NULL) == (error != NULL));
  if (symbols != NULL)
    look_up (fp_symbol_file_get_table (symbols), text);
  return 0;
}
