/* The bar above a flame graph: Back, Forward, the breadcrumb and the count of matches. Its buttons
 * use the actions of the FpFlameView around it. */
#pragma once

#include "paint/flame/fp-flame-search.h"

#include <gtk/gtk.h>

#define FP_TYPE_FLAME_BAR (fp_flame_bar_get_type ())
G_DECLARE_FINAL_TYPE (FpFlameBar, fp_flame_bar, FP, FLAME_BAR, GtkBox)

/* `layout` may be NULL. */
void fp_flame_bar_show_zoom (FpFlameBar *self, const FpFlameLayout *layout, FpNodeId root);

/* NULL hides the count. `current` is an index among the matches, or FP_NONE. */
void fp_flame_bar_show_search (FpFlameBar *self, const FpFlameSearch *search, guint32 current);
void fp_flame_bar_show_search_error (FpFlameBar *self, const GError *error);
