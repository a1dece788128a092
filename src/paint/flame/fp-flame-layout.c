#include "config.h"

#include "paint/flame/fp-flame-layout.h"

#include "eventtypes/fp-decimal.h"

#include <glib/gi18n-lib.h>

/* A frame that is narrower than the graph by this factor does not stretch the scale of colours. */
#define OUTLIER_FACTOR 500

/* A baseline's values can have decimals that the metric lacks, as when they are normalised. */
#define REMOVED_DECIMALS 3

struct FpFlameLayout
{
  FpCallTree *tree;
  FpMetric *metric;
  FpMetric *color_metric;
  FpComparison *comparison;
  gboolean shows_removed;
  FpColorScale color_scale;
  FP_COLUMN (FpFlameFrame) frames;
  FP_COLUMN (guint32) row_ends;
  guint32 *frame_of_node; /* or FP_NONE */
  gboolean has_negative;
};

/* Siblings sort by these fields, in order. */
typedef struct
{
  gint64 rank;
  const char *name;
  FpNodeId node;
} Sibling;

typedef struct
{
  gboolean is_known;
  guint8 symbol;
  guint8 binary;
} Tints;

typedef struct
{
  FpFlameLayout *layout;
  FpFlameOptions options;
  const gint64 *widths;
  GArray *siblings;
  Tints *tints; /* by function */
} Placer;

G_DEFINE_BOXED_TYPE (FpFlameLayout, fp_flame_layout, fp_flame_layout_ref, fp_flame_layout_unref)

/* Widths count units of 10^-scale, with as many of the metric's decimals as there is room for. */
static guint
choose_scale (const FpFlameLayout *layout)
{
  const FpSum *sum = &layout->metric->numerator;
  const gint64 *costs = fp_call_tree_get_total (layout->tree, FP_ROOT_NODE);
  double reach = 0;
  guint scale = sum->scale;

  if (layout->shows_removed)
    {
      scale = MAX (scale, REMOVED_DECIMALS);
      reach = fmax (fabs (fp_comparison_get_total (layout->comparison, FP_ROOT_NODE).before.number),
                    0)
              * pow (10, scale);
    }
  for (guint i = 0; i < sum->n_terms; i++)
    if (fp_costs_get (costs, sum->terms[i].type) != FP_COST_UNKNOWN)
      reach
          += fabs ((double)sum->terms[i].factor * (double)fp_costs_get (costs, sum->terms[i].type))
             * pow (10, scale - sum->scale);
  for (; scale > 0 && reach > 0x1p62; scale--)
    reach /= 10;
  return scale;
}

/* FALSE if it does not fit. */
static gboolean
get_width (FpValue value, guint scale, gint64 *width)
{
  FpDecimal number = { value.kind == FP_VALUE_EXACT ? value.mantissa : 0, value.scale };

  for (; number.scale > scale; number.scale--)
    number.mantissa /= 10;
  return value.kind != FP_VALUE_OVERFLOW && fp_decimal_rescale (number, scale, width);
}

static FpValue
get_self_value (const FpFlameLayout *layout, FpNodeId node)
{
  if (layout->shows_removed)
    {
      const FpChange total = fp_comparison_get_total (layout->comparison, node);

      if (fp_change_is_removal (&total))
        return fp_comparison_get_self (layout->comparison, node).before;
    }
  return fp_metric_evaluate (layout->metric, fp_call_tree_get_self (layout->tree, node));
}

static gint64 *
measure_nodes (FpFlameLayout *layout, GCancellable *cancellable, GError **error)
{
  const FpNode *nodes = fp_call_tree_get_nodes (layout->tree);
  const guint32 n_nodes = fp_call_tree_get_n_nodes (layout->tree);
  g_autofree gint64 *widths = g_new0 (gint64, n_nodes);
  const guint scale = choose_scale (layout);
  gint64 total = 0;

  for (FpNodeId node = n_nodes; node-- > 0;)
    {
      const FpValue value = get_self_value (layout, node);
      gint64 self;

      if (fp_poll_cancelled (node, cancellable, error))
        return NULL;
      /* No width is more than the total, so this covers every sum. */
      if (!get_width (value, scale, &self) || __builtin_add_overflow (total, MAX (self, 0), &total))
        {
          g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
                       _ ("The values of “%s” are too large to draw"), layout->metric->name);
          return NULL;
        }
      layout->has_negative |= self < 0;
      widths[node] += MAX (self, 0);
      if (node != FP_ROOT_NODE)
        widths[nodes[node].parent] += widths[node];
    }
  return g_steal_pointer (&widths);
}

static gint64
get_rank (const Placer *placer, FpNodeId id)
{
  const FpRecording *recording = fp_call_tree_get_recording (placer->layout->tree);
  const FpNode *node = &fp_call_tree_get_nodes (placer->layout->tree)[id];

  if (node->kind != FP_NODE_THREAD && node->kind != FP_NODE_PROCESS)
    return placer->options.child_order == FP_CHILDREN_BY_WEIGHT ? -placer->widths[id] : 0;
  if (placer->options.thread_order != FP_THREADS_BY_ID)
    return placer->options.thread_order == FP_THREADS_BY_WEIGHT ? -placer->widths[id] : 0;
  return node->kind == FP_NODE_THREAD ? recording->threads.data[node->id].data->tid
                                      : recording->processes.data[node->id].pid;
}

static int
compare_siblings (gconstpointer left, gconstpointer right)
{
  const Sibling *a = left;
  const Sibling *b = right;

  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;

  const int order = strverscmp (a->name, b->name);
  return order != 0 ? order : (a->node > b->node) - (a->node < b->node);
}

static void
add_frame (Placer *placer, FpNodeId node, gint64 start)
{
  FpFlameLayout *layout = placer->layout;
  const FpFunction *function = fp_call_tree_get_function (layout->tree, node);
  FpFlameFrame frame = { .start = start,
                         .width = placer->widths[node],
                         .node = node,
                         .kind = fp_call_tree_get_nodes (layout->tree)[node].kind };

  if (function != NULL)
    {
      Tints *tints = &placer->tints[fp_call_tree_get_nodes (layout->tree)[node].id];

      if (!tints->is_known)
        {
          const char *slash = strrchr (function->binary, '/');
          *tints = (Tints){ TRUE, fp_tint_for_name (function->name),
                            fp_tint_for_name (slash != NULL ? slash + 1 : function->binary) };
        }
      frame.symbol_tint = tints->symbol;
      frame.binary_tint = tints->binary;
    }
  layout->frame_of_node[node] = layout->frames.len;
  FP_COLUMN_APPEND (layout->frames, frame);
}

static void
add_children (Placer *placer, FpFlameFrame parent)
{
  const FpCallTree *tree = placer->layout->tree;
  const FpNode *nodes = fp_call_tree_get_nodes (tree);
  gint64 start = parent.start;

  g_array_set_size (placer->siblings, 0);
  for (FpNodeId node = nodes[parent.node].first_child; node != FP_NONE;
       node = nodes[node].next_sibling)
    if (placer->widths[node] > 0)
      {
        const Sibling sibling
            = { get_rank (placer, node), fp_call_tree_get_name (tree, node), node };
        g_array_append_val (placer->siblings, sibling);
      }
  g_array_sort (placer->siblings, compare_siblings);
  for (guint i = 0; i < placer->siblings->len; i++)
    {
      const FpNodeId node = g_array_index (placer->siblings, Sibling, i).node;
      add_frame (placer, node, start);
      start += placer->widths[node];
    }
}

/* Breadth first, with the frames themselves as the queue. */
static gboolean
place_frames (Placer *placer, GCancellable *cancellable, GError **error)
{
  FpFlameLayout *layout = placer->layout;
  gsize row_end = 0;

  if (placer->widths[FP_ROOT_NODE] > 0)
    add_frame (placer, FP_ROOT_NODE, 0);
  for (gsize i = 0; i < layout->frames.len; i++)
    {
      if (fp_poll_cancelled (i, cancellable, error))
        return FALSE;
      if (i == row_end)
        {
          row_end = layout->frames.len;
          FP_COLUMN_APPEND (layout->row_ends, row_end);
        }
      add_children (placer, layout->frames.data[i]);
    }
  return TRUE;
}

static double
get_color_value (const FpFlameLayout *layout, const FpFlameFrame *frame)
{
  return frame->kind == FP_NODE_FUNCTION
             ? fp_metric_evaluate (layout->color_metric,
                                   fp_call_tree_get_total (layout->tree, frame->node))
                   .number
             : NAN;
}

static void
shade_frames (FpFlameLayout *layout, FpMetric *metric)
{
  const gint64 outlier_width = fp_flame_layout_get_total (layout) / OUTLIER_FACTOR;
  double least = NAN, greatest = NAN;

  layout->color_metric = fp_metric_ref (metric);
  for (gsize i = 0; i < layout->frames.len; i++)
    if (layout->frames.data[i].width >= outlier_width || isnan (least))
      {
        const double value = get_color_value (layout, &layout->frames.data[i]);

        least = fmin (least, value);
        greatest = fmax (greatest, value);
      }
  layout->color_scale = fp_color_scale_fit (least, greatest);
  for (gsize i = 0; i < layout->frames.len; i++)
    layout->frames.data[i].shade = fp_color_scale_get_shade (
        &layout->color_scale, get_color_value (layout, &layout->frames.data[i]));
}

/* The scale is of the ratio's logarithm, so halving and doubling look equally strong. It is
 * bent a little, or the small changes that most comparisons are about would not show. */
static void
shade_changes (FpFlameLayout *layout)
{
  layout->color_scale = fp_color_scale_fit (-1, 1);
  for (gsize i = 0; i < layout->frames.len; i++)
    {
      const FpChange change
          = fp_comparison_get_total (layout->comparison, layout->frames.data[i].node);
      const double fraction = fp_change_get_fraction (&change);
      const double along = fraction <= -1 ? -1 : log (1 + fraction) / log (4);

      layout->frames.data[i].shade = fp_color_scale_get_shade (
          &layout->color_scale, copysign (pow (fabs (along), 0.75), along));
    }
}

FpFlameLayout *
fp_flame_layout_new (FpCallTree *tree,
                     FpMetric *metric,
                     const FpFlameOptions *options,
                     GCancellable *cancellable,
                     GError **error)
{
  if (fp_metric_is_ratio (metric))
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("“%s” is a ratio, which cannot give a flame graph its widths"), metric->name);
      return NULL;
    }

  const gsize n_nodes = fp_call_tree_get_n_nodes (tree);
  g_autoptr (FpFlameLayout) layout = g_atomic_rc_box_new0 (FpFlameLayout);
  layout->tree = fp_call_tree_ref (tree);
  layout->metric = fp_metric_ref (metric);
  if (options != NULL && options->comparison != NULL)
    {
      layout->comparison = fp_comparison_ref (options->comparison);
      layout->shows_removed = options->shows_removed;
    }
  layout->frame_of_node = g_new (guint32, n_nodes);
  memset (layout->frame_of_node, 0xff, n_nodes * sizeof (guint32));
  FP_COLUMN_RESERVE (layout->frames, n_nodes);

  g_autofree gint64 *widths = measure_nodes (layout, cancellable, error);
  g_autoptr (GArray) siblings = g_array_new (FALSE, FALSE, sizeof (Sibling));
  g_autofree Tints *tints
      = g_new0 (Tints, fp_functions_get_count (fp_call_tree_get_recording (tree)->functions));
  Placer placer
      = { layout, options != NULL ? *options : (FpFlameOptions){ 0 }, widths, siblings, tints };
  if (widths == NULL || !place_frames (&placer, cancellable, error))
    return NULL;
  if (layout->comparison != NULL)
    shade_changes (layout);
  else if (placer.options.color_metric != NULL)
    shade_frames (layout, placer.options.color_metric);
  return g_steal_pointer (&layout);
}

static void
layout_clear (gpointer data)
{
  FpFlameLayout *layout = data;

  fp_call_tree_unref (layout->tree);
  fp_metric_unref (layout->metric);
  g_clear_pointer (&layout->color_metric, fp_metric_unref);
  g_clear_pointer (&layout->comparison, fp_comparison_unref);
  FP_COLUMN_CLEAR (layout->frames);
  FP_COLUMN_CLEAR (layout->row_ends);
  g_free (layout->frame_of_node);
}

FpFlameLayout *
fp_flame_layout_ref (FpFlameLayout *layout)
{
  return g_atomic_rc_box_acquire (layout);
}

void
fp_flame_layout_unref (FpFlameLayout *layout)
{
  g_atomic_rc_box_release_full (layout, layout_clear);
}

FpCallTree *
fp_flame_layout_get_tree (const FpFlameLayout *layout)
{
  return layout->tree;
}

FpMetric *
fp_flame_layout_get_metric (const FpFlameLayout *layout)
{
  return layout->metric;
}

FpMetric *
fp_flame_layout_get_color_metric (const FpFlameLayout *layout)
{
  return layout->color_metric;
}

FpComparison *
fp_flame_layout_get_comparison (const FpFlameLayout *layout)
{
  return layout->comparison;
}

const FpColorScale *
fp_flame_layout_get_color_scale (const FpFlameLayout *layout)
{
  return layout->color_metric != NULL || layout->comparison != NULL ? &layout->color_scale : NULL;
}

static char *
format_scale_end (const FpMetric *metric, double number)
{
  return fp_metric_format (
      metric, (FpValue){ isnan (number) ? FP_VALUE_UNKNOWN : FP_VALUE_RATIO, .number = number });
}

FpLegend *
fp_flame_layout_create_legend (const FpFlameLayout *layout)
{
  const FpMetric *metric = layout->color_metric;

  if (layout->comparison != NULL)
    {
      const FpLegend legend
          = { layout->color_scale,
              g_strdup (layout->comparison->is_normalized ? _ ("Change in Share") : _ ("Change")),
              g_strdup (_ ("¼ or less")), g_strdup (_ ("×4 or more")) };
      return g_memdup2 (&legend, sizeof legend);
    }
  if (metric == NULL)
    return NULL;

  const FpLegend legend = { layout->color_scale, g_strdup (metric->long_name),
                            format_scale_end (metric, layout->color_scale.low),
                            format_scale_end (metric, layout->color_scale.high) };
  return g_memdup2 (&legend, sizeof legend);
}

gint64
fp_flame_layout_get_total (const FpFlameLayout *layout)
{
  return layout->frames.len > 0 ? layout->frames.data[0].width : 0;
}

gboolean
fp_flame_layout_has_negative (const FpFlameLayout *layout)
{
  return layout->has_negative;
}

const FpFlameFrame *
fp_flame_layout_get_frames (const FpFlameLayout *layout, guint32 *n_frames)
{
  *n_frames = layout->frames.len;
  return layout->frames.data;
}

guint32
fp_flame_layout_get_n_rows (const FpFlameLayout *layout)
{
  return layout->row_ends.len;
}

FpFlameRow
fp_flame_layout_get_row (const FpFlameLayout *layout, guint32 depth)
{
  const FpFlameFrame *frames = layout->frames.data;
  const guint32 *ends = layout->row_ends.data;

  if (depth >= layout->row_ends.len)
    return (FpFlameRow){ frames, frames };
  return (FpFlameRow){ frames + (depth > 0 ? ends[depth - 1] : 0), frames + ends[depth] };
}

const FpFlameFrame *
fp_flame_layout_get_frame (const FpFlameLayout *layout, FpNodeId node)
{
  if (node >= fp_call_tree_get_n_nodes (layout->tree) || layout->frame_of_node[node] == FP_NONE)
    return NULL;
  return &layout->frames.data[layout->frame_of_node[node]];
}

char *
fp_flame_layout_format_value (const FpFlameLayout *layout, FpNodeId node)
{
  const gint64 *costs = fp_call_tree_get_total (layout->tree, node);

  if (layout->comparison == NULL)
    return fp_metric_format (layout->metric, fp_metric_evaluate (layout->metric, costs));

  const FpChange change = fp_comparison_get_total (layout->comparison, node);
  g_autofree char *value = fp_metric_format (
      layout->metric, fp_change_is_removal (&change) ? change.before : change.after);
  g_autofree char *fraction = fp_change_format_fraction (&change);
  return *fraction != '\0' ? g_strdup_printf ("%s (%s)", value, fraction)
                           : g_steal_pointer (&value);
}

const FpFlameFrame *
fp_flame_row_find (FpFlameRow row, gint64 position)
{
  /* Strides double until one overshoots; from then on they halve what is left. */
  for (gssize stride = 1; row.begin < row.end; stride = MIN (2 * stride, G_MAXINT32))
    {
      const FpFlameFrame *probe = row.begin + MIN (stride - 1, (row.end - row.begin) / 2);
      if (probe->start + probe->width > position)
        row.end = probe;
      else
        row.begin = probe + 1;
    }
  return row.begin;
}
