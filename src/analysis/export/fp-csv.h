/* CSV as RFC 4180 has it, in UTF-8. */
#pragma once

#include "calltree/fp-function-table.h"

/* Appends one field of text. What a spreadsheet would take for a formula gets a leading apostrophe.
 */
void fp_csv_append_text (GString *line, const char *text);

/* Each function that passes the filters, once and in the spec's order, however it groups them. */
gboolean fp_export_functions_csv (GOutputStream *stream,
                                  const FpTableSpec *spec,
                                  GCancellable *cancellable,
                                  GError **error);
