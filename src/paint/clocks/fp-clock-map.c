#include "config.h"

#include "paint/clocks/fp-clock-map.h"

#include "base/fp-text.h"

#include <glib/gi18n-lib.h>

#define PADDING 8
#define HIT_DISTANCE 9
#define MAX_LABELLED_PAIRS 10
#define MAX_MEASURED_NAMES 100
/* Past this, only the pairs that corrections go through are drawn. */
#define MAX_DRAWN_PAIRS 1500

typedef enum
{
  AS_CARDS,
  AS_NAMES,
  AS_DOTS
} Detail;

typedef struct
{
  const FpClockMap *map;
  FpLabelCache *labels;
  double line;
  Detail detail;
  FpPlotPoint size; /* of a host */
  FpPlotPoint centre;
  FpPlotPoint radii;
} Ring;

FpColor
fp_quality_get_color (FpQuality quality, const FpPalette *palette)
{
  if (quality == FP_QUALITY_FAIL)
    return palette->dark ? 0xf66151 : 0xd5303a;
  if (quality < FP_QUALITY_FAIL)
    return palette->dim_text;
  return fp_palette_get_state_color (palette, quality == FP_QUALITY_ACCURATE ? FP_STATE_USER
                                                                             : FP_STATE_PREEMPTED);
}

char *
fp_sync_host_describe (const FpSyncHost *host)
{
  if (host->status != FP_CLOCK_FITTED && host->status != FP_CLOCK_MANUAL)
    return g_strdup (fp_clock_status_get_label (host->status));

  g_autofree char *offset = fp_format_duration (fabs ((double)host->clock.offset));
  g_autofree char *accuracy = isnan (host->accuracy) ? NULL : fp_format_duration (host->accuracy);
  return g_strconcat (host->clock.offset < 0 ? "−" : "+", offset, accuracy != NULL ? " ± " : NULL,
                      accuracy, NULL);
}

/* The reference is at the top, or of two hosts on the left. */
static FpPlotPoint
locate (const Ring *ring, guint32 host)
{
  const gsize n = ring->map->sync->hosts.len;
  const double angle = 2 * G_PI * (double)((host + n - ring->map->sync->reference) % n) / (double)n
                       + (n == 2 ? G_PI_2 : 0);
  /* With an odd number, none is at the very bottom. */
  const double bottom = n % 2 == 1 && n > 1 ? cos (G_PI / (double)n) : 1;

  if (n == 1)
    return ring->centre;
  return (FpPlotPoint){ round (ring->centre.x - ring->radii.x * sin (angle)),
                        round (ring->centre.y
                               + ring->radii.y * (2 * (1 - cos (angle)) / (1 + bottom) - 1)) };
}

static gboolean
is_crowded (const Ring *ring)
{
  const guint32 n = ring->map->sync->hosts.len;

  for (guint32 i = 0; i < n && n > 1; i++)
    {
      const FpPlotPoint a = locate (ring, i);
      const FpPlotPoint b = locate (ring, (i + 1) % n);

      if (fabs (a.x - b.x) < ring->size.x + PADDING && fabs (a.y - b.y) < ring->size.y + PADDING)
        return TRUE;
    }
  return FALSE;
}

static double
measure_names (const FpSync *sync, FpLabelCache *labels)
{
  double widest = 0;

  for (gsize i = 0; i < MIN (sync->hosts.len, MAX_MEASURED_NAMES); i++)
    widest = fmax (widest, fp_label_cache_measure (labels, sync->hosts.data[i].name));
  return widest;
}

static Ring
lay_out (const FpClockMap *map, FpLabelCache *labels)
{

  const FpPlotPoint low = fp_plot_frame_to_pixel (&map->frame, (FpPlotPoint){ -1, 1 });
  const FpPlotPoint high = fp_plot_frame_to_pixel (&map->frame, (FpPlotPoint){ 1, -1 });
  const double line = ceil (fp_label_cache_get_height (labels));
  const FpPlotPoint sizes[]
      = { [AS_CARDS] = { 9.5 * line, 2 * line + 2 * PADDING },
          [AS_NAMES]
          = { fmin (measure_names (map->sync, labels), 6 * line) + 2 * PADDING, line + PADDING },
          [AS_DOTS] = { 8, 8 } };
  Ring ring
      = { map, labels, line, AS_CARDS, .centre = { (low.x + high.x) / 2, (low.y + high.y) / 2 } };

  for (;; ring.detail++)
    {
      ring.size = sizes[ring.detail];
      ring.radii.y = fmax (1, (high.y - low.y - ring.size.y) / 2 - PADDING);
      ring.radii.x = fmax (1, fmin ((high.x - low.x - ring.size.x) / 2 - PADDING,
                                    fmax (3 * ring.radii.y, 1.4 * ring.size.x)));

      if (ring.detail == AS_DOTS || !is_crowded (&ring))
        return ring;
    }
}

static cairo_rectangle_t
get_box (FpPlotPoint centre, FpPlotPoint size)
{
  return (cairo_rectangle_t){ floor (centre.x - size.x / 2) + 0.5,
                              floor (centre.y - size.y / 2) + 0.5, round (size.x), round (size.y) };
}

static gboolean
is_drawn (const FpClockMap *map, guint32 pair)
{
  return map->sync->pairs.len <= MAX_DRAWN_PAIRS || map->sync->pairs.data[pair].is_used
         || pair == map->selected.pair;
}

static void
paint_pair (const Ring *ring, const FpPalette *palette, cairo_t *cr, guint32 index)
{
  const FpHostPair *pair = &ring->map->sync->pairs.data[index];
  const FpPlotPoint from = locate (ring, pair->hosts[0]);
  const FpPlotPoint to = locate (ring, pair->hosts[1]);
  const double width = pair->is_used ? 1.5
                                           + log10 ((double)fp_host_pair_count_messages (pair))
                                                 * (ring->detail == AS_CARDS ? 0.8 : 0.1)
                                     : 1.25;

  cairo_move_to (cr, from.x, from.y);
  cairo_line_to (cr, to.x, to.y);
  if (index == ring->map->selected.pair)
    {
      fp_set_source_color (cr, palette->accent, 0.3);
      cairo_set_line_width (cr, width + 8);
      cairo_stroke_preserve (cr);
    }
  fp_set_source_color (cr, fp_quality_get_color (pair->fit.quality, palette),
                       pair->is_used                     ? 1
                       : ring->map->sync->pairs.len > 50 ? 0.2
                                                         : 0.7);
  fp_plot_stroke (cr, fp_fit_is_usable (&pair->fit) ? FP_MARK_LINE : FP_MARK_DASHES, width);
}

static void
paint_box (cairo_t *cr,
           const cairo_rectangle_t *box,
           double radius,
           FpColor fill,
           FpColor border,
           double width)
{
  fp_rounded_rectangle (cr, box, radius);
  fp_set_source_color (cr, fill, 1);
  cairo_fill_preserve (cr);
  fp_set_source_color (cr, border, 1);
  fp_plot_stroke (cr, FP_MARK_LINE, width);
}

static gboolean
claim (cairo_region_t *taken, const cairo_rectangle_t *box)
{
  const cairo_rectangle_int_t pixels
      = { (int)box->x - 1, (int)box->y - 1, (int)box->width + 3, (int)box->height + 3 };

  if (cairo_region_contains_rectangle (taken, &pixels) != CAIRO_REGION_OVERLAP_OUT)
    return FALSE;
  cairo_region_union_rectangle (taken, &pixels);
  return TRUE;
}

/* Claims a free place along a line, as near to its middle as there is one. */
static gboolean
place_label (cairo_region_t *taken,
             FpPlotPoint from,
             FpPlotPoint to,
             FpPlotPoint size,
             cairo_rectangle_t *box)
{
  static const double places[] = { 0.5, 0.4, 0.6, 0.3, 0.7 };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      *box = get_box ((FpPlotPoint){ from.x + places[i] * (to.x - from.x),
                                     from.y + places[i] * (to.y - from.y) },
                      size);
      if (claim (taken, box))
        return TRUE;
    }
  return FALSE;
}

/* Says what the colour of a pair's line says. */
static const char *
get_quality_sign (FpQuality quality)
{
  if (quality < FP_QUALITY_FAIL || quality == FP_QUALITY_ACCURATE)
    return "";
  return quality == FP_QUALITY_FAIL ? "✕ " : "≈ ";
}

static void
paint_pair_label (
    const Ring *ring, const FpPalette *palette, cairo_t *cr, guint32 index, cairo_region_t *taken)
{
  const FpHostPair *pair = &ring->map->sync->pairs.data[index];
  const FpPlotPoint from = locate (ring, pair->hosts[0]);
  const FpPlotPoint to = locate (ring, pair->hosts[1]);
  const gulong n_messages = fp_host_pair_count_messages (pair);
  const gulong n_broadcasts = pair->broadcasts.len;
  g_autofree char *count
      = n_messages == 0 && n_broadcasts > 0
            ? g_strdup_printf (ngettext ("%'lu broadcast", "%'lu broadcasts", n_broadcasts),
                               n_broadcasts)
            : g_strdup_printf (ngettext ("%'lu message", "%'lu messages", n_messages), n_messages);
  g_autofree char *text = g_strconcat (get_quality_sign (pair->fit.quality), count, NULL);
  const FpPlotPoint size
      = { fp_label_cache_measure (ring->labels, text) + 2 * PADDING, ring->line + 4 };
  cairo_rectangle_t box;

  if (!place_label (taken, from, to, size, &box))
    return;
  paint_box (cr, &box, box.height, palette->background,
             index == ring->map->selected.pair
                 ? palette->accent
                 : fp_color_mix (fp_quality_get_color (pair->fit.quality, palette),
                                 palette->background, 0.4),
             1);
  fp_set_source_color (cr, n_messages > 0 ? palette->text : palette->dim_text, 1);
  fp_plot_draw_centred (ring->labels, cr, text,
                        (FpPlotPoint){ box.x + box.width / 2, box.y + box.height / 2 }, box.width);
}

static void
paint_host (const Ring *ring, const FpPalette *palette, cairo_t *cr, guint32 id)
{
  const FpSyncHost *host = &ring->map->sync->hosts.data[id];
  const FpPlotPoint at = locate (ring, id);
  const cairo_rectangle_t box = get_box (at, ring->size);
  const FpColor tint = host->status == FP_CLOCK_REFERENCE ? palette->accent
                       : host->status == FP_CLOCK_UNREACHED
                           ? fp_quality_get_color (FP_QUALITY_FAIL, palette)
                           : palette->dim_text;
  const gboolean is_selected = id == ring->map->selected.host;
  const double room = box.width - PADDING;

  paint_box (cr, &box, PADDING,
             fp_color_mix (palette->background, tint, ring->detail == AS_DOTS ? 0.9 : 0.1),
             is_selected ? palette->accent : fp_color_mix (palette->background, tint, 0.55),
             is_selected ? 2.5 : 1);
  fp_set_source_color (cr, palette->text, 1);
  if (ring->detail != AS_DOTS)
    fp_plot_draw_centred (
        ring->labels, cr, host->name,
        (FpPlotPoint){ at.x, at.y - (ring->detail == AS_CARDS ? ring->line / 2 : 0) }, room);
  if (ring->detail == AS_CARDS)
    {
      g_autofree char *text = fp_sync_host_describe (host);

      fp_set_source_color (cr, tint, 1);
      fp_plot_draw_centred (ring->labels, cr, text,
                            (FpPlotPoint){ at.x, at.y + ring->line / 2 + 1 }, room);
    }
}

void
fp_clock_map_paint (const FpClockMap *map,
                    const FpPalette *palette,
                    FpLabelCache *labels,
                    cairo_t *cr)
{
  const Ring ring = lay_out (map, labels);
  const FpSync *sync = map->sync;
  const cairo_rectangle_t *box = &map->frame.box;

  cairo_save (cr);
  cairo_new_path (cr);
  cairo_rectangle (cr, box->x, box->y, box->width, box->height);
  cairo_clip (cr);
  for (guint32 i = 0; i < sync->pairs.len; i++)
    if (is_drawn (map, i))
      paint_pair (&ring, palette, cr, i);

  cairo_region_t *taken = cairo_region_create ();
  for (guint32 i = 0; i < sync->hosts.len && ring.detail != AS_DOTS; i++)
    {
      const cairo_rectangle_t host = get_box (locate (&ring, i), ring.size);
      claim (taken, &host);
    }
  for (guint32 i = 0; i < sync->pairs.len; i++)
    if ((i == map->selected.pair && ring.detail != AS_DOTS)
        || (sync->pairs.len <= MAX_LABELLED_PAIRS && ring.detail == AS_CARDS))
      paint_pair_label (&ring, palette, cr, i, taken);
  cairo_region_destroy (taken);
  for (guint32 i = 0; i < sync->hosts.len; i++)
    paint_host (&ring, palette, cr, i);
  cairo_restore (cr);
}

static double
measure_to_segment (FpPlotPoint point, FpPlotPoint from, FpPlotPoint to)
{
  const FpPlotPoint step = { to.x - from.x, to.y - from.y };
  const double along = ((point.x - from.x) * step.x + (point.y - from.y) * step.y)
                       / fmax (1, step.x * step.x + step.y * step.y);
  const double within = CLAMP (along, 0, 1);

  return hypot (from.x + within * step.x - point.x, from.y + within * step.y - point.y);
}

FpClockMapItem
fp_clock_map_hit (const FpClockMap *map, FpLabelCache *labels, FpPlotPoint pixel)
{
  const Ring ring = lay_out (map, labels);
  FpClockMapItem item = FP_CLOCK_MAP_NOTHING;
  double nearest = HIT_DISTANCE;

  for (guint32 i = map->sync->hosts.len; i-- > 0;)
    {
      const FpPlotPoint at = locate (&ring, i);

      if (2 * fabs (pixel.x - at.x) <= ring.size.x && 2 * fabs (pixel.y - at.y) <= ring.size.y)
        return (FpClockMapItem){ i, FP_NONE };
    }
  for (guint32 i = 0; i < map->sync->pairs.len; i++)
    {
      const guint32 *hosts = map->sync->pairs.data[i].hosts;
      const double distance
          = is_drawn (map, i)
                ? measure_to_segment (pixel, locate (&ring, hosts[0]), locate (&ring, hosts[1]))
                : INFINITY;

      if (distance < nearest)
        {
          nearest = distance;
          item.pair = i;
        }
    }
  return item;
}
