#include "config.h"

#include "app/fp-metric-picker.h"

#include "app/fp-ui.h"
#include "base/fp-text.h"

#include <glib/gi18n.h>

struct _FpMetricPicker
{
  AdwBin parent_instance;
  FpViewState *state;
  GtkDropDown *drop_down;
};

G_DEFINE_FINAL_TYPE (FpMetricPicker, fp_metric_picker, ADW_TYPE_BIN)

static void
on_selected (FpMetricPicker *self)
{
  const GPtrArray *metrics = fp_view_state_get_metrics (self->state);
  const guint selected = gtk_drop_down_get_selected (self->drop_down);

  if (selected < metrics->len)
    fp_view_state_set_metric (self->state, metrics->pdata[selected]);
}

static void
list_metrics (FpMetricPicker *self, const GPtrArray *metrics)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (guint i = 0; i < metrics->len; i++)
    {
      const FpMetric *metric = metrics->pdata[i];
      gtk_string_list_take (names, fp_text_sanitize (metric->long_name, -1));
    }
  gtk_drop_down_set_model (self->drop_down, G_LIST_MODEL (names));
}

static void
on_state_changed (FpMetricPicker *self, FpViewChange changes)
{
  GPtrArray *metrics = fp_view_state_get_metrics (self->state);
  guint index;

  g_signal_handlers_block_by_func (self->drop_down, on_selected, self);
  if (changes & FP_CHANGE_METRIC_LIST)
    list_metrics (self, metrics);
  if (g_ptr_array_find (metrics, fp_view_state_get_metric (self->state), &index))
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

static void
fp_metric_picker_finalize (GObject *object)
{
  g_clear_object (&FP_METRIC_PICKER (object)->state);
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
  self->drop_down = GTK_DROP_DOWN (gtk_drop_down_new (NULL, NULL));
  fp_widget_set_hint (GTK_WIDGET (self->drop_down), _ ("Event Type"));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->drop_down));
}
