#include "config.h"

#include "widgets/flame/fp-flame-bar.h"

#include "base/fp-text.h"
#include "paint/fp-names.h"
#include "widgets/flame/fp-flame-tooltip.h"

#include <glib/gi18n-lib.h>

/* The root, and the last few frames of the path to the zoom. */
#define N_CRUMBS 7
#define CRUMB_WIDTH_CHARS 28

typedef struct
{
  GtkWidget *separator;
  GtkWidget *button;
  GtkWidget *label;
} Crumb;

struct _FpFlameBar
{
  GtkBox parent_instance;

  Crumb crumbs[N_CRUMBS];
  GtkWidget *negative_note;
  GtkWidget *matches;
  GtkWidget *count;
};

G_DEFINE_FINAL_TYPE (FpFlameBar, fp_flame_bar, GTK_TYPE_BOX)

static void
show_crumb (const Crumb *crumb, const char *name, FpNodeId node, gboolean is_current)
{
  gtk_widget_set_visible (crumb->button, name != NULL);
  gtk_widget_set_visible (crumb->separator, name != NULL && node != FP_ROOT_NODE);
  if (name == NULL)
    return;
  fp_flame_label_set_name (GTK_LABEL (crumb->label), name);
  gtk_widget_set_css_classes (crumb->label,
                              (const char *[]){ is_current ? "heading" : "body", NULL });
  gtk_widget_set_tooltip_text (crumb->button, gtk_label_get_text (GTK_LABEL (crumb->label)));
  gtk_actionable_set_action_target (GTK_ACTIONABLE (crumb->button), "u", node);
}

void
fp_flame_bar_show_zoom (FpFlameBar *self, const FpFlameLayout *layout, FpNodeId root)
{
  const FpCallTree *tree = layout != NULL ? fp_flame_layout_get_tree (layout) : NULL;
  FpNodeId node = root;

  for (int i = N_CRUMBS - 1; i > 0; i--)
    if (tree == NULL || node == FP_ROOT_NODE)
      show_crumb (&self->crumbs[i], NULL, node, FALSE);
    else
      {
        const FpNodeId parent = fp_call_tree_get_nodes (tree)[node].parent;
        const gboolean hides_more = i == 1 && parent != FP_ROOT_NODE;
        show_crumb (&self->crumbs[i], hides_more ? "…" : fp_node_get_label (tree, node), node,
                    node == root);
        node = parent;
      }
  show_crumb (&self->crumbs[0], tree != NULL ? fp_node_get_label (tree, FP_ROOT_NODE) : NULL,
              FP_ROOT_NODE, root == FP_ROOT_NODE);
  gtk_widget_set_visible (self->negative_note,
                          layout != NULL && fp_flame_layout_has_negative (layout));
}

static char *
format_matches (const FpFlameSearch *search, guint32 current)
{
  const guint32 n_matches = fp_flame_search_get_n_matches (search);
  g_autofree char *count = fp_format_count (n_matches);
  g_autofree char *index = fp_format_count ((gint64)current + 1);
  g_autofree char *share = fp_format_share (fp_flame_search_get_share (search));

  if (n_matches == 0)
    return g_strdup (_ ("No matches"));
  if (current != FP_NONE)
    /* Translators: "3 of 12 · 28.3%": a match, the number of matches and their share. */
    return g_strdup_printf (_ ("%s of %s · %s"), index, count, share);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s match · %s", "%s matches · %s", n_matches), count, share);
}

static void
show_count (FpFlameBar *self, const char *text, const char *style, const char *tooltip)
{
  gtk_widget_set_visible (self->matches, text != NULL);
  gtk_label_set_text (GTK_LABEL (self->count), text != NULL ? text : "");
  gtk_widget_set_css_classes (self->count, (const char *[]){ style, NULL });
  gtk_widget_set_tooltip_text (self->count, tooltip);
}

void
fp_flame_bar_show_search (FpFlameBar *self, const FpFlameSearch *search, guint32 current)
{
  g_autofree char *text = search != NULL ? format_matches (search, current) : NULL;

  show_count (self, text, "numeric", _ ("Matching frames, and their share of the whole graph"));
}

void
fp_flame_bar_show_search_error (FpFlameBar *self, const GError *error)
{
  show_count (self, _ ("Invalid regular expression"), "error", error->message);
}

static GtkWidget *
add_button (GtkBox *box, const char *action, GVariant *target)
{
  GtkWidget *button
      = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "focus-on-click", FALSE, NULL);

  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (button), target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_box_append (box, button);
  return button;
}

static void
add_icon_button (GtkBox *box, const char *action, const char *icon, const char *label)
{
  GtkWidget *button = add_button (box, action, NULL);

  gtk_button_set_icon_name (GTK_BUTTON (button), icon);
  gtk_widget_set_tooltip_text (button, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

static GtkWidget *
add_label (GtkBox *box, const char *text)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "margin-start", 6, "margin-end", 6, NULL);

  gtk_box_append (box, label);
  return label;
}

/* The crumbs sit in a scrolled window so that a long path never widens the window. */
static GtkWidget *
create_breadcrumb (FpFlameBar *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  for (Crumb *crumb = self->crumbs; crumb < self->crumbs + N_CRUMBS; crumb++)
    {
      crumb->separator = g_object_new (GTK_TYPE_LABEL, "label", "›", "accessible-role",
                                       GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      gtk_widget_add_css_class (crumb->separator, "dim-label");
      gtk_box_append (box, crumb->separator);
      crumb->button = add_button (box, "flame.zoom-to", g_variant_new_uint32 (FP_ROOT_NODE));
      crumb->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "max-width-chars", CRUMB_WIDTH_CHARS, NULL);
      gtk_button_set_child (GTK_BUTTON (crumb->button), crumb->label);
      gtk_accessible_update_relation (GTK_ACCESSIBLE (crumb->button),
                                      GTK_ACCESSIBLE_RELATION_LABELLED_BY, crumb->label, NULL, -1);
    }
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box, "hexpand", TRUE, "hscrollbar-policy",
                       GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);
}

static void
fp_flame_bar_class_init (FpFlameBarClass *klass)
{
}

static void
fp_flame_bar_init (FpFlameBar *self)
{
  GtkBox *box = GTK_BOX (self);

  add_icon_button (box, "flame.back", "go-previous-symbolic", _ ("Back"));
  add_icon_button (box, "flame.forward", "go-next-symbolic", _ ("Forward"));
  gtk_box_append (box, create_breadcrumb (self));
  self->negative_note = add_label (box, _ ("Negative values have no width"));
  gtk_widget_add_css_class (self->negative_note, "warning");

  self->matches = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  self->count = add_label (GTK_BOX (self->matches), NULL);
  add_icon_button (GTK_BOX (self->matches), "flame.previous-match", "go-up-symbolic",
                   _ ("Previous Match"));
  add_icon_button (GTK_BOX (self->matches), "flame.next-match", "go-down-symbolic",
                   _ ("Next Match"));
  gtk_box_append (box, self->matches);

  fp_flame_bar_show_zoom (self, NULL, FP_ROOT_NODE);
  fp_flame_bar_show_search (self, NULL, FP_NONE);
}
