#include "config.h"

#include "widgets/fp-histogram-view.h"

#include "base/fp-text.h"
#include "paint/fp-label-cache.h"
#include "paint/fp-palette.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MARGIN 12
#define MIN_BAR_HEIGHT 3 /* so that one slow call among millions shows */
#define MAX_BAR_WIDTH 96
#define LABEL_SPACING 18
#define NO_BIN (-1)

struct _FpHistogramView
{
  GtkWidget parent_instance;
  FpDurationBins histogram;
  int chosen;
  int hovered;
};

G_DEFINE_FINAL_TYPE (FpHistogramView, fp_histogram_view, GTK_TYPE_WIDGET)

static char *
describe_bins (const FpDurationBins *histogram, guint first, guint end)
{
  g_autofree char *from = fp_format_duration ((double)histogram->edges[first]);
  g_autofree char *to = fp_format_duration ((double)histogram->edges[end] - 1);
  gulong count = 0;

  for (guint i = first; i < end; i++)
    count += histogram->counts[i];
  if (g_str_equal (from, to))
    /* Translators: each %s is a duration */
    return g_strdup_printf (ngettext ("%'lu call of %s", "%'lu calls of %s", count), count, from);
  return g_strdup_printf (ngettext ("%'lu call of %s to %s", "%'lu calls of %s to %s", count),
                          count, from, to);
}

char *
fp_histogram_view_describe (FpHistogramView *self)
{
  return self->chosen != NO_BIN ? describe_bins (&self->histogram, self->chosen, self->chosen + 1)
                                : describe_bins (&self->histogram, 0, self->histogram.n_bins);
}

static void
show_choice (FpHistogramView *self, int bin)
{
  self->chosen = bin;

  g_autofree char *description = fp_histogram_view_describe (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
choose (FpHistogramView *self, int bin)
{
  show_choice (self, bin);
  g_signal_emit_by_name (self, "chosen");
}

void
fp_histogram_view_set (FpHistogramView *self, const FpDurationBins *histogram)
{
  self->histogram = *histogram;
  self->hovered = NO_BIN;
  show_choice (self, NO_BIN);
}

FpRange
fp_histogram_view_get_durations (FpHistogramView *self)
{
  return self->chosen != NO_BIN ? (FpRange){ self->histogram.edges[self->chosen],
                                             self->histogram.edges[self->chosen + 1] }
                                : FP_RANGE_ALL;
}

static double
get_edge_x (FpHistogramView *self, guint edge)
{
  return round (MARGIN
                + (gtk_widget_get_width (GTK_WIDGET (self)) - 2.0 * MARGIN) * edge
                      / self->histogram.n_bins);
}

static int
pick (FpHistogramView *self, double x)
{
  for (guint bin = 0; bin < self->histogram.n_bins; bin++)
    if (x >= get_edge_x (self, bin) && x < get_edge_x (self, bin + 1))
      return self->histogram.counts[bin] > 0 ? (int)bin : NO_BIN;
  return NO_BIN;
}

static void
draw_axis (
    FpHistogramView *self, cairo_t *cr, FpLabelCache *labels, const FpPalette *palette, double base)
{
  const guint n_bins = self->histogram.n_bins;
  const double middle = base + 5 + fp_label_cache_get_height (labels) / 2;
  g_autofree char *last = fp_format_duration ((double)self->histogram.edges[n_bins] - 1);
  const double last_x = get_edge_x (self, n_bins) - fp_label_cache_measure (labels, last);
  g_autofree char *previous = NULL;
  double free_x = 0;

  fp_set_source_color (cr, palette->grid, 1);
  cairo_rectangle (cr, MARGIN, base, get_edge_x (self, n_bins) - MARGIN, 1);
  cairo_fill (cr);
  fp_set_source_color (cr, palette->dim_text, 1);
  for (guint edge = 0; edge <= n_bins; edge++)
    {
      g_autofree char *text = fp_format_duration ((double)self->histogram.edges[edge]);
      const double width = fp_label_cache_measure (labels, text);
      const double x = edge == n_bins ? last_x : MAX (get_edge_x (self, edge) - width / 2, MARGIN);

      if (edge < n_bins
          && (x < free_x || x + width + LABEL_SPACING > last_x || g_strcmp0 (text, previous) == 0
              || (edge > 0 && g_str_equal (text, last))))
        continue;
      cairo_rectangle (cr, get_edge_x (self, edge) - (edge > 0), base, 1, 4);
      cairo_fill (cr);
      fp_label_cache_draw (labels, cr, edge == n_bins ? last : text, x, middle, G_MAXINT16);
      free_x = x + width + LABEL_SPACING;
      g_free (previous);
      previous = g_steal_pointer (&text);
    }
}

static void
draw_bars (
    FpHistogramView *self, cairo_t *cr, FpLabelCache *labels, const FpPalette *palette, double base)
{
  const FpDurationBins *histogram = &self->histogram;
  const double top = fp_label_cache_get_height (labels) + 6;
  guint tallest = 0;

  for (guint bin = 0; bin < histogram->n_bins; bin++)
    tallest = histogram->counts[bin] > histogram->counts[tallest] ? bin : tallest;
  for (guint bin = 0; bin < histogram->n_bins; bin++)
    {
      if (histogram->counts[bin] == 0)
        continue;

      const double height = MAX (round ((base - top) * (double)histogram->counts[bin]
                                        / (double)histogram->counts[tallest]),
                                 MIN_BAR_HEIGHT);
      const double room = get_edge_x (self, bin + 1) - get_edge_x (self, bin) - 1;
      const double inset = floor (MAX (room - MAX_BAR_WIDTH, 0) / 2);
      const cairo_rectangle_t bar
          = { get_edge_x (self, bin) + inset, base - height, room - 2 * inset, height };
      const gboolean is_chosen = (int)bin == self->chosen;

      if (is_chosen || (int)bin == self->hovered)
        {
          fp_set_source_color (cr, is_chosen ? palette->accent : palette->text,
                               is_chosen ? 0.14 : 0.06);
          cairo_rectangle (cr, bar.x, top, bar.width, base - top);
          cairo_fill (cr);
        }
      fp_set_source_color (
          cr, is_chosen ? palette->accent : fp_palette_get_symbol_color (palette, 110), 1);
      fp_rounded_rectangle (cr, &bar, 2);
      cairo_fill (cr);
    }

  g_autofree char *most = fp_format_count ((gint64)histogram->counts[tallest]);
  const double width = fp_label_cache_measure (labels, most);
  const double x = (get_edge_x (self, tallest) + get_edge_x (self, tallest + 1) - width) / 2;
  fp_set_source_color (cr, palette->dim_text, 1);
  fp_label_cache_draw (labels, cr, most,
                       MAX (MIN (x, get_edge_x (self, histogram->n_bins) - width), MARGIN),
                       top / 2 + 1, G_MAXINT16);
}

static void
fp_histogram_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FpHistogramView *self = FP_HISTOGRAM_VIEW (widget);
  const FpPalette *palette = fp_theme_get_palette ();
  const int height = gtk_widget_get_height (widget);

  if (self->histogram.n_bins == 0)
    return;

  FpLabelCache *labels = fp_theme_get_labels (widget, NULL);
  const double base = round (height - fp_label_cache_get_height (labels) - MARGIN);
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, (float)gtk_widget_get_width (widget), (float)height));
  draw_bars (self, cr, labels, palette, base);
  draw_axis (self, cr, labels, palette, base);
  cairo_destroy (cr);
}

static gboolean
fp_histogram_view_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FpHistogramView *self = FP_HISTOGRAM_VIEW (widget);
  const int bin = by_keyboard ? self->chosen : pick (self, x);
  g_autofree char *text = bin != NO_BIN ? describe_bins (&self->histogram, bin, bin + 1) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
on_pressed (FpHistogramView *self, int n_presses, double x, double y)
{
  const int bin = pick (self, x);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  choose (self, bin != self->chosen ? bin : NO_BIN);
}

static void
on_motion (FpHistogramView *self, double x, double y)
{
  if (pick (self, x) == self->hovered)
    return;
  self->hovered = pick (self, x);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), self->hovered != NO_BIN ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (FpHistogramView *self)
{
  on_motion (self, -1, -1);
}

static gboolean
on_key (FpHistogramView *self, guint key)
{
  const int n_bins = (int)self->histogram.n_bins;
  const int step = key == GDK_KEY_Right ? 1 : key == GDK_KEY_Left ? -1 : 0;

  if (key == GDK_KEY_Escape && self->chosen != NO_BIN)
    choose (self, NO_BIN);
  else if (step == 0)
    return GDK_EVENT_PROPAGATE;
  else
    for (int bin = self->chosen == NO_BIN && step < 0 ? n_bins - 1 : self->chosen + step;
         bin >= 0 && bin < n_bins; bin += step)
      if (self->histogram.counts[bin] > 0)
        {
          choose (self, bin);
          break;
        }
  return GDK_EVENT_STOP;
}

static void
fp_histogram_view_class_init (FpHistogramViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = fp_histogram_view_snapshot;
  widget_class->query_tooltip = fp_histogram_view_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "histogram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  g_signal_new ("chosen", FP_TYPE_HISTOGRAM_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
fp_histogram_view_init (FpHistogramView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->chosen = self->hovered = NO_BIN;
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Histogram of Call Durations"), -1);
  fp_theme_watch (self, G_CALLBACK (gtk_widget_queue_draw));
}
