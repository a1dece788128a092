/* A filterable list of raw events, which a worker reads from the trace again.
 *
 * Signals:
 *   event-selected (gint64 time)
 */
#pragma once

#include "app/state/fp-view-state.h"

#include <adwaita.h>

#define FP_TYPE_EVENTS_PANE (fp_events_pane_get_type ())
G_DECLARE_FINAL_TYPE (FpEventsPane, fp_events_pane, FP, EVENTS_PANE, GtkBox)

void fp_events_pane_attach (FpEventsPane *self, FpViewState *state);

/* Of the open recording. With FP_NONE, the events of all threads. */
void fp_events_pane_show (FpEventsPane *self, FpThreadId thread, FpRange range);
void fp_events_pane_clear (FpEventsPane *self);
