/* Hands a list view its rows a few at a time. GTK builds and measures widgets for 200 rows as soon
 * as a model has them, however few are on screen, and that takes a tenth of a second or more. */
#pragma once

#include "widgets/fp-index-model.h"

#include <gtk/gtk.h>

/* Makes a key in `view` finish the feed first, so that End goes to the real end. */
void fp_row_feed_attach (FpIndexModel *model, GtkWidget *view);

/* Replaces every row. The first few are there at once. */
void fp_row_feed_start (FpIndexModel *model, guint n_rows);

gboolean fp_row_feed_is_running (FpIndexModel *model);

/* Adds the rows that are still to come. Call it before the model is changed in any other way. */
void fp_row_feed_finish (FpIndexModel *model);
