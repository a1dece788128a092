#include "config.h"

#include "app/pages/flame/fp-filter-chips.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "paint/fp-names.h"

#include <glib/gi18n.h>

struct _FpFilterChips
{
  AdwBin parent_instance;
  GtkWidget *box;
};

G_DEFINE_FINAL_TYPE (FpFilterChips, fp_filter_chips, ADW_TYPE_BIN)

static guint changed_signal;

static const FpFilter *
get_filter (GtkWidget *chip)
{
  return g_object_get_data (G_OBJECT (chip), "filter");
}

static void
announce (FpFilterChips *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), gtk_widget_get_first_child (self->box) != NULL);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_chip_clicked (FpFilterChips *self, GtkWidget *chip)
{
  gtk_box_remove (GTK_BOX (self->box), chip);
  announce (self);
}

static GtkWidget *
create_chip (const FpFilter *filter, const char *name)
{
  g_autofree char *short_name = fp_text_shorten (name, FP_MAX_NAME);
  g_autofree char *safe_name = fp_text_sanitize (short_name, -1);
  g_autofree char *text = filter->kind == FP_FILTER_FOCUS
                              ? g_strdup_printf (_ ("Focus: %s"), safe_name)
                              : g_strdup_printf (_ ("Hidden: %s"), safe_name);
  g_autofree char *hint = g_strdup_printf (_ ("Remove “%s”"), text);
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4));
  GtkWidget *chip = g_object_new (GTK_TYPE_BUTTON, "child", content, NULL);

  gtk_box_append (content, g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize",
                                         PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 36, NULL));
  gtk_box_append (content, gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip, "chip");
  fp_widget_set_hint (chip, hint);
  g_object_set_data_full (G_OBJECT (chip), "filter", g_memdup2 (filter, sizeof *filter), g_free);
  return chip;
}

static gboolean
replaces (const FpFilter *filter, const FpFilter *other)
{
  return filter->kind == other->kind
         && (filter->kind == FP_FILTER_FOCUS
             || (filter->function == other->function && filter->binary == other->binary));
}

void
fp_filter_chips_add (FpFilterChips *self, const FpFilter *filter, const char *name)
{
  GtkWidget *chip = create_chip (filter, name);
  GtkWidget *old = gtk_widget_get_first_child (self->box);

  while (old != NULL && !replaces (filter, get_filter (old)))
    old = gtk_widget_get_next_sibling (old);
  if (old != NULL)
    gtk_box_remove (GTK_BOX (self->box), old);
  g_signal_connect_swapped (chip, "clicked", G_CALLBACK (on_chip_clicked), self);
  gtk_box_append (GTK_BOX (self->box), chip);
  announce (self);
}

void
fp_filter_chips_clear (FpFilterChips *self)
{
  while (gtk_widget_get_first_child (self->box) != NULL)
    gtk_box_remove (GTK_BOX (self->box), gtk_widget_get_first_child (self->box));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

GArray *
fp_filter_chips_list (FpFilterChips *self)
{
  GArray *filters = g_array_new (FALSE, FALSE, sizeof (FpFilter));

  for (GtkWidget *chip = gtk_widget_get_first_child (self->box); chip != NULL;
       chip = gtk_widget_get_next_sibling (chip))
    g_array_append_vals (filters, get_filter (chip), 1);
  return filters;
}

static void
fp_filter_chips_class_init (FpFilterChipsClass *klass)
{
  changed_signal = g_signal_new ("changed", FP_TYPE_FILTER_CHIPS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
fp_filter_chips_init (FpFilterChips *self)
{
  GtkWidget *viewport;

  self->box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  viewport = g_object_new (GTK_TYPE_VIEWPORT, "child", self->box, "hscroll-policy",
                           GTK_SCROLL_NATURAL, "scroll-to-focus", TRUE, NULL);
  gtk_widget_add_css_class (self->box, "chips");
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport,
                                                   "vscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
