#include "config.h"

#include "app/parts/fp-advice-view.h"

#include "app/parts/fp-ui.h"
#include "widgets/fp-focus.h"

#include <glib/gi18n.h>

struct _FpAdviceView
{
  AdwBin parent_instance;
  AdwStatusPage *status;
  GtkWidget *command_card;
  GtkLabel *command;
  GtkWidget *button;
};

G_DEFINE_FINAL_TYPE (FpAdviceView, fp_advice_view, ADW_TYPE_BIN)

/* Markup in which no line ends inside an option such as -finstrument-functions. */
static char *
keep_options_whole (const char *text)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);
  g_autoptr (GRegex) option = g_regex_new ("(?<!\\S)-[\\w-]+", 0, 0, NULL);

  return g_regex_replace (option, escaped, -1, 0, "<span allow_breaks='false'>\\0</span>", 0, NULL);
}

void
fp_advice_view_set_advice (FpAdviceView *self, const FpAdvice *advice)
{
  g_autofree char *description = keep_options_whole (_ (advice->description));
  g_autofree char *command = keep_options_whole (advice->command != NULL ? advice->command : "");

  adw_status_page_set_title (self->status, _ (advice->title));
  adw_status_page_set_description (self->status, description);
  gtk_label_set_markup (self->command, command);
  gtk_widget_set_visible (self->command_card, advice->command != NULL);
  g_object_set (self->button, "visible", advice->button != NULL, "label",
                advice->button != NULL ? _ (advice->button) : "", "action-name", advice->action,
                NULL);
}

static void
copy_command (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget),
                          gtk_label_get_text (FP_ADVICE_VIEW (widget)->command));
  fp_show_toast (widget, _ ("Copied to clipboard"));
}

/* Not the command, which the focus selects, as it may have on its way from another page. */
static gboolean
fp_advice_view_grab_focus (GtkWidget *widget)
{
  const FpAdviceView *self = FP_ADVICE_VIEW (widget);

  gtk_label_select_region (self->command, 0, 0);
  if (gtk_widget_get_visible (self->button))
    return gtk_widget_grab_focus (self->button);
  return gtk_widget_get_visible (self->command_card)
         && gtk_widget_grab_focus (gtk_widget_get_last_child (self->command_card));
}

static void
fp_advice_view_class_init (FpAdviceViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = fp_advice_view_grab_focus;
  widget_class->focus = fp_focus_children;

  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-advice-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpAdviceView, status);
  gtk_widget_class_bind_template_child (widget_class, FpAdviceView, command_card);
  gtk_widget_class_bind_template_child (widget_class, FpAdviceView, command);
  gtk_widget_class_bind_template_child (widget_class, FpAdviceView, button);
  gtk_widget_class_install_action (widget_class, "advice.copy", NULL, copy_command);
}

static void
fp_advice_view_init (FpAdviceView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
