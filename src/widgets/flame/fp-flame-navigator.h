/* Where the user is in a flame graph: the zoom, its history and the selection. It knows nothing of
 * pixels.
 *
 * Signals: "layout-changed"; "moved" (FpFlameMove); "selected"; and "reveal", when the selection
 * should be scrolled into view. */
#pragma once

#include "paint/flame/fp-flame-extent.h"

typedef enum
{
  FP_FLAME_MOVE_DIRECT, /* it follows the user's hand, and is not animated */
  FP_FLAME_MOVE_GLIDE,
  FP_FLAME_MOVE_JUMP, /* to a frame, whose row comes into view too */
} FpFlameMove;

typedef enum
{
  FP_FLAME_STEP_PARENT,
  FP_FLAME_STEP_CHILD,
  FP_FLAME_STEP_LEFT,
  FP_FLAME_STEP_RIGHT,
  FP_FLAME_STEP_FIRST,
  FP_FLAME_STEP_LAST,
} FpFlameStep;

#define FP_TYPE_FLAME_NAVIGATOR (fp_flame_navigator_get_type ())
G_DECLARE_FINAL_TYPE (FpFlameNavigator, fp_flame_navigator, FP, FLAME_NAVIGATOR, GObject)

/* The zoom and the selection carry over; the history starts again. */
void fp_flame_navigator_set_layout (FpFlameNavigator *self, FpFlameLayout *layout);
FpFlameLayout *fp_flame_navigator_get_layout (FpFlameNavigator *self);
gboolean fp_flame_navigator_is_empty (FpFlameNavigator *self);

const FpFlameExtent *fp_flame_navigator_get_extent (FpFlameNavigator *self);
gboolean fp_flame_navigator_is_zoomed (FpFlameNavigator *self);

/* The frame that was zoomed to, or else the deepest that fills the extent. */
FpNodeId fp_flame_navigator_get_zoom_root (FpFlameNavigator *self);

void fp_flame_navigator_zoom_to (FpFlameNavigator *self, FpNodeId node);

/* A run of these is one step of the history. */
void
fp_flame_navigator_zoom (FpFlameNavigator *self, double factor, double anchor, FpFlameMove move);
void fp_flame_navigator_pan (FpFlameNavigator *self, double fraction, FpFlameMove move);

gboolean fp_flame_navigator_can_go_back (FpFlameNavigator *self);
gboolean fp_flame_navigator_can_go_forward (FpFlameNavigator *self);
void fp_flame_navigator_go_back (FpFlameNavigator *self);
void fp_flame_navigator_go_forward (FpFlameNavigator *self);

FpNodeId fp_flame_navigator_get_selected (FpFlameNavigator *self);
void fp_flame_navigator_select (FpFlameNavigator *self, FpNodeId node);

/* These select, then pan or zoom if the frame could not be seen. */
void fp_flame_navigator_reveal (FpFlameNavigator *self, FpNodeId node);
void fp_flame_navigator_step (FpFlameNavigator *self, FpFlameStep step);
