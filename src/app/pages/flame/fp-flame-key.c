#include "config.h"

#include "app/pages/flame/fp-flame-key.h"
#include "app/parts/fp-ui.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

#define TITLE_MARGIN 8

struct _FpFlameKey
{
  GtkBox parent_instance;
  FpLegend *legend;
  GtkWidget *area;
  GtkWidget *notes;
};

G_DEFINE_FINAL_TYPE (FpFlameKey, fp_flame_key, GTK_TYPE_BOX)

static void
draw_legend (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const FpFlameKey *self = data;
  FpLabelCache *labels = fp_theme_get_labels (self->area, NULL);

  fp_legend_paint (self->legend, fp_theme_get_palette (), labels, cr,
                   &(cairo_rectangle_t){ 0, 0, width, height });
}

static void
show_legend (FpFlameKey *self, FpLegend *legend)
{
  g_clear_pointer (&self->legend, fp_legend_free);
  self->legend = legend;
  gtk_widget_set_visible (self->area, legend != NULL);
  if (legend == NULL)
    return;

  /* Translators: an event type and two of its values */
  g_autofree char *text = g_strdup_printf (_ ("Colors show %s, from %s to %s"), legend->title,
                                           legend->low_label, legend->high_label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                  -1);
  gtk_widget_queue_draw (self->area);
}

static void
note_absent (GString *notes, const FpEventTypes *types, const FpMetric *metric)
{
  const FpEventType *type = metric != NULL ? fp_event_types_find (types, metric->name) : NULL;
  g_autofree char *note = type != NULL ? fp_event_type_describe_absent (type) : NULL;

  if (note != NULL && strstr (notes->str, note) == NULL)
    g_string_append_printf (notes, "%s ", note);
}

void
fp_flame_key_show (FpFlameKey *self, const FpFlameLayout *layout, const FpEventTypes *types)
{
  g_autoptr (GString) notes = g_string_new (NULL);

  if (layout != NULL)
    {
      /* A graph that is on show says so itself. */
      if (fp_flame_layout_has_negative (layout) && fp_flame_layout_get_total (layout) == 0)
        g_string_append_printf (notes, "%s ", _ ("The values are negative, and so have no width."));
      if (fp_flame_layout_get_comparison (layout) != NULL
          && fp_flame_layout_get_comparison (layout)->is_disjoint)
        g_string_append_printf (
            notes, "%s ",
            _ ("No stack is in both. If the threads are named differently, choose All Together."));
      note_absent (notes, types, fp_flame_layout_get_metric (layout));
      note_absent (notes, types, fp_flame_layout_get_color_metric (layout));
    }
  show_legend (self, layout != NULL ? fp_flame_layout_create_legend (layout) : NULL);
  /* The picker beside the key names the type. */
  if (self->legend != NULL && fp_flame_layout_get_color_metric (layout) != NULL)
    g_clear_pointer (&self->legend->title, g_free);
  gtk_widget_set_margin_start (
      GTK_WIDGET (self), self->legend != NULL && self->legend->title != NULL ? TITLE_MARGIN : 0);
  gtk_label_set_text (GTK_LABEL (self->notes), g_strchomp (notes->str));
  gtk_widget_set_visible (self->notes, notes->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self), notes->len > 0 || self->legend != NULL);
}

static void
fp_flame_key_finalize (GObject *object)
{
  g_clear_pointer (&FP_FLAME_KEY (object)->legend, fp_legend_free);
  G_OBJECT_CLASS (fp_flame_key_parent_class)->finalize (object);
}

static void
fp_flame_key_class_init (FpFlameKeyClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fp_flame_key_finalize;
}

static void
fp_flame_key_init (FpFlameKey *self)
{
  self->area
      = g_object_new (GTK_TYPE_DRAWING_AREA, "css-classes", (const char *[]){ "legend", NULL },
                      "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  self->notes = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                              PANGO_WRAP_WORD_CHAR, "lines", 3, "width-chars", FP_ELLIPSIS_CHARS,
                              "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_legend, self, NULL);
  fp_theme_watch (self->area, G_CALLBACK (gtk_widget_queue_draw));
  gtk_widget_add_css_class (self->notes, "warning");
  gtk_box_append (GTK_BOX (self), self->notes);
  gtk_box_append (GTK_BOX (self), self->area);
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
}
