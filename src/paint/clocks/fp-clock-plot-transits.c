/* Histograms of each direction's transit times and of half the round trips, as shares of each. The
 * second direction hangs down, as its messages do in the plot of the clocks. */
#include "config.h"

#include "base/fp-text.h"
#include "paint/clocks/fp-clock-plot-private.h"

#include <glib/gi18n-lib.h>

enum
{
  ROUND_TRIPS = 2,
  N_SERIES
};

static const FpHistogram *
get_histogram (const FpHostPair *pair, guint series)
{
  return series == ROUND_TRIPS ? &pair->half_round_trips : &pair->directions[series].histogram;
}

/* How many bins make one bar: a few messages in narrow bars would be noise. */
static int
get_bar_width (const FpHostPair *pair)
{
  const gsize n = fp_host_pair_count_messages (pair);

  return n < 400 ? 4 : n < 4000 ? 2 : 1;
}

/* In the bar that holds `bin`. */
static guint64
get_count (const FpHostPair *pair, guint series, int bin)
{
  const int width = get_bar_width (pair);
  guint64 count = 0;

  for (int i = 0; i < width && bin >= 0 && bin < FP_N_BINS; i++)
    count += get_histogram (pair, series)->counts[bin - bin % width + i];
  return count;
}

static double
get_share (const FpHostPair *pair, guint series, int bin)
{
  const guint64 total
      = series == ROUND_TRIPS ? pair->round_trips.count : pair->directions[series].messages.len;

  return total > 0 ? (double)get_count (pair, series, bin) / (double)total : 0;
}

static double
get_edge (int bin)
{
  return FP_FIRST_DECADE + (double)bin / FP_BINS_PER_DECADE;
}

FpPlotWindow
fp_transit_plot_fit (const FpClockPlot *plot)
{
  FpPlotWindow window = { { INFINITY, 0 }, { -INFINITY, 0 } };

  for (guint series = 0; series < N_SERIES; series++)
    for (int bin = 0; bin < FP_N_BINS; bin++)
      if (get_share (plot->pair, series, bin) > 0)
        {
          window.low.x = fmin (window.low.x, get_edge (bin));
          window.high.x = fmax (window.high.x, get_edge (bin + 1));
          window.high.y = fmax (window.high.y, 1.08 * get_share (plot->pair, series, bin));
        }
  if (window.high.y == 0)
    return (FpPlotWindow){ { 3, -1 }, { 9, 1 } };
  window.low.y = -window.high.y;
  for (guint sender = 0; sender < 2; sender++)
    if (plot->pair->directions[sender].known_round_trip > 0)
      {
        const double mark = log10 ((double)plot->pair->directions[sender].known_round_trip / 2);

        window.low.x = fmin (window.low.x, mark);
        window.high.x = fmax (window.high.x, mark);
      }

  /* Two decades at least, so that the ticks are round times. */
  const double margin = fmax (0.15, (2.1 - (window.high.x - window.low.x)) / 2);
  window.low.x -= margin;
  window.high.x += margin;
  return window;
}

static void
paint_histogram (const FpClockCanvas *canvas, guint series, FpColor color)
{
  const FpHostPair *pair = canvas->plot->pair;
  const double sign = series == 1 ? -1 : 1;
  cairo_t *cr = canvas->cr;

  /* One outline for each run of bins that hold something. */
  for (int bin = 0; bin <= FP_N_BINS; bin++)
    {
      const double before = sign * get_share (pair, series, bin - 1);
      const double share = sign * get_share (pair, series, bin);
      const FpPlotPoint from
          = fp_plot_frame_to_pixel (&canvas->frame, (FpPlotPoint){ get_edge (bin), before });
      const FpPlotPoint to
          = fp_plot_frame_to_pixel (&canvas->frame, (FpPlotPoint){ get_edge (bin), share });

      if (before == 0 && share == 0)
        continue;
      if (before == 0)
        cairo_new_sub_path (cr);
      cairo_line_to (cr, floor (from.x) + 0.5, floor (from.y) + 0.5);
      cairo_line_to (cr, floor (to.x) + 0.5, floor (to.y) + 0.5);
    }
  fp_set_source_color (cr, color, 2 * FP_PLOT_AREA_ALPHA);
  if (series != ROUND_TRIPS)
    cairo_fill_preserve (cr);
  fp_set_source_color (cr, color, 1);
  fp_plot_stroke (cr, FP_MARK_LINE, 1);
}

void
fp_transit_plot_paint (const FpClockCanvas *canvas)
{
  const FpClockPlot *plot = canvas->plot;
  const FpPlotWindow *window = &canvas->frame.window;
  g_autofree char *there = fp_clock_plot_format_direction (plot, 0);
  g_autofree char *back = fp_clock_plot_format_direction (plot, 1);
  /* Translators: %s is a direction, such as "client → server", and this is its side of the axis */
  g_autofree char *above = g_strdup_printf (_ ("Above: %s"), there);
  g_autofree char *below = g_strdup_printf (_ ("Below: %s"), back);
  const FpPlotKey keys[N_SERIES] = {
    { above, FP_MARK_AREA, fp_clock_plot_get_color (canvas->palette, 0) },
    { below, FP_MARK_AREA, fp_clock_plot_get_color (canvas->palette, 1) },
    { _ ("½ round trip"), FP_MARK_LINE, canvas->palette->dim_text },
  };
  const gboolean has_marks
      = MAX (plot->pair->directions[0].known_round_trip, plot->pair->directions[1].known_round_trip)
        > 0;
  const FpPlotCaptions captions
      = { _ ("Share of the messages by transit time"),
          has_marks ? _ ("Transit time. Dashes mark half the known round trip")
                    : _ ("Transit time"),
          FP_AXIS_LOG_TIME,
          FP_AXIS_SHARE,
          keys,
          plot->pair->round_trips.count > 0 ? 3 : 2 };

  fp_plot_frame_paint (&canvas->frame, &captions, canvas->palette, canvas->labels, canvas->cr);
  fp_clock_canvas_clip (canvas);
  for (guint series = N_SERIES; series-- > 0;)
    paint_histogram (canvas, series, keys[series].color);
  for (guint sender = 0; sender < 2; sender++)
    if (plot->pair->directions[sender].known_round_trip > 0)
      {
        const double x = log10 ((double)plot->pair->directions[sender].known_round_trip / 2);

        fp_plot_frame_add_segment (&canvas->frame, canvas->cr, (FpPlotPoint){ x, window->low.y },
                                   (FpPlotPoint){ x, window->high.y });
        fp_set_source_color (canvas->cr, keys[sender].color, 1);
        fp_plot_stroke (canvas->cr, FP_MARK_DASHES, 1.5);
      }
}

gboolean
fp_transit_plot_hit (const FpClockPlot *plot,
                     const FpPlotFrame *frame,
                     FpPlotPoint pixel,
                     FpClockPlotHit *hit)
{
  const double place
      = (fp_plot_frame_to_data (frame, pixel).x - FP_FIRST_DECADE) * FP_BINS_PER_DECADE;
  const int width = get_bar_width (plot->pair);
  const int bin = place >= 0 && place < FP_N_BINS ? (int)place / width * width : -1;
  const double share = fmax (get_share (plot->pair, 0, bin), get_share (plot->pair, 1, bin));

  if (share == 0)
    return FALSE;

  g_autofree char *from = fp_format_duration (pow (10, get_edge (bin)));
  g_autofree char *to = fp_format_duration (pow (10, get_edge (bin + width)));
  GString *text = g_string_new (NULL);
  g_string_printf (text, _ ("From %s to %s"), from, to);
  for (guint sender = 0; sender < 2; sender++)
    {
      g_autofree char *direction = fp_clock_plot_format_direction (plot, sender);
      g_autofree char *count = fp_format_count ((gint64)get_count (plot->pair, sender, bin));

      g_string_append_c (text, '\n');
      g_string_append_printf (text, C_ ("direction: count", "%s: %s"), direction, count);
    }
  hit->text = g_string_free (text, FALSE);
  hit->pixel
      = fp_plot_frame_to_pixel (frame, (FpPlotPoint){ (get_edge (bin) + get_edge (bin + width)) / 2,
                                                      get_share (plot->pair, 0, bin) });
  return TRUE;
}
