#include "config.h"

#include "app/parts/fp-search-bar.h"

#include "app/parts/fp-ui.h"

struct _FpSearchBar
{
  AdwBin parent_instance;
  FpViewState *state;
  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkToggleButton *regex;
};

G_DEFINE_FINAL_TYPE (FpSearchBar, fp_search_bar, ADW_TYPE_BIN)

static guint closed_signal;

static void
apply_search (FpSearchBar *self)
{
  fp_view_state_set_search (self->state, gtk_editable_get_text (self->entry),
                            gtk_toggle_button_get_active (self->regex));
}

static void
on_activate (FpSearchBar *self)
{
  apply_search (self);
  fp_view_state_step_search (self->state, 1);
}

static void
on_mode_changed (FpSearchBar *self)
{
  if (!gtk_search_bar_get_search_mode (self->bar))
    g_signal_emit (self, closed_signal, 0);
}

void
fp_search_bar_attach (FpSearchBar *self, FpViewState *state, GtkToggleButton *toggle)
{
  self->state = g_object_ref (state);
  g_object_bind_property (toggle, "active", self->bar, "search-mode-enabled",
                          G_BINDING_BIDIRECTIONAL);
}

void
fp_search_bar_start (FpSearchBar *self)
{
  gtk_search_bar_set_search_mode (self->bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

static void
fp_search_bar_finalize (GObject *object)
{
  g_clear_object (&FP_SEARCH_BAR (object)->state);
  G_OBJECT_CLASS (fp_search_bar_parent_class)->finalize (object);
}

static void
fp_search_bar_class_init (FpSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fp_search_bar_finalize;
  closed_signal = g_signal_new ("closed", FP_TYPE_SEARCH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-search-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpSearchBar, bar);
  gtk_widget_class_bind_template_child (widget_class, FpSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, FpSearchBar, regex);
  gtk_widget_class_bind_template_callback (widget_class, apply_search);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_mode_changed);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK,
                                       "win.previous-match", NULL);
}

static void
fp_search_bar_init (FpSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);
  /* The entry is hidden for the first frames of a slide, and what is typed then would be lost. */
  gtk_revealer_set_transition_duration (
      GTK_REVEALER (gtk_widget_get_first_child (GTK_WIDGET (self->bar))), 0);
}
