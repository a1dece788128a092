#include "load/fp-load.h"

#include "load/fp-archive.h"
#include "readers/ctf/fp-ctf-reader.h"
#include "readers/fp-file-reader.h"
#include "readers/perf/fp-perf-data.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* What the paths hold. */
typedef struct
{
  GPtrArray *ctf_folders;
  GPtrArray *files;
} Inputs;

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *)a, *(const char *const *)b);
}

/* Valgrind leaves an empty `callgrind.out.PID` beside the files of the threads. */
static gboolean
find_profiles (const char *folder, GPtrArray *files)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if ((g_str_has_prefix (name, "callgrind.out") || g_str_has_prefix (name, "cachegrind.out"))
          && g_stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size > 0)
        g_ptr_array_add (found, g_steal_pointer (&path));
    }
  if (found->len == 0)
    return FALSE;
  g_ptr_array_sort (found, compare_paths);
  g_ptr_array_extend_and_steal (files, g_steal_pointer (&found));
  return TRUE;
}

/* Several files may be one run in two forms, which must not be added up. */
static gboolean
find_only_file (FpReadContext *context, const char *folder, GPtrArray *files, GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = g_filename_display_name (folder);

  fp_find_readable_files (folder, found, context->cancellable);
  if (found->len == 1)
    {
      g_ptr_array_add (files, g_ptr_array_steal_index (found, 0));
      return TRUE;
    }
  if (found->len == 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                   _ ("There is no trace in “%s”: no folder below it has a CTF “metadata” file, "
                      "and it holds no “perf.data” or “callgrind.out” file"),
                   name);
      return FALSE;
    }

  g_ptr_array_sort (found, compare_paths);
  g_autofree char *first = g_filename_display_name (found->pdata[0]);
  g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
               _ ("“%s” holds several traces, such as “%s”. Open the files that you want"), name,
               first);
  return FALSE;
}

static gboolean
find_inputs (FpReadContext *context, const char *path, const Inputs *inputs, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  const guint n_before = inputs->ctf_folders->len;
  const gboolean is_stdin = g_str_equal (path, "-");

  if (!is_stdin && g_access (path, R_OK) != 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("Cannot open “%s”: %s"), name,
                   g_strerror (errno));
      return FALSE;
    }
  if (!is_stdin && !fp_ctf_find_traces (context, path, inputs->ctf_folders, error))
    return FALSE;
  if (inputs->ctf_folders->len > n_before)
    return TRUE;

  if (is_stdin || !g_file_test (path, G_FILE_TEST_IS_DIR))
    g_ptr_array_add (inputs->files, g_strdup (path));
  else if (!fp_perf_data_find (path, inputs->files, context->cancellable)
           && !find_profiles (path, inputs->files))
    return find_only_file (context, path, inputs->files, error);
  return TRUE;
}

static gboolean
read_files (FpReadContext *context, const GPtrArray *files, GError **error)
{
  GStatBuf status;

  for (guint i = 0; i < files->len; i++)
    if (g_stat (files->pdata[i], &status) == 0)
      fp_progress_add_work (context->progress, status.st_size);

  for (guint i = 0; i < files->len; i++)
    {
      /* A pattern in the shell also matches the empty file that Valgrind leaves. */
      const gboolean is_spare = files->len > 1 && (i + 1 < files->len || context->builders->len > 0)
                                && g_stat (files->pdata[i], &status) == 0
                                && S_ISREG (status.st_mode) && status.st_size == 0;

      if (is_spare)
        fp_read_context_warn (context, _ ("“%s” is empty."), (const char *)files->pdata[i]);
      else if (!fp_read_file (context, files->pdata[i], error))
        return FALSE;
    }
  return TRUE;
}

/* `given`, then each entry of one of those names that lies directly inside a path. */
static GStrv
add_found (const char *const *given,
           const char *const *paths,
           const char *const *names,
           GFileTest kind)
{
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (gsize i = 0; given != NULL && given[i] != NULL; i++)
    g_strv_builder_add (all, given[i]);
  for (gsize i = 0; paths[i] != NULL; i++)
    for (gsize j = 0; names[j] != NULL; j++)
      {
        g_autofree char *path = g_build_filename (paths[i], names[j], NULL);

        if (g_file_test (path, kind))
          g_strv_builder_add (all, path);
      }
  return g_strv_builder_end (all);
}

/* The options, with what lies inside the paths. */
typedef struct
{
  FpSymbolOptions options;
  GStrv sysroots;
  GStrv files;
} FoundSymbols;

static void
add_roots (GStrvBuilder *places, const GPtrArray *archives)
{
  for (guint i = 0; archives != NULL && i < archives->len; i++)
    {
      g_autofree char *root = fp_archive_get_root (archives->pdata[i]);
      g_strv_builder_add (places, root);
    }
}

/* `unpacked` holds the archives' roots. */
static FoundSymbols
find_symbols (const FpLoadOptions *options, GStrvBuilder *unpacked)
{
  static const char *const sysroot_names[] = { "sysroot", NULL };
  static const char *const kallsyms_names[] = { "kallsyms", "kallsyms.xz", "kallsyms.gz", NULL };

  g_strv_builder_addv (unpacked, (const char **)options->paths);

  g_auto (GStrv) places = g_strv_builder_end (unpacked);
  GStrv sysroots = add_found (options->symbols.sysroots, (const char *const *)places, sysroot_names,
                              G_FILE_TEST_IS_DIR);
  GStrv files
      = add_found (NULL, (const char *const *)places, kallsyms_names, G_FILE_TEST_IS_REGULAR);

  return (FoundSymbols){ { (const char *const *)sysroots, options->symbols.symbol_files,
                           (const char *const *)files },
                         sysroots,
                         files };
}

static void
clear_found_symbols (FoundSymbols *found)
{
  g_strfreev (found->sysroots);
  g_strfreev (found->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FoundSymbols, clear_found_symbols)

/* Reads the files, and leaves the CTF traces in `folders`. */
static gboolean
read_round (FpReadContext *context,
            const FpLoadOptions *options,
            const char *const *paths,
            GPtrArray *folders,
            GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GStrvBuilder) unpacked = g_strv_builder_new ();

  for (gsize i = 0; paths[i] != NULL; i++)
    if (!find_inputs (context, paths[i], &(Inputs){ folders, files }, error))
      return FALSE;
  add_roots (unpacked, context->archives);

  g_auto (FoundSymbols) found = find_symbols (options, unpacked);
  FpReadContext with_symbols = *context;
  with_symbols.symbols = &found.options;
  return read_files (&with_symbols, files, error);
}

/* CTF comes last, so that one host's traces merge even when they come in several archives. */
static gboolean
read_paths (FpReadContext *context, const FpLoadOptions *options, GError **error)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  if (!read_round (context, options, options->paths, folders, error))
    return FALSE;
  for (guint i = 0; i < context->archives->len; i++)
    {
      g_autofree char *root = fp_archive_get_root (context->archives->pdata[i]);

      if (!read_round (context, options, (const char *[]){ root, NULL }, folders, error))
        return FALSE;
    }
  return folders->len == 0 || fp_ctf_read (context, folders, error);
}

static void
relabel_warnings (const GPtrArray *archives, GPtrArray *warnings)
{
  for (guint i = 0; i < warnings->len; i++)
    fp_archives_relabel (archives, (char **)&warnings->pdata[i]);
}

/* A `src` folder in or beside each path, and the folder that a profile was written in. */
static GStrv
list_source_folders (const char *const *paths)
{
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *path = g_canonicalize_filename (paths[i], NULL);
      g_autofree char *parent = g_path_get_dirname (path);
      g_autofree char *inside = g_build_filename (path, "src", NULL);
      g_autofree char *beside = g_build_filename (parent, "src", NULL);

      g_strv_builder_add_many (all, inside, beside,
                               g_file_test (path, G_FILE_TEST_IS_DIR) ? path : parent, NULL);
    }
  return g_strv_builder_end (all);
}

FpRecording *
fp_load_join (FpRecordingParts parts,
              const FpLoadOptions *options,
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (GStrvBuilder) unpacked = g_strv_builder_new ();

  /* The captures of one load share their archives. */
  for (guint i = 0; i < parts.n_captures; i++)
    if (i == 0 || parts.captures[i]->archives != parts.captures[i - 1]->archives)
      add_roots (unpacked, parts.captures[i]->archives);

  g_auto (FoundSymbols) found = find_symbols (options, unpacked);
  g_autoptr (FpFunctions) functions
      = fp_symbols_resolve (parts.captures, parts.n_captures, &found.options, cancellable, error);

  if (functions == NULL)
    return NULL;
  fp_functions_set_source_places (
      functions,
      (FpSourcePlaces){ g_steal_pointer (&found.sysroots), list_source_folders (options->paths) });

  g_autoptr (FpSync) sync
      = parts.sync != NULL
            ? fp_sync_ref (parts.sync)
            : fp_synchronize (parts.captures, parts.n_captures, &options->sync, cancellable, error);
  parts.functions = functions;
  parts.sync = sync;
  return sync != NULL ? fp_recording_new (&parts) : NULL;
}

FpRecording *
fp_load (const FpLoadOptions *options,
         FpProgress *progress,
         GCancellable *cancellable,
         GError **error)
{
  g_autoptr (GPtrArray) builders = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_builder_free);
  g_autoptr (GPtrArray) captures
      = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_capture_unref);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) archives
      = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_temp_folder_free);
  FpReadContext context = {
    cancellable, progress, builders, warnings, .options = options->read, .archives = archives
  };

  if (!read_paths (&context, options, error))
    {
      if (error != NULL)
        fp_archives_relabel (archives, &(*error)->message);
      return NULL;
    }
  relabel_warnings (archives, warnings);

  while (builders->len > 0)
    {
      FpCapture *capture = fp_builder_finish (g_ptr_array_steal_index (builders, 0), error);

      if (capture == NULL)
        {
          g_autofree char *name = g_filename_display_name (options->paths[0]);
          g_prefix_error (error, "%s: ", name);
          return NULL;
        }
      capture->archives = g_ptr_array_ref (archives);
      relabel_warnings (archives, capture->warnings);
      g_ptr_array_add (captures, capture);
    }

  const FpRecordingParts parts = { .captures = (FpCapture **)captures->pdata,
                                   .n_captures = captures->len,
                                   .load_warnings = warnings };
  return fp_load_join (parts, options, cancellable, error);
}

FpRecording *
fp_load_symbols (const FpRecording *recording,
                 const FpLoadOptions *options,
                 GCancellable *cancellable,
                 GError **error)
{
  const guint n_hosts = recording->hosts.len;
  g_autofree FpCapture **captures = g_new (FpCapture *, n_hosts);

  for (guint i = 0; i < n_hosts; i++)
    captures[i] = recording->hosts.data[i].capture;

  const FpRecordingParts parts = { .captures = captures,
                                   .n_captures = n_hosts,
                                   .sync = recording->sync,
                                   .load_warnings = recording->load_warnings };
  return fp_load_join (parts, options, cancellable, error);
}
