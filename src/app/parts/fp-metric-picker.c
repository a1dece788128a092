#include "config.h"

#include "app/parts/fp-metric-picker.h"

#include "app/parts/fp-ui.h"
#include "app/state/fp-baseline.h"

#include <glib/gi18n.h>

#define LEAST_BUTTON_CHARS 10
#define BUTTON_CHARS 24

struct _FpMetricPicker
{
  AdwBin parent_instance;
  FpViewState *state;
  GtkDropDown *drop_down;
  char *none_label;   /* set if it picks the second type */
  GPtrArray *choices; /* the state's FpMetrics, and NULL for none */
  gboolean is_for_table;
  gboolean compares; /* and so offers ratios */
};

G_DEFINE_FINAL_TYPE (FpMetricPicker, fp_metric_picker, ADW_TYPE_BIN)

static void
on_selected (FpMetricPicker *self)
{
  const guint selected = gtk_drop_down_get_selected (self->drop_down);

  if (selected >= self->choices->len)
    return;

  FpMetric *metric = self->choices->pdata[selected];
  if (self->none_label != NULL || fp_metric_is_ratio (metric))
    fp_view_state_set_second_metric (self->state, metric);
  else
    {
      if (self->compares)
        fp_baseline_leave_ratio (self->state);
      fp_view_state_set_metric (self->state, metric);
    }
}

static void
list_choices (FpMetricPicker *self)
{
  const GPtrArray *metrics = fp_view_state_get_metrics (self->state);
  g_autoptr (GtkStringList) names
      = gtk_string_list_new ((const char *[]){ self->none_label, NULL });

  g_ptr_array_set_size (self->choices, 0);
  g_ptr_array_set_size (self->choices, self->none_label != NULL);
  for (guint i = 0; i < metrics->len; i++)
    {
      FpMetric *metric = metrics->pdata[i];

      if (self->none_label == NULL && !self->compares && fp_metric_is_ratio (metric))
        continue;
      g_ptr_array_add (self->choices, metric);
      gtk_string_list_append (names, metric->long_name);
    }
  gtk_drop_down_set_model (self->drop_down, G_LIST_MODEL (names));
}

static void
on_state_changed (FpMetricPicker *self, FpViewChange changes)
{
  const gboolean compared = self->compares;

  self->compares = self->is_for_table && fp_baseline_get_recording (self->state) != NULL;

  const FpMetric *chosen = self->none_label != NULL ? fp_view_state_get_second_metric (self->state)
                           : self->compares         ? fp_baseline_get_table_metric (self->state)
                                                    : fp_view_state_get_metric (self->state);
  guint index;

  g_signal_handlers_block_by_func (self->drop_down, on_selected, self);
  if (changes & FP_CHANGE_METRIC_LIST || self->compares != compared)
    list_choices (self);
  if (g_ptr_array_find (self->choices, chosen, &index))
    gtk_drop_down_set_selected (self->drop_down, index);
  g_signal_handlers_unblock_by_func (self->drop_down, on_selected, self);
}

void
fp_metric_picker_attach (FpMetricPicker *self, FpViewState *state)
{
  self->state = g_object_ref (state);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->drop_down, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  on_state_changed (self, FP_CHANGE_ALL);
}

void
fp_metric_picker_attach_for_table (FpMetricPicker *self, FpViewState *state)
{
  self->is_for_table = TRUE;
  fp_metric_picker_attach (self, state);
}

void
fp_metric_picker_attach_second (FpMetricPicker *self,
                                FpViewState *state,
                                const char *hint,
                                const char *none_label)
{
  self->none_label = g_strdup (none_label);
  fp_widget_set_hint (GTK_WIDGET (self->drop_down), hint);
  fp_metric_picker_attach (self, state);
}

static void
set_up_button_label (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "max-width-chars", BUTTON_CHARS, NULL);

  gtk_list_item_set_child (item, label);
}

static void
bind_button_label (GtkListItemFactory *factory, GtkListItem *item)
{
  const char *name = gtk_string_object_get_string (gtk_list_item_get_item (item));
  const gboolean is_long = g_utf8_strlen (name, -1) > LEAST_BUTTON_CHARS;

  g_object_set (gtk_list_item_get_child (item), "label", name, "ellipsize",
                is_long ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, "width-chars",
                is_long ? LEAST_BUTTON_CHARS : -1, NULL);
}

static void
fp_metric_picker_finalize (GObject *object)
{
  FpMetricPicker *self = FP_METRIC_PICKER (object);

  g_clear_object (&self->state);
  g_ptr_array_unref (self->choices);
  g_free (self->none_label);
  G_OBJECT_CLASS (fp_metric_picker_parent_class)->finalize (object);
}

static void
fp_metric_picker_class_init (FpMetricPickerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fp_metric_picker_finalize;
}

static void
fp_metric_picker_init (FpMetricPicker *self)
{
  g_autoptr (GtkListItemFactory) shortening = gtk_signal_list_item_factory_new ();

  self->choices = g_ptr_array_new ();
  self->drop_down = GTK_DROP_DOWN (gtk_drop_down_new (NULL, NULL));

  /* A long name is cut short in the button, and whole in the list. */
  g_signal_connect (shortening, "setup", G_CALLBACK (set_up_button_label), NULL);
  g_signal_connect (shortening, "bind", G_CALLBACK (bind_button_label), NULL);
  gtk_drop_down_set_list_factory (self->drop_down, gtk_drop_down_get_factory (self->drop_down));
  gtk_drop_down_set_factory (self->drop_down, shortening);
  fp_widget_set_hint (GTK_WIDGET (self->drop_down), _ ("Event Type"));
  fp_drop_down_name_button (self->drop_down);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->drop_down));
}
