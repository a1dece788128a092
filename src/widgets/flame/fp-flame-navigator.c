#include "widgets/flame/fp-flame-navigator.h"

#include "widgets/fp-job.h"

/* A frame with less of the view than the first is magnified to the second when it is revealed. */
#define LEAST_VISIBLE_FRACTION 0.004
#define REVEALED_FRACTION 0.125

typedef struct
{
  FpFlameExtent extent;
  FpNodeId root;
} Place;

struct _FpFlameNavigator
{
  GObject parent_instance;

  FpFlameLayout *layout;
  Place place;
  GArray *back;
  GArray *forward;
  gboolean is_roaming; /* the last move was a free zoom or pan */
  FpNodeId selected;
};

G_DEFINE_FINAL_TYPE (FpFlameNavigator, fp_flame_navigator, G_TYPE_OBJECT)

enum
{
  LAYOUT_CHANGED,
  MOVED,
  SELECTED,
  REVEAL,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static const FpNode *
get_node (FpFlameNavigator *self, FpNodeId node)
{
  return &fp_call_tree_get_nodes (fp_flame_layout_get_tree (self->layout))[node];
}

static const FpFlameFrame *
get_frame (FpFlameNavigator *self, FpNodeId node)
{
  return self->layout != NULL ? fp_flame_layout_get_frame (self->layout, node) : NULL;
}

/* The place of the node, or of its nearest caller that has width. */
static Place
find_place (FpFlameNavigator *self, FpNodeId node)
{
  if (fp_flame_navigator_is_empty (self))
    return (Place){ { .span = 1 }, FP_ROOT_NODE };
  while (get_frame (self, node) == NULL)
    node = get_node (self, node)->parent;
  return (Place){ fp_flame_extent_of_frame (get_frame (self, node)), node };
}

static gboolean
fills (const FpFlameFrame *frame, const FpFlameExtent *extent)
{
  return frame->start <= extent->origin
         && fp_flame_extent_get_fraction (extent, frame->start + frame->width) >= 1;
}

static FpNodeId
find_root (FpFlameNavigator *self, const FpFlameExtent *extent)
{
  FpNodeId root = FP_ROOT_NODE;

  if (extent->span >= (double)fp_flame_layout_get_total (self->layout))
    return root;
  for (guint32 low = 1, high = fp_flame_layout_get_n_rows (self->layout); low < high;)
    {
      const guint32 middle = low + (high - low) / 2;
      const FpFlameRow row = fp_flame_layout_get_row (self->layout, middle);
      const FpFlameFrame *frame = fp_flame_row_find (row, extent->origin);

      if (frame != row.end && fills (frame, extent))
        {
          root = frame->node;
          low = middle + 1;
        }
      else
        high = middle;
    }
  return root;
}

static void
go (FpFlameNavigator *self, Place place, FpFlameMove move)
{
  const gboolean is_roaming = move != FP_FLAME_MOVE_JUMP;

  if (fp_flame_extent_equal (&place.extent, &self->place.extent)
      && (is_roaming || place.root == self->place.root))
    return;
  if (!is_roaming || !self->is_roaming)
    g_array_append_val (self->back, self->place);
  g_array_set_size (self->forward, 0);
  self->is_roaming = is_roaming;
  self->place = place;
  g_signal_emit (self, signals[MOVED], 0, move);
}

static void
roam (FpFlameNavigator *self, FpFlameExtent extent, FpFlameMove move)
{
  go (self, (Place){ extent, find_root (self, &extent) }, move);
}

static void
travel (FpFlameNavigator *self, GArray *from, GArray *to)
{
  if (from->len == 0)
    return;
  g_array_append_val (to, self->place);
  self->place = g_array_index (from, Place, from->len - 1);
  g_array_set_size (from, from->len - 1);
  self->is_roaming = FALSE;
  g_signal_emit (self, signals[MOVED], 0, FP_FLAME_MOVE_JUMP);
}

static FpNodeId
carry_over (const FpFlameLayout *to, const FpFlameLayout *from, FpNodeId node)
{
  const FpCallTree *tree = fp_flame_layout_get_tree (to);
  const FpCallTree *old_tree = fp_flame_layout_get_tree (from);

  return tree == old_tree ? node : fp_call_tree_find_counterpart (tree, old_tree, node);
}

/* A caller can stand in for a zoom root that is gone, but not for a selection. */
static FpNodeId
carry_selection_over (const FpFlameLayout *to, const FpFlameLayout *from, FpNodeId node)
{
  if (node == FP_NONE)
    return FP_NONE;

  const FpNodeId found = carry_over (to, from, node);
  return fp_flame_layout_get_frame (to, found) != NULL
                 && g_str_equal (fp_call_tree_get_name (fp_flame_layout_get_tree (to), found),
                                 fp_call_tree_get_name (fp_flame_layout_get_tree (from), node))
             ? found
             : FP_NONE;
}

static gboolean
has_moved (const FpFlameLayout *to, const FpFlameLayout *from, const Place *places, guint n_places)
{
  for (guint i = 0; i < n_places; i++)
    {
      const FpFlameFrame *now = fp_flame_layout_get_frame (to, places[i].root);
      const FpFlameFrame *before = fp_flame_layout_get_frame (from, places[i].root);

      if (now == NULL || before == NULL || now->start != before->start
          || now->width != before->width)
        return TRUE;
    }
  return FALSE;
}

/* As after a change of colours. */
static gboolean
keeps_places (FpFlameNavigator *self, const FpFlameLayout *old)
{
  return fp_flame_layout_get_tree (self->layout) == fp_flame_layout_get_tree (old)
         && fp_flame_layout_get_total (self->layout) == fp_flame_layout_get_total (old)
         && !has_moved (self->layout, old, &self->place, 1)
         && !has_moved (self->layout, old, (const Place *)self->back->data, self->back->len)
         && !has_moved (self->layout, old, (const Place *)self->forward->data, self->forward->len);
}

static void
start_at (FpFlameNavigator *self, FpNodeId root)
{
  self->place = find_place (self, root);
  self->is_roaming = FALSE;
  g_array_set_size (self->back, 0);
  g_array_set_size (self->forward, 0);
  if (self->place.root != FP_ROOT_NODE)
    {
      const Place whole = find_place (self, FP_ROOT_NODE);
      g_array_append_val (self->back, whole);
    }
}

void
fp_flame_navigator_set_layout (FpFlameNavigator *self, FpFlameLayout *layout)
{
  FpFlameLayout *old = self->layout;
  const gboolean carries = old != NULL && layout != NULL;

  self->layout = layout != NULL ? fp_flame_layout_ref (layout) : NULL;
  if (!carries || !keeps_places (self, old))
    start_at (self, carries ? carry_over (layout, old, self->place.root) : FP_ROOT_NODE);
  self->selected = carries ? carry_selection_over (layout, old, self->selected) : FP_NONE;
  g_signal_emit (self, signals[LAYOUT_CHANGED], 0);
  g_signal_emit (self, signals[SELECTED], 0);
  FP_CLEAR_LATER (&old, fp_flame_layout_unref);
}

FpFlameLayout *
fp_flame_navigator_get_layout (FpFlameNavigator *self)
{
  return self->layout;
}

gboolean
fp_flame_navigator_is_empty (FpFlameNavigator *self)
{
  return get_frame (self, FP_ROOT_NODE) == NULL;
}

const FpFlameExtent *
fp_flame_navigator_get_extent (FpFlameNavigator *self)
{
  return &self->place.extent;
}

gboolean
fp_flame_navigator_is_zoomed (FpFlameNavigator *self)
{
  return self->place.root != FP_ROOT_NODE
         || self->place.extent.span < find_place (self, FP_ROOT_NODE).extent.span;
}

FpNodeId
fp_flame_navigator_get_zoom_root (FpFlameNavigator *self)
{
  return self->place.root;
}

void
fp_flame_navigator_zoom_to (FpFlameNavigator *self, FpNodeId node)
{
  if (get_frame (self, node) != NULL)
    go (self, find_place (self, node), FP_FLAME_MOVE_JUMP);
}

void
fp_flame_navigator_zoom (FpFlameNavigator *self, double factor, double anchor, FpFlameMove move)
{
  if (!fp_flame_navigator_is_empty (self))
    roam (self,
          fp_flame_extent_zoom (&self->place.extent, factor, anchor,
                                fp_flame_layout_get_total (self->layout)),
          move);
}

void
fp_flame_navigator_pan (FpFlameNavigator *self, double fraction, FpFlameMove move)
{
  if (!fp_flame_navigator_is_empty (self))
    roam (self,
          fp_flame_extent_pan (&self->place.extent, fraction,
                               fp_flame_layout_get_total (self->layout)),
          move);
}

gboolean
fp_flame_navigator_can_go_back (FpFlameNavigator *self)
{
  return self->back->len > 0;
}

gboolean
fp_flame_navigator_can_go_forward (FpFlameNavigator *self)
{
  return self->forward->len > 0;
}

void
fp_flame_navigator_go_back (FpFlameNavigator *self)
{
  travel (self, self->back, self->forward);
}

void
fp_flame_navigator_go_forward (FpFlameNavigator *self)
{
  travel (self, self->forward, self->back);
}

FpNodeId
fp_flame_navigator_get_selected (FpFlameNavigator *self)
{
  return self->selected;
}

void
fp_flame_navigator_select (FpFlameNavigator *self, FpNodeId node)
{
  const FpNodeId selected = get_frame (self, node) != NULL ? node : FP_NONE;

  if (selected == self->selected)
    return;
  self->selected = selected;
  g_signal_emit (self, signals[SELECTED], 0);
}

static void
bring_into_extent (FpFlameNavigator *self, const FpFlameFrame *frame)
{
  const FpFlameExtent *extent = &self->place.extent;
  const FpFlameExtent own = fp_flame_extent_of_frame (frame);
  const double left = fp_flame_extent_get_fraction (extent, frame->start);
  const double fraction = own.span / extent->span;

  if (MIN (left + fraction, 1) - MAX (left, 0) >= LEAST_VISIBLE_FRACTION)
    return;
  roam (self,
        fp_flame_extent_zoom (
            &own, fraction < LEAST_VISIBLE_FRACTION ? REVEALED_FRACTION : MIN (fraction, 1), 0.5,
            fp_flame_layout_get_total (self->layout)),
        FP_FLAME_MOVE_GLIDE);
}

void
fp_flame_navigator_reveal (FpFlameNavigator *self, FpNodeId node)
{
  fp_flame_navigator_select (self, node);
  if (self->selected == FP_NONE)
    return;
  bring_into_extent (self, get_frame (self, self->selected));
  g_signal_emit (self, signals[REVEAL], 0);
}

/* Stays on `frame` where there is nowhere to go. */
static const FpFlameFrame *
find_neighbor (FpFlameNavigator *self, const FpFlameFrame *frame, FpFlameStep step)
{
  const FpNode *node = get_node (self, frame->node);
  const FpFlameRow row
      = fp_flame_layout_get_row (self->layout, node->depth + (step == FP_FLAME_STEP_CHILD));
  const FpFlameFrame *child;

  switch (step)
    {
    case FP_FLAME_STEP_PARENT:
      return node->parent != FP_NONE ? get_frame (self, node->parent) : frame;
    case FP_FLAME_STEP_CHILD:
      /* One that is in view, if there is one. */
      child = fp_flame_row_find (row, MAX (frame->start, self->place.extent.origin));
      if (child == row.end || get_node (self, child->node)->parent != frame->node)
        child = fp_flame_row_find (row, frame->start);
      return child != row.end && get_node (self, child->node)->parent == frame->node ? child
                                                                                     : frame;
    case FP_FLAME_STEP_LEFT:
      return frame > row.begin ? frame - 1 : frame;
    case FP_FLAME_STEP_RIGHT:
      return frame + 1 < row.end ? frame + 1 : frame;
    case FP_FLAME_STEP_FIRST:
      return row.begin;
    case FP_FLAME_STEP_LAST:
    default:
      return row.end - 1;
    }
}

void
fp_flame_navigator_step (FpFlameNavigator *self, FpFlameStep step)
{
  const FpFlameFrame *frame = get_frame (self, self->selected);

  fp_flame_navigator_reveal (self, frame != NULL ? find_neighbor (self, frame, step)->node
                                                 : self->place.root);
}

static void
fp_flame_navigator_finalize (GObject *object)
{
  FpFlameNavigator *self = FP_FLAME_NAVIGATOR (object);

  g_clear_pointer (&self->layout, fp_flame_layout_unref);
  g_array_unref (self->back);
  g_array_unref (self->forward);
  G_OBJECT_CLASS (fp_flame_navigator_parent_class)->finalize (object);
}

static guint
add_signal (const char *name, guint n_int_parameters)
{
  return g_signal_new (name, FP_TYPE_FLAME_NAVIGATOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, n_int_parameters, G_TYPE_INT);
}

static void
fp_flame_navigator_class_init (FpFlameNavigatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fp_flame_navigator_finalize;
  signals[LAYOUT_CHANGED] = add_signal ("layout-changed", 0);
  signals[MOVED] = add_signal ("moved", 1);
  signals[SELECTED] = add_signal ("selected", 0);
  signals[REVEAL] = add_signal ("reveal", 0);
}

static void
fp_flame_navigator_init (FpFlameNavigator *self)
{
  self->back = g_array_new (FALSE, FALSE, sizeof (Place));
  self->forward = g_array_new (FALSE, FALSE, sizeof (Place));
  self->place = find_place (self, FP_ROOT_NODE);
  self->selected = FP_NONE;
}
