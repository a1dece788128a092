/* From a stream of JSON to its records, past any that are broken. */
#pragma once

#include "readers/chrome/fp-chrome-record.h"
#include "readers/fp-file-reader.h"

typedef void (*FpChromeRecordFunc) (const FpChromeRecord *record, gpointer user_data);

/* Appends the text of `systemTraceEvents` to `system_trace`. A fault is a warning, unless the file
 * has nothing else. */
gboolean fp_chrome_parse (FpReadContext *context,
                          FpInput *input,
                          FpChromeRecordFunc func,
                          gpointer user_data,
                          GString *system_trace,
                          GError **error);
