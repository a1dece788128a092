#include "widgets/fp-figures.h"

/* So that columns stay put while their values change. */
#define VALUE_CHARS 7

static GtkLabel *
add_cell (GtkGrid *grid, int column, int row, const char *text, const char *style)
{
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", column == 0 ? 0.0 : 1.0, NULL);

  gtk_widget_add_css_class (label, style);
  gtk_grid_attach (grid, label, column, row, 1, 1);
  return GTK_LABEL (label);
}

GtkLabel *
fp_figures_add_heading (GtkGrid *grid, int column, int row, const char *text)
{
  return add_cell (grid, column, row, text, "dim-label");
}

GtkLabel *
fp_figures_add_value (GtkGrid *grid, int column, int row, const char *text)
{
  GtkLabel *label = add_cell (grid, column, row, text, "numeric");

  gtk_label_set_width_chars (label, VALUE_CHARS);
  return label;
}
