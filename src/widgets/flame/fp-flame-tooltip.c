#include "config.h"

#include "widgets/flame/fp-flame-tooltip.h"

#include "base/fp-text.h"
#include "paint/fp-names.h"
#include "widgets/fp-change-grid.h"

#include <glib/gi18n-lib.h>

#define MAX_WIDTH_CHARS 56

typedef struct
{
  GtkGrid *grid;
  int row;
} Table;

void
fp_flame_label_set_name (GtkLabel *label, const char *name)
{
  g_autofree char *text = fp_text_shorten (name, FP_MAX_NAME);

  gtk_label_set_text (label, text);
}

static GtkWidget *
create_title (const char *text, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "max-width-chars", MAX_WIDTH_CHARS, NULL);

  fp_flame_label_set_name (GTK_LABEL (label), text);
  gtk_widget_add_css_class (label, style);
  return label;
}

static Table
add_table (GtkBox *box)
{
  GtkWidget *grid
      = g_object_new (GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 2, "margin-top", 6, NULL);

  gtk_box_append (box, grid);
  return (Table){ GTK_GRID (grid), 0 };
}

static void
add_cell (Table *table, int column, const char *text, gboolean is_heading)
{
  GtkWidget *label = gtk_label_new (text);

  gtk_label_set_xalign (GTK_LABEL (label), column > 0);
  gtk_widget_add_css_class (label, is_heading ? "dim-label" : "numeric");
  gtk_grid_attach (table->grid, label, column, table->row, 1, 1);
}

static void
add_value (Table *table, const char *heading, const FpFlameLayout *layout, const gint64 *costs)
{
  const FpMetric *metric = fp_flame_layout_get_metric (layout);
  const FpValue value = fp_metric_evaluate (metric, costs);
  const FpValue whole = fp_metric_evaluate (
      metric, fp_call_tree_get_total (fp_flame_layout_get_tree (layout), FP_ROOT_NODE));
  g_autofree char *text = fp_metric_format (metric, value);

  add_cell (table, 0, heading, TRUE);
  add_cell (table, 1, text, FALSE);
  if (whole.number > 0 && value.kind == FP_VALUE_EXACT)
    {
      g_autofree char *share = fp_format_share (value.number / whole.number);
      add_cell (table, 2, share, FALSE);
    }
  table->row++;
}

static void
add_totals (GtkBox *box, const FpFlameLayout *layout, FpNodeId node)
{
  const FpCallTree *tree = fp_flame_layout_get_tree (layout);
  const gint64 calls = fp_call_tree_get_calls (tree, node);
  const FpMetric *second = fp_flame_layout_get_color_metric (layout);
  Table table = add_table (box);

  if (second != NULL)
    {
      g_autofree char *text = fp_metric_format (
          second, fp_metric_evaluate (second, fp_call_tree_get_total (tree, node)));
      add_cell (&table, 0, second->long_name, TRUE);
      add_cell (&table, 1, text, FALSE);
      table.row++;
    }
  add_value (&table, _ ("Total"), layout, fp_call_tree_get_total (tree, node));
  if (fp_call_tree_get_function (tree, node) == NULL)
    return;
  add_value (&table, _ ("Self"), layout, fp_call_tree_get_self (tree, node));
  if (calls >= 0)
    {
      g_autofree char *count = fp_format_count (calls);
      add_cell (&table, 0, _ ("Calls"), TRUE);
      add_cell (&table, 1, count, FALSE);
    }
}

static void
add_statistic (Table *table, const char *heading, const FpStatistic *statistic)
{
  const double values[] = { (double)statistic->min, fp_statistic_get_mean (statistic),
                            (double)statistic->max, fp_statistic_get_deviation (statistic) };

  table->row++;
  add_cell (table, 0, heading, TRUE);
  for (int i = 0; i < (int)G_N_ELEMENTS (values); i++)
    {
      g_autofree char *text = fp_format_duration (values[i]);
      add_cell (table, i + 1, text, FALSE);
    }
}

static void
add_statistics (GtkBox *box, const FpCallTree *tree, FpNodeId node)
{
  const char *const columns[]
      = { _ ("Per call"), _ ("Min"), _ ("Mean"), _ ("Max"), _ ("Deviation") };
  const char *const rows[FP_N_CALL_TIMES] = { _ ("Duration"), _ ("Self"), _ ("CPU") };
  Table table = { NULL };

  for (FpCallTime time = 0; time < FP_N_CALL_TIMES; time++)
    {
      const FpStatistic *statistic = fp_call_tree_get_statistic (tree, node, time);

      /* Of one call, they would only repeat the totals. */
      if (statistic == NULL || statistic->count < 2)
        continue;
      if (table.grid == NULL)
        {
          table = add_table (box);
          for (int i = 0; i < (int)G_N_ELEMENTS (columns); i++)
            add_cell (&table, i, columns[i], TRUE);
        }
      add_statistic (&table, rows[time], statistic);
    }
}

static const char *
get_subtitle (const FpCallTree *tree, FpNodeId id)
{
  const FpNode *node = &fp_call_tree_get_nodes (tree)[id];

  switch (node->kind)
    {
    case FP_NODE_FUNCTION:
      return fp_call_tree_get_function (tree, id)->binary;
    case FP_NODE_STATE:
      return _ ("Thread state");
    case FP_NODE_THREAD:
      return _ ("Thread");
    case FP_NODE_PROCESS:
      return _ ("Process");
    default:
      return "";
    }
}

GtkWidget *
fp_flame_tooltip_new (const FpFlameLayout *layout, FpNodeId node)
{
  const FpCallTree *tree = fp_flame_layout_get_tree (layout);
  g_autofree char *subtitle = fp_text_sanitize (get_subtitle (tree, node), -1);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 2));

  gtk_box_append (box, create_title (fp_node_get_label (tree, node), "heading"));
  if (*subtitle != '\0')
    gtk_box_append (box, create_title (subtitle, "dim-label"));
  if (fp_flame_layout_get_comparison (layout) != NULL)
    {
      gtk_box_append (box, fp_change_grid_new (fp_flame_layout_get_comparison (layout), node));
      return GTK_WIDGET (box);
    }
  add_totals (box, layout, node);
  add_statistics (box, tree, node);
  if (fp_call_tree_get_nodes (tree)[node].is_estimate)
    gtk_box_append (box, create_title (_ ("≈ An estimate: the profile has calls, but no whole "
                                          "stacks. The Functions page is exact."),
                                       "dim-label"));
  return GTK_WIDGET (box);
}

char *
fp_flame_summarize (const FpFlameLayout *layout, FpNodeId node)
{
  const FpCallTree *tree = fp_flame_layout_get_tree (layout);
  g_autofree char *name = fp_text_shorten (fp_node_get_label (tree, node), FP_MAX_NAME);
  g_autofree char *value = fp_flame_layout_format_value (layout, node);
  g_autofree char *share = fp_format_share ((double)fp_flame_layout_get_frame (layout, node)->width
                                            / (double)fp_flame_layout_get_total (layout));

  /* Translators: a frame's name, its value, its share of the graph and its row. */
  return g_strdup_printf (_ ("%s: %s, %s, at depth %u"), name, value, share,
                          fp_call_tree_get_nodes (tree)[node].depth);
}
