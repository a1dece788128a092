#include "config.h"

#include "app/event-types/fp-event-row.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "paint/fp-cost-bar.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

struct _FpEventRow
{
  GtkListBoxRow parent_instance;
  const FpEventType *type;
  const FpTypeCosts *costs;

  GtkLabel *long_name;
  GtkLabel *name;
  GtkLabel *total;
  GtkLabel *own;
  GtkLabel *remark;
  GtkDrawingArea *bar;
};

G_DEFINE_FINAL_TYPE (FpEventRow, fp_event_row, GTK_TYPE_LIST_BOX_ROW)

static void
draw_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const FpEventRow *self = data;

  if (self->costs != NULL)
    fp_cost_bar_paint (self->type->metric, self->costs->total, self->costs->whole,
                       fp_theme_get_palette (), cr, &(cairo_rectangle_t){ 0, 0, width, height });
}

static char *
format_value (const FpMetric *metric, const gint64 *costs)
{
  return fp_metric_format (metric, fp_metric_evaluate (metric, costs));
}

static char *
describe_shares (const FpMetric *metric, const FpTypeCosts *costs)
{
  const double total = fp_metric_evaluate (metric, costs->total).number;
  GString *text = g_string_new (metric->long_name);

  for (guint i = 0;
       isnormal (total) && metric->numerator.n_terms > 1 && i < metric->numerator.n_terms; i++)
    {
      g_autofree char *share
          = fp_format_share (fp_metric_get_part (metric, i, costs->total) / total);
      g_string_append_printf (text, "\n%s\t%s", share,
                              costs->recording->types.data[metric->numerator.terms[i].type].name);
    }
  return g_string_free (text, FALSE);
}

void
fp_event_row_show (FpEventRow *self, const FpEventType *type, const FpTypeCosts *costs)
{
  const gboolean has_values = type->metric != NULL && costs != NULL;
  const gboolean has_bar = type->metric != NULL && !fp_metric_is_ratio (type->metric);
  g_autofree char *own
      = has_values && costs->self != NULL ? format_value (type->metric, costs->self) : NULL;
  g_autofree char *shares = has_values ? describe_shares (type->metric, costs) : NULL;

  self->type = type;
  self->costs = costs;
  gtk_label_set_text (self->long_name, type->long_name);
  gtk_label_set_text (self->name, g_str_equal (type->name, type->long_name) ? "" : type->name);
  fp_label_take_text (self->total,
                      has_values ? format_value (type->metric, costs->total) : g_strdup ("—"));
  /* Translators: a function's value without that of its callees. */
  fp_label_take_text (self->own,
                      /* Translators: a function's cost without that of its callees */
                      own != NULL ? g_strdup_printf (_ ("self %s"), own) : g_strdup (""));
  gtk_label_set_text (self->remark, has_bar                 ? ""
                                    : type->problem != NULL ? type->problem
                                                            : type->normalized);
  gtk_widget_set_visible (GTK_WIDGET (self->own), own != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->remark), !has_bar);
  gtk_widget_set_visible (GTK_WIDGET (self->bar), has_bar);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), shares);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  type->long_name, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self->bar));
}

const FpEventType *
fp_event_row_get_event_type (FpEventRow *self)
{
  return self->type;
}

static void
fp_event_row_class_init (FpEventRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-event-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpEventRow, long_name);
  gtk_widget_class_bind_template_child (widget_class, FpEventRow, name);
  gtk_widget_class_bind_template_child (widget_class, FpEventRow, total);
  gtk_widget_class_bind_template_child (widget_class, FpEventRow, own);
  gtk_widget_class_bind_template_child (widget_class, FpEventRow, remark);
  gtk_widget_class_bind_template_child (widget_class, FpEventRow, bar);
}

static void
fp_event_row_init (FpEventRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->bar, draw_bar, self, NULL);
}
