#include "config.h"

#include "app/pages/functions/fp-function-cells.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "symbols/fp-short-name.h"
#include "widgets/flame/fp-flame-tooltip.h"
#include "widgets/fp-cost-cell.h"
#include "widgets/fp-lists.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAME_CHARS 8
#define BINARY_CHARS 14
#define MAX_TOOLTIP_CHARS 1000
#define MEMBER_INDENT 22

static GtkWidget *
new_label (const char *style, double xalign, int n_chars)
{
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "xalign", xalign, "single-line-mode", TRUE, NULL);

  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  if (n_chars > 0)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", n_chars,
                  "max-width-chars", n_chars, NULL);
  return label;
}

/* An arrow for a group, the name, and a note. */
static GtkWidget *
new_name_cell (void)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkWidget *name = new_label (NULL, 0, NAME_CHARS);

  gtk_widget_set_hexpand (name, TRUE);
  gtk_box_append (box, g_object_new (GTK_TYPE_IMAGE, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (box, name);
  gtk_box_append (box, new_label ("note", 1, 0));
  gtk_widget_add_css_class (gtk_widget_get_last_child (GTK_WIDGET (box)), "dim-label");
  return GTK_WIDGET (box);
}

GtkWidget *
fp_function_cell_new (FpColumn column)
{
  if (column == FP_COLUMN_NAME)
    return new_name_cell ();
  if (column == FP_COLUMN_BINARY)
    return new_label ("dim-label", 0, BINARY_CHARS);
  return column < FP_COLUMN_CALLS ? g_object_new (FP_TYPE_COST_CELL, NULL)
                                  : new_label ("numeric", 1, 0);
}

static char *
get_note (const FpTableRow *row)
{
  const guint32 cycle = row->function != NULL && row->group == FP_NONE
                            ? fp_profile_get_cycle (row->profile, row->row)
                            : FP_NONE;

  if (row->function == NULL)
    return g_strdup_printf (ngettext ("%'u function", "%'u functions", row->n_members),
                            row->n_members);
  return cycle != FP_NONE ? g_strdup_printf (_ ("cycle %u"), cycle + 1) : g_strdup ("");
}

static void
fill_name (GtkWidget *cell, const FpTableRow *row, gboolean shortens_templates)
{
  GtkWidget *arrow = gtk_widget_get_first_child (cell);
  GtkWidget *label = gtk_widget_get_next_sibling (arrow);
  GtkWidget *note = gtk_widget_get_last_child (cell);
  const gboolean is_group = row->function == NULL;
  g_autofree char *name = is_group             ? g_path_get_basename (row->name)
                          : shortens_templates ? fp_shorten_templates (row->name)
                                               : g_strdup (row->name);
  g_autofree char *start
      = g_utf8_substring (row->name, 0, MIN (g_utf8_strlen (row->name, -1), MAX_TOOLTIP_CHARS));
  g_autofree char *hint = is_group || *row->function->file == '\0'
                              ? g_strdup (start)
                              : g_strjoin ("\n", start, row->function->file, NULL);

  gtk_widget_set_visible (arrow, is_group);
  gtk_image_set_from_icon_name (GTK_IMAGE (arrow),
                                row->is_open ? "pan-down-symbolic" : "pan-end-symbolic");
  fp_flame_label_set_name (GTK_LABEL (label), name);
  gtk_widget_set_css_classes (label, (const char *[]){ is_group ? "group" : NULL, NULL });
  gtk_widget_set_margin_start (label, !is_group && row->group != FP_NONE ? MEMBER_INDENT : 0);
  fp_label_take_text (GTK_LABEL (note), get_note (row));
  gtk_widget_set_visible (note, *gtk_label_get_text (GTK_LABEL (note)) != '\0');
  fp_cell_set_tooltip (cell, hint);
  fp_list_name_row (cell, gtk_label_get_text (GTK_LABEL (label)));
}

static void
fill_cost (FpCostCell *cell, const FpFunctionTable *table, const FpMetric *metric, FpValue value)
{
  const double whole
      = fp_metric_evaluate (metric, fp_profile_get_sum (table->spec->profile)).number;
  g_autofree char *text = fp_metric_format (metric, value);

  fp_cost_cell_set (cell, text, fp_metric_is_ratio (metric) ? NAN : value.number / whole);
}

void
fp_function_cell_fill (GtkWidget *cell,
                       const FpFunctionTable *table,
                       guint position,
                       FpColumn column,
                       gboolean shortens_templates)
{
  const FpTableRow *row = &table->rows.data[position];
  const FpMetric *metric = fp_function_table_get_metric (table, column);
  const FpValue value = fp_function_table_get_value (table, row, column);
  const char *binary = row->function != NULL ? row->function->binary : "";

  if (column == FP_COLUMN_NAME)
    fill_name (cell, row, shortens_templates);
  else if (column == FP_COLUMN_BINARY)
    {
      fp_label_take_text (GTK_LABEL (cell),
                          *binary != '\0' ? g_path_get_basename (binary) : g_strdup (""));
      fp_cell_set_tooltip (cell, binary);
    }
  else if (metric != NULL)
    fill_cost (FP_COST_CELL (cell), table, metric, value);
  else if (column >= FP_COLUMN_CALLS)
    fp_label_take_text (GTK_LABEL (cell), value.kind == FP_VALUE_UNKNOWN ? g_strdup ("—")
                                          : column == FP_COLUMN_CALLS
                                              ? fp_format_count (value.mantissa)
                                              : fp_format_duration (value.number));
}
