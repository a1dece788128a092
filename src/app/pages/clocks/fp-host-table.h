/* The hosts with their clocks' corrections, and for each a form to set an offset.
 *
 * Signal: offset-chosen (const char *host, const gint64 *offset)  NULL takes the offset away
 */
#pragma once

#include "app/state/fp-clock-settings.h"

#include <gtk/gtk.h>

#define FP_TYPE_HOST_TABLE (fp_host_table_get_type ())
G_DECLARE_FINAL_TYPE (FpHostTable, fp_host_table, FP, HOST_TABLE, GtkGrid)

/* Rows are reused, so the focus stays. It keeps neither argument. */
void fp_host_table_show (FpHostTable *self, const FpSync *sync, const FpClockSettings *settings);
