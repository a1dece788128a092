/* One view of the recording. A page is a subclass and a row in fp-pages.c. Its template sets the
 * "content" property. The view state and the loader are there from `constructed` on. Actions go on
 * the content: on the page itself, GTK 4.8 leaves their menu items disabled. */
#pragma once

#include "app/pages/fp-export.h"
#include "app/state/fp-loader.h"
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
FpLoader *fp_page_get_loader (FpPage *self);

/* For a page with no template. */
void fp_page_set_content (FpPage *self, GtkWidget *content);

/* The `check` of a page that needs stacks. */
const FpAdvice *fp_page_check_stacks (const FpRecording *recording);
