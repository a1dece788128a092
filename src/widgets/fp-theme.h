/* The user's colours and text size, for the widgets that draw themselves. */
#pragma once

#include "paint/fp-label-cache.h"
#include "paint/fp-palette.h"

#include <gtk/gtk.h>

const FpPalette *fp_theme_get_palette (void);

/* Calls `on_change (object)` whenever the palette changes, for as long as the object lives. */
void fp_theme_watch (gpointer object, GCallback on_change);

/* A length that suits text of the usual size, stretched if the widget's is larger. */
int fp_theme_scale_length (GtkWidget *widget, int pixels);

/* Labels in the font that the widget has now. They belong to it, and last until this is called
 * after a change of font. `is_new`, which may be NULL, says that this has just happened. */
FpLabelCache *fp_theme_get_labels (GtkWidget *widget, gboolean *is_new);
