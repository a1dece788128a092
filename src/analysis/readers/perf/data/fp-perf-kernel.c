#include "readers/perf/data/fp-perf-kernel.h"

#include "base/fp-input.h"
#include "symbols/fp-range-map.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define NOTE_BUILD_ID 3
#define SYMBOL_IS_REMOVED 1

struct FpPerfKernel
{
  const FpPerfMetadata *metadata;
  const FpSymbolOptions *options;
  GCancellable *cancellable;
  char *build_id;
  char *anchor; /* the symbol whose address is known, or NULL */
  guint64 anchor_address;
  FpRangeMap *generated;
  GStringChunk *generated_names;

  gboolean has_sought_symbols;
  FpSymbolFile *symbols;
  guint64 shift; /* from the traced boot's addresses to those of `symbols` */
};

FpPerfKernel *
fp_perf_kernel_new (const FpPerfMetadata *metadata,
                    const FpSymbolOptions *options,
                    GCancellable *cancellable)
{
  FpPerfKernel *self = g_new (FpPerfKernel, 1);

  *self = (FpPerfKernel){ metadata, options, cancellable, .generated = fp_range_map_new (),
                          .generated_names = g_string_chunk_new (1024) };
  return self;
}

void
fp_perf_kernel_free (FpPerfKernel *self)
{
  g_free (self->build_id);
  g_free (self->anchor);
  fp_range_map_free (self->generated);
  g_string_chunk_free (self->generated_names);
  g_clear_pointer (&self->symbols, fp_symbol_file_free);
  g_free (self);
}

void
fp_perf_kernel_add_mapping (FpPerfKernel *self,
                            const char *name,
                            guint64 offset,
                            const char *build_id)
{
  if (self->anchor != NULL || !g_str_has_prefix (name, KERNEL_NAME))
    return;
  self->anchor = g_strdup (name + strlen (KERNEL_NAME));
  self->anchor_address = offset;
  self->build_id = g_strdup (build_id);
}

void
fp_perf_kernel_add_symbol (FpPerfKernel *self, FpBytes body)
{
  const guint64 start = fp_bytes_take_64 (&body);
  const guint32 size = fp_bytes_take_32 (&body);
  const guint flags = fp_bytes_get_number (fp_bytes_take (&body, 4), 2, 2);
  g_autofree char *name = fp_bytes_dup_text (body);

  if (*name != '\0' && (flags & SYMBOL_IS_REMOVED) == 0)
    fp_range_map_add (self->generated,
                      (FpMappedRange){ start, start + size, 0,
                                       g_string_chunk_insert_const (self->generated_names, name) });
}

static char *
read_own_build_id (void)
{
  g_autofree char *contents = NULL;
  FpBytes notes = { 0 };

  g_file_get_contents ("/sys/kernel/notes", &contents, &notes.left, NULL);
  for (notes.at = (const guint8 *)contents; notes.left > 0;)
    {
      const gsize name_size = fp_bytes_take_32 (&notes), size = fp_bytes_take_32 (&notes);
      const guint32 type = fp_bytes_take_32 (&notes);
      g_autofree char *name = fp_bytes_dup_text (fp_bytes_take (&notes, (name_size + 3) / 4 * 4));
      const FpBytes note = fp_bytes_take (&notes, (size + 3) / 4 * 4);

      if (type == NOTE_BUILD_ID && g_str_equal (name, "GNU"))
        return fp_perf_format_build_id (fp_bytes_get_part (note, 0, size));
    }
  return NULL;
}

static gboolean
has_kallsyms (const char *const *paths)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      g_autofree char *name = g_path_get_basename (*paths);

      if (strstr (name, "kallsyms") != NULL)
        return TRUE;
    }
  return FALSE;
}

/* A kernel is placed anew at each boot. Fails if the file hides or lacks the anchor. */
static gboolean
find_shift (FpPerfKernel *self, const char *path)
{
  if (self->anchor == NULL || *self->anchor == '\0' || self->anchor_address == 0)
    return fp_perf_metadata_is_local (self->metadata);

  g_autoptr (FpInput) input = fp_input_open (path, NULL, self->cancellable, NULL);
  g_autofree char *ending = g_strconcat (" ", self->anchor, NULL);
  FpLine line;

  while (input != NULL && fp_input_read_line (input, &line))
    if (g_str_has_suffix (line.text, ending))
      {
        const guint64 address = g_ascii_strtoull (line.text, NULL, 16);

        self->shift = address - self->anchor_address;
        return address != 0;
      }
  return FALSE;
}

static void
try_kallsyms (FpPerfKernel *self, const char *path)
{
  g_autoptr (FpFunctions) warnings = fp_functions_new (NULL, 0);

  if (self->symbols == NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR)
      && find_shift (self, path))
    self->symbols = fp_symbol_file_load (path, warnings, self->cancellable, NULL);
}

static void
seek_symbols (FpPerfKernel *self)
{
  const char *traced = self->build_id != NULL
                           ? self->build_id
                           : g_hash_table_lookup (self->metadata->build_ids, KERNEL_NAME);
  g_autofree char *own = read_own_build_id ();
  g_autofree char *cached
      = traced != NULL ? fp_binary_search_get_cached_path (traced, "kallsyms") : NULL;

  self->has_sought_symbols = TRUE;
  if (has_kallsyms (self->options->symbol_files) || has_kallsyms (self->options->found_files))
    return;
  if (traced != NULL ? own != NULL && g_str_has_prefix (traced, own)
                     : fp_perf_metadata_is_local (self->metadata))
    try_kallsyms (self, "/proc/kallsyms");
  if (cached != NULL)
    try_kallsyms (self, cached);
}

gboolean
fp_perf_kernel_find (FpPerfKernel *self, guint64 address, FpSymbol *found)
{
  const FpMappedRange *generated = fp_range_map_find (self->generated, address);

  if (generated != NULL)
    {
      *found = (FpSymbol){ .name = generated->value };
      return TRUE;
    }
  if (!self->has_sought_symbols)
    seek_symbols (self);

  const FpSymbol *symbol
      = self->symbols != NULL
            ? fp_symbol_table_find (fp_symbol_file_get_table (self->symbols), address + self->shift)
            : NULL;
  /* The modules of another boot lie elsewhere. */
  if (symbol == NULL || (symbol->module != NULL && self->shift != 0))
    return FALSE;
  *found = *symbol;
  return TRUE;
}
