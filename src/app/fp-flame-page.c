#include "config.h"

#include "app/fp-flame-page.h"

#include "app/fp-baseline.h"
#include "app/fp-flame-pane.h"

#include <glib/gi18n.h>

struct _FpFlamePage
{
  FpPage parent_instance;
  FpFlamePane *pane;
};

G_DEFINE_FINAL_TYPE (FpFlamePage, fp_flame_page, FP_TYPE_PAGE)

static const FpAdvice *
fp_flame_page_check (const FpRecording *recording)
{
  static const FpAdvice no_calls = {
    N_ ("No Function Calls in This Trace"),
    N_ ("A flame graph needs function entries and exits. Build the program with "
        "-finstrument-functions, and record it like this:"),
    "lttng create --output=trace\n"
    "lttng enable-event -u 'lttng_ust_cyg_profile*,lttng_ust_statedump:*,lttng_ust_lib:*'\n"
    "lttng add-context -u -t vpid -t vtid -t procname\n"
    "lttng start\n"
    "LD_PRELOAD=liblttng-ust-cyg-profile.so:liblttng-ust-dl.so ./program\n"
    "lttng destroy",
  };

  for (FpThreadId thread = 0; thread < recording->threads.len; thread++)
    if (fp_recording_thread_has_stacks (recording, thread))
      return NULL;
  return &no_calls;
}

static void
fp_flame_page_clear (FpPage *page)
{
  fp_flame_pane_clear (FP_FLAME_PAGE (page)->pane);
}

static void
fp_flame_page_update (FpPage *page, FpViewChange changes)
{
  FpFlamePane *pane = FP_FLAME_PAGE (page)->pane;

  fp_flame_pane_update (pane, changes);
  if (changes & (FP_CHANGE_RANGE | FP_CHANGE_THREADS | FP_CHANGE_BASELINE))
    {
      FpViewState *state = fp_page_get_state (page);
      g_autoptr (GArray) threads = NULL;
      const FpTreeQuery baseline = fp_baseline_get_query (state, &threads);
      const FpTreeQuery query = fp_view_state_get_query (state);

      fp_flame_pane_set_baseline (pane, &baseline);
      fp_flame_pane_set_query (pane, &query);
    }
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

  G_OBJECT_CLASS (fp_flame_page_parent_class)->constructed (object);
  self->pane = fp_flame_pane_new (fp_page_get_state (FP_PAGE (self)));
  fp_page_set_content (FP_PAGE (self), GTK_WIDGET (self->pane));
}

static void
fp_flame_page_class_init (FpFlamePageClass *klass)
{
  FpPageClass *page_class = FP_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = fp_flame_page_constructed;
  page_class->check = fp_flame_page_check;
  page_class->clear = fp_flame_page_clear;
  page_class->offer = fp_flame_page_offer;
  page_class->update = fp_flame_page_update;
}

static void
fp_flame_page_init (FpFlamePage *self)
{
}
