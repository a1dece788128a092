#include "config.h"

#include "app/pages/flame/fp-details.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "paint/fp-names.h"
#include "widgets/fp-change-grid.h"
#include "widgets/fp-figures.h"
#include "widgets/fp-state-bar.h"

#include <glib/gi18n.h>

#define NO_VALUE "—"

enum
{
  COLUMN_HEADING,
  COLUMN_MIN,
  COLUMN_MEAN,
  COLUMN_MAX,
  COLUMN_DEVIATION,
  N_COLUMNS
};

struct _FpDetails
{
  GtkBox parent_instance;
  GtkLabel *name;
  GtkLabel *place;
  GtkLabel *brief; /* stands in for the figures while they are folded */
  GtkButton *fold;
  GtkWidget *figures;
  gboolean is_short;
  guint refit_source;
  GtkLabel *total;
  GtkLabel *total_share;
  GtkLabel *self_value;
  GtkLabel *self_share;
  GtkLabel *calls;
  GtkGrid *statistics;
  FpStateBar *states;
  GtkWidget *change; /* or NULL */
  GtkLabel *cells[FP_N_CALL_TIMES][N_COLUMNS];
};

G_DEFINE_FINAL_TYPE (FpDetails, fp_details, GTK_TYPE_BOX)

/* "libc.so.6 · malloc.c:3281", with whole paths unless `brief`. */
static char *
describe_place (const FpFunction *function, gboolean brief)
{
  g_autofree char *binary
      = brief ? g_path_get_basename (function->binary) : g_strdup (function->binary);
  g_autofree char *file = brief ? g_path_get_basename (function->file) : g_strdup (function->file);
  g_autoptr (GString) text = g_string_new (*function->binary != '\0' ? binary : "");

  if (*function->file != '\0')
    {
      g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", file);
      if (function->line > 0)
        g_string_append_printf (text, ":%u", function->line);
    }

  g_autofree char *place = fp_text_shorten (text->str, FP_MAX_SENTENCE);
  return fp_text_sanitize (place, -1);
}

static void
show_cost (const FpMetric *metric,
           const gint64 *costs,
           const gint64 *whole,
           GtkLabel *value_label,
           GtkLabel *share_label)
{
  const FpValue value = fp_metric_evaluate (metric, costs);
  const double share = value.number / fp_metric_evaluate (metric, whole).number;

  fp_label_take_text (value_label, fp_metric_format (metric, value));
  fp_label_take_text (share_label, isfinite (share) && !fp_metric_is_ratio (metric)
                                       ? fp_format_share (share)
                                       : g_strdup (""));
}

static void
show_statistic (GtkLabel *const *row, const FpStatistic *statistic)
{
  const double values[N_COLUMNS] = {
    [COLUMN_MIN] = statistic != NULL ? (double)statistic->min : NAN,
    [COLUMN_MEAN] = statistic != NULL ? fp_statistic_get_mean (statistic) : NAN,
    [COLUMN_MAX] = statistic != NULL ? (double)statistic->max : NAN,
    [COLUMN_DEVIATION] = statistic != NULL ? fp_statistic_get_deviation (statistic) : NAN,
  };

  for (guint column = COLUMN_MIN; column < N_COLUMNS; column++)
    fp_label_take_text (row[column], isnan (values[column]) ? g_strdup (NO_VALUE)
                                                            : fp_format_duration (values[column]));
}

static void
show_name (FpDetails *self, const FpCallTree *tree, FpNodeId node)
{
  const FpFunction *function = fp_call_tree_get_function (tree, node);
  g_autofree char *short_name = fp_text_shorten (fp_node_get_label (tree, node), FP_MAX_NAME);
  g_autofree char *name = fp_text_sanitize (short_name, -1);
  g_autofree char *whole_place = function != NULL ? describe_place (function, FALSE) : NULL;

  gtk_label_set_text (self->name, name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), name);
  fp_label_take_text (
      self->place,
      function != NULL
          ? describe_place (function, TRUE)
          : g_strdup (node == FP_ROOT_NODE ? _ ("Select a frame to see its calls") : ""));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->place), whole_place);
}

static void
show_costs (FpDetails *self, const FpCallTree *tree, FpNodeId node, const FpMetric *metric)
{
  const gint64 *whole = fp_call_tree_get_total (tree, FP_ROOT_NODE);
  const gint64 calls
      = fp_call_tree_get_function (tree, node) != NULL ? fp_call_tree_get_calls (tree, node) : -1;

  show_cost (metric, fp_call_tree_get_total (tree, node), whole, self->total, self->total_share);
  show_cost (metric, fp_call_tree_get_self (tree, node), whole, self->self_value, self->self_share);
  if (fp_call_tree_get_nodes (tree)[node].is_estimate)
    {
      fp_label_take_text (self->total, g_strconcat ("≈ ", gtk_label_get_text (self->total), NULL));
      fp_label_take_text (self->self_value,
                          g_strconcat ("≈ ", gtk_label_get_text (self->self_value), NULL));
    }
  fp_label_take_text (self->brief, g_strjoin ("  ", gtk_label_get_text (self->total),
                                              gtk_label_get_text (self->total_share), NULL));
  fp_label_take_text (self->calls, calls >= 0 ? fp_format_count (calls) : g_strdup (NO_VALUE));
}

static void
show_statistics (FpDetails *self, const FpCallTree *tree, FpNodeId node)
{
  const FpRecording *recording = fp_call_tree_get_recording (tree);

  gtk_widget_set_visible (GTK_WIDGET (self->statistics), recording->has_calls);
  for (guint time = 0; time < FP_N_CALL_TIMES; time++)
    show_statistic (self->cells[time], fp_call_tree_get_statistic (tree, node, time));
  for (guint column = COLUMN_MIN; column < N_COLUMNS; column++)
    {
      GtkLabel *cell = self->cells[FP_CALL_CPU][column];

      if (!recording->has_states)
        gtk_label_set_text (cell, _ ("unknown"));
      gtk_widget_set_tooltip_text (
          GTK_WIDGET (cell), recording->has_states ? NULL : _ ("CPU time needs a kernel trace"));
    }
}

void
fp_details_show_node (FpDetails *self,
                      const FpCallTree *tree,
                      FpNodeId node,
                      const FpMetric *metric)
{
  const gint64 *state_times = fp_call_tree_get_state_times (tree, node);

  show_name (self, tree, node);
  show_costs (self, tree, node, metric);
  show_statistics (self, tree, node);
  gtk_widget_set_visible (GTK_WIDGET (self->states), state_times != NULL);
  fp_state_bar_set_times (self->states, state_times);
}

void
fp_details_show_change (FpDetails *self, const FpComparison *comparison, FpNodeId node)
{
  GtkWidget *totals = gtk_widget_get_parent (GTK_WIDGET (self->total));
  GtkBox *figures = GTK_BOX (gtk_widget_get_parent (totals));

  if (self->change != NULL)
    gtk_box_remove (figures, g_steal_pointer (&self->change));
  gtk_widget_set_visible (totals, comparison == NULL);
  if (comparison == NULL)
    return;
  self->change = fp_change_grid_new (comparison, node);
  gtk_box_prepend (figures, self->change);
  gtk_widget_set_visible (GTK_WIDGET (self->statistics), FALSE);
}

static void
show_column (FpDetails *self, int column, gboolean visible)
{
  for (int row = 0; row <= FP_N_CALL_TIMES; row++)
    gtk_widget_set_visible (gtk_grid_get_child_at (self->statistics, column, row), visible);
}

/* The statistics of least use give way before anything has to scroll. */
static void
refit (gpointer data)
{
  static const int spare[] = { COLUMN_DEVIATION, COLUMN_MIN, COLUMN_MAX, COLUMN_MEAN };
  FpDetails *self = data;
  GtkWidget *content = gtk_widget_get_parent (GTK_WIDGET (self->statistics));
  int needed;

  self->refit_source = 0;
  show_column (self, COLUMN_HEADING, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (spare); i++)
    show_column (self, spare[i], TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (spare); i++)
    {
      gtk_widget_measure (content, GTK_ORIENTATION_HORIZONTAL, -1, &needed, NULL, NULL, NULL);
      show_column (self, spare[i], needed <= gtk_widget_get_width (self->figures));
    }
  show_column (self, COLUMN_HEADING,
               gtk_widget_get_visible (GTK_WIDGET (self->cells[0][COLUMN_MEAN])));
}

/* Widgets cannot be shown or hidden during allocation. */
static void
queue_refit (FpDetails *self)
{
  if (self->refit_source == 0)
    self->refit_source = g_idle_add_once (refit, self);
}

static void
set_folded (FpDetails *self, gboolean folded)
{
  gtk_widget_set_visible (self->figures, !folded);
  gtk_widget_set_visible (GTK_WIDGET (self->brief), folded);
  gtk_button_set_icon_name (self->fold, folded ? "pan-up-symbolic" : "pan-down-symbolic");
  fp_widget_set_hint (GTK_WIDGET (self->fold), folded ? _ ("Show Details") : _ ("Hide Details"));
}

static void
toggle_fold (FpDetails *self)
{
  set_folded (self, gtk_widget_get_visible (self->figures));
}

/* The user's choice stands until the window becomes short, or stops being so. */
static void
follow_window (FpDetails *self, GParamSpec *pspec, GtkWidget *window)
{
  const gboolean is_short = gtk_widget_has_css_class (window, FP_SHORT_WINDOW);

  if (is_short != self->is_short)
    set_folded (self, is_short);
  self->is_short = is_short;
}

static void
fp_details_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fp_details_parent_class)->root (widget);
  g_signal_connect_object (gtk_widget_get_root (widget), "notify::css-classes",
                           G_CALLBACK (follow_window), widget, G_CONNECT_SWAPPED);
}

static void
fp_details_dispose (GObject *object)
{
  G_OBJECT_CLASS (fp_details_parent_class)->dispose (object);
  g_clear_handle_id (&FP_DETAILS (object)->refit_source, g_source_remove);
}

static void
fp_details_class_init (FpDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_details_dispose;
  widget_class->root = fp_details_root;
  g_type_ensure (FP_TYPE_STATE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-details.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpDetails, name);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, place);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, total);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, total_share);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, self_value);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, self_share);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, calls);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, statistics);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, states);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, brief);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, fold);
  gtk_widget_class_bind_template_child (widget_class, FpDetails, figures);
  gtk_widget_class_bind_template_callback (widget_class, toggle_fold);
}

static void
fp_details_init (FpDetails *self)
{
  const char *const columns[N_COLUMNS]
      = { _ ("Per call"), _ ("Min"), _ ("Mean"), _ ("Max"), _ ("Deviation") };
  const char *const times[FP_N_CALL_TIMES] = {
    [FP_CALL_DURATION] = _ ("Duration"), [FP_CALL_SELF] = _ ("Self"), [FP_CALL_CPU] = _ ("CPU")
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  set_folded (self, FALSE);
  g_signal_connect_object (
      gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->figures)), "changed",
      G_CALLBACK (queue_refit), self, G_CONNECT_SWAPPED);
  for (int column = 0; column < N_COLUMNS; column++)
    {
      fp_figures_add_heading (self->statistics, column, 0, columns[column]);
      for (int time = 0; time < FP_N_CALL_TIMES; time++)
        self->cells[time][column]
            = column == COLUMN_HEADING
                  ? fp_figures_add_heading (self->statistics, column, time + 1, times[time])
                  : fp_figures_add_value (self->statistics, column, time + 1, NO_VALUE);
    }
}
