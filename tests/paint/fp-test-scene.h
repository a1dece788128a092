/* A flame graph's scene as text. */
#pragma once

#include "paint/flame/fp-flame-scene.h"
#include "paint/fp-names.h"

/* Appends "row 2: parse | render" for each row on screen that has cells wide enough for labels. */
static inline void
fp_flame_scene_describe (const FpFlameScene *scene, GString *text)
{
  const FpCallTree *tree = fp_flame_layout_get_tree (scene->layout);
  guint32 depth, end;

  for (fp_flame_scene_get_depths (scene, &depth, &end); depth < end; depth++)
    {
      FpFlameCellIter iter = fp_flame_scene_iterate_row (scene, depth);
      guint n_labels = 0;

      for (const FpFlameCell *cell; (cell = fp_flame_cell_iter_next (&iter)) != NULL;)
        if (cell->right - cell->left >= FP_FLAME_LABEL_WIDTH)
          {
            if (n_labels++ == 0)
              g_string_append_printf (text, "row %u: ", depth);
            else
              g_string_append (text, " | ");
            g_string_append (text, fp_node_get_label (tree, cell->frames.begin->node));
          }
      if (n_labels > 0)
        g_string_append_c (text, '\n');
    }
}
