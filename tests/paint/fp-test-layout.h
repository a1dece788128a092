/* Flame graph layouts for tests, from folded stacks. */
#pragma once

#include "paint/flame/fp-flame-layout.h"
#include "support/fp-test-recording.h"

static inline FpFlameLayout *
fp_test_layout_of (FpRecording *recording, FpGrouping grouping, const FpFlameOptions *options)
{
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, grouping);
  g_autoptr (FpMetric) metric = fp_metric_new_for_type (recording, 0);
  g_autoptr (GError) error = NULL;
  FpFlameLayout *layout = fp_flame_layout_new (tree, metric, options, NULL, &error);

  g_assert_no_error (error);
  return layout;
}

static inline FpFlameLayout *
fp_test_layout (const char *folded)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_folded (folded);

  return fp_test_layout_of (recording, FP_GROUP_NONE, NULL);
}

/* One stack: `depth` - 1 frames of "f", then "leaf". */
static inline FpFlameLayout *
fp_test_deep_layout (guint depth)
{
  g_autoptr (GString) folded = g_string_new (NULL);

  for (guint i = 1; i < depth; i++)
    g_string_append (folded, "f;");
  return fp_test_layout (g_string_append (folded, "leaf 1")->str);
}

static inline FpNodeId
fp_test_layout_node (const FpFlameLayout *layout, const char *stack)
{
  return fp_test_find_node (fp_flame_layout_get_tree (layout), stack);
}
