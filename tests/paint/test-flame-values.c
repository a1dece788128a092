/* Flame graphs of derived types: their widths and their colours. */
#include "fp-test-recording.h"
#include "paint/flame/fp-flame-layout.h"

static FpFlameLayout *
lay_out (const FpSum *widths, const FpSum *colors)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_folded ("a 10\nb 15\nc 30\n");
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_NONE);
  g_autoptr (FpMetric) first = fp_metric_new ("X", "X", FP_UNIT_COUNT, widths, NULL);
  g_autoptr (FpMetric) second = fp_metric_new ("Y", "Y", FP_UNIT_COUNT, colors, NULL);

  return fp_flame_layout_new (tree, first, &(FpFlameOptions){ .color_metric = second }, NULL, NULL);
}

static const FpFlameFrame *
get_frame (const FpFlameLayout *layout, const char *name)
{
  return fp_flame_layout_get_frame (layout,
                                    fp_test_find_node (fp_flame_layout_get_tree (layout), name));
}

static void
test_tenths (void)
{
  const FpSum tenth = { &(FpTerm){ 0, 1 }, 1, 1 };
  g_autoptr (FpFlameLayout) layout = lay_out (&tenth, &tenth);
  g_autoptr (FpLegend) legend = fp_flame_layout_create_legend (layout);

  g_assert_cmpint (3 * get_frame (layout, "a")->width, ==, 2 * get_frame (layout, "b")->width);
  g_assert_cmpstr (legend->low_label, ==, "1");
  g_assert_cmpstr (legend->high_label, ==, "3");
  g_assert_cmpuint (get_frame (layout, "a")->shade, ==, 1);
  g_assert_cmpuint (get_frame (layout, "c")->shade, ==, 255);
}

static void
test_negative_colors_diverge (void)
{
  g_autoptr (FpFlameLayout) layout
      = lay_out (&(FpSum){ &(FpTerm){ 0, 1 }, 1 }, &(FpSum){ &(FpTerm){ 0, -1 }, 1 });
  const FpColorScale *scale = fp_flame_layout_get_color_scale (layout);

  g_assert_true (scale->diverges);
  g_assert_cmpuint (get_frame (layout, "c")->shade, ==, 1);
  g_assert_cmpuint (fp_color_scale_get_shade (scale, 0), ==, 128);
  g_assert_cmpuint (fp_color_scale_get_shade (scale, NAN), ==, FP_NO_SHADE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame-values/tenths", test_tenths);
  g_test_add_func ("/flame-values/negative-colors-diverge", test_negative_colors_diverge);
  return g_test_run ();
}
