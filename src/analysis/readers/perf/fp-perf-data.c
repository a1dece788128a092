#include "config.h"

#include "readers/perf/fp-perf-data.h"

#include "base/fp-files.h"
#include "base/fp-temp-folder.h"
#include "readers/perf/fp-perf-events.h"
#include "readers/perf/fp-perf-process.h"
#include "readers/perf/fp-perf-script.h"
#include "readers/text/fp-text-events.h"
#include "symbols/fp-elf.h"
#include "symbols/fp-host-path.h"
#include "symbols/fp-unpack.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A private folder for what perf can take only as a file. A zeroed one is not yet made. */
typedef struct
{
  FpTempFolder *folder;
} Scratch;

static void
clear_scratch (Scratch *scratch)
{
  g_clear_pointer (&scratch->folder, fp_temp_folder_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scratch, clear_scratch)

static char *
get_scratch_path (Scratch *scratch, const char *name, GError **error)
{
  if (scratch->folder == NULL)
    scratch->folder = fp_temp_folder_new ("perf", error);
  return scratch->folder != NULL ? g_build_filename (scratch->folder->path, name, NULL) : NULL;
}

/* The files named “perf.data”, at any depth. */
static gboolean
find_files (FpReadContext *context, const char *folder, GPtrArray *files, GError **error)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  GCancellable *cancellable = context->cancellable;

  g_ptr_array_add (folders, g_strdup (folder));
  for (guint i = 0; i < folders->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const char *parent = folders->pdata[i];
      g_autoptr (GDir) dir = g_dir_open (parent, 0, NULL);
      g_autofree char *base = g_path_get_basename (parent);
      const char *wanted = g_str_equal (base, "perf.data") ? "data" : "perf.data";

      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
        {
          g_autofree char *path = g_build_filename (parent, name, NULL);
          GStatBuf status;

          if (g_str_equal (name, wanted) && g_file_test (path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add (files, g_steal_pointer (&path));
          else if (g_lstat (path, &status) == 0 && S_ISDIR (status.st_mode))
            g_ptr_array_add (folders, g_steal_pointer (&path));
        }
    }
  fp_sort_paths (files);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static FpConfidence
probe (const char *head, gsize length)
{
  return g_str_has_prefix (head, "PERFILE2") || g_str_has_prefix (head, "2ELIFREP")
             ? FP_CONFIDENCE_CERTAIN
             : FP_CONFIDENCE_NONE;
}

/* perf seeks, so a pipe or a compressed file is copied. */
static char *
get_plain_path (FpInput *input, Scratch *scratch, GError **error)
{
  if (fp_input_get_path (input) != NULL && !fp_input_is_compressed (input))
    return g_strdup (fp_input_get_path (input));

  g_autofree char *path = get_scratch_path (scratch, "perf.data", error);
  g_autoptr (GOutputStream) copy = path != NULL ? fp_temp_folder_create_file (path, error) : NULL;
  gsize length;

  if (copy == NULL)
    return NULL;
  for (const char *block; (block = fp_input_read_block (input, &length)) != NULL;)
    if (!g_output_stream_write_all (copy, block, length, NULL, NULL, error))
      return NULL;
  return g_steal_pointer (&path);
}

/* Links `name` in the scratch sysroot to that in the first of `roots` that has it. */
static gboolean
link_first (Scratch *scratch, const char *const *roots, const char *name, GFileTest kind)
{
  for (; *roots != NULL; roots++)
    {
      g_autofree char *relative = g_build_filename (*roots, name, NULL);
      g_autofree char *target = g_canonicalize_filename (relative, NULL);
      g_autofree char *inside = g_build_filename ("sysroot", name, NULL);
      g_autofree char *path
          = g_file_test (target, kind) ? get_scratch_path (scratch, inside, NULL) : NULL;
      g_autofree char *parent = path != NULL ? g_path_get_dirname (path) : NULL;

      if (path != NULL)
        return g_mkdir_with_parents (parent, 0700) == 0 && symlink (target, path) == 0;
    }
  return FALSE;
}

/* From the path of each binary that the file lists to its build id, which may be empty. */
static GHashTable *
list_binaries (const char *input_option, GCancellable *cancellable)
{
  g_autoptr (FpPerfProcess) perf = fp_perf_process_start (
      (const char *const[]){ "buildid-list", "--force", input_option, NULL }, cancellable, NULL);
  GHashTable *binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  FpLine line;

  while (perf != NULL && fp_input_read_line (fp_perf_process_get_output (perf), &line))
    {
      const char *space = strstr (line.text, " /");

      if (space != NULL)
        g_hash_table_insert (binaries, g_canonicalize_filename (space + 1, "/"),
                             g_strndup (line.text, strspn (line.text, "0123456789abcdef")));
    }
  return binaries;
}

/* Returns how many of the binaries that the file lists were found. */
static guint
link_binaries (Scratch *scratch,
               const char *input_option,
               const char *const *roots,
               GCancellable *cancellable)
{
  g_autoptr (GHashTable) binaries = list_binaries (input_option, cancellable);
  GHashTableIter iter;
  guint n_linked = 0;

  g_hash_table_iter_init (&iter, binaries);
  for (gpointer name; g_hash_table_iter_next (&iter, &name, NULL);)
    n_linked += link_first (scratch, roots, name, G_FILE_TEST_IS_REGULAR);
  return n_linked;
}

static gboolean
has_sysroots (const FpReadContext *context)
{
  return context->symbols != NULL && context->symbols->sysroots != NULL
         && context->symbols->sysroots[0] != NULL;
}

/* perf takes one sysroot and then looks nowhere else. So it is given links to each binary where it
 * is found first: in one of the sysroots, or on this machine. */
static char *
get_symfs_option (Scratch *scratch, const char *input_option, const FpReadContext *context)
{
  if (!has_sysroots (context))
    return NULL;

  const char *const *sysroots = context->symbols->sysroots;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_addv (builder, (const char **)sysroots);
  g_strv_builder_add (builder, "/");

  g_auto (GStrv) all = g_strv_builder_end (builder);
  const char *const *roots = (const char *const *)all;
  if (link_binaries (scratch, input_option, roots, context->cancellable) == 0)
    return g_strconcat ("--symfs=", sysroots[0], NULL);

  /* Links to folders come last, so that nothing is ever made through one. */
  link_first (scratch, roots, "/usr/lib/debug", G_FILE_TEST_IS_DIR);
  link_first (scratch, (const char *const[]){ g_get_home_dir (), NULL }, "/.debug",
              G_FILE_TEST_IS_DIR);
  return g_strconcat ("--symfs=", scratch->folder->path, "/sysroot", NULL);
}

static const char *
find_kallsyms (const char *const *paths)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      g_autofree char *name = g_path_get_basename (*paths);

      if (strstr (name, "kallsyms") != NULL && g_file_test (*paths, G_FILE_TEST_IS_REGULAR))
        return *paths;
    }
  return NULL;
}

/* It may be compressed, which perf cannot read. A bad one is reported when symbols are resolved. */
static char *
get_kallsyms_option (Scratch *scratch, const FpReadContext *context)
{
  const FpSymbolOptions *symbols = context->symbols;
  const char *path = symbols != NULL ? find_kallsyms (symbols->symbol_files) : NULL;

  if (symbols != NULL && path == NULL)
    path = find_kallsyms (symbols->found_files);

  g_autofree char *text
      = path != NULL ? fp_unpack_text_file (path, context->cancellable, NULL) : NULL;
  g_autofree char *copy = text != NULL ? get_scratch_path (scratch, "kallsyms", NULL) : NULL;
  return copy != NULL
                 && g_file_set_contents_full (copy, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL)
             ? g_strconcat ("--kallsyms=", copy, NULL)
             : NULL;
}

static FpPerfProcess *
run_script (const FpReadContext *context,
            const char *input,
            const char *symfs,
            const char *kallsyms,
            GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  /* Once +pid is given, tracepoints keep their stacks only if those are asked for too. */
  g_strv_builder_add_many (builder, "script", "--force", input, "--header", "--ns",
                           "--show-lost-events", "--show-mmap-events", "--show-task-events",
                           "--fields=+pid,+ip,+sym,+dso", symfs, NULL);
  if (kallsyms != NULL)
    g_strv_builder_add (builder, kallsyms);

  g_auto (GStrv) arguments = g_strv_builder_end (builder);
  return fp_perf_process_start ((const char *const *)arguments, context->cancellable, error);
}

/* By the header that `script` has printed. */
static gboolean
is_of_running_kernel (FpPerfProcess *script)
{
  struct utsname system = { 0 };
  gsize length;

  uname (&system);

  g_autofree char *line = g_strconcat ("\n# os release : ", system.release, "\n", NULL);
  return strstr (fp_input_peek (fp_perf_process_get_output (script), &length), line) != NULL;
}

static gboolean
lists_kernel_build_id (const char *input, GCancellable *cancellable)
{
  g_autoptr (FpPerfProcess) perf = fp_perf_process_start (
      (const char *const[]){ "buildid-list", "--force", input, NULL }, cancellable, NULL);
  FpLine line;

  while (perf != NULL && fp_input_read_line (fp_perf_process_get_output (perf), &line))
    if (g_ascii_isxdigit (*line.text) && strstr (line.text, " [kernel.kallsyms]") != NULL)
      return TRUE;
  return FALSE;
}

/* Unless a build id stops it, perf gives any kernel the names of the one that is running. */
static FpPerfProcess *
start_script (const FpReadContext *context,
              const char *input,
              const char *symfs,
              Scratch *scratch,
              GError **error)
{
  g_autofree char *kallsyms = get_kallsyms_option (scratch, context);
  g_autoptr (FpPerfProcess) perf = run_script (context, input, symfs, kallsyms, error);

  if (perf == NULL || kallsyms != NULL || is_of_running_kernel (perf)
      || lists_kernel_build_id (input, context->cancellable))
    return g_steal_pointer (&perf);
  return run_script (context, input, symfs, "--kallsyms=/dev/null", error);
}

/* With --no-inline every frame has its binary. perf unwinds only the few samples asked for. */
static void
place_orphans (const FpReadContext *context,
               const char *input,
               const char *symfs,
               FpPerfOrphans *orphans,
               FpBuilder *builder)
{
  g_autofree char *times = fp_perf_orphans_get_time_option (orphans);
  const char *const arguments[]
      = { "script", "--force", input, "--no-inline", "--fields=ip,dso", times, symfs, NULL };
  g_autoptr (FpPerfProcess) perf
      = times != NULL ? fp_perf_process_start (arguments, context->cancellable, NULL) : NULL;

  if (perf != NULL)
    fp_perf_orphans_search_chains (orphans, fp_perf_process_get_output (perf), builder);
  fp_perf_orphans_place (orphans, builder);
}

/* The size that the header promises, or 0 where it does not: in a stream, or the other byte order.
 */
static guint64
get_promised_size (const FpInput *input)
{
  struct
  {
    char magic[8];
    guint64 header_size, attribute_size, attributes[2], data_offset, data_size;
  } header;
  gsize length;
  const char *head = fp_input_peek (input, &length);

  if (length < sizeof header)
    return 0;
  memcpy (&header, head, sizeof header);
  return header.header_size >= sizeof header && header.header_size <= G_MAXUINT16
             ? header.data_offset + header.data_size
             : 0;
}

static char *
read_local_build_id (const char *recorded)
{
  g_autofree char *path = fp_host_path (recorded);
  g_autoptr (FpElf) elf = fp_elf_open (path, NULL);

  return elf != NULL ? g_strdup (fp_elf_get_build_id (elf)) : NULL;
}

/* What perf could not name is looked up again, which must be in the same build. Where the file
 * lists none, perf trusts the binary that it finds. */
static void
add_build_ids (const FpReadContext *context, const char *input_option, FpBuilder *builder)
{
  const FpCapture *capture = fp_builder_get_capture (builder);
  g_autofree guint8 *is_done = g_new0 (guint8, capture->binaries.len + 1);
  g_autoptr (GHashTable) listed = NULL;

  for (gsize i = 0; i < capture->frames.len; i++)
    {
      const FpFrame *frame = &capture->frames.data[i];
      if (frame->file_offset == 0 || frame->binary == FP_NONE || is_done[frame->binary])
        continue;
      is_done[frame->binary] = TRUE;
      if (listed == NULL)
        listed = list_binaries (input_option, context->cancellable);

      const FpBinary *binary = &capture->binaries.data[frame->binary];
      if (binary->build_id != NULL)
        continue;

      const char *listed_id = g_hash_table_lookup (listed, binary->path);
      g_autofree char *id = listed_id != NULL && *listed_id != '\0' ? g_strdup (listed_id)
                            : !has_sysroots (context) ? read_local_build_id (binary->path)
                                                      : NULL;
      fp_builder_identify_binary (builder, frame->binary, id);
    }
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  const guint64 promised_size = get_promised_size (input);
  GStatBuf status;
  g_auto (Scratch) scratch = { 0 };
  g_auto (FpLineWarnings) warnings = { context, input };
  g_autofree char *path = get_plain_path (input, &scratch, error);

  if (path == NULL)
    return FALSE;

  g_autofree char *input_option = fp_perf_get_input_option (path);
  g_autofree char *symfs = get_symfs_option (&scratch, input_option, context);
  g_autoptr (FpPerfProcess) perf = start_script (context, input_option, symfs, &scratch, error);
  g_autoptr (FpPerfOrphans) orphans = fp_perf_orphans_new ();
  g_autoptr (GError) no_samples = NULL;
  g_autoptr (GError) failure = NULL;

  if (perf == NULL)
    return FALSE;

  FpBuilder *builder = fp_perf_script_read_text (&warnings, fp_perf_process_get_output (perf),
                                                 orphans, &no_samples);
  if (builder != NULL && fp_builder_has_failed (builder))
    return TRUE;
  if (!fp_perf_process_wait (perf, &failure) && g_stat (path, &status) == 0
      && (guint64)status.st_size < promised_size)
    g_prefix_error (&failure, "%s ", _ ("The file is cut short."));
  if (builder == NULL || (failure != NULL && !g_error_matches (failure, FP_ERROR, FP_ERROR_INPUT)))
    {
      g_propagate_error (error, failure != NULL ? g_steal_pointer (&failure)
                                                : g_steal_pointer (&no_samples));
      return FALSE;
    }
  if (failure != NULL)
    fp_read_context_warn (context, _ ("Only the start of %s could be read. %s."),
                          fp_input_get_name (input), failure->message);
  place_orphans (context, input_option, symfs, orphans, builder);
  add_build_ids (context, input_option, builder);
  if (!fp_input_is_compressed (input))
    fp_text_events_offer (builder, input);
  return TRUE;
}

const FpInputFormat fp_perf_data_format = {
  .name = "perf.data",
  .probe = probe,
  .read = read_file,
  .gives = FP_GIVES_NAMES,
  .find = find_files,
  .open_events = fp_perf_data_events_open,
  .no_stacks = FP_PERF_NO_STACKS,
};
