/* Pieces that several reports share. */
#pragma once

#include "base/fp-json-writer.h"
#include "calltree/fp-call-tree.h"
#include "eventtypes/fp-metric.h"

/* Pads `text` to `width` columns, on the left if `width` is positive, and adds a gap. */
void fp_print_cell (GString *line, int width, const char *text);

/* The columns that flame and functions share. `calls` is negative where unknown. */
void fp_print_cost_heading (GString *line, gboolean with_calls, const char *name_heading);
void fp_print_cost_cells (GString *line,
                          const FpMetric *metric,
                          FpValue total,
                          FpValue self,
                          FpValue whole,
                          gint64 calls);

/* Before the name of a frame of a tree, and after the last frame. */
void fp_print_indent (GString *line, guint32 depth);
void fp_print_hidden_frames (GString *text, gulong n_hidden);

void fp_json_add_value (FpJsonWriter *json, const char *key, FpValue value);
void fp_json_add_int_or_null (FpJsonWriter *json, const char *key, gint64 value, gboolean is_known);

/* "self", "total" and "calls". */
void fp_json_add_costs (FpJsonWriter *json, FpValue total, FpValue self, gint64 calls);

/* "binary", "file" and "line", each null where unknown. */
void fp_json_add_place (FpJsonWriter *json, const FpFunction *function);

/* "host", "tid" and "name". */
void fp_json_add_thread (FpJsonWriter *json, const FpRecording *recording, FpThreadId thread);

/* "statistics", from one for each FpCallTime, which may be NULL. */
void fp_json_add_statistics (FpJsonWriter *json,
                             const FpRecording *recording,
                             const FpStatistic *const *statistics);

/* Greatest first, and unknown last. */
int fp_value_compare_descending (FpValue a, FpValue b);

/* Warns of a tree with nothing in it, and says what to do. */
void fp_warn_if_empty (const FpCallTree *tree);

/* Fails if any value of the tree overflows. */
gboolean fp_check_overflow (const FpCallTree *tree, const FpMetric *metric, GError **error);
