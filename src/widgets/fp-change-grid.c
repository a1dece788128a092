#include "config.h"

#include "widgets/fp-change-grid.h"
#include "widgets/fp-figures.h"

#include <glib/gi18n-lib.h>

#define N_COLUMNS 5

static void
add_row (GtkGrid *grid, int row, const char *const *texts)
{
  for (int column = 0; column < N_COLUMNS; column++)
    {
      GtkLabel *label = row == 0 || column == 0
                            ? fp_figures_add_heading (grid, column, row, texts[column])
                            : fp_figures_add_value (grid, column, row, texts[column]);

      if (row > 0 && column == 3)
        gtk_widget_add_css_class (GTK_WIDGET (label), "figure");
    }
}

static void
add_change (GtkGrid *grid, int row, const char *heading, const FpMetric *metric, FpChange change)
{
  g_autofree char *before = fp_metric_format (metric, change.before);
  g_autofree char *after = fp_metric_format (metric, change.after);
  g_autofree char *difference = fp_change_format_difference (&change, metric);
  g_autofree char *fraction = fp_change_format_fraction (&change);

  add_row (grid, row, (const char *[]){ heading, before, after, difference, fraction });
}

GtkWidget *
fp_change_grid_new (const FpComparison *comparison, FpNodeId node)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);
  const FpChange calls
      = fp_change_of_counts (fp_call_tree_get_calls (comparison->before.tree, node),
                             fp_call_tree_get_calls (comparison->after.tree, node));

  add_row (grid, 0,
           (const char *[]){ "", comparison->is_normalized ? _ ("Scaled Before") : _ ("Before"),
                             _ ("After"), _ ("Change"), "" });
  add_change (grid, 1, _ ("Total"), comparison->after.metric,
              fp_comparison_get_total (comparison, node));
  add_change (grid, 2, _ ("Self"), comparison->after.metric,
              fp_comparison_get_self (comparison, node));
  if (fp_recording_find_type (fp_call_tree_get_recording (comparison->after.tree), FP_TYPE_CALLS)
      != FP_NONE)
    add_change (grid, 3, _ ("Calls"), &(FpMetric){ .unit = FP_UNIT_COUNT }, calls);
  return GTK_WIDGET (grid);
}
