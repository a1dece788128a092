/* The recording's event types, with their values for the selected function. It is idle while
 * hidden.
 *
 * Signals:
 *   chosen (const FpEventType *type)  by the user
 *   costs-changed
 */
#pragma once

#include "app/state/fp-view-state.h"

#include <gtk/gtk.h>

#define FP_TYPE_EVENT_LIST (fp_event_list_get_type ())
G_DECLARE_FINAL_TYPE (FpEventList, fp_event_list, FP, EVENT_LIST, GtkBox)

void fp_event_list_attach (FpEventList *self, FpViewState *state);

/* `type` is one of the view state's. */
void fp_event_list_select (FpEventList *self, const FpEventType *type);

/* The cost vector of the chosen threads and range, or NULL until it is known. */
const gint64 *fp_event_list_get_whole (FpEventList *self);
