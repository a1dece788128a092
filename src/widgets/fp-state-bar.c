#include "config.h"

#include "widgets/fp-state-bar.h"

#include "base/fp-text.h"
#include "paint/fp-state-look.h"
#include "paint/fp-state-split.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n-lib.h>

#define MAX_COLUMNS 2
#define MIN_LINES 3
#define BAR_HEIGHT 10
#define GAP 5
#define LINE_GAP 2

struct _FpStateBar
{
  GtkDrawingArea parent_instance;
  gint64 times[FP_N_STATES];
};

G_DEFINE_FINAL_TYPE (FpStateBar, fp_state_bar, GTK_TYPE_DRAWING_AREA)

static int
compare_shares (const void *a, const void *b)
{
  const double difference = ((const FpStatePart *)b)->share - ((const FpStatePart *)a)->share;

  return (difference > 0) - (difference < 0);
}

static guint
list_largest_first (const FpStateBar *self, int width, FpStatePart *parts)
{
  const guint n_parts = fp_state_split (self->times, width, parts);

  qsort (parts, n_parts, sizeof *parts, compare_shares);
  return n_parts;
}

/* With the swatch before it. */
static double
measure_share (FpLabelCache *labels)
{
  g_autofree char *widest = fp_format_share (0.888);

  return FP_STATE_SWATCH_WIDTH + GAP + fp_label_cache_measure (labels, widest);
}

/* Any state's label fits, so that the width does not change with the selection. */
static int
measure_column (FpLabelCache *labels)
{
  double widest = 0;

  for (FpState state = 0; state < FP_N_STATES; state++)
    widest = MAX (widest, fp_label_cache_measure (labels, fp_state_get_label (state)));
  return (int)ceil (measure_share (labels) + widest) + 3 * GAP;
}

/* Several parts share a key, whose swatch has a stripe for each. */
static void
draw_key (cairo_t *cr,
          FpLabelCache *labels,
          const FpPalette *palette,
          const FpStatePart *parts,
          guint n_parts,
          const cairo_rectangle_t *box)
{
  g_autofree char *others = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u other state", "%u other states", n_parts), n_parts);
  const double stripe = (double)FP_STATE_SWATCH_WIDTH / n_parts;
  double sum = 0;
  const double middle = box->y + box->height / 2;
  const double share_end = box->x + measure_share (labels);

  for (guint i = 0; i < n_parts; i++)
    {
      const double left = round (i * stripe);

      fp_state_paint (palette, parts[i].state, cr,
                      &(cairo_rectangle_t){ box->x + left, round (middle - BAR_HEIGHT / 2.0),
                                            round ((i + 1) * stripe) - left, BAR_HEIGHT });
      sum += parts[i].share;
    }

  g_autofree char *share = fp_format_share (sum);
  fp_set_source_color (cr, palette->text, 1);
  fp_label_cache_draw (labels, cr, share, share_end - fp_label_cache_measure (labels, share),
                       middle, box->width);
  fp_set_source_color (cr, palette->dim_text, 1);
  fp_label_cache_draw (labels, cr, n_parts > 1 ? others : fp_state_get_label (parts->state),
                       share_end + GAP, middle, box->x + box->width - share_end - GAP);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int available, int height, gpointer user_data)
{
  FpLabelCache *labels = fp_theme_get_labels (GTK_WIDGET (area), NULL);
  const int column_width = measure_column (labels);
  const FpPalette *palette = fp_theme_get_palette ();
  const int width = MIN (available, MAX_COLUMNS * column_width);
  const double line = fp_label_cache_get_height (labels) + LINE_GAP;
  const guint n_lines = MAX ((int)((height - BAR_HEIGHT - GAP) / line), 1);
  const guint n_columns = MAX (width / column_width, 1);
  FpStatePart parts[FP_N_STATES];
  const guint n_parts = list_largest_first (FP_STATE_BAR (area), width, parts);
  const guint n_keys = MIN (n_parts, n_lines * n_columns);

  for (guint i = 0; i < n_keys; i++)
    {
      const guint column = i / n_lines;

      draw_key (cr, labels, palette, &parts[i], i + 1 < n_keys ? 1 : n_parts - i,
                &(cairo_rectangle_t){ column * column_width,
                                      height - (n_lines - i % n_lines) * line + LINE_GAP,
                                      MIN (column_width - GAP, width), line });
    }
  fp_rounded_rectangle (cr, &(cairo_rectangle_t){ 0, LINE_GAP, width, BAR_HEIGHT }, 3);
  cairo_clip (cr);
  for (guint i = 0; i < n_parts; i++)
    fp_state_paint (palette, parts[i].state, cr,
                    &(cairo_rectangle_t){ parts[i].left, LINE_GAP, parts[i].right - parts[i].left,
                                          BAR_HEIGHT });
}

void
fp_state_bar_set_times (FpStateBar *self, const gint64 *times)
{
  g_autoptr (GString) text = g_string_new (NULL);
  FpStatePart parts[FP_N_STATES];

  for (FpState state = 0; state < FP_N_STATES; state++)
    self->times[state] = times != NULL ? times[state] : 0;
  for (guint i = 0, n_parts = list_largest_first (self, 1, parts); i < n_parts; i++)
    {
      g_autofree char *share = fp_format_share (parts[i].share);
      g_autofree char *time = fp_format_duration ((double)self->times[parts[i].state]);

      if (i > 0)
        g_string_append_c (text, '\n');
      /* Translators: a thread state, the time in it, and its share */
      g_string_append_printf (text, _ ("%s: %s, %s"), fp_state_get_label (parts[i].state), time,
                              share);
    }
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), text->len > 0 ? text->str : NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text->str, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fp_state_bar_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  FpLabelCache *labels = fp_theme_get_labels (widget, NULL);

  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural
          = BAR_HEIGHT + GAP
            + (int)ceil (MIN_LINES * (fp_label_cache_get_height (labels) + LINE_GAP));
      return;
    }
  /* The commonest wait stays whole, and the few longer labels may be cut. */
  *minimum
      = (int)ceil (measure_share (labels) + GAP
                   + fp_label_cache_measure (labels, fp_state_get_label (FP_STATE_WAIT_THREAD)));
  *natural = measure_column (labels);
}

static void
fp_state_bar_class_init (FpStateBarClass *klass)
{
  GTK_WIDGET_CLASS (klass)->measure = fp_state_bar_measure;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fp_state_bar_init (FpStateBar *self)
{
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self), draw, NULL, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Time by thread state"), -1);
  fp_theme_watch (self, G_CALLBACK (gtk_widget_queue_draw));
}
