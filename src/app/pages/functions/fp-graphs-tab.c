/* All that leads to a function and all that follows from it, as two flame graphs. */
#include "config.h"

#include "app/pages/functions/fp-function-tab.h"
#include "calltree/fp-reshape.h"
#include "widgets/flame/fp-flame-view.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (FpGraphsTab, fp_graphs_tab, FP, GRAPHS_TAB, FpFunctionTab)

struct _FpGraphsTab
{
  FpFunctionTab parent_instance;
  FpJob *job;
  FpFlameView *views[2]; /* by FpCallSide */
};

G_DEFINE_FINAL_TYPE (FpGraphsTab, fp_graphs_tab, FP_TYPE_FUNCTION_TAB)

static gpointer
lay_out (gpointer input, GCancellable *cancellable, GError **error)
{
  const FpChoice *choice = input;
  g_autoptr (GPtrArray) layouts
      = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_flame_layout_unref);

  for (FpCallSide direction = FP_CALLERS; direction <= FP_CALLEES; direction++)
    {
      const FpReshape shape
          = { .has_focus = TRUE, .focus = choice->function, .invert = direction == FP_CALLERS };
      g_autoptr (FpCallTree) tree = fp_call_tree_reshape (fp_profile_get_tree (choice->profile),
                                                          &shape, cancellable, error);
      FpFlameLayout *layout
          = tree != NULL ? fp_flame_layout_new (tree, choice->metric, NULL, cancellable, error)
                         : NULL;

      if (layout == NULL)
        return NULL;
      g_ptr_array_add (layouts, layout);
    }
  return g_steal_pointer (&layouts);
}

static void
show_layouts (FpGraphsTab *self, const GPtrArray *layouts)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->views); i++)
    fp_flame_view_set_layout (self->views[i], layouts != NULL ? layouts->pdata[i] : NULL);
}

static void
on_laid_out (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (GPtrArray) layouts = result;
  const gboolean has_width
      = layouts != NULL && fp_flame_layout_get_total (layouts->pdata[FP_CALLEES]) > 0;

  show_layouts (owner, has_width ? layouts : NULL);
  fp_function_tab_set_message (owner, error != NULL ? error->message
                                      : has_width
                                          ? NULL
                                          : _ ("This function costs nothing in this event type."));
}

static void
fp_graphs_tab_show (FpFunctionTab *tab, FpChoice *choice)
{
  FpGraphsTab *self = FP_GRAPHS_TAB (tab);

  fp_job_cancel (self->job);
  if (choice != NULL)
    fp_job_start (self->job, fp_choice_ref (choice));
  else
    show_layouts (self, NULL);
}

static GtkWidget *
add_half (FpGraphsTab *self, FpCallSide direction, const char *title)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *heading = g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL);

  self->views[direction] = FP_FLAME_VIEW (fp_flame_view_new ());
  g_object_set (self->views[direction], "can-reshape", FALSE, "vexpand", TRUE, NULL);
  gtk_widget_add_css_class (heading, "half-heading");
  gtk_box_append (GTK_BOX (box), heading);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->views[direction]));
  return box;
}

FpFunctionTab *
fp_graphs_tab_new (FpViewState *state)
{
  static const FpJobFuncs funcs = { lay_out, on_laid_out, (GDestroyNotify)fp_choice_unref,
                                    (GDestroyNotify)g_ptr_array_unref };
  FpGraphsTab *self = g_object_new (fp_graphs_tab_get_type (), NULL);

  self->job = fp_view_state_create_job (state, &funcs, self);
  return FP_FUNCTION_TAB (self);
}

static void
fp_graphs_tab_dispose (GObject *object)
{
  fp_job_clear (&FP_GRAPHS_TAB (object)->job);
  G_OBJECT_CLASS (fp_graphs_tab_parent_class)->dispose (object);
}

static void
fp_graphs_tab_class_init (FpGraphsTabClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_graphs_tab_dispose;
  FP_FUNCTION_TAB_CLASS (klass)->show = fp_graphs_tab_show;
}

static void
fp_graphs_tab_init (FpGraphsTab *self)
{
  GtkWidget *callers = add_half (self, FP_CALLERS, _ ("Callers"));
  GtkWidget *callees = add_half (self, FP_CALLEES, _ ("Callees"));

  fp_function_tab_set_content (FP_FUNCTION_TAB (self),
                               fp_function_tab_make_halves (callers, callees));
}
