/* The panel beside the pages in which the user looks at event types and edits their own. Each sound
 * formula takes effect as it is typed. */
#pragma once

#include "app/state/fp-view-state.h"

#include <gtk/gtk.h>

#define FP_TYPE_EVENT_EDITOR (fp_event_editor_get_type ())
G_DECLARE_FINAL_TYPE (FpEventEditor, fp_event_editor, FP, EVENT_EDITOR, GtkBox)

void fp_event_editor_attach (FpEventEditor *self, FpViewState *state);
