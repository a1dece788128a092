#include "config.h"

#include "paint/clocks/fp-clock-plot-private.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *label;
  FpPlotWindow (*fit) (const FpClockPlot *plot);
  void (*paint) (const FpClockCanvas *canvas);
  gboolean (*hit) (const FpClockPlot *plot,
                   const FpPlotFrame *frame,
                   FpPlotPoint pixel,
                   FpClockPlotHit *hit);
} kinds[FP_N_CLOCK_PLOTS] = {
  { N_ ("Messages"), fp_time_plot_fit, fp_time_plot_paint_messages, fp_time_plot_hit },
  { N_ ("Accuracy"), fp_time_plot_fit, fp_time_plot_paint_accuracy, fp_time_plot_hit },
  { N_ ("Transit Times"), fp_transit_plot_fit, fp_transit_plot_paint, fp_transit_plot_hit },
};

FpClockPlot
fp_clock_plot_new (const FpRecording *recording, const FpHostPair *pair, FpClockPlotKind kind)
{
  FpClockPlot plot = { recording, pair, kind };

  plot.window = kinds[kind].fit (&plot);
  return plot;
}

const char *
fp_clock_plot_kind_get_label (FpClockPlotKind kind)
{
  return _ (kinds[kind].label);
}

gboolean
fp_clock_plot_is_empty (const FpHostPair *pair, FpClockPlotKind kind)
{
  return kind == FP_CLOCK_PLOT_ACCURACY
             ? !fp_fit_is_usable (&pair->fit) && pair->broadcasts.len == 0
             : fp_host_pair_count_messages (pair) == 0;
}

/* Blue and orange, which colour-blind readers can tell apart too. */
FpColor
fp_clock_plot_get_color (const FpPalette *palette, guint sender)
{
  static const FpColor colors[2][2] = { { 0x2f7ad6, 0xe57722 }, { 0x6cabf5, 0xf5a15a } };

  return colors[palette->dark][sender];
}

char *
fp_clock_plot_format_direction (const FpClockPlot *plot, guint sender)
{
  return g_strdup_printf ("%s → %s", fp_clock_plot_get_name (plot, sender),
                          fp_clock_plot_get_name (plot, !sender));
}

void
fp_clock_canvas_clip (const FpClockCanvas *canvas)
{
  const cairo_rectangle_t *box = &canvas->frame.box;

  cairo_rectangle (canvas->cr, box->x, box->y, box->width, box->height);
  cairo_clip (canvas->cr);
}

void
fp_clock_plot_paint (const FpClockPlot *plot,
                     const FpPalette *palette,
                     FpLabelCache *labels,
                     cairo_t *cr,
                     const cairo_rectangle_t *area)
{
  const FpClockCanvas canvas
      = { plot, fp_plot_frame_new (plot->window, area, labels), palette, labels, cr };
  const cairo_rectangle_t *box = &canvas.frame.box;
  const gboolean is_accuracy = plot->kind == FP_CLOCK_PLOT_ACCURACY;

  cairo_save (cr);
  cairo_new_path (cr);
  if (!fp_clock_plot_is_empty (plot->pair, plot->kind))
    kinds[plot->kind].paint (&canvas);
  else
    {
      fp_set_source_color (cr, palette->dim_text, 1);
      fp_plot_draw_centred (
          labels, cr, is_accuracy ? _ ("No bounds and no broadcasts") : _ ("No messages"),
          (FpPlotPoint){ box->x + box->width / 2, box->y + box->height * 0.4 }, box->width);
    }
  cairo_restore (cr);
}

gboolean
fp_clock_plot_hit (const FpClockPlot *plot,
                   const FpPlotFrame *frame,
                   FpPlotPoint pixel,
                   FpClockPlotHit *hit)
{
  const cairo_rectangle_t *box = &frame->box;

  *hit = (FpClockPlotHit){ .pixel = pixel };
  return pixel.x >= box->x && pixel.x <= box->x + box->width && pixel.y >= box->y
         && pixel.y <= box->y + box->height && kinds[plot->kind].hit (plot, frame, pixel, hit);
}
