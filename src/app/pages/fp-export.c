#include "app/pages/fp-export.h"

#include "export/fp-callgrind-export.h"
#include "export/fp-chrome-export.h"
#include "export/fp-csv.h"
#include "export/fp-folded.h"
#include "export/fp-summary-csv.h"

void
fp_export_free (FpExport *export)
{
  g_free (export->title);
  g_free (export->heading);
  g_free (export->search);
  g_clear_pointer (&export->metric, fp_metric_unref);
  g_clear_pointer (&export->clocks, fp_recording_unref);
  g_clear_pointer (&export->time_model, fp_time_model_unref);
  g_clear_pointer (&export->layout, fp_flame_layout_unref);
  g_clear_pointer (&export->functions, fp_table_spec_free);
  g_clear_pointer (&export->changes, fp_profile_changes_unref);
  g_clear_pointer (&export->path_summary, fp_path_summary_unref);
  g_clear_pointer (&export->tree, fp_call_tree_unref);
  g_clear_pointer (&export->recording, fp_recording_unref);
  g_clear_pointer (&export->threads, g_array_unref);
  g_clear_pointer (&export->path, fp_critical_path_unref);
  g_free (export);
}

gboolean
fp_export_offers (const FpExport *export, FpExportFormat format)
{
  if (format == FP_EXPORT_CSV)
    return export->functions != NULL || export->changes != NULL || export->path_summary != NULL;
  if (format == FP_EXPORT_FOLDED || format == FP_EXPORT_CALLGRIND)
    return export->tree != NULL;
  if (format == FP_EXPORT_CHROME)
    return export->recording != NULL;
  return export->clocks != NULL || export->time_model != NULL || export->layout != NULL;
}

static gboolean
write_picture (GOutputStream *stream, FpExport *export, GCancellable *cancellable, GError **error)
{
  const FpPictureFormat format = (FpPictureFormat) export->format;

  export->time_picture.title = export->flame_picture.title = export->heading;
  if (export->clocks != NULL)
    return fp_picture_write_clocks (stream, format, &export->clock_picture, cancellable, error);
  if (export->time_model != NULL)
    return fp_picture_write_time_graph (stream, format, export->time_model, &export->time_picture,
                                        cancellable, error);

  /* As on screen, a search that is no valid expression marks nothing. */
  g_autoptr (FpFlameSearch) search
      = *export->search != '\0' ? fp_flame_search_new (export->layout, export->search,
                                                       export->search_is_regex, cancellable, NULL)
                                : NULL;
  export->flame_picture.search = search;
  return fp_picture_write_flame (stream, format, export->layout, &export->flame_picture,
                                 cancellable, error);
}

static gboolean
write_table (GOutputStream *stream,
             const FpExport *export,
             GCancellable *cancellable,
             GError **error)
{
  if (export->changes != NULL)
    return fp_export_changes_csv (stream, export->changes, cancellable, error);
  if (export->path_summary != NULL)
    return fp_export_contributors_csv (stream, export->path_summary, cancellable, error);
  return fp_export_functions_csv (stream, export->functions, cancellable, error);
}

static gboolean
write_timeline (GOutputStream *stream,
                const FpExport *export,
                GCancellable *cancellable,
                GError **error)
{
  const FpThreadId no_threads[1] = { 0 };
  const gsize n_threads = export->threads != NULL ? export->threads->len : 0;
  const FpTreeQuery query
      = { export->range,
          .threads = n_threads > 0 ? (const FpThreadId *)export->threads->data : no_threads,
          .n_threads = n_threads };

  return fp_export_chrome (stream, export->recording, &query, export->path, cancellable, error);
}

gboolean
fp_export_write (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  FpExport *export = data;
  const FpComparison *comparison
      = export->layout != NULL ? fp_flame_layout_get_comparison (export->layout) : NULL;

  switch (export->format)
    {
    case FP_EXPORT_CSV:
      return write_table (stream, export, cancellable, error);
    case FP_EXPORT_FOLDED:
      return comparison != NULL
                 ? fp_export_folded_comparison (stream, comparison, cancellable, error)
                 : fp_export_folded (stream, export->tree, export->metric, cancellable, error);
    case FP_EXPORT_CALLGRIND:
      return fp_export_callgrind (stream, export->tree, export->metric, cancellable, error);
    case FP_EXPORT_CHROME:
      return write_timeline (stream, export, cancellable, error);
    default:
      return write_picture (stream, export, cancellable, error);
    }
}
