#include "config.h"

#include "paint/flame/fp-flame-picture.h"

#include "base/fp-text.h"
#include "paint/flame/fp-flame-paint.h"

#include <glib/gi18n-lib.h>

#define MARGIN 12
#define CAPTION_HEIGHT 28

typedef struct
{
  FpFlameScene scene;
  FpLabelCache *labels;
  const char *title;
  const GPtrArray *notes;
  const FpLegend *legend;
} FlamePage;

static int
get_graph_top (const FlamePage *page)
{
  return MARGIN + ((page->title != NULL) + (page->legend != NULL)) * CAPTION_HEIGHT;
}

static void
draw_flame_page (cairo_t *cr, int width, int height, gpointer user_data)
{
  const FlamePage *page = user_data;
  const FpFlameScene *scene = &page->scene;
  const FpPalette *palette = scene->style.palette;

  fp_set_source_color (cr, palette->background, 1);
  cairo_paint (cr);
  cairo_translate (cr, MARGIN, get_graph_top (page));
  fp_set_source_color (cr, palette->text, 1);
  if (page->title != NULL)
    fp_label_cache_draw (page->labels, cr, page->title, 0,
                         MARGIN - get_graph_top (page) + CAPTION_HEIGHT * 0.4, scene->width);
  if (page->legend != NULL)
    fp_legend_paint (
        page->legend, palette, page->labels, cr,
        &(cairo_rectangle_t){ 0, -CAPTION_HEIGHT, scene->width, CAPTION_HEIGHT * 0.8 });
  fp_set_source_color (cr, palette->dim_text, 1);
  for (guint i = 0; i < page->notes->len; i++)
    fp_label_cache_draw (page->labels, cr, page->notes->pdata[i], 0,
                         scene->height + (i + 0.6) * CAPTION_HEIGHT, scene->width);
  fp_flame_paint (scene, page->labels, cr);
}

static GPtrArray *
list_notes (const FpFlameLayout *layout, guint32 n_left_out)
{
  GPtrArray *notes = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *count = fp_format_count (n_left_out);

  if (fp_flame_layout_get_total (layout) == 0)
    g_ptr_array_add (notes, g_strdup (_ ("Nothing to show")));
  if (n_left_out > 0)
    g_ptr_array_add (notes,
                     g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s deeper row is not shown",
                                                   "%s deeper rows are not shown", n_left_out),
                                      count));
  if (fp_flame_layout_has_negative (layout))
    g_ptr_array_add (notes, g_strdup (_ ("Negative values have no width")));
  return notes;
}

gboolean
fp_picture_write_flame (GOutputStream *stream,
                        FpPictureFormat format,
                        const FpFlameLayout *layout,
                        const FpFlamePicture *picture,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (FpLabelCache) labels = fp_label_cache_new (NULL);
  g_autofree char *title = picture->title != NULL ? fp_text_sanitize (picture->title, -1) : NULL;
  const int width = picture->width > 0 ? picture->width : FP_PICTURE_DEFAULT_WIDTH;
  const int row_height
      = fp_flame_get_row_height (labels) + (picture->style.shows_states ? FP_FLAME_STATE_ROW : 0);
  g_autoptr (FpLegend) legend = fp_flame_layout_create_legend (layout);
  const guint32 max_rows
      = (FP_PICTURE_MAX_SIZE - 2 * MARGIN - (3 + (legend != NULL)) * CAPTION_HEIGHT) / row_height;
  const gboolean is_zoomed = picture->extent.span > 0;
  const FpFlameExtent extent
      = is_zoomed ? picture->extent
                  : (FpFlameExtent){ .span = (double)fp_flame_layout_get_total (layout) };
  const guint32 n_wanted = is_zoomed ? fp_flame_scene_count_rows (
                               &(FpFlameScene){ layout, .extent = extent, .width = width })
                                     : fp_flame_layout_get_n_rows (layout);
  const guint32 n_rows = MIN (n_wanted, max_rows);
  g_autoptr (GPtrArray) notes = list_notes (layout, n_wanted - n_rows);
  FlamePage page = {
    .scene = { .layout = layout,
               .style = picture->style,
               .search = picture->search,
               .extent = extent,
               .width = width - 2 * MARGIN,
               .height = (int)n_rows * row_height,
               .row_height = row_height },
    .labels = labels,
    .title = title,
    .notes = notes,
    .legend = legend,
  };
  const int height
      = get_graph_top (&page) + page.scene.height + (int)notes->len * CAPTION_HEIGHT + MARGIN;

  if (page.scene.style.palette == NULL)
    page.scene.style.palette = fp_palette_get (FALSE);
  return fp_picture_write (stream, format, width, height, draw_flame_page, &page, cancellable,
                           error);
}
