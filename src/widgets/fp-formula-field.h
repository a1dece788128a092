/* A text field for a formula. It colours names, offers completions in a row below, and underlines
 * the mistake that its owner points out.
 *
 * Signals:
 *   changed   the user has edited the text
 *   activate  Enter was pressed
 *
 * Keys: Tab takes the marked completion; Up and Down mark another. */
#pragma once

#include "eventtypes/fp-event-types.h"

#include <gtk/gtk.h>

#define FP_TYPE_FORMULA_FIELD (fp_formula_field_get_type ())
G_DECLARE_FINAL_TYPE (FpFormulaField, fp_formula_field, FP, FORMULA_FIELD, GtkBox)

char *fp_formula_field_dup_text (FpFormulaField *self);
void fp_formula_field_set_text (FpFormulaField *self, const char *text, gboolean is_editable);

/* What the text means: `type` is the one among `types` that it defines. */
void
fp_formula_field_set_meaning (FpFormulaField *self, FpEventTypes *types, const FpEventType *type);

/* Takes the focus, with all the text selected. */
void fp_formula_field_start_editing (FpFormulaField *self);
