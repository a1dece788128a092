#include "config.h"

#include "app/pages/flame/fp-flame-page.h"

#include "app/pages/flame/fp-flame-pane.h"
#include "app/state/fp-baseline.h"

#include <glib/gi18n.h>

struct _FpFlamePage
{
  FpPage parent_instance;
  FpFlamePane *pane;
  GtkWidget *system_calls_hint;
};

G_DEFINE_FINAL_TYPE (FpFlamePage, fp_flame_page, FP_TYPE_PAGE)

static guint
count_threads_with_stacks (const FpRecording *recording)
{
  guint count = 0;

  for (FpThreadId thread = 0; thread < recording->threads.len; thread++)
    count += fp_recording_thread_has_stacks (recording, thread);
  return count;
}

static void
fp_flame_page_clear (FpPage *page)
{
  fp_flame_pane_clear (FP_FLAME_PAGE (page)->pane);
}

static void
suit_recording (FpFlamePage *self, const FpRecording *recording)
{
  gtk_widget_set_visible (self->system_calls_hint, recording->has_states && !recording->has_calls
                                                       && !recording->has_samples);
  fp_flame_pane_suit_threads (self->pane, count_threads_with_stacks (recording));
}

static void
fp_flame_page_update (FpPage *page, FpViewChange changes)
{
  FpFlamePane *pane = FP_FLAME_PAGE (page)->pane;

  if (changes & FP_CHANGE_RECORDING)
    suit_recording (FP_FLAME_PAGE (page), fp_view_state_get_recording (fp_page_get_state (page)));
  fp_flame_pane_update (pane, changes);
  if (changes & (FP_CHANGE_RANGE | FP_CHANGE_THREADS | FP_CHANGE_BASELINE))
    {
      FpViewState *state = fp_page_get_state (page);
      g_autoptr (FpSharedTree) tree = fp_view_state_share_tree (state);
      g_autoptr (FpSharedTree) baseline = fp_baseline_create_tree (state);

      fp_flame_pane_set_tree (pane, tree, baseline);
    }
}

static GtkWidget *
create_system_calls_hint (void)
{
  g_autofree char *markup = g_strdup_printf (
      _ ("This trace has no function calls, so these frames are system calls. To see functions, "
         "build with %s and record with %s"),
      "<tt><span allow_breaks='false'>-finstrument-functions</span></tt>",
      "<tt><span allow_breaks='false'>flamepath-cli record --kernel</span></tt>");

  return g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "wrap", TRUE, "xalign",
                       0.0, "visible", FALSE, "css-classes",
                       (const char *[]){ "notice", "hint", NULL }, NULL);
}

static gboolean
fp_flame_page_grab_focus (GtkWidget *widget)
{
  GtkWidget *pane = GTK_WIDGET (FP_FLAME_PAGE (widget)->pane);

  return (gtk_widget_get_child_visible (gtk_widget_get_parent (pane))
          && gtk_widget_grab_focus (pane))
         || GTK_WIDGET_CLASS (fp_flame_page_parent_class)->grab_focus (widget);
}

static void
fp_flame_page_offer (FpPage *page, FpExport *export)
{
  fp_flame_pane_offer (FP_FLAME_PAGE (page)->pane, export);
}

static void
fp_flame_page_constructed (GObject *object)
{
  FpFlamePage *self = FP_FLAME_PAGE (object);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  G_OBJECT_CLASS (fp_flame_page_parent_class)->constructed (object);
  self->pane = fp_flame_pane_new (fp_page_get_state (FP_PAGE (self)));
  self->system_calls_hint = create_system_calls_hint ();
  gtk_box_append (GTK_BOX (content), self->system_calls_hint);
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (self->pane));
  fp_page_set_content (FP_PAGE (self), content);
}

static void
fp_flame_page_class_init (FpFlamePageClass *klass)
{
  FpPageClass *page_class = FP_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = fp_flame_page_constructed;
  GTK_WIDGET_CLASS (klass)->grab_focus = fp_flame_page_grab_focus;
  page_class->check = fp_page_check_stacks;
  page_class->clear = fp_flame_page_clear;
  page_class->offer = fp_flame_page_offer;
  page_class->update = fp_flame_page_update;
}

static void
fp_flame_page_init (FpFlamePage *self)
{
}
