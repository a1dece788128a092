#include "app/pages/functions/fp-function-tab.h"

FpChoice *
fp_choice_new (FpViewState *state, FpProfile *profile, gboolean shortens_templates)
{
  FpChoice *choice = g_atomic_rc_box_new (FpChoice);

  *choice = (FpChoice){ fp_profile_ref (profile),
                        fp_view_state_get_function (state),
                        fp_metric_ref (fp_view_state_get_metric (state)),
                        g_array_ref (fp_view_state_get_threads (state)),
                        fp_view_state_get_query (state),
                        shortens_templates };
  return choice;
}

FpChoice *
fp_choice_ref (FpChoice *choice)
{
  return g_atomic_rc_box_acquire (choice);
}

static void
clear_choice (gpointer data)
{
  FpChoice *choice = data;

  fp_profile_unref (choice->profile);
  fp_metric_unref (choice->metric);
  g_array_unref (choice->threads);
}

void
fp_choice_unref (FpChoice *choice)
{
  g_atomic_rc_box_release_full (choice, clear_choice);
}

FpRecording *
fp_choice_get_recording (const FpChoice *choice)
{
  return fp_call_tree_get_recording (fp_profile_get_tree (choice->profile));
}

typedef struct
{
  FpChoice *choice;
  gboolean is_stale;
  GtkStack *stack;
  GtkLabel *message;
} FpFunctionTabPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (FpFunctionTab, fp_function_tab, ADW_TYPE_BIN)

static void
catch_up (FpFunctionTab *self)
{
  FpFunctionTabPrivate *priv = fp_function_tab_get_instance_private (self);

  if (!priv->is_stale || (priv->choice != NULL && !gtk_widget_get_mapped (GTK_WIDGET (self))))
    return;
  priv->is_stale = FALSE;
  FP_FUNCTION_TAB_GET_CLASS (self)->show (self, priv->choice);
}

void
fp_function_tab_set_choice (FpFunctionTab *self, FpChoice *choice)
{
  FpFunctionTabPrivate *priv = fp_function_tab_get_instance_private (self);

  FP_CLEAR_LATER (&priv->choice, fp_choice_unref);
  priv->choice = choice != NULL ? fp_choice_ref (choice) : NULL;
  priv->is_stale = TRUE;
  catch_up (self);
}

FpChoice *
fp_function_tab_get_choice (FpFunctionTab *self)
{
  const FpFunctionTabPrivate *priv = fp_function_tab_get_instance_private (self);

  return priv->choice;
}

void
fp_function_tab_set_content (FpFunctionTab *self, GtkWidget *content)
{
  const FpFunctionTabPrivate *priv = fp_function_tab_get_instance_private (self);

  gtk_stack_add_named (priv->stack, content, "content");
  fp_function_tab_set_message (self, NULL);
}

void
fp_function_tab_set_message (FpFunctionTab *self, const char *message)
{
  const FpFunctionTabPrivate *priv = fp_function_tab_get_instance_private (self);

  gtk_label_set_text (priv->message, message != NULL ? message : "");
  gtk_stack_set_visible_child_name (priv->stack, message != NULL ? "message" : "content");
}

GtkWidget *
fp_function_tab_make_halves (GtkWidget *start, GtkWidget *end)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (end, "second-half");
  gtk_box_append (box, start);
  gtk_box_append (box, end);
  return GTK_WIDGET (box);
}

static void
fp_function_tab_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fp_function_tab_parent_class)->map (widget);
  catch_up (FP_FUNCTION_TAB (widget));
}

static void
fp_function_tab_finalize (GObject *object)
{
  FpFunctionTabPrivate *priv = fp_function_tab_get_instance_private (FP_FUNCTION_TAB (object));

  FP_CLEAR_LATER (&priv->choice, fp_choice_unref);
  G_OBJECT_CLASS (fp_function_tab_parent_class)->finalize (object);
}

static void
fp_function_tab_class_init (FpFunctionTabClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fp_function_tab_finalize;
  GTK_WIDGET_CLASS (klass)->map = fp_function_tab_map;
}

static void
fp_function_tab_init (FpFunctionTab *self)
{
  FpFunctionTabPrivate *priv = fp_function_tab_get_instance_private (self);

  priv->stack = GTK_STACK (gtk_stack_new ());
  priv->message
      = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "justify",
                      GTK_JUSTIFY_CENTER, "margin-start", 24, "margin-end", 24, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (priv->message), "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  gtk_stack_add_named (priv->stack, GTK_WIDGET (priv->message), "message");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (priv->stack));
}
