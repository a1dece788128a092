#include "readers/perf/data/fp-perf-generated.h"

#include "symbols/fp-jit-dump.h"

#include <fnmatch.h>

typedef struct
{
  FpJitDump *dump;
  FpSymbolFile *map;
  gboolean has_sought_map;
} Jit;

struct FpPerfGenerated
{
  const FpPerfMetadata *metadata;
  const FpSymbolOptions *options;
  const char *data_path;
  GCancellable *cancellable;
  GHashTable *jits; /* by pid */
};

static void
free_jit (gpointer data)
{
  Jit *jit = data;

  g_clear_pointer (&jit->dump, fp_jit_dump_free);
  g_clear_pointer (&jit->map, fp_symbol_file_free);
  g_free (jit);
}

FpPerfGenerated *
fp_perf_generated_new (const FpPerfMetadata *metadata,
                       const FpSymbolOptions *options,
                       const char *data_path,
                       GCancellable *cancellable)
{
  FpPerfGenerated *self = g_new (FpPerfGenerated, 1);

  *self = (FpPerfGenerated){ metadata, options, data_path, cancellable,
                             g_hash_table_new_full (NULL, NULL, NULL, free_jit) };
  return self;
}

void
fp_perf_generated_free (FpPerfGenerated *self)
{
  g_hash_table_unref (self->jits);
  g_free (self);
}

static Jit *
get_jit (FpPerfGenerated *self, gint64 pid)
{
  Jit *jit = g_hash_table_lookup (self->jits, GINT_TO_POINTER (pid));

  if (jit == NULL)
    {
      jit = g_new0 (Jit, 1);
      g_hash_table_insert (self->jits, GINT_TO_POINTER (pid), jit);
    }
  return jit;
}

/* Beside the perf.data, or else where it was written, if that was on this machine. Or NULL. */
static char *
find_file (const FpPerfGenerated *self, const char *recorded)
{
  g_autofree char *folder = self->data_path != NULL ? g_path_get_dirname (self->data_path) : NULL;
  g_autofree char *name = g_path_get_basename (recorded);
  g_autofree char *beside = folder != NULL ? g_build_filename (folder, name, NULL) : NULL;

  if (beside != NULL && g_file_test (beside, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&beside);
  return fp_perf_metadata_is_local (self->metadata)
                 && g_file_test (recorded, G_FILE_TEST_IS_REGULAR)
             ? g_strdup (recorded)
             : NULL;
}

static char *
find_in_sysroots (const FpPerfGenerated *self, const char *recorded)
{
  return fp_binary_search_find_listing (&(FpBinary){ (char *)recorded }, "",
                                        self->options->sysroots);
}

void
fp_perf_generated_add_mapping (FpPerfGenerated *self, gint64 pid, const char *path)
{
  if (fnmatch ("*/jit-*.dump", path, 0) != 0 || get_jit (self, pid)->dump != NULL)
    return;

  g_autofree char *found = find_in_sysroots (self, path);
  if (found == NULL)
    found = find_file (self, path);
  if (found != NULL)
    get_jit (self, pid)->dump = fp_jit_dump_open (found);
}

static FpSymbolFile *
load_map (const FpPerfGenerated *self, const char *recorded)
{
  g_autofree char *saved = find_in_sysroots (self, recorded);
  g_autofree char *path = saved == NULL ? find_file (self, recorded) : NULL;
  g_autoptr (FpFunctions) warnings = fp_functions_new (NULL, 0);

  for (const char *const *given = self->options->symbol_files; given != NULL && *given != NULL;
       given++)
    if (strstr (*given, strrchr (recorded, '/') + 1) != NULL)
      return NULL;
  return path != NULL ? fp_symbol_file_load (path, warnings, self->cancellable, NULL) : NULL;
}

const char *
fp_perf_generated_find (FpPerfGenerated *self, const FpPerfPlace *place, FpTime time)
{
  const FpPerfAttr *first = self->metadata->attrs->pdata[0];
  const guint64 address = place->offset - place->is_return_address;
  Jit *jit = get_jit (self, place->binary->pid);
  const char *name
      = jit->dump != NULL
            ? fp_jit_dump_find (jit->dump, address, first->has_monotonic_clock ? time : FP_TIME_MAX)
            : NULL;

  if (name != NULL)
    return name;
  if (!jit->has_sought_map)
    jit->map = load_map (self, place->binary->recorded.path);
  jit->has_sought_map = TRUE;

  const FpSymbol *symbol = jit->map != NULL
                               ? fp_symbol_table_find (fp_symbol_file_get_table (jit->map), address)
                               : NULL;
  return symbol != NULL ? symbol->name : NULL;
}
