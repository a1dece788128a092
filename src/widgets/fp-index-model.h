/* A list model for rows that live in a plain array: it has only a length, and a row is known by its
 * position. Items are made on demand, so a million rows cost nothing. */
#pragma once

#include <gio/gio.h>

#define FP_TYPE_INDEX_MODEL (fp_index_model_get_type ())
G_DECLARE_FINAL_TYPE (FpIndexModel, fp_index_model, FP, INDEX_MODEL, GObject)

void fp_index_model_splice (FpIndexModel *self, guint position, guint removed, guint added);

/* Replaces every row. */
void fp_index_model_reset (FpIndexModel *self, guint n_items);
