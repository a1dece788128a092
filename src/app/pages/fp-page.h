/* One view of the recording. A page is a subclass and a row in fp-pages.c. It builds its content in
 * `constructed`, where the view state is there, and hands it to fp_page_set_content(). */
#pragma once

#include "app/pages/fp-export.h"
#include "app/state/fp-view-state.h"
#include "base/fp-advice.h"

#include <adwaita.h>

#define FP_TYPE_PAGE (fp_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (FpPage, fp_page, FP, PAGE, AdwBin)

struct _FpPageClass
{
  AdwBinClass parent_class;

  /* Optional. Static advice to show instead of the content, or NULL if the recording will do. */
  const FpAdvice *(*check) (const FpRecording *recording);

  /* The recording has gone: cancel jobs and let go of what came from it. Called even when the page
   * is hidden. */
  void (*clear) (FpPage *page);

  /* All that has changed since the last call. Called only while the page is on screen, with a
   * recording that passed `check`. */
  void (*update) (FpPage *page, FpViewChange changes);

  /* Optional. Adds what the page now shows to `export`. */
  void (*offer) (FpPage *page, FpExport *export);
};

FpViewState *fp_page_get_state (FpPage *self);
void fp_page_set_content (FpPage *self, GtkWidget *content);

/* Turns the window that holds `widget` to the page of that name, and returns the page. It is up to
 * date by then, so the caller can go on to reveal something in it. */
FpPage *fp_page_show (GtkWidget *widget, const char *name);

/* Adds every page. */
void fp_pages_add_all (AdwViewStack *stack, FpViewState *state);
