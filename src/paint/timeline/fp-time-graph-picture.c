#include "config.h"

#include "paint/timeline/fp-time-graph-picture.h"

#include "base/fp-text.h"
#include "paint/timeline/fp-time-graph-paint.h"

#include <glib/gi18n-lib.h>

#define CAPTION_HEIGHT 30

typedef struct
{
  const FpTimeScene *scene;
  const char *title;
  const char *note;
} Page;

static void
draw_page (cairo_t *cr, int width, int height, gpointer user_data)
{
  const Page *page = user_data;
  const FpTimeScene *scene = page->scene;

  fp_set_source_color (cr, scene->palette->background, 1);
  cairo_paint (cr);
  fp_set_source_color (cr, scene->palette->text, 1);
  if (page->note != NULL)
    fp_label_cache_draw (scene->labels, cr, page->note, FP_TIME_PADDING,
                         height - CAPTION_HEIGHT / 2.0, width - 2 * FP_TIME_PADDING);
  if (page->title != NULL)
    {
      fp_label_cache_draw (scene->labels, cr, page->title, FP_TIME_PADDING, CAPTION_HEIGHT / 2.0,
                           width - 2 * FP_TIME_PADDING);
      cairo_translate (cr, 0, CAPTION_HEIGHT);
    }
  fp_time_graph_paint (scene, cr);
}

static char *
count_left_out (gint64 n_rows)
{
  g_autofree char *count = fp_format_count (n_rows);

  if (n_rows == 0)
    return NULL;
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s more row is not shown",
                                       "%s more rows are not shown", n_rows),
                          count);
}

gboolean
fp_picture_write_time_graph (GOutputStream *stream,
                             FpPictureFormat format,
                             FpTimeModel *model,
                             const FpTimePicture *picture,
                             GCancellable *cancellable,
                             GError **error)
{
  g_autoptr (FpLabelCache) labels = fp_label_cache_new (NULL);
  g_autoptr (FpTimeRows) rows = fp_time_rows_new (model, NULL);
  FpTimeScene scene = {
    .rows = rows,
    .palette = picture->palette != NULL ? picture->palette : fp_palette_get (FALSE),
    .labels = labels,
    .view = picture->range.from < picture->range.to
                ? fp_time_range_clamp (picture->range, model->range)
                : model->range,
    .mark = FP_RANGE_ALL,
    .width = picture->width > 0 ? picture->width : FP_PICTURE_DEFAULT_WIDTH,
  };

  fp_time_scene_arrange (&scene);

  const gint64 max_rows
      = (FP_PICTURE_MAX_SIZE - 2 * CAPTION_HEIGHT - fp_time_scene_measure (&scene, 0))
        / scene.row_height;
  const gint64 n_rows = MIN (fp_time_rows_get_count (rows), max_rows);
  g_autofree char *title = picture->title != NULL ? fp_text_sanitize (picture->title, -1) : NULL;
  g_autofree char *note = count_left_out (fp_time_rows_get_count (rows) - n_rows);

  scene.height = (int)fp_time_scene_measure (&scene, n_rows);
  fp_time_scene_arrange (&scene);
  return fp_picture_write (stream, format, scene.width,
                           scene.height + CAPTION_HEIGHT * ((title != NULL) + (note != NULL)),
                           draw_page, &(Page){ &scene, title, note }, cancellable, error);
}

gboolean
fp_time_graph_has_only_samples (const FpRecording *recording)
{
  for (gsize i = 0; i < recording->hosts.len; i++)
    if (recording->hosts.data[i].capture->gauges.len > 0)
      return FALSE;
  for (gsize i = 0; i < recording->threads.len; i++)
    if (recording->threads.data[i].data->instants.times.len > 0)
      return FALSE;
  return recording->timed && recording->has_samples && !recording->has_calls
         && !recording->has_states;
}
