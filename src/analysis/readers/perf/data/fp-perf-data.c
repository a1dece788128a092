#include "config.h"

#include "readers/perf/data/fp-perf-data.h"

#include "base/fp-files.h"
#include "readers/perf/data/fp-perf-data-events.h"
#include "readers/perf/data/fp-perf-reader.h"
#include "readers/perf/fp-perf-script.h"
#include "readers/text/fp-text-events.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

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
                 || (length > 16 && g_str_has_prefix (head, "PERFFILE") && strlen (head) < 16)
             ? FP_CONFIDENCE_CERTAIN
             : FP_CONFIDENCE_NONE;
}

/* Whole sentences, each after a space. */
static GString *
describe_problems (const FpPerfProblems *problems)
{
  GString *text = g_string_new (NULL);

  if (problems->is_unfinished)
    g_string_append_printf (text, " %s",
                            _ ("perf was killed or is still writing it, so it lacks the names of "
                               "its events and the build ids of its binaries."));
  else if (problems->is_cut_short)
    g_string_append_printf (text, " %s", _ ("The file is cut short."));
  if (problems->damage != NULL)
    g_string_append_printf (text, " %s", problems->damage);
  if (problems->n_bad_records > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("%'lu record is damaged, and was left out.",
                                      "%'lu records are damaged, and were left out.",
                                      problems->n_bad_records),
                            (gulong)problems->n_bad_records);
  if (problems->has_hardware_trace)
    g_string_append_printf (
        text, " %s",
        _ ("Its hardware trace, such as Intel PT, is not read. Turn that into samples with “perf "
           "inject --itrace=i100usg --strip -i perf.data -o samples.data”."));
  return text;
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  g_autoptr (FpPerfFile) file
      = fp_perf_file_open (input, context->progress, context->cancellable, error);
  g_autoptr (GError) failure = NULL;

  if (file == NULL)
    return FALSE;

  FpBuilder *builder = fp_perf_read_records (context, file, input, &failure);
  g_autoptr (GString) problems = describe_problems (fp_perf_file_get_problems (file));
  if (builder == NULL)
    {
      if (problems->len > 0 && g_error_matches (failure, FP_ERROR, FP_ERROR_INPUT))
        g_prefix_error (&failure, "%s ", problems->str + 1);
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (problems->len > 0)
    fp_read_context_warn (context, "%s:%s", fp_input_get_name (input), problems->str);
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
