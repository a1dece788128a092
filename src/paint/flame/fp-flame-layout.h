/* Where each node of a call tree lies in a flame graph, in units of weight rather than pixels.
 * Immutable and reference-counted; make it on a worker thread. */
#pragma once

#include "calltree/fp-comparison.h"
#include "paint/fp-legend.h"

typedef enum
{
  FP_CHILDREN_BY_WEIGHT,
  FP_CHILDREN_BY_NAME
} FpChildOrder;

/* Of thread and process roots. */
typedef enum
{
  FP_THREADS_BY_WEIGHT,
  FP_THREADS_BY_NAME,
  FP_THREADS_BY_ID
} FpThreadOrder;

typedef struct
{
  FpChildOrder child_order;
  FpThreadOrder thread_order;
  FpMetric *color_metric; /* whose totals give the colours, or NULL */

  /* If set, the tree is its `after`, and the change of each total gives the colours instead. */
  FpComparison *comparison;
  gboolean shows_removed; /* what only the baseline has gets the width that it had there */
} FpFlameOptions;

/* A node that has width: its self value, unless negative, and its children's widths. */
typedef struct
{
  gint64 start;
  gint64 width;
  FpNodeId node;
  guint8 kind; /* FpNodeKind */
  guint8 symbol_tint;
  guint8 binary_tint;
  FpShade shade;
} FpFlameFrame;

/* The frames of one depth, from left to right. */
typedef struct
{
  const FpFlameFrame *begin;
  const FpFlameFrame *end;
} FpFlameRow;

typedef struct FpFlameLayout FpFlameLayout;

/* Fails for a ratio, and for widths past 64 bits. `options` may be NULL. */
FpFlameLayout *fp_flame_layout_new (FpCallTree *tree,
                                    FpMetric *metric,
                                    const FpFlameOptions *options,
                                    GCancellable *cancellable,
                                    GError **error);
FpFlameLayout *fp_flame_layout_ref (FpFlameLayout *layout);
void fp_flame_layout_unref (FpFlameLayout *layout);

FpCallTree *fp_flame_layout_get_tree (const FpFlameLayout *layout);
FpMetric *fp_flame_layout_get_metric (const FpFlameLayout *layout);

/* At most one of these two gives the colours. With neither, there is no scale and no legend. */
FpMetric *fp_flame_layout_get_color_metric (const FpFlameLayout *layout);
FpComparison *fp_flame_layout_get_comparison (const FpFlameLayout *layout);
const FpColorScale *fp_flame_layout_get_color_scale (const FpFlameLayout *layout);
FpLegend *fp_flame_layout_create_legend (const FpFlameLayout *layout);

/* The root's width. With 0 there are no frames and no rows. */
gint64 fp_flame_layout_get_total (const FpFlameLayout *layout);

/* Whether some self value was negative, and so got no width. */
gboolean fp_flame_layout_has_negative (const FpFlameLayout *layout);

/* All frames, row after row. */
const FpFlameFrame *fp_flame_layout_get_frames (const FpFlameLayout *layout, guint32 *n_frames);
guint32 fp_flame_layout_get_n_rows (const FpFlameLayout *layout);

/* Empty past the last row. */
FpFlameRow fp_flame_layout_get_row (const FpFlameLayout *layout, guint32 depth);

/* NULL for FP_NONE and for a node with no width. */
const FpFlameFrame *fp_flame_layout_get_frame (const FpFlameLayout *layout, FpNodeId node);

/* The node's total value, for people; in a comparison, with its change. */
char *fp_flame_layout_format_value (const FpFlameLayout *layout, FpNodeId node);

/* The first frame that ends after `position`, or `row.end`. Quickest for one near `row.begin`. */
const FpFlameFrame *fp_flame_row_find (FpFlameRow row, gint64 position);

#define FP_TYPE_FLAME_LAYOUT (fp_flame_layout_get_type ())
GType fp_flame_layout_get_type (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpFlameLayout, fp_flame_layout_unref)
