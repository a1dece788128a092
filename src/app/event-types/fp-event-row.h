/* One event type in the editor's list: its names, its values and its bar. */
#pragma once

#include "app/event-types/fp-type-costs.h"

#include <gtk/gtk.h>

#define FP_TYPE_EVENT_ROW (fp_event_row_get_type ())
G_DECLARE_FINAL_TYPE (FpEventRow, fp_event_row, FP, EVENT_ROW, GtkListBoxRow)

/* Both are borrowed until the next call. `costs` may be NULL. */
void fp_event_row_show (FpEventRow *self, const FpEventType *type, const FpTypeCosts *costs);
const FpEventType *fp_event_row_get_event_type (FpEventRow *self);
