#include "load/fp-load.h"

#include "base/fp-files.h"
#include "base/fp-memory.h"
#include "load/fp-archive.h"
#include "load/fp-find.h"
#include "load/fp-formats.h"
#include "load/fp-load-range.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct
{
  FpReadContext context;
  const FpLoadOptions *options;
  GArray *found;          /* FpFound */
  GError *first_left_out; /* the load's error if nothing else is read */
  gboolean has_overlap;
  gboolean advises_range;
} Load;

static void
clear_load (Load *load)
{
  if (load->advises_range)
    fp_memory_end_advising_range ();
  g_array_unref (load->found);
  g_clear_error (&load->first_left_out);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Load, clear_load)

/* Whether a file gave nothing. One that adds no builder unpacks, or adds to an earlier one. */
static gboolean
are_empty (const GPtrArray *builders, guint first)
{
  for (guint i = first; i < builders->len; i++)
    if (fp_builder_get_capture (builders->pdata[i])->n_events > 0
        || fp_builder_has_failed (builders->pdata[i]))
      return FALSE;
  return first < builders->len;
}

/* A folder often holds one run of a kernel's tracer in two forms. */
static void
warn_of_overlap (Load *load, const FpFound *file, guint first)
{
  const GPtrArray *builders = load->context.builders;
  const FpCapture *added
      = first < builders->len ? fp_builder_get_capture (builders->pdata[first]) : NULL;

  if (added == NULL || !file->is_one_of_many || added->origins.len == 0)
    return;
  for (guint i = 0; i < first && !load->has_overlap; i++)
    {
      const FpCapture *earlier = fp_builder_get_capture (builders->pdata[i]);

      load->has_overlap = earlier->origins.len > 0 && earlier->range.from <= added->range.to
                          && added->range.from <= earlier->range.to;
      if (load->has_overlap)
        fp_read_context_warn (&load->context,
                              _ ("“%s” and “%s” cover the same time, and are added up. If they are "
                                 "one run in two forms, give the path of one."),
                              earlier->origins.data[0].paths[0], added->origins.data[0].paths[0]);
    }
}

static gboolean
read_file (Load *load, const FpFound *file, GError **error)
{
  FpReadContext *context = &load->context;
  const guint n_before = context->builders->len;
  g_autoptr (GError) failure = NULL;
  GStatBuf status;

  if (fp_formats_read_file (context, file->path, &failure))
    {
      if (!are_empty (context->builders, n_before))
        {
          warn_of_overlap (load, file, n_before);
          return TRUE;
        }

      g_autofree char *name = g_str_equal (file->path, "-") ? g_strdup (_ ("standard input"))
                                                            : g_filename_display_name (file->path);
      g_set_error (&failure, FP_ERROR, FP_ERROR_INPUT,
                   /* Translators: a file, and the name of a format */
                   _ ("“%s” holds no events. It was read as %s"), name, context->format->name);
    }
  else
    {
      /* A pattern in the shell also matches the empty file that Valgrind leaves. */
      const gboolean is_blank
          = g_stat (file->path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == 0;

      if (!g_error_matches (failure, FP_ERROR, FP_ERROR_INPUT)
          || !(file->is_one_of_many || is_blank))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
    }
  g_ptr_array_set_size (context->builders, (int)n_before);
  fp_read_context_warn (context, "%s.", failure->message);
  if (load->first_left_out == NULL)
    load->first_left_out = g_steal_pointer (&failure);
  return TRUE;
}

static gboolean
read_files (Load *load, guint first, GError **error)
{
  const FpFound *found = (const FpFound *)(gpointer)load->found->data;
  GStatBuf status;

  for (guint i = first; i < load->found->len; i++)
    if (found[i].folder_format == NULL && g_stat (found[i].path, &status) == 0)
      fp_progress_add_work (load->context.progress, status.st_size);
  for (guint i = first; i < load->found->len; i++)
    if (found[i].folder_format == NULL && !read_file (load, &found[i], error))
      return FALSE;
  return TRUE;
}

/* The paths, which it borrows. A folder that the user named twice is there once. */
static GPtrArray *
list_folders (const GArray *found, const FpInputFormat *format)
{
  GPtrArray *folders = g_ptr_array_new ();
  g_auto (FpIndex) visited = { 0 };

  for (guint i = 0; i < found->len; i++)
    {
      const FpFound *entry = &g_array_index (found, FpFound, i);

      if (entry->folder_format == format && fp_visit_folder (&visited, entry->path))
        g_ptr_array_add (folders, entry->path);
    }
  return folders;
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
  GStrv places; /* the roots of archives, and the paths */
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

  GStrv places = g_strv_builder_end (unpacked);
  GStrv sysroots = add_found (options->symbols.sysroots, (const char *const *)places, sysroot_names,
                              G_FILE_TEST_IS_DIR);
  GStrv files
      = add_found (NULL, (const char *const *)places, kallsyms_names, G_FILE_TEST_IS_REGULAR);

  return (FoundSymbols){ { (const char *const *)sysroots, options->symbols.symbol_files,
                           (const char *const *)files },
                         places,
                         sysroots,
                         files };
}

static void
clear_found_symbols (FoundSymbols *found)
{
  g_strfreev (found->places);
  g_strfreev (found->sysroots);
  g_strfreev (found->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FoundSymbols, clear_found_symbols)

/* Reads the files, and leaves the folders in `found`. */
static gboolean
read_round (Load *load, const char *const *paths, GError **error)
{
  g_autoptr (GStrvBuilder) unpacked = g_strv_builder_new ();
  const guint first = load->found->len;

  if (!fp_find_traces (&load->context, paths, load->found, error))
    return FALSE;
  add_roots (unpacked, load->context.archives);

  g_auto (FoundSymbols) symbols = find_symbols (load->options, unpacked);
  load->context.symbols = &symbols.options;

  const gboolean is_read = read_files (load, first, error);
  load->context.symbols = NULL;
  return is_read;
}

/* Of the hosts that were read, and of the folders that were found. */
static FpOutline *
make_outline (const FpReadContext *context,
              const GArray *found,
              const FpLoadOptions *options,
              FpSurvey *survey,
              GError **error)
{
  g_autoptr (FpOutline) outline = fp_outline_new (context);
  FpSurvey result = { 0 };

  for (const FpInputFormat *const *format = fp_formats; *format != NULL; format++)
    {
      g_autoptr (GPtrArray) folders = list_folders (found, *format);

      if (folders->len > 0)
        result.n_bytes += fp_outline_add_folders (outline, *format, folders, survey != NULL);
    }
  if (!fp_outline_finish (outline, &options->sync, &result.range, error))
    return NULL;
  result.is_timed = result.range.from < result.range.to;
  if (survey != NULL)
    *survey = result;
  return g_steal_pointer (&outline);
}

static gboolean
choose_range (Load *load, GError **error)
{
  g_autoptr (FpOutline) outline
      = make_outline (&load->context, load->found, load->options, NULL, error);

  if (outline != NULL)
    fp_outline_apply (outline, &load->context);
  return outline != NULL;
}

static gboolean
report_range (FpReadContext *context, const GPtrArray *captures, GError **error)
{
  gboolean is_timed = FALSE, has_time = FALSE;

  for (guint i = 0; i < captures->len; i++)
    {
      const FpCapture *capture = captures->pdata[i];

      is_timed |= capture->timed;
      has_time |= capture->timed
                  && (capture->range.from < capture->range.to
                      || memcmp (&capture->range, &capture->whole_range, sizeof (FpRange)) == 0);
    }
  if (is_timed && !has_time)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("The trace has no event in the range to load."));
      return FALSE;
    }
  fp_read_context_warn (context, "%s",
                        is_timed
                            ? _ ("This recording is partial: only a range of the trace was loaded.")
                            : _ ("This recording has no times, so all of it was loaded."));
  return TRUE;
}

/* Folders come last, so that one host's traces merge even when they come in several archives. */
static gboolean
read_paths (Load *load, GError **error)
{
  FpReadContext *context = &load->context;

  if (!read_round (load, load->options->paths, error))
    return FALSE;
  for (guint i = 0; i < context->archives->len; i++)
    {
      g_autofree char *root = fp_archive_get_root (context->archives->pdata[i]);

      if (!read_round (load, (const char *[]){ root, NULL }, error))
        return FALSE;
    }
  if (fp_read_options_has_range (&context->options) && !choose_range (load, error))
    return FALSE;
  for (const FpInputFormat *const *format = fp_formats; *format != NULL; format++)
    {
      g_autoptr (GPtrArray) folders = list_folders (load->found, *format);

      /* Files are loaded whole and then cut, so a range saves memory only from here on. */
      if (folders->len > 0 && !load->advises_range)
        {
          load->advises_range = TRUE;
          fp_memory_begin_advising_range ();
        }
      context->format = *format;
      if (folders->len > 0 && !(*format)->read_folders (context, folders, error))
        return FALSE;
    }
  if (context->builders->len > 0 || load->first_left_out == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&load->first_left_out));
  return FALSE;
}

static GPtrArray *
list_inputs (const Load *load)
{
  GPtrArray *inputs = g_ptr_array_new_with_free_func (g_free);

  for (const char *const *path = load->options->paths; *path != NULL; path++)
    g_ptr_array_add (inputs, g_strdup (g_str_equal (*path, "-") ? "/dev/stdin" : *path));
  for (guint i = 0; i < load->found->len; i++)
    g_ptr_array_add (inputs, g_strdup (g_array_index (load->found, FpFound, i).path));
  return inputs;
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
      functions, (FpSourcePlaces){ g_steal_pointer (&found.sysroots),
                                   list_source_folders ((const char *const *)found.places) });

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
  g_auto (Load) load = { { cancellable, progress, builders, warnings, .options = options->read,
                           .archives = archives },
                         options,
                         fp_found_array_new () };

  if (!read_paths (&load, error))
    {
      if (error != NULL)
        fp_archives_relabel (archives, &(*error)->message);
      return NULL;
    }
  relabel_warnings (archives, warnings);

  g_autoptr (GPtrArray) inputs = list_inputs (&load);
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
      capture->inputs = g_ptr_array_ref (inputs);
      relabel_warnings (archives, capture->warnings);
      g_ptr_array_add (captures, capture);
    }
  if (fp_read_options_has_range (&options->read) && !report_range (&load.context, captures, error))
    return NULL;

  const FpRecordingParts parts = { .captures = (FpCapture **)captures->pdata,
                                   .n_captures = captures->len,
                                   .load_warnings = warnings };
  return fp_load_join (parts, options, cancellable, error);
}

gboolean
fp_load_survey (const FpLoadOptions *options,
                FpSurvey *survey,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) found = fp_found_array_new ();
  FpReadContext context = { cancellable, .warnings = warnings, .options = options->read };

  *survey = (FpSurvey){ 0 };
  if (!fp_find_traces (&context, options->paths, found, error))
    return FALSE;

  g_autoptr (FpOutline) outline = make_outline (&context, found, options, survey, error);
  return outline != NULL;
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
