/* A row that goes on in further lines where it is too narrow. What a line has to spare goes to its
 * children that expand, or to a child that has the line to itself.
 *
 * Properties:
 *   spacing   between children, and between lines
 *   squeezes  a line takes children as long as their least widths fit, not their natural ones
 */
#pragma once

#include <gtk/gtk.h>

#define FP_TYPE_WRAP_BOX (fp_wrap_box_get_type ())
G_DECLARE_FINAL_TYPE (FpWrapBox, fp_wrap_box, FP, WRAP_BOX, GtkWidget)
