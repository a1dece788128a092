#include "widgets/fp-cost-cell.h"

#include "base/fp-text.h"
#include "widgets/fp-theme.h"

#include <math.h>

struct _FpCostCell
{
  GtkBox parent_instance;
  GtkLabel *value_label;
  GtkLabel *share_label;
  double share;
};

G_DEFINE_FINAL_TYPE (FpCostCell, fp_cost_cell, GTK_TYPE_BOX)

void
fp_cost_cell_set (FpCostCell *self, const char *value, double share)
{
  g_autofree char *percent = isfinite (share) ? fp_format_share (share) : NULL;

  self->share = percent != NULL ? CLAMP (share, 0, 1) : 0;
  gtk_label_set_text (self->value_label, value);
  gtk_label_set_text (self->share_label, percent != NULL ? percent : "");
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fp_cost_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  const gboolean dark = fp_theme_get_palette ()->dark;
  const float width
      = roundf ((float)(FP_COST_CELL (widget)->share * gtk_widget_get_width (widget)));
  const graphene_rect_t bar
      = GRAPHENE_RECT_INIT (0, 0, width, (float)gtk_widget_get_height (widget));
  GskRoundedRect outline;

  if (width >= 1)
    {
      gtk_snapshot_push_rounded_clip (
          snapshot, gsk_rounded_rect_init_from_rect (&outline, &bar, MIN (3, width / 2)));
      gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 1, 0.52F, 0.16F, dark ? 0.34F : 0.3F },
                                 &bar);
      gtk_snapshot_pop (snapshot);
    }
  GTK_WIDGET_CLASS (fp_cost_cell_parent_class)->snapshot (widget, snapshot);
}

static void
fp_cost_cell_class_init (FpCostCellClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = fp_cost_cell_snapshot;
}

static void
fp_cost_cell_init (FpCostCell *self)
{
  self->value_label
      = g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "hexpand", TRUE, "margin-start", 6, NULL);
  self->share_label = g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 6, NULL);
  gtk_widget_set_css_classes (GTK_WIDGET (self->share_label),
                              (const char *[]){ "dim-label", "share", NULL });
  gtk_widget_add_css_class (GTK_WIDGET (self), "numeric");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->value_label));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->share_label));
}
