/* The scrolling picture inside an FpFlameView. It shows what its navigator says. */
#pragma once

#include "paint/flame/fp-flame-scene.h"
#include "widgets/flame/fp-flame-navigator.h"
#include "widgets/fp-canvas.h"

#define FP_TYPE_FLAME_CANVAS (fp_flame_canvas_get_type ())
G_DECLARE_FINAL_TYPE (FpFlameCanvas, fp_flame_canvas, FP, FLAME_CANVAS, FpCanvas)

FpFlameCanvas *fp_flame_canvas_new (FpFlameNavigator *navigator, GMenuModel *menu);
FpFlameNavigator *fp_flame_canvas_get_navigator (FpFlameCanvas *self);

/* What is on screen now, which lags the navigator during an animation. Its `layout` is NULL when
 * there is nothing to draw. */
const FpFlameScene *fp_flame_canvas_get_scene (FpFlameCanvas *self);

void fp_flame_canvas_set_color_mode (FpFlameCanvas *self, FpColorMode mode);
void fp_flame_canvas_set_root_on_top (FpFlameCanvas *self, gboolean root_on_top);
void fp_flame_canvas_set_shows_states (FpFlameCanvas *self, gboolean shows_states);

/* Borrowed until it is replaced or the layout changes. */
void fp_flame_canvas_set_search (FpFlameCanvas *self, const FpFlameSearch *search);

/* FP_NONE where there is no frame. */
FpNodeId fp_flame_canvas_pick (FpFlameCanvas *self, double x, double y);

/* NULL when the pointer is elsewhere. */
void fp_flame_canvas_set_pointer (FpFlameCanvas *self, const graphene_point_t *pointer);

/* Where the pointer is across the canvas, from 0 to 1; the middle when it is elsewhere. */
double fp_flame_canvas_get_anchor (FpFlameCanvas *self);

/* Moves the picture down the screen. */
void fp_flame_canvas_drag_rows (FpFlameCanvas *self, int distance);

/* With NULL, at the selection. */
void fp_flame_canvas_show_menu (FpFlameCanvas *self, const GdkRectangle *at);
