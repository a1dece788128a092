#include "config.h"

#include "load/fp-find.h"

#include "base/fp-files.h"
#include "load/fp-foreign-formats.h"
#include "load/fp-formats.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define MAX_FILES_PROBED 100000
#define MAX_TRACE_FILES 10000

/* A search that only serves a warning must not hold up the load. It takes the nearest files. */
#define MAX_NEIGHBOURS 2000

/* Of the files in a folder, only those of the highest rank are read. */
typedef enum
{
  RANK_NONE,
  RANK_EXPORT, /* which would count the traces beside it twice */
  RANK_LIKELY,
  RANK_ARCHIVE,
  RANK_CERTAIN,
} Rank;

typedef struct
{
  const char *path;
  const FpInputFormat *format;
  Rank rank;
} Candidate;

/* Of one path. */
typedef struct
{
  FpReadContext *context;
  const char *path;
  GArray *found;       /* FpFound */
  GPtrArray *left_out; /* paths */
} Search;

static void
clear_found (gpointer found)
{
  g_free (((FpFound *)found)->path);
}

GArray *
fp_found_array_new (void)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (FpFound));

  g_array_set_clear_func (found, clear_found);
  return found;
}

static void
add_found (GArray *found, const char *path, const FpInputFormat *format, gboolean is_one_of_many)
{
  const FpFound entry
      = { g_strdup (path), format != NULL && format->read == NULL ? format : NULL, is_one_of_many };

  g_array_append_val (found, entry);
}

/* `known` has the files that are read after all, or that a warning has counted. */
static void
warn_of_rest (const Search *search, FpIndex *known)
{
  FpReadContext *context = search->context;
  g_autofree char *name = g_filename_display_name (search->path);
  g_autofree char *example = NULL;
  guint n_left_out = 0;

  for (guint i = 0; i < search->left_out->len; i++)
    if (fp_visit_file (known, search->left_out->pdata[i]) && n_left_out++ == 0)
      example = g_filename_display_name (search->left_out->pdata[i]);
  if (n_left_out == 1)
    fp_read_context_warn (
        context, _ ("“%s” also holds “%s”, which is left out. To read it, give its own path."),
        name, example);
  else if (n_left_out > 1)
    fp_read_context_warn (context,
                          ngettext ("“%s” also holds %'u other trace, such as “%s”. To read "
                                    "those, give their own paths.",
                                    "“%s” also holds %'u other traces, such as “%s”. To read "
                                    "those, give their own paths.",
                                    n_left_out),
                          name, n_left_out, example);
}

/* Two formats may be one run in two forms, which must not be added up. */
static gboolean
find_by_name (const Search *search, GError **error)
{
  for (const FpInputFormat *const *format = fp_formats; *format != NULL; format++)
    {
      g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

      if ((*format)->find != NULL && !(*format)->find (search->context, search->path, paths, error))
        return FALSE;
      if (search->found->len > 0)
        g_ptr_array_extend_and_steal (search->left_out, g_steal_pointer (&paths));
      else
        for (guint i = 0; i < paths->len; i++)
          add_found (search->found, paths->pdata[i], *format, FALSE);
    }
  return TRUE;
}

static Candidate
examine (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpInput) input = fp_input_open (path, NULL, cancellable, error);
  FpConfidence confidence = FP_CONFIDENCE_NONE;
  const FpInputFormat *format = input != NULL ? fp_formats_detect (input, &confidence) : NULL;

  return (Candidate){ path, format,
                      format == NULL || confidence < FP_CONFIDENCE_LIKELY ? RANK_NONE
                      : fp_file_is_export (path)                          ? RANK_EXPORT
                      : format->gives & FP_GIVES_FILES                    ? RANK_ARCHIVE
                      : confidence == FP_CONFIDENCE_LIKELY                ? RANK_LIKELY
                                                                          : RANK_CERTAIN };
}

static void
refuse_folder (const char *folder,
               const GPtrArray *files,
               GCancellable *cancellable,
               GError **error)
{
  g_autofree char *name = g_filename_display_name (folder);

  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (FpInput) input = fp_input_open (files->pdata[i], NULL, cancellable, NULL);

      if (input != NULL && !fp_foreign_formats_check (input, error))
        return;
    }
  g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
               _ ("There is no trace in “%s”: nothing below it is a CTF trace, an archive, or a "
                  "file in a format that Flamepath reads"),
               name);
}

static gboolean
take_best (const Search *search, const GArray *candidates, const Candidate *best, GError **error)
{
  g_autofree char *name = g_filename_display_name (search->path);
  g_autoptr (GPtrArray) taken = g_ptr_array_new ();

  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (candidate->rank == best->rank && candidate->format != best->format)
        {
          g_autofree char *first = g_filename_display_name (best->path);
          g_autofree char *second = g_filename_display_name (candidate->path);

          g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                       _ ("“%s” holds several traces in different formats, such as “%s” and “%s”. "
                          "Open the files that you want"),
                       name, first, second);
          return FALSE;
        }
      if (candidate->rank == best->rank)
        g_ptr_array_add (taken, (char *)candidate->path);
      else if (candidate->rank > RANK_EXPORT)
        g_ptr_array_add (search->left_out, g_strdup (candidate->path));
    }
  if (taken->len > MAX_TRACE_FILES)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
                   _ ("“%s” holds more than %'d traces. Open a part of it"), name, MAX_TRACE_FILES);
      return FALSE;
    }
  for (guint i = 0; i < taken->len; i++)
    add_found (search->found, taken->pdata[i], best->format, taken->len > 1);
  return TRUE;
}

/* Binaries and sources are kept beside a trace under these names. */
static gboolean
may_hold_traces (const char *name, guint depth)
{
  return *name != '.' && !g_str_equal (name, "sysroot")
         && (depth > 0 || !g_str_equal (name, "src"));
}

/* Beside the traces that were found by their names. */
static void
find_neighbours (const Search *search)
{
  GCancellable *cancellable = search->context->cancellable;
  g_autoptr (GPtrArray) files
      = fp_list_files (search->path, may_hold_traces, MAX_NEIGHBOURS, cancellable);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < search->found->len; i++)
    g_hash_table_add (
        taken, g_canonicalize_filename (g_array_index (search->found, FpFound, i).path, NULL));
  for (guint i = 0; i < files->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      g_autofree char *path = g_canonicalize_filename (files->pdata[i], NULL);
      g_autofree char *parent = g_path_get_dirname (path);

      if (!g_hash_table_contains (taken, path) && !g_hash_table_contains (taken, parent)
          && examine (path, cancellable, NULL).rank > RANK_EXPORT)
        g_ptr_array_add (search->left_out, g_strdup (files->pdata[i]));
    }
}

static gboolean
find_by_content (const Search *search, GError **error)
{
  FpReadContext *context = search->context;
  const char *folder = search->path;
  g_autoptr (GPtrArray) files
      = fp_list_files (folder, may_hold_traces, MAX_FILES_PROBED + 1, context->cancellable);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_autoptr (GError) first_unreadable = NULL;
  g_auto (FpIndex) visited = { 0 };
  guint n_unreadable = 0;
  Candidate best = { 0 };

  if (files->len > MAX_FILES_PROBED)
    {
      g_autofree char *name = g_filename_display_name (folder);

      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
                   _ ("“%s” holds more than %'d files. Open a part of it"), name, MAX_FILES_PROBED);
      return FALSE;
    }
  for (guint i = 0; i < files->len && !g_cancellable_is_cancelled (context->cancellable); i++)
    {
      if (!fp_visit_file (&visited, files->pdata[i]))
        continue;

      g_autoptr (GError) failure = NULL;
      const Candidate candidate = examine (files->pdata[i], context->cancellable, &failure);

      if (failure != NULL && n_unreadable++ == 0)
        {
          g_autofree char *name = g_filename_display_name (files->pdata[i]);

          g_propagate_prefixed_error (&first_unreadable, g_steal_pointer (&failure),
                                      _ ("Cannot open “%s”: "), name);
        }
      g_array_append_val (candidates, candidate);
      if (candidate.rank > best.rank)
        best = candidate;
    }
  if (g_cancellable_set_error_if_cancelled (context->cancellable, error))
    return FALSE;
  if (best.rank == RANK_NONE)
    {
      if (first_unreadable != NULL)
        g_propagate_error (error, g_steal_pointer (&first_unreadable));
      else
        refuse_folder (folder, files, context->cancellable, error);
      return FALSE;
    }
  if (n_unreadable > 0)
    fp_read_context_warn (context, "%s.", first_unreadable->message);
  if (n_unreadable > 1)
    fp_read_context_warn (context,
                          ngettext ("%'u more file cannot be opened.",
                                    "%'u more files cannot be opened.", n_unreadable - 1),
                          n_unreadable - 1);
  return take_best (search, candidates, &best, error);
}

static gboolean
run_search (const Search *search, GError **error)
{
  const char *path = search->path;
  const gboolean is_stdin = g_str_equal (path, "-");
  const gboolean is_folder = !is_stdin && g_file_test (path, G_FILE_TEST_IS_DIR);

  if (!is_stdin && g_access (path, R_OK) != 0)
    {
      const char *cause = g_strerror (errno);
      g_autofree char *name = g_filename_display_name (path);

      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("Cannot open “%s”: %s"), name, cause);
      return FALSE;
    }
  if (!is_stdin && !find_by_name (search, error))
    return FALSE;
  if (is_folder && search->found->len == 0)
    return find_by_content (search, error);
  if (is_folder)
    find_neighbours (search);
  else if (search->found->len == 0)
    add_found (search->found, path, NULL, FALSE);
  return TRUE;
}

static void
clear_search (gpointer search)
{
  g_array_unref (((Search *)search)->found);
  g_ptr_array_unref (((Search *)search)->left_out);
}

static void
take_new (const Search *search, FpIndex *known, GArray *found)
{
  for (guint i = 0; i < search->found->len; i++)
    {
      const FpFound *entry = &g_array_index (search->found, FpFound, i);

      if (fp_visit_file (known, entry->path) || !g_file_test (entry->path, G_FILE_TEST_IS_REGULAR))
        add_found (found, entry->path, entry->folder_format, entry->is_one_of_many);
    }
}

gboolean
fp_find_traces (FpReadContext *context, const char *const *paths, GArray *found, GError **error)
{
  g_autoptr (GArray) searches = g_array_new (FALSE, FALSE, sizeof (Search));
  g_auto (FpIndex) known = { 0 };

  g_array_set_clear_func (searches, clear_search);
  for (; *paths != NULL; paths++)
    {
      const Search search
          = { context, *paths, fp_found_array_new (), g_ptr_array_new_with_free_func (g_free) };

      g_array_append_val (searches, search);
      if (!run_search (&search, error))
        return FALSE;
      take_new (&search, &known, found);
    }
  for (guint i = 0; i < searches->len; i++)
    warn_of_rest (&g_array_index (searches, Search, i), &known);
  return TRUE;
}
