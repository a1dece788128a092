#include "paint/flame/fp-flame-paint.h"
#include "paint/flame/fp-flame-picture.h"
#include "paint/fp-test-layout.h"
#include "paint/fp-test-scene.h"

#define SMALL "main 10\nmain;render 60\nmain;parse 10\nmain;parse;parse_int 20\n"

static FpFlameScene
make_scene (const FpFlameLayout *layout)
{
  return (FpFlameScene){ .layout = layout,
                         .style = { .palette = fp_palette_get (FALSE), .root_on_top = TRUE },
                         .extent = { .span = (double)fp_flame_layout_get_total (layout) },
                         .width = 1000,
                         .height = 100,
                         .row_height = 20 };
}

static void
assert_shows (const FpFlameScene *scene, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  fp_flame_scene_describe (scene, text);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_frame (const FpFlameLayout *layout, const char *stack, gint64 start, gint64 width)
{
  const FpFlameFrame *frame
      = fp_flame_layout_get_frame (layout, fp_test_layout_node (layout, stack));

  g_assert_cmpint (frame->start, ==, start);
  g_assert_cmpint (frame->width, ==, width);
}

static void
test_child_order (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_folded (SMALL);
  g_autoptr (FpFlameLayout) by_weight = fp_test_layout_of (recording, FP_GROUP_NONE, NULL);
  g_autoptr (FpFlameLayout) by_name = fp_test_layout_of (
      recording, FP_GROUP_NONE, &(FpFlameOptions){ .child_order = FP_CHILDREN_BY_NAME });

  assert_frame (by_weight, "main", 0, 100);
  assert_frame (by_weight, "main;render", 0, 60);
  assert_frame (by_weight, "main;parse;parse_int", 60, 20);
  assert_frame (by_name, "main;parse", 0, 30);
  assert_frame (by_name, "main;render", 30, 60);
}

static void
test_thread_order (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_calls ("T9:b +f@0 -@50 T10:a +f@0 -@20 T8:c +f@0 -@30");
  const char *const expected[] = {
    [FP_THREADS_BY_WEIGHT] = "row 0: all\nrow 1: b (9) | c (8) | a (10)\n",
    [FP_THREADS_BY_NAME] = "row 0: all\nrow 1: a (10) | b (9) | c (8)\n",
    [FP_THREADS_BY_ID] = "row 0: all\nrow 1: c (8) | b (9) | a (10)\n",
  };

  for (guint order = 0; order < G_N_ELEMENTS (expected); order++)
    {
      g_autoptr (FpFlameLayout) layout = fp_test_layout_of (
          recording, FP_GROUP_THREAD, &(FpFlameOptions){ .thread_order = order });
      FpFlameScene scene = make_scene (layout);
      scene.height = 40;
      assert_shows (&scene, expected[order]);
    }
}

static void
test_negative (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_folded (SMALL);
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_NONE);
  g_autoptr (FpMetric) metric
      = fp_metric_new ("loss", "Loss", FP_UNIT_COUNT, &(FpSum){ &(FpTerm){ 0, -1 }, 1, 0 }, NULL);
  g_autoptr (FpFlameLayout) layout = fp_flame_layout_new (tree, metric, NULL, NULL, NULL);

  g_assert_true (fp_flame_layout_has_negative (layout));
  g_assert_cmpint (fp_flame_layout_get_total (layout), ==, 0);
}

static void
test_pick (void)
{
  g_autoptr (FpFlameLayout) layout = fp_test_layout (SMALL);
  FpFlameScene scene = make_scene (layout);

  g_assert_cmpuint (fp_flame_scene_pick (&scene, 599, 40), ==,
                    fp_test_layout_node (layout, "main;render"));
  g_assert_cmpuint (fp_flame_scene_pick (&scene, 600, 59), ==,
                    fp_test_layout_node (layout, "main;parse"));
  g_assert_cmpuint (fp_flame_scene_pick (&scene, 900, 50), ==, FP_NONE);
  scene.style.root_on_top = FALSE;
  g_assert_cmpuint (fp_flame_scene_pick (&scene, 900, 99), ==, FP_ROOT_NODE);
  g_assert_cmpuint (fp_flame_scene_pick (&scene, 700, 25), ==,
                    fp_test_layout_node (layout, "main;parse;parse_int"));
}

static void
test_tiny_frame (void)
{
  g_autoptr (FpFlameLayout) layout = fp_test_layout ("big 4000000000000000000\nx 1\ny 1");
  FpFlameScene scene = make_scene (layout);

  scene.extent = fp_flame_extent_of_frame (
      fp_flame_layout_get_frame (layout, fp_test_layout_node (layout, "x")));
  assert_shows (&scene, "row 0: all\nrow 1: x\n");
  scene.extent = fp_flame_extent_zoom (&scene.extent, 0.5, 0.5, fp_flame_layout_get_total (layout));
  assert_shows (&scene, "row 0: all\nrow 1: big | x | y\n");
  g_assert_cmpuint (fp_flame_scene_pick (&scene, 250, 30), ==, fp_test_layout_node (layout, "x"));
  scene.extent = fp_flame_extent_pan (&scene.extent, 5, fp_flame_layout_get_total (layout));
  assert_shows (&scene, "row 0: all\nrow 1: x | y\n");
}

static void
test_wide (void)
{
  g_autoptr (GString) folded = g_string_new (NULL);
  for (guint i = 0; i < 100000; i++)
    g_string_append_printf (folded, "f%u 1\n", i);

  g_autoptr (FpFlameLayout) layout = fp_test_layout (folded->str);
  g_autoptr (FpFlameSearch) search = fp_flame_search_new (layout, "f50050", FALSE, NULL, NULL);
  g_autoptr (FpLabelCache) labels = fp_label_cache_new (NULL);
  FpFlameScene scene = make_scene (layout);
  FpFlameCellIter iter = fp_flame_scene_iterate_row (&scene, 1);
  int n_cells = 0;

  while (fp_flame_cell_iter_next (&iter) != NULL)
    n_cells++;
  g_assert_cmpint (n_cells, <, scene.width);

  scene.search = search;
  g_assert_cmpuint (fp_flame_scene_pick (&scene, 500, 30), ==,
                    fp_test_layout_node (layout, "f50050"));
  cairo_surface_t *image = fp_flame_render (&scene, labels, 1);
  const guint32 *line
      = (const guint32 *)cairo_image_surface_get_data (image) + (gsize)30 * scene.width;
  for (int x = 0; x < scene.width; x++)
    g_assert_cmphex (line[x] & 0xffffff, !=, scene.style.palette->background);
  g_assert_cmphex (line[500] & 0xffffff, ==, scene.style.palette->match);
  cairo_surface_destroy (image);
}

static void
test_search (void)
{
  const struct
  {
    const char *text;
    gboolean is_regex;
    guint n_matches;
    double share;
  } cases[] = { { "parse", FALSE, 2, 0.3 },
                { "Parse", FALSE, 0, 0 },
                { "p.rse", FALSE, 0, 0 },
                { "all", FALSE, 0, 0 },
                { "_int$|^r", TRUE, 2, 0.8 } };
  g_autoptr (FpFlameLayout) layout = fp_test_layout (SMALL);
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FpFlameSearch) search
          = fp_flame_search_new (layout, cases[i].text, cases[i].is_regex, NULL, NULL);
      g_assert_cmpuint (fp_flame_search_get_n_matches (search), ==, cases[i].n_matches);
      g_assert_cmpfloat_with_epsilon (fp_flame_search_get_share (search), cases[i].share, 1e-12);
    }
  g_assert_null (fp_flame_search_new (layout, "(", TRUE, NULL, &error));
  g_assert_true (error->domain == G_REGEX_ERROR);
}

static void
assert_exports (const FpFlameLayout *layout)
{
  const char *const magic[] = { "<?xml", "\x89PNG", "%PDF" };

  for (guint format = 0; format < G_N_ELEMENTS (magic); format++)
    {
      g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
      g_autoptr (GError) error = NULL;
      fp_picture_write_flame (stream, format, layout,
                              &(FpFlamePicture){ .title = "<b>&\xff", .width = 300 }, NULL, &error);
      g_assert_no_error (error);

      const char *data = g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream));
      const gsize size = g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream));
      g_assert_cmpmem (data, strlen (magic[format]), magic[format], strlen (magic[format]));
      if (format == FP_PICTURE_SVG)
        {
          static const GMarkupParser parser = { NULL };
          g_autoptr (GMarkupParseContext) context
              = g_markup_parse_context_new (&parser, 0, NULL, NULL);
          g_assert_true (g_markup_parse_context_parse (context, data, (gssize)size, NULL));
          g_assert_true (g_markup_parse_context_end_parse (context, NULL));
          g_assert_null (g_strstr_len (data, (gssize)size, "<script"));
        }
    }
}

static void
test_hostile_names (void)
{
  g_autoptr (FpFlameLayout) layout = fp_test_layout ("</svg><script>;]]>&\"';\x01\xff;שלום漢字 1");

  assert_exports (layout);
}

static void
test_deep (void)
{
  g_autoptr (FpFlameLayout) layout = fp_test_deep_layout (100000);
  FpFlameScene scene = make_scene (layout);

  g_assert_cmpuint (fp_flame_scene_count_rows (&scene), ==, 100001);
  scene.scroll = 99999 * scene.row_height;
  assert_shows (&scene, "row 99999: f\nrow 100000: leaf\n");
  assert_exports (layout);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame/child-order", test_child_order);
  g_test_add_func ("/flame/thread-order", test_thread_order);
  g_test_add_func ("/flame/negative", test_negative);
  g_test_add_func ("/flame/pick", test_pick);
  g_test_add_func ("/flame/tiny-frame", test_tiny_frame);
  g_test_add_func ("/flame/wide", test_wide);
  g_test_add_func ("/flame/search", test_search);
  g_test_add_func ("/flame/hostile-names", test_hostile_names);
  g_test_add_func ("/flame/deep", test_deep);
  return g_test_run ();
}
