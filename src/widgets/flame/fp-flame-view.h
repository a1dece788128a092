/* A flame graph with all its interaction: a breadcrumb with Back and Forward, the scrolling canvas,
 * its tooltip and context menu, and the count of search matches.
 *
 * Properties:
 *   layout         FpFlameLayout, or NULL
 *   selected-node  guint: an FpNodeId of the layout's tree, or FP_NONE. Notified with every layout
 *   color-mode     FpColorMode
 *   root-on-top    gboolean, TRUE at first
 *   shows-states   gboolean: a thin row under each frame, with its time by thread state
 *   search-text    string; the view runs the search itself, off the main thread
 *   search-regex   gboolean
 *   can-reshape    gboolean, TRUE at first: whether the menu offers the three signals
 *
 * Signals, for the owner to reshape the tree:
 *   focus-function (guint FpFunctionId)
 *   hide-function  (guint FpFunctionId)
 *   hide-binary    (const char *FpFunction.binary)
 *
 * Actions, for gtk_widget_activate_action(): flame.back, flame.forward, flame.reset, flame.zoom-in,
 * flame.zoom-out, flame.zoom-to-selection, flame.next-match, flame.previous-match, flame.copy-name,
 * flame.copy-stack, flame.focus-function, flame.hide-function, flame.hide-binary, flame.menu.
 *
 * Keys: arrows, Home and End select; Enter zooms to the selection; + and - zoom; Shift+arrows pan;
 * Escape or 0 resets; Alt+Left and Alt+Right go back and forward; N and Shift+N step through the
 * matches; Ctrl+C and Ctrl+Shift+C copy the name and the stack; Menu or Shift+F10 opens the menu.
 */
#pragma once

#include "paint/flame/fp-flame-picture.h"
#include "widgets/fp-job.h"

#include <gtk/gtk.h>

#define FP_TYPE_FLAME_VIEW (fp_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (FpFlameView, fp_flame_view, FP, FLAME_VIEW, GtkWidget)

GtkWidget *fp_flame_view_new (void);

/* The zoom and the selection carry over to the same stacks in the new layout. NULL forgets them. */
void fp_flame_view_set_layout (FpFlameView *self, FpFlameLayout *layout);
FpFlameLayout *fp_flame_view_get_layout (FpFlameView *self);

/* For a spinner to watch. */
FpJob *fp_flame_view_get_search_job (FpFlameView *self);

/* Brings the node into view. */
void fp_flame_view_set_selected_node (FpFlameView *self, FpNodeId node);
/* Leaves the zoom as it is. */
void fp_flame_view_select_in_place (FpFlameView *self, FpNodeId node);
FpNodeId fp_flame_view_get_selected_node (FpFlameView *self);

void fp_flame_view_zoom_to (FpFlameView *self, FpNodeId node);

/* Its zoom and its look, for a file that is at least as wide as the view. */
FpFlamePicture fp_flame_view_get_picture (FpFlameView *self);

/* Adds to the context menu. Opening the menu selects the frame, so the section's actions work on
 * the selected node. */
void fp_flame_view_add_menu_section (FpFlameView *self, GMenuModel *section);

/* Where the node is on screen, in the view's coordinates. FALSE if it is not. */
gboolean fp_flame_view_get_node_bounds (FpFlameView *self, FpNodeId node, graphene_rect_t *bounds);
