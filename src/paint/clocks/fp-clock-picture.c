#include "config.h"

#include "paint/clocks/fp-clock-picture.h"

#include "base/fp-text.h"
#include "paint/clocks/fp-clock-map.h"

#include <glib/gi18n-lib.h>

#define MARGIN 16
#define HEADING_HEIGHT 40
#define PLOT_HEIGHT 300

typedef struct
{
  const FpClockPicture *picture;
  FpLabelCache *labels;
  const FpHostPair *pairs[FP_CLOCK_PICTURE_MAX_PAIRS];
  gsize n_pairs;
  gsize n_left_out;
  int map_height;
} Page;

static void
choose_pairs (Page *page)
{
  const FpClockPicture *picture = page->picture;
  const FpSync *sync = picture->recording->sync;

  for (int is_used = TRUE; is_used >= FALSE && picture->plots != 0; is_used--)
    for (gsize i = 0; i < sync->pairs.len; i++)
      {
        const FpHostPair *pair = &sync->pairs.data[i];

        if (pair->is_used != is_used || (picture->pair != NULL && picture->pair != pair))
          continue;
        if (page->n_pairs < G_N_ELEMENTS (page->pairs))
          page->pairs[page->n_pairs++] = pair;
        else
          page->n_left_out++;
      }
}

static void
paint_heading (const Page *page, cairo_t *cr, const FpHostPair *pair, double top)
{
  const FpPalette *palette = page->picture->palette;
  const FpSyncHost *hosts = page->picture->recording->sync->hosts.data;
  const double width = page->picture->width - 2 * MARGIN;
  const double middle = top + HEADING_HEIGHT / 2.0 + 2;
  g_autofree char *accuracy
      = isfinite (pair->accuracy) ? fp_format_duration (pair->accuracy) : NULL;
  g_autofree char *text
      = g_strconcat (hosts[pair->hosts[0]].name, " ↔ ", hosts[pair->hosts[1]].name, "  ·  ",
                     fp_quality_get_label (pair->fit.quality), accuracy != NULL ? "  ·  ± " : NULL,
                     accuracy, NULL);

  fp_set_source_color (cr, palette->grid, 1);
  cairo_rectangle (cr, MARGIN, top, width, top > MARGIN ? 1 : 0);
  cairo_fill (cr);
  fp_set_source_color (cr, fp_quality_get_color (pair->fit.quality, palette), 1);
  cairo_arc (cr, MARGIN + 5, middle, 5, 0, 2 * G_PI);
  cairo_fill (cr);
  fp_set_source_color (cr, palette->text, 1);
  fp_label_cache_draw (page->labels, cr, text, MARGIN + 16, middle, width - 16);
}

static void
paint_plots (const Page *page, cairo_t *cr, const FpHostPair *pair, double top)
{
  const FpClockPicture *picture = page->picture;
  guint plots = picture->plots;

  for (FpClockPlotKind kind = 0; kind < FP_N_CLOCK_PLOTS; kind++)
    if (fp_clock_plot_is_empty (pair, kind) && plots != 1u << kind)
      plots &= ~(1u << kind);

  cairo_rectangle_t area
      = { MARGIN, top, floor ((picture->width - 2.0 * MARGIN) / __builtin_popcount (plots)),
          PLOT_HEIGHT - MARGIN };

  for (FpClockPlotKind kind = 0; kind < FP_N_CLOCK_PLOTS; kind++)
    if (plots & 1u << kind)
      {
        const FpClockPlot plot = fp_clock_plot_new (picture->recording, pair, kind);

        fp_clock_plot_paint (&plot, picture->palette, page->labels, cr, &area);
        area.x += area.width;
      }
}

static void
draw (cairo_t *cr, int width, int height, gpointer user_data)
{
  const Page *page = user_data;
  const FpClockPicture *picture = page->picture;
  const FpClockMap map
      = { picture->recording->sync,
          { FP_CLOCK_MAP_WINDOW,
            { MARGIN, MARGIN, width - 2 * MARGIN, page->map_height - 2 * MARGIN } },
          FP_CLOCK_MAP_NOTHING };
  double top = page->map_height;

  fp_set_source_color (cr, picture->palette->background, 1);
  cairo_paint (cr);
  if (picture->has_map)
    fp_clock_map_paint (&map, picture->palette, page->labels, cr);
  for (gsize i = 0; i < page->n_pairs; i++)
    {
      paint_heading (page, cr, page->pairs[i], top);
      paint_plots (page, cr, page->pairs[i], top + HEADING_HEIGHT);
      top += HEADING_HEIGHT + PLOT_HEIGHT;
    }
  if (page->n_left_out > 0)
    {
      g_autofree char *text
          = g_strdup_printf (ngettext ("%'lu more pair is not shown.",
                                       "%'lu more pairs are not shown.", page->n_left_out),
                             (gulong)page->n_left_out);

      fp_set_source_color (cr, picture->palette->dim_text, 1);
      fp_label_cache_draw (page->labels, cr, text, MARGIN, top + HEADING_HEIGHT / 2.0,
                           width - 2 * MARGIN);
    }
}

gboolean
fp_picture_write_clocks (GOutputStream *stream,
                         FpPictureFormat format,
                         const FpClockPicture *picture,
                         GCancellable *cancellable,
                         GError **error)
{
  g_autoptr (FpLabelCache) labels = fp_label_cache_new (NULL);
  const gsize n_hosts = picture->recording->sync->hosts.len;
  Page page = { picture, labels,
                .map_height = !picture->has_map ? 0
                              : n_hosts <= 2    ? 120
                                                : (int)MIN (150 + 40 * n_hosts, 900) };

  choose_pairs (&page);

  const int height = page.map_height + (int)page.n_pairs * (HEADING_HEIGHT + PLOT_HEIGHT)
                     + (page.n_left_out > 0 ? HEADING_HEIGHT : 0);
  return fp_picture_write (stream, format, picture->width, MAX (height, HEADING_HEIGHT), draw,
                           &page, cancellable, error);
}
