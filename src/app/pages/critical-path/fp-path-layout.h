/* Arranges the Critical Path page. With room, the flame graph has the time graph below it and the
 * summary beside it. A part that does not fit takes turns with the flame graph, by a switcher. */
#pragma once

#include <adwaita.h>

typedef enum
{
  FP_PART_FLAME,
  FP_PART_TIME,
  FP_PART_SUMMARY
} FpPathPart;

#define FP_N_PATH_PARTS (FP_PART_SUMMARY + 1)

#define FP_TYPE_PATH_LAYOUT (fp_path_layout_get_type ())
G_DECLARE_FINAL_TYPE (FpPathLayout, fp_path_layout, FP, PATH_LAYOUT, AdwBin)

/* Takes a widget for each FpPathPart, and fills the box `switcher`. */
void fp_path_layout_fill (FpPathLayout *self, GtkWidget *const *parts, GtkBox *switcher);
void fp_path_layout_reveal (FpPathLayout *self, FpPathPart part);
