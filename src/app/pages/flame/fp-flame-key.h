/* The strip that says how to read a flame graph: the legend of its colours, and notes on its
 * values. It is hidden while it has nothing to say. */
#pragma once

#include "eventtypes/fp-event-types.h"
#include "paint/flame/fp-flame-layout.h"

#include <gtk/gtk.h>

#define FP_TYPE_FLAME_KEY (fp_flame_key_get_type ())
G_DECLARE_FINAL_TYPE (FpFlameKey, fp_flame_key, FP, FLAME_KEY, GtkBox)

/* `layout` may be NULL. */
void fp_flame_key_show (FpFlameKey *self, const FpFlameLayout *layout, const FpEventTypes *types);
