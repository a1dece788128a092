/* What a flame graph says about one of its frames. */
#pragma once

#include "paint/flame/fp-flame-layout.h"

#include <gtk/gtk.h>

GtkWidget *fp_flame_tooltip_new (const FpFlameLayout *layout, FpNodeId node);

/* One line, for a screen reader. */
char *fp_flame_summarize (const FpFlameLayout *layout, FpNodeId node);

/* A label of plain text that stays quick and narrow however long the name. */
void fp_flame_label_set_name (GtkLabel *label, const char *name);
