#include "config.h"

#include "app/pages/fp-page.h"

#include "app/parts/fp-advice-view.h"
#include "readers/fp-input-format.h"
#include "widgets/fp-focus.h"

typedef struct
{
  FpViewState *state;
  FpLoader *loader;
  GtkStack *stack;
  FpAdviceView *advice_view;
  GtkWidget *content;
  gboolean can_fill;
  FpViewChange pending;
} FpPagePrivate;

enum
{
  PROP_STATE = 1,
  PROP_LOADER,
  PROP_CONTENT
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (FpPage, fp_page, ADW_TYPE_BIN)

static void
catch_up (FpPage *self)
{
  FpPagePrivate *priv = fp_page_get_instance_private (self);
  const FpViewChange changes = priv->pending;

  if (changes == 0 || !priv->can_fill || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  priv->pending = 0;
  FP_PAGE_GET_CLASS (self)->update (self, changes);
}

static void
check_recording (FpPage *self)
{
  FpPagePrivate *priv = fp_page_get_instance_private (self);
  const FpPageClass *klass = FP_PAGE_GET_CLASS (self);
  const FpRecording *recording = fp_view_state_get_recording (priv->state);
  const FpAdvice *advice
      = recording != NULL && klass->check != NULL ? klass->check (recording) : NULL;

  priv->can_fill = recording != NULL && advice == NULL;
  if (advice != NULL)
    fp_advice_view_set_advice (priv->advice_view, advice);
  gtk_stack_set_visible_child (priv->stack,
                               advice != NULL ? GTK_WIDGET (priv->advice_view) : priv->content);
}

static void
on_state_changed (FpPage *self, FpViewChange changes)
{
  FpPagePrivate *priv = fp_page_get_instance_private (self);

  if (changes & FP_CHANGE_RECORDING)
    {
      FP_PAGE_GET_CLASS (self)->clear (self);
      check_recording (self);
    }
  priv->pending |= changes;
  catch_up (self);
}

FpViewState *
fp_page_get_state (FpPage *self)
{
  const FpPagePrivate *priv = fp_page_get_instance_private (self);

  return priv->state;
}

FpLoader *
fp_page_get_loader (FpPage *self)
{
  const FpPagePrivate *priv = fp_page_get_instance_private (self);

  return priv->loader;
}

const FpAdvice *
fp_page_check_stacks (const FpRecording *recording)
{
  for (FpThreadId thread = 0; thread < recording->threads.len; thread++)
    if (fp_recording_thread_has_stacks (recording, thread))
      return NULL;
  return fp_recording_advise_on_stacks (recording);
}

void
fp_page_set_content (FpPage *self, GtkWidget *content)
{
  FpPagePrivate *priv = fp_page_get_instance_private (self);

  priv->content = content;
  gtk_stack_add_child (priv->stack, content);
  gtk_stack_set_visible_child (priv->stack, content);
}

static void
fp_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fp_page_parent_class)->map (widget);
  catch_up (FP_PAGE (widget));
}

static gboolean
fp_page_grab_focus (GtkWidget *widget)
{
  const FpPagePrivate *priv = fp_page_get_instance_private (FP_PAGE (widget));

  return gtk_widget_grab_focus (gtk_stack_get_visible_child (priv->stack));
}

static void
fp_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FpPagePrivate *priv = fp_page_get_instance_private (FP_PAGE (object));

  if (id == PROP_CONTENT)
    fp_page_set_content (FP_PAGE (object), g_value_get_object (value));
  else if (id == PROP_LOADER)
    priv->loader = g_value_dup_object (value);
  else
    {
      priv->state = g_value_dup_object (value);
      g_signal_connect_object (priv->state, "changed", G_CALLBACK (on_state_changed), object,
                               G_CONNECT_SWAPPED);
    }
}

static void
fp_page_finalize (GObject *object)
{
  FpPagePrivate *priv = fp_page_get_instance_private (FP_PAGE (object));

  g_clear_object (&priv->state);
  g_clear_object (&priv->loader);
  G_OBJECT_CLASS (fp_page_parent_class)->finalize (object);
}

static void
fp_page_class_init (FpPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = fp_page_set_property;
  object_class->finalize = fp_page_finalize;
  GTK_WIDGET_CLASS (klass)->map = fp_page_map;
  GTK_WIDGET_CLASS (klass)->grab_focus = fp_page_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = fp_focus_children;
  g_object_class_install_property (object_class, PROP_STATE,
                                   g_param_spec_object ("state", NULL, NULL, FP_TYPE_VIEW_STATE,
                                                        G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY));
  g_object_class_install_property (object_class, PROP_LOADER,
                                   g_param_spec_object ("loader", NULL, NULL, FP_TYPE_LOADER,
                                                        G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY));
  g_object_class_install_property (
      object_class, PROP_CONTENT,
      g_param_spec_object ("content", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE));
}

static void
fp_page_init (FpPage *self)
{
  FpPagePrivate *priv = fp_page_get_instance_private (self);

  priv->stack = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  priv->advice_view = g_object_new (FP_TYPE_ADVICE_VIEW, NULL);
  gtk_stack_add_child (priv->stack, GTK_WIDGET (priv->advice_view));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (priv->stack));
}
