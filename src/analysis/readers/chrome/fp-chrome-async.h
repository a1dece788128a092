/* Asynchronous slices, whose end may be in another process than their beginning. */
#pragma once

#include "readers/chrome/fp-chrome-slices.h"

typedef struct
{
  FpChromeSlice slice; /* a begin or an end, whose group is its operation */
  gint64 pid;
  FpNameId category;
  guint32 kin; /* the same for operations of any process that have one plain `id`; or 0 */
} FpChromeAsyncEvent;

typedef FP_COLUMN (FpChromeAsyncEvent) FpChromeAsyncEvents;

/* Sorts them, and moves each to the process in which its operation began. An end that has no
 * beginning joins the latest open operation of its kin. Groups and kins are at most `n_series`. */
void fp_chrome_async_gather (FpChromeAsyncEvents *events, gsize n_series);
