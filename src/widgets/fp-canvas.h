/* The base of the flame graph and the time graph: a focusable picture in a scrolled window, which
 * is rendered once and kept until it is invalidated, with a context menu. */
#pragma once

#include "widgets/fp-theme.h"

#define FP_TYPE_CANVAS (fp_canvas_get_type ())
G_DECLARE_DERIVABLE_TYPE (FpCanvas, fp_canvas, FP, CANVAS, GtkWidget)

struct _FpCanvasClass
{
  GtkWidgetClass parent_class;

  /* Both stay valid until the next call. */
  void (*set_style) (FpCanvas *self, const FpPalette *palette, FpLabelCache *labels);
  void (*resize) (FpCanvas *self, int width, int height);

  /* The user has moved a scrollbar. */
  void (*scroll) (FpCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment);

  /* An ARGB32 image of the widget's size times `scale`, or NULL for nothing. */
  cairo_surface_t *(*render) (FpCanvas *self, int scale);

  /* Draws over the picture what changes too often to be part of it. Returns whether a selection
   * shows, which then stands for the ring of focus. */
  gboolean (*overlay) (FpCanvas *self, GtkSnapshot *snapshot);
};

void fp_canvas_invalidate (FpCanvas *self);

/* Sets a scrollbar, without a call of `scroll`. */
void fp_canvas_configure (FpCanvas *self,
                          GtkOrientation orientation,
                          double value,
                          double step,
                          double page,
                          double upper);

/* NULL when the pointer is elsewhere. */
void fp_canvas_set_pointer (FpCanvas *self, const graphene_point_t *pointer);
const graphene_point_t *fp_canvas_get_pointer (FpCanvas *self);

/* What a screen reader says of the selection. */
void fp_canvas_tell (FpCanvas *self, const char *selection);

void fp_canvas_set_menu (FpCanvas *self, GMenuModel *menu);
void fp_canvas_show_menu (FpCanvas *self, const GdkRectangle *at);
void fp_canvas_hide_menu (FpCanvas *self);
gboolean fp_canvas_shows_menu (FpCanvas *self);

/* A border just inside the box. */
void fp_snapshot_append_outline (GtkSnapshot *snapshot,
                                 const cairo_rectangle_int_t *box,
                                 float radius,
                                 float thickness,
                                 FpColor color,
                                 float alpha);
