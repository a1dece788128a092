#include "readers/perf/data/fp-perf-binaries.h"

#include "base/fp-parallel.h"
#include "symbols/fp-demangle.h"
#include "symbols/fp-host-path.h"
#include "symbols/fp-plt.h"

#include <glib/gstdio.h>
#include <sys/utsname.h>

#define VDSO "[vdso]"
#define INLINED_SUFFIX " (inlined)"

/* The registers that perf copies for unwinding, which tell the processor if the file does not. */
#define X86_64_REGISTERS 0xff0fff
#define AARCH64_REGISTERS 0x1ffffffff

struct FpPerfBinaries
{
  const FpPerfMetadata *metadata;
  const FpSymbolOptions *options;
  gboolean folds_inlined;
  const FpProcessor *processor;
  GHashTable *by_key;
  GAsyncQueue *with_new_places;
  gint n_places;
};

static void
free_place (gpointer place)
{
  g_free (((FpPerfPlace *)place)->names);
  g_free (place);
}

static void
free_binary (gpointer data)
{
  FpPerfBinary *binary = data;

  g_free (binary->recorded.path);
  g_free (binary->recorded.build_id);
  g_mutex_clear (&binary->lock);
  g_clear_pointer (&binary->rules, fp_frame_rules_free);
  g_clear_pointer (&binary->stubs, fp_symbol_table_free);
  fp_binary_search_clear (&binary->search);
  fp_index_clear (&binary->place_by_offset);
  g_ptr_array_unref (binary->places);
  g_hash_table_unref (binary->names);
  g_free (binary);
}

static const FpProcessor *
find_processor (const FpPerfMetadata *metadata)
{
  const char *machine = metadata->machine;
  guint64 registers = 0;

  for (guint i = 0; i < metadata->attrs->len; i++)
    registers |= ((const FpPerfAttr *)metadata->attrs->pdata[i])->user_registers;
  if (registers == 0)
    return NULL;
  if (machine != NULL ? g_str_equal (machine, "x86_64") : registers == X86_64_REGISTERS)
    return &fp_processor_x86_64;
  if (machine != NULL ? g_str_has_prefix (machine, "aarch64") || g_str_equal (machine, "arm64")
                      : (registers & AARCH64_REGISTERS) == AARCH64_REGISTERS)
    return &fp_processor_aarch64;
  return NULL;
}

FpPerfBinaries *
fp_perf_binaries_new (const FpPerfMetadata *metadata,
                      const FpSymbolOptions *options,
                      gboolean folds_inlined)
{
  FpPerfBinaries *self = g_new (FpPerfBinaries, 1);

  *self = (FpPerfBinaries){ metadata,
                            options,
                            folds_inlined,
                            find_processor (metadata),
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_binary),
                            g_async_queue_new () };
  return self;
}

void
fp_perf_binaries_free (FpPerfBinaries *self)
{
  g_hash_table_unref (self->by_key);
  g_async_queue_unref (self->with_new_places);
  g_free (self);
}

const FpProcessor *
fp_perf_binaries_get_processor (const FpPerfBinaries *self)
{
  return self->processor;
}

FpPerfBinary *
fp_perf_binaries_get (FpPerfBinaries *self,
                      FpPerfCodeKind kind,
                      const char *path,
                      const char *build_id)
{
  if (build_id == NULL)
    build_id = g_hash_table_lookup (self->metadata->build_ids, path);

  g_autofree char *key = g_strdup_printf ("%d %s %s", kind, build_id != NULL ? build_id : "", path);
  FpPerfBinary *binary = g_hash_table_lookup (self->by_key, key);

  if (binary != NULL)
    return binary;
  binary = g_new (FpPerfBinary, 1);
  *binary = (FpPerfBinary){ kind,
                            { g_strdup (path), g_strdup (build_id) },
                            .places = g_ptr_array_new_with_free_func (free_place),
                            .names = g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  g_mutex_init (&binary->lock);
  g_hash_table_insert (self->by_key, g_steal_pointer (&key), binary);
  return binary;
}

gboolean
fp_perf_metadata_is_local (const FpPerfMetadata *metadata)
{
  struct utsname system = { 0 };

  uname (&system);
  return g_strcmp0 (metadata->host, system.nodename) == 0
         && g_strcmp0 (metadata->release, system.release) == 0;
}

/* Without a build id, another machine's binary would get the names of this one's. */
static gboolean
may_be_local (const FpPerfBinaries *self, const FpPerfBinary *binary)
{
  g_autofree char *path = fp_host_path (binary->recorded.path);
  GStatBuf status;

  return binary->recorded.build_id != NULL || fp_perf_metadata_is_local (self->metadata)
         || (g_stat (path, &status) == 0 && status.st_ino == binary->inode);
}

/* An FpElf serves one thread, so each binary opens them anew. */
static GPtrArray *
open_given_binaries (const char *const *paths)
{
  GPtrArray *files = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_symbol_file_free);

  for (; paths != NULL && *paths != NULL; paths++)
    {
      FpSymbolFile *file = g_new (FpSymbolFile, 1);

      *file = (FpSymbolFile){ g_strdup (*paths), FP_SYMBOL_FILE_ELF, fp_elf_open (*paths, NULL) };
      g_ptr_array_add (files, file);
    }
  return files;
}

static void
use_own_vdso (const FpPerfBinaries *self, FpPerfBinary *binary)
{
  g_autoptr (FpElf) vdso = fp_elf_open_vdso ();
  const char *build_id = binary->recorded.build_id;

  if (vdso == NULL
      || !(build_id != NULL ? fp_elf_has_build_id (vdso, build_id)
                            : fp_perf_metadata_is_local (self->metadata)))
    return;
  binary->search.code = fp_elf_ref (vdso);
  if (binary->search.best == NULL)
    binary->search.best = fp_elf_ref (vdso);
}

static void
search_binary (const FpPerfBinaries *self, FpPerfBinary *binary)
{
  g_autoptr (GPtrArray) files = open_given_binaries (self->options->symbol_files);
  FpBinarySearch *search = &binary->search;

  binary->was_searched = TRUE;
  fp_binary_search_run (search, &binary->recorded, may_be_local (self, binary),
                        self->options->sysroots, files);
  if (search->code == NULL && g_str_equal (binary->recorded.path, VDSO))
    use_own_vdso (self, binary);
  if (search->code != NULL && self->processor != NULL
      && fp_elf_get_machine (search->code) == self->processor->elf_machine)
    binary->rules = fp_frame_rules_new (self->processor, search->code, search->best);
}

const FpPerfPlace *
fp_perf_binaries_get_place (FpPerfBinaries *self,
                            FpPerfBinary *binary,
                            guint64 offset,
                            gboolean is_return_address)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);
  const guint32 known = fp_index_lookup (&binary->place_by_offset, offset, is_return_address);

  if (known != FP_NONE)
    return binary->places->pdata[known];
  if (binary->kind == FP_PERF_CODE_FILE && !binary->was_searched)
    search_binary (self, binary);
  if (binary->n_named == binary->places->len)
    g_async_queue_push (self->with_new_places, binary);

  FpPerfPlace *place = g_new (FpPerfPlace, 1);
  *place
      = (FpPerfPlace){ binary, offset, is_return_address, g_atomic_int_add (&self->n_places, 1) };
  if (binary->rules != NULL)
    place->rule = fp_frame_rules_make (binary->rules, offset - is_return_address);
  fp_index_insert (&binary->place_by_offset, offset, is_return_address, binary->places->len);
  g_ptr_array_add (binary->places, place);
  return place;
}

static const char *
get_name (FpPerfBinary *binary, const char *symbol, const char *suffix)
{
  char *name = g_hash_table_lookup (binary->names, symbol);

  if (name == NULL)
    {
      g_autofree char *demangled = fp_demangle_briefly (symbol);

      name = g_strconcat (demangled != NULL ? demangled : symbol, suffix, NULL);
      g_hash_table_insert (binary->names, (gpointer)symbol, name);
    }
  return name;
}

static const char *
find_function (FpPerfBinary *binary, guint64 address)
{
  const FpBinarySearch *search = &binary->search;
  const FpSymbol *symbol = fp_symbol_table_find (fp_elf_get_symbols (search->best), address);

  if (symbol == NULL || symbol->size == 0)
    {
      if (binary->stubs == NULL)
        binary->stubs = fp_plt_read_stubs (search->code);

      const FpSymbol *stub = fp_symbol_table_find (binary->stubs, address);
      symbol = stub != NULL ? stub : symbol;
    }
  if (symbol == NULL)
    symbol = fp_symbol_table_find (fp_elf_get_symbols (search->code), address);
  if (symbol != NULL)
    return get_name (binary, symbol->name, "");
  /* It exports only its entry points, and no package has the rest. */
  return g_str_equal (binary->recorded.path, VDSO) ? VDSO : "";
}

static void
name_place (const FpPerfBinaries *self, FpPerfPlace *place, GPtrArray *inlined)
{
  FpPerfBinary *binary = place->binary;
  /* A signal's handler returns to the very start of a function. */
  const gboolean is_after_call
      = place->is_return_address && (place->rule == NULL || !place->rule->is_signal);
  const guint64 address
      = binary->search.code != NULL
            ? fp_elf_find_address (binary->search.code, place->offset - is_after_call)
            : FP_NO_ADDRESS;

  g_ptr_array_set_size (inlined, 0);
  if (address != FP_NO_ADDRESS && !self->folds_inlined)
    fp_elf_find_inlined (binary->search.best, address, inlined);
  place->names = g_new0 (const char *, inlined->len + 2);
  place->names[0] = address != FP_NO_ADDRESS ? find_function (binary, address) : "";
  for (guint i = 0; i < inlined->len; i++)
    place->names[inlined->len - i] = get_name (binary, inlined->pdata[i], INLINED_SUFFIX);
}

static void
name_next_binary (gsize unused, gpointer binaries)
{
  const FpPerfBinaries *self = binaries;
  g_autoptr (GPtrArray) inlined = g_ptr_array_new ();
  FpPerfBinary *binary = g_async_queue_pop (self->with_new_places);

  for (; binary->n_named < binary->places->len; binary->n_named++)
    name_place (self, binary->places->pdata[binary->n_named], inlined);
}

void
fp_perf_binaries_name_places (FpPerfBinaries *self)
{
  fp_parallel_for (g_async_queue_length (self->with_new_places), name_next_binary, self);
}
