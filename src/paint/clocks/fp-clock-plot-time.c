/* The two plots over time. y is the second host's clock less a line through the data, without which
 * the microseconds that matter would be far less than a pixel. */
#include "config.h"

#include "base/fp-text.h"
#include "paint/clocks/fp-clock-plot-private.h"

#include <glib/gi18n-lib.h>

#define MARKS_PER_COLUMN 3
#define MARKS_PER_FILL 32
#define FIT_SAMPLES 512
#define BAND_STEP 2
#define MAX_BANDS_SHOWN 8
#define HIT_RADIUS 8

typedef struct
{
  const FpClockPlot *plot;
  const FpClock *clock; /* the first host's */
  FpClock base;         /* from its clock to the second's */
  FpClock applied;      /* the same, by the hosts' corrections */
  gboolean has_applied;
} Projection;

/* Items that start with an FpClockPoint, in order. */
typedef struct
{
  const char *items;
  gsize len;
  gsize size;
} Series;

#define SERIES(column)                                                                             \
  ((Series){ (const char *)(column).data, (column).len, sizeof *(column).data })

/* Those from `first` to before `end`, `stride` apart. */
typedef struct
{
  gsize first;
  gsize end;
  gsize stride;
} Sample;

static const FpClockPoint *
get_item (Series series, gsize i)
{
  return (gconstpointer)(series.items + i * series.size);
}

static gboolean
is_corrected (const FpSyncHost *host)
{
  return host->status != FP_CLOCK_UNCORRECTED && host->status != FP_CLOCK_UNREACHED;
}

static Projection
get_projection (const FpClockPlot *plot)
{
  const FpHostPair *pair = plot->pair;
  const FpSyncHost *first = &plot->recording->sync->hosts.data[pair->hosts[0]];
  const FpSyncHost *second = &plot->recording->sync->hosts.data[pair->hosts[1]];
  const FpClock back = fp_clock_invert (&second->clock);
  const Series all[] = { SERIES (pair->broadcasts), SERIES (pair->directions[0].messages),
                         SERIES (pair->directions[1].messages) };
  Projection projection = { plot, &first->clock, .applied = fp_clock_compose (&first->clock, &back),
                            .has_applied = is_corrected (first) && is_corrected (second) };

  projection.base = fp_fit_is_usable (&pair->fit) ? pair->fit.middle : projection.applied;
  for (gsize i = 0;
       i < G_N_ELEMENTS (all) && !fp_fit_is_usable (&pair->fit) && !projection.has_applied; i++)
    if (all[i].len > 0)
      projection.base = (FpClock){ 0, get_item (all[i], 0)->at[1] - get_item (all[i], 0)->at[0] };
  return projection;
}

static double
get_x (const Projection *projection, FpTime time)
{
  return fp_clock_measure (projection->clock, time, projection->plot->recording->range.from);
}

/* The first host's time at `x`. */
static FpTime
get_time (const Projection *projection, double x)
{
  const FpTime origin = projection->clock->origin;

  return origin
         + llround (fmin (
             fmax ((x - get_x (projection, origin)) / (1 + projection->clock->skew), -1e18), 1e18));
}

static FpPlotPoint
project (const Projection *projection, const FpClockPoint *point)
{
  return (FpPlotPoint){ get_x (projection, point->at[0]),
                        -fp_clock_measure (&projection->base, point->at[0], point->at[1]) };
}

static double
get_line_y (const Projection *projection, const FpClock *line, FpTime time)
{
  const FpClock *base = &projection->base;

  return (double)((__int128)line->offset - base->offset)
         + line->skew * (double)((__int128)time - line->origin)
         - base->skew * (double)((__int128)time - base->origin);
}

static void
get_band (const Projection *projection, double x, double edges[2])
{
  const FpTime time = get_time (projection, x);
  const FpRange bounds = fp_fit_get_bounds (&projection->plot->pair->fit, 0, time);

  edges[0] = project (projection, &(FpClockPoint){ { time, bounds.from } }).y;
  edges[1] = project (projection, &(FpClockPoint){ { time, bounds.to } }).y;
}

static Sample
take_sample (const Projection *projection, Series series, const FpPlotWindow *window, double most)
{
  const gsize first = fp_clock_points_find (series.items, series.len, series.size,
                                            get_time (projection, window->low.x));
  const gsize end = fp_clock_points_find (series.items, series.len, series.size,
                                          get_time (projection, window->high.x) + 1);
  /* A power of two, from a multiple of it, so that the same items stay as the window moves. */
  const gsize stride = (double)(end - first) <= most
                           ? 1
                           : (gsize)1 << g_bit_storage ((gulong)((double)(end - first) / most));

  return (Sample){ (first + stride - 1) / stride * stride, end, stride };
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* How far from zero most of a series lies. A few stragglers would flatten all the rest. */
static double
find_reach (const Projection *projection, Series series, const FpPlotWindow *window)
{
  const Sample sample = take_sample (projection, series, window, FIT_SAMPLES);
  double sizes[FIT_SAMPLES + 1];
  gsize n = 0;

  for (gsize i = sample.first; i < sample.end && n < G_N_ELEMENTS (sizes); i += sample.stride)
    sizes[n++] = fabs (project (projection, get_item (series, i)).y);
  qsort (sizes, n, sizeof (double), compare_doubles);
  return n > 0 ? fmin (sizes[n - 1], 4 * sizes[n / 2]) : 0;
}

/* The bounds matter for as long as both hosts were traced, messages or not. */
static void
widen_to_traces (const FpClockPlot *plot, FpPlotWindow *window)
{
  double from = -INFINITY;
  double to = INFINITY;

  for (guint side = 0; side < 2; side++)
    {
      const FpHost *host = &plot->recording->hosts.data[plot->pair->hosts[side]];

      from = fmax (from, fp_clock_measure (&host->clock, host->capture->range.from,
                                           plot->recording->range.from));
      to = fmin (to, fp_clock_measure (&host->clock, host->capture->range.to,
                                       plot->recording->range.from));
    }
  window->low.x = fmin (window->low.x, from);
  window->high.x = fmax (window->high.x, to);
}

FpPlotWindow
fp_time_plot_fit (const FpClockPlot *plot)
{
  const Projection projection = get_projection (plot);
  const FpHostPair *pair = plot->pair;
  const Series all[] = { SERIES (pair->directions[0].messages),
                         SERIES (pair->directions[1].messages), SERIES (pair->broadcasts) };
  const gboolean is_accuracy = plot->kind == FP_CLOCK_PLOT_ACCURACY;
  FpPlotWindow window = { { INFINITY }, { -INFINITY } };
  double reach = 10;

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    if (all[i].len > 0)
      {
        window.low.x = fmin (window.low.x, project (&projection, get_item (all[i], 0)).x);
        window.high.x
            = fmax (window.high.x, project (&projection, get_item (all[i], all[i].len - 1)).x);
      }
  if (window.low.x > window.high.x)
    return (FpPlotWindow){ { 0, -1e6 }, { 1e9, 1e6 } };

  if (is_accuracy && fp_fit_is_usable (&pair->fit))
    widen_to_traces (plot, &window);

  const double margin = fmax ((window.high.x - window.low.x) / 25, 100);
  window.low.x -= margin;
  window.high.x += margin;
  for (gsize i = is_accuracy ? 2 : 0; i < (is_accuracy ? 3 : 2); i++)
    reach = fmax (reach, find_reach (&projection, all[i], &window));
  for (guint end = 0; end < 2 && fp_fit_is_usable (&pair->fit); end++)
    {
      double edges[2];

      get_band (&projection, end == 0 ? window.low.x : window.high.x, edges);
      const double widest = fmax (fabs (edges[0]), fabs (edges[1]));
      /* The band must not shrink to a line among slow messages. */
      if (!is_accuracy && plot->pair->fit.quality == FP_QUALITY_ACCURATE && widest > 10)
        reach = fmin (reach, MAX_BANDS_SHOWN * widest);
      reach = fmax (reach, widest);
    }
  window.high.y = 1.15 * reach;
  window.low.y = -window.high.y;
  return window;
}

static FpColor
get_band_color (const FpPalette *palette)
{
  return fp_palette_get_state_color (palette, FP_STATE_USER);
}

static FpColor
get_broadcast_color (const FpPalette *palette)
{
  return fp_color_mix (palette->match, palette->text, palette->dark ? 0.35 : 0.2);
}

static void
paint_band (const FpClockCanvas *canvas, const Projection *projection, gboolean is_outlined)
{
  const FpPlotFrame *frame = &canvas->frame;
  const int n_steps = (int)ceil (frame->box.width / BAND_STEP);

  if (!fp_fit_is_usable (&canvas->plot->pair->fit))
    return;
  /* Along the lower edge and back along the upper, with both ends outside the box. */
  for (guint edge = 0; edge < 2; edge++)
    for (int i = -1; i <= n_steps + 1; i++)
      {
        const double x
            = fp_plot_frame_to_data (
                  frame, (FpPlotPoint){ frame->box.x + BAND_STEP * (edge == 0 ? i : n_steps - i) })
                  .x;
        double edges[2];

        get_band (projection, x, edges);

        const FpPlotPoint pixel = fp_plot_frame_to_pixel (frame, (FpPlotPoint){ x, edges[edge] });
        cairo_line_to (canvas->cr, pixel.x, pixel.y);
      }
  fp_set_source_color (canvas->cr, get_band_color (canvas->palette), FP_PLOT_AREA_ALPHA);
  cairo_fill_preserve (canvas->cr);
  fp_set_source_color (canvas->cr, get_band_color (canvas->palette), 1);
  if (is_outlined)
    fp_plot_stroke (canvas->cr, FP_MARK_LINE, 1.5);
  cairo_new_path (canvas->cr);
}

static void
paint_line (const FpClockCanvas *canvas,
            const Projection *projection,
            const FpClock *line,
            const FpPlotKey *key)
{
  const FpTime from = get_time (projection, canvas->frame.window.low.x) - 1;
  const FpTime to = get_time (projection, canvas->frame.window.high.x) + 1;

  fp_plot_frame_add_segment (
      &canvas->frame, canvas->cr,
      (FpPlotPoint){ get_x (projection, from), get_line_y (projection, line, from) },
      (FpPlotPoint){ get_x (projection, to), get_line_y (projection, line, to) });
  fp_set_source_color (canvas->cr, key->color, 1);
  fp_plot_stroke (canvas->cr, key->mark, 1.25);
}

static void
paint_marks (const FpClockCanvas *canvas,
             const Projection *projection,
             Series series,
             const FpPlotKey *key)
{
  const Sample sample = take_sample (projection, series, &canvas->frame.window,
                                     MARKS_PER_COLUMN * canvas->frame.box.width);
  const double density
      = (double)(sample.end - MIN (sample.first, sample.end)) / canvas->frame.box.width;
  const double radius = density > 1 ? 1.1 : density > 0.25 ? 2 : 2.75;
  gsize n = 0;

  fp_set_source_color (canvas->cr, key->color, density > 1 ? 0.55 : 0.8);
  for (gsize i = sample.first; i < sample.end; i += sample.stride)
    {
      fp_plot_frame_add_mark (&canvas->frame, canvas->cr, key->mark,
                              project (projection, get_item (series, i)), radius);
      if (++n % MARKS_PER_FILL == 0)
        cairo_fill (canvas->cr);
    }
  cairo_fill (canvas->cr);
}

static void
paint_hull (const FpClockCanvas *canvas, const Projection *projection, guint sender)
{
  const Series hull = SERIES (canvas->plot->pair->fit.hulls[sender]);
  const Sample sample
      = take_sample (projection, hull, &canvas->frame.window, canvas->frame.box.width);

  for (gsize i = sample.first - MIN (sample.first, sample.stride);
       i + 1 < hull.len && i < sample.end; i += sample.stride)
    fp_plot_frame_add_segment (
        &canvas->frame, canvas->cr, project (projection, get_item (hull, i)),
        project (projection, get_item (hull, MIN (i + sample.stride, hull.len - 1))));
  fp_set_source_color (canvas->cr, fp_clock_plot_get_color (canvas->palette, sender), 0.8);
  fp_plot_stroke (canvas->cr, FP_MARK_LINE, 1.25);
}

static void
paint_frame (const FpClockCanvas *canvas, const char *title, const FpPlotKey *keys, gsize n_keys)
{
  fp_plot_frame_paint (&canvas->frame,
                       &(FpPlotCaptions){ title, _ ("Time in the recording"), FP_AXIS_TIME,
                                          FP_AXIS_TIME, keys, n_keys },
                       canvas->palette, canvas->labels, canvas->cr);
  fp_clock_canvas_clip (canvas);
}

void
fp_time_plot_paint_messages (const FpClockCanvas *canvas)
{
  const FpClockPlot *plot = canvas->plot;
  const FpFit *fit = &plot->pair->fit;
  const Projection projection = get_projection (plot);
  g_autofree char *title
      = g_strdup_printf (fp_fit_is_usable (fit) ? _ ("Clock of %s against %s, less the middle line")
                                                : _ ("Clock of %s against %s, less their offset"),
                         fp_clock_plot_get_name (plot, 1), fp_clock_plot_get_name (plot, 0));
  g_autofree char *there = fp_clock_plot_format_direction (plot, 0);
  g_autofree char *back = fp_clock_plot_format_direction (plot, 1);
  const FpPlotKey keys[] = {
    { there, FP_MARK_DOT, fp_clock_plot_get_color (canvas->palette, 0) },
    { back, FP_MARK_DIAMOND, fp_clock_plot_get_color (canvas->palette, 1) },
    { _ ("Limits"), FP_MARK_DASHES, canvas->palette->dim_text },
  };

  paint_frame (canvas, title, keys, fit->has_limit[0] || fit->has_limit[1] ? 3 : 2);
  paint_band (canvas, &projection, FALSE);
  for (guint limit = 0; limit < 2; limit++)
    if (fit->has_limit[limit])
      paint_line (canvas, &projection, &fit->limits[limit], &keys[2]);
  if (fp_fit_is_usable (fit))
    paint_line (canvas, &projection, &fit->middle,
                &(FpPlotKey){ NULL, FP_MARK_LINE, canvas->palette->text });
  for (guint sender = 0; sender < 2; sender++)
    {
      paint_hull (canvas, &projection, sender);
      paint_marks (canvas, &projection, SERIES (plot->pair->directions[sender].messages),
                   &keys[sender]);
      paint_marks (canvas, &projection, SERIES (fit->hulls[sender]), &keys[sender]);
    }
}

void
fp_time_plot_paint_accuracy (const FpClockCanvas *canvas)
{
  const FpClockPlot *plot = canvas->plot;
  const FpHostPair *pair = plot->pair;
  const Projection projection = get_projection (plot);
  g_autofree char *title
      = g_strdup_printf (_ ("How far %s can be ahead of %s"), fp_clock_plot_get_name (plot, 1),
                         fp_clock_plot_get_name (plot, 0));
  const FpPlotKey broadcasts
      = { _ ("Broadcast delays"), FP_MARK_DIAMOND, get_broadcast_color (canvas->palette) };
  const FpPlotKey applied = { _ ("Correction"), FP_MARK_LINE, canvas->palette->text };
  FpPlotKey keys[3];
  gsize n_keys = 0;

  if (fp_fit_is_usable (&pair->fit))
    keys[n_keys++] = (FpPlotKey){ pair->fit.quality == FP_QUALITY_ACCURATE ? _ ("Bounds")
                                                                           : _ ("Estimated error"),
                                  FP_MARK_AREA, get_band_color (canvas->palette) };
  if (projection.has_applied)
    keys[n_keys++] = applied;
  if (pair->broadcasts.len > 0)
    keys[n_keys++] = broadcasts;

  paint_frame (canvas, title, keys, n_keys);
  paint_band (canvas, &projection, TRUE);
  if (projection.has_applied)
    paint_line (canvas, &projection, &projection.applied, &applied);
  paint_marks (canvas, &projection, SERIES (pair->broadcasts), &broadcasts);
}

/* The drawn item that is nearer than `*distance`, or NULL. */
static const FpClockPoint *
find_nearest (const Projection *projection,
              const FpPlotFrame *frame,
              Series series,
              FpPlotPoint pixel,
              double *distance,
              FpPlotPoint *found)
{
  const Sample sample
      = take_sample (projection, series, &frame->window, MARKS_PER_COLUMN * frame->box.width);
  const FpClockPoint *nearest = NULL;

  for (gsize i = sample.first; i < sample.end; i += sample.stride)
    {
      FpPlotPoint at = fp_plot_frame_to_pixel (frame, project (projection, get_item (series, i)));

      at.y = CLAMP (at.y, frame->box.y, frame->box.y + frame->box.height);
      if (hypot (at.x - pixel.x, at.y - pixel.y) < *distance)
        {
          *distance = hypot (at.x - pixel.x, at.y - pixel.y);
          *found = at;
          nearest = get_item (series, i);
        }
    }
  return nearest;
}

static gboolean
hit_message (const Projection *projection,
             const FpPlotFrame *frame,
             FpPlotPoint pixel,
             FpClockPlotHit *hit)
{
  const FpClockPlot *plot = projection->plot;
  double distance = HIT_RADIUS;

  for (guint sender = 0; sender < 2; sender++)
    {
      const FpClockPoint *point
          = find_nearest (projection, frame, SERIES (plot->pair->directions[sender].messages),
                          pixel, &distance, &hit->pixel);

      if (point == NULL)
        continue;

      g_autofree char *direction = fp_clock_plot_format_direction (plot, sender);
      g_autofree char *time = fp_format_duration (project (projection, point).x);
      g_autofree char *transit = fp_format_duration (
          (sender == 0 ? 1 : -1)
          * (double)fp_sync_get_delay (plot->recording->sync, plot->pair, *point));
      g_free (hit->text);
      /* Translators: a direction such as "web → db", a time and a duration */
      hit->text = g_strdup_printf (_ ("%s at %s\n%s in transit"), direction, time, transit);
      hit->message = (const FpMessage *)point;
    }
  return hit->message != NULL;
}

gboolean
fp_time_plot_hit (const FpClockPlot *plot,
                  const FpPlotFrame *frame,
                  FpPlotPoint pixel,
                  FpClockPlotHit *hit)
{
  const Projection projection = get_projection (plot);
  double distance = HIT_RADIUS;
  double edges[2];

  if (plot->kind == FP_CLOCK_PLOT_MESSAGES)
    return hit_message (&projection, frame, pixel, hit);

  const FpClockPoint *broadcast = find_nearest (&projection, frame, SERIES (plot->pair->broadcasts),
                                                pixel, &distance, &hit->pixel);
  const FpPlotPoint at
      = broadcast != NULL ? project (&projection, broadcast) : fp_plot_frame_to_data (frame, pixel);
  g_autofree char *time = fp_format_duration (at.x);
  if (broadcast != NULL)
    {
      g_autofree char *delay = fp_format_duration (fabs (at.y));

      /* Translators: a time, a host, a duration and another host */
      hit->text = g_strdup_printf (_ ("Broadcast at %s\nReached %s %s after %s"), time,
                                   fp_clock_plot_get_name (plot, at.y >= 0), delay,
                                   fp_clock_plot_get_name (plot, at.y < 0));
    }
  else if (fp_fit_is_usable (&plot->pair->fit))
    {
      get_band (&projection, at.x, edges);

      g_autofree char *low = fp_format_duration (edges[0]);
      g_autofree char *high = fp_format_duration (edges[1]);
      /* Translators: a time, and the bounds of an offset */
      hit->text = g_strdup_printf (_ ("At %s\nFrom %s to %s"), time, low, high);
    }
  return hit->text != NULL;
}
