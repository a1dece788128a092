#include "fp-test-recording.h"
#include "paint/timeline/fp-time-graph-arrows.h"
#include "paint/timeline/fp-time-graph-paint.h"
#include "paint/timeline/fp-time-graph-picture.h"

#define EPOCH G_GINT64_CONSTANT (1798202546123456789)

#define assert_range(range, first, end)                                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const FpRange range_ = (range);                                                                \
    g_assert_cmpint (range_.from, ==, first);                                                      \
    g_assert_cmpint (range_.to, ==, end);                                                          \
  }                                                                                                \
  G_STMT_END

/* A model with its rows, in a scene. */
typedef struct
{
  FpTimeModel *model;
  FpTimeRows *rows;
  FpTimeScene scene;
} Graph;

static void
graph_clear (Graph *graph)
{
  fp_label_cache_free (graph->scene.labels);
  fp_time_rows_free (graph->rows);
  fp_time_model_unref (graph->model);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Graph, graph_clear)

/* Takes the recording. */
static Graph
graph_new (FpRecording *recording, FpTimeQuery query)
{
  Graph graph = { fp_time_model_new (recording, &query, NULL, NULL) };

  fp_recording_unref (recording);
  graph.rows = fp_time_rows_new (graph.model, NULL);
  graph.scene
      = (FpTimeScene){ graph.rows,         fp_palette_get (FALSE), fp_label_cache_new (NULL),
                       graph.model->range, FP_RANGE_ALL,           .width = 1000,
                       .height = 600 };
  fp_time_scene_arrange (&graph.scene);
  return graph;
}

/* Names, with a depth for each row of calls and "+" for the row that stands for deeper ones. */
static void
assert_rows (const Graph *graph, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gint64 i = 0; i < fp_time_rows_get_count (graph->rows); i++)
    {
      const FpTimeRow row = fp_time_rows_get (graph->rows, i);

      g_assert_cmpint (fp_time_rows_find (graph->rows, row), ==, i);
      if (row.kind == FP_ROW_HEAD)
        g_string_append_printf (text, "%s%s", i > 0 ? "|" : "",
                                graph->model->tracks.data[row.track].label);
      else
        g_string_append_printf (text, row.kind == FP_ROW_MORE ? " %u+" : " %u", row.depth);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_item (const Graph *graph, FpTimeItem item, const char *title, FpTime from, FpTime to)
{
  g_autofree char *actual = fp_time_item_get_title (graph->model, &item);

  g_assert_cmpstr (actual, ==, title);
  assert_range (item.range, from, to);
}

static void
add_state (FpBuilder *builder, guint32 thread, FpTime time, FpState state, guint32 detail)
{
  FpStates *states = &fp_builder_get_capture (builder)->threads.data[thread].states;

  FP_COLUMN_APPEND (states->times, time);
  FP_COLUMN_APPEND (states->changes, (FpStateChange){ detail, state });
}

static guint32
add_thread (FpBuilder *builder, gint64 pid, gint64 tid, const char *name)
{
  const guint32 thread = fp_builder_get_thread (builder, pid, tid, EPOCH);

  fp_builder_name_thread (builder, thread, fp_builder_intern (builder, name, -1));
  return thread;
}

static FpStackId
push (FpBuilder *builder, FpStackId parent, const char *name)
{
  return fp_builder_push_frame (builder, parent,
                                fp_builder_get_named_frame (builder,
                                                            fp_builder_intern (builder, name, -1),
                                                            FP_NO_NAME, FP_NO_NAME));
}

/* For 1000 ns from EPOCH. "app" calls "run", and from 200 to 700 waits for "aide". */
static FpRecording *
make_system (void)
{
  FpBuilder *builder = fp_builder_new ("box", NULL);
  const guint32 daemon = add_thread (builder, 2, 2, "daemon");
  const guint32 app = add_thread (builder, 7, 7, "app");
  const guint32 aide = add_thread (builder, 7, 8, "aide");

  fp_builder_count_events (builder, 9, EPOCH, EPOCH + 1000);
  fp_builder_add_step (builder, app, 0, EPOCH, push (builder, FP_EMPTY_STACK, "run"),
                       FP_STEP_ENTRY);
  fp_builder_add_step (builder, app, 0, EPOCH + 900, FP_EMPTY_STACK, FP_STEP_EXIT);
  add_state (builder, daemon, EPOCH, FP_STATE_WAIT_TIMER, FP_NONE);
  add_state (builder, aide, EPOCH, FP_STATE_USER, FP_NONE);
  add_state (builder, app, EPOCH, FP_STATE_USER, FP_NONE);
  add_state (builder, app, EPOCH + 200, FP_STATE_WAIT_THREAD, 0);
  add_state (builder, app, EPOCH + 700, FP_STATE_USER, FP_NONE);
  FP_COLUMN_APPEND (fp_builder_get_capture (builder)->threads.data[app].wakeups,
                    (FpWakeup){ EPOCH + 700, aide, 0, FP_NO_NAME });
  return fp_test_recording_from_builder (builder);
}

static FpTimeItem
pick (const Graph *graph, gint64 row, FpTime time)
{
  const FpTimeScene *scene = &graph->scene;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);

  return fp_time_scene_pick (scene, scene->plot.x + fp_time_axis_get_x (&axis, time),
                             fp_time_scene_get_row_top (scene, row) + 5);
}

static void
test_axis (void)
{
  const FpTimeAxis close
      = fp_time_axis_new (EPOCH, (FpRange){ EPOCH + 5000000001, EPOCH + 5000000011 }, 1000);
  const FpTimeAxis decades = fp_time_axis_new (0, (FpRange){ 0, EPOCH }, 1600);

  g_assert_cmpint (fp_time_axis_get_x (&close, EPOCH + 5000000004), ==, 300);
  g_assert_cmpint (fp_time_axis_get_time (&close, 300), ==, EPOCH + 5000000004);
  g_assert_cmpint (fp_time_axis_get_time (&close, 301), ==, EPOCH + 5000000005);
  g_assert_cmpint (fp_time_axis_get_x (&close, FP_TIME_MIN), ==, -1);
  g_assert_cmpint (fp_time_axis_get_x (&close, FP_TIME_MAX), ==, 1000);
  g_assert_cmpint (fp_time_axis_get_time (&decades, 1600), ==, EPOCH);
  g_assert_cmpint (fp_time_axis_get_x (&decades, EPOCH - 1), ==, 1599);
}

static void
test_zoom (void)
{
  const FpRange whole = { EPOCH, EPOCH + (G_GINT64_CONSTANT (1) << 40) };
  FpRange view = whole;

  for (int i = 0; i < 36; i++)
    view = fp_time_range_zoom (view, 2, 0.5, whole);
  assert_range (view, EPOCH + (G_GINT64_CONSTANT (1) << 39) - 8,
                EPOCH + (G_GINT64_CONSTANT (1) << 39) + 8);
  assert_range (fp_time_range_pan (view, 0.25, whole), view.from + 4, view.to + 4);
  assert_range (fp_time_range_zoom (view, 1000, 0, whole), view.from, view.from + FP_TIME_MIN_VIEW);
  assert_range (fp_time_range_zoom (view, 0.999, 0, whole), view.from, view.to + 1);
  assert_range (fp_time_range_zoom (view, 1e-15, 0.3, whole), whole.from, whole.to);
  assert_range (fp_time_range_pan (view, 1e15, whole), whole.to - 16, whole.to);
  assert_range (fp_time_range_clamp (FP_RANGE_ALL, whole), whole.from, whole.to);
}

static void
test_ruler (void)
{
  g_autofree char *fine = fp_ruler_format (1204510020, 2000000000, 20);
  g_autofree char *coarse = fp_ruler_format (1500000, 9000000, 500000);

  g_assert_cmpstr (fine, ==, "1.204\u202f510\u202f02 s");
  g_assert_cmpstr (coarse, ==, "1.5 ms");
  g_assert_cmpint (fp_ruler_round_step (0.01), ==, 1);
  g_assert_cmpint (fp_ruler_round_step (201), ==, 500);
  g_assert_cmpint (fp_ruler_round_step (501), ==, 1000);
}

static void
test_rows (void)
{
  g_auto (Graph) graph = graph_new (make_system (), (FpTimeQuery){ 0 });

  assert_rows (&graph, "box|app (7)|app (7) 1|aide (8)|Other threads");
  fp_time_rows_set_fold (graph.rows, 1, FP_FOLD_CLOSED);
  fp_time_rows_expose (graph.rows, (FpTimeRow){ graph.model->thread_tracks[0] });
  assert_rows (&graph, "box|app (7)|Other threads|daemon (2)");
  g_assert_cmpint (fp_time_rows_find (graph.rows, (FpTimeRow){ graph.model->thread_tracks[1],
                                                               FP_ROW_CALLS, 0, 1 }),
                   ==, 1);
}

static void
test_picking (void)
{
  g_auto (Graph) graph = graph_new (make_system (), (FpTimeQuery){ 0 });
  const FpTimeItem wait = pick (&graph, 2, EPOCH + 400);
  FpTime woken = 0;

  assert_item (&graph, wait, "Waiting on aide (8)", EPOCH + 200, EPOCH + 700);
  g_assert_cmpuint (fp_time_item_get_waker (graph.model, &wait, &woken), ==, 2);
  g_assert_cmpint (woken, ==, EPOCH + 700);
  assert_item (&graph, fp_time_item_step (graph.model, &wait, 1), "Running", EPOCH + 700,
               EPOCH + 1000);
  assert_item (&graph, fp_time_item_step (graph.model, &wait, -1), "Running", EPOCH, EPOCH + 200);
  assert_item (&graph, pick (&graph, 3, EPOCH + 902), "run", EPOCH, EPOCH + 900);
  g_assert_cmpint (pick (&graph, 3, EPOCH + 950).kind, ==, FP_ITEM_ROW);
  g_assert_cmpint (pick (&graph, 9, EPOCH + 400).kind, ==, FP_ITEM_NONE);
}

static void
test_clock (void)
{
  g_autoptr (FpRecording) own = make_system ();
  const FpRecordingParts parts
      = { &own->hosts.data[0].capture, 1, own->functions, &(FpClock){ EPOCH, 5000, 1.0 } };
  g_auto (Graph) graph = graph_new (fp_recording_new (&parts), (FpTimeQuery){ 0 });

  assert_item (&graph, pick (&graph, 2, EPOCH + 6300), "Waiting on aide (8)", EPOCH + 5400,
               EPOCH + 6400);
}

static void
test_calls (void)
{
  g_auto (Graph) graph = graph_new (
      fp_test_recording_from_calls ("+main@0 +a@10 -@30 +a@30 +b@35 -@35 -@40 +c@90 -@95 -@100"),
      (FpTimeQuery){ 0 });
  const guint32 track = graph.model->thread_tracks[0];
  FpTimeItem item = fp_time_item_of_row ((FpTimeRow){ track, FP_ROW_CALLS, 0, 2 }, 0);

  assert_item (&graph, item = fp_time_item_step (graph.model, &item, 1), "a", 10, 30);
  assert_item (&graph, item = fp_time_item_step (graph.model, &item, 1), "a", 30, 40);
  assert_item (&graph, item = fp_time_item_step (graph.model, &item, 1), "c", 90, 95);
  g_assert_cmpint (fp_time_item_step (graph.model, &item, 1).kind, ==, FP_ITEM_NONE);
  assert_item (&graph, fp_time_item_step (graph.model, &item, -1), "a", 30, 40);
  assert_item (&graph, fp_time_item_find_call (graph.model, track, (FpRange){ 30, 40 }), "a", 30,
               40);
  assert_item (&graph, fp_time_item_find_call (graph.model, track, (FpRange){ 35, 35 }), "b", 35,
               35);
  assert_item (&graph, fp_time_item_find_call (graph.model, track, (FpRange){ 20, 100 }), "main", 0,
               100);
}

static void
test_deep_stack (void)
{
  const guint32 depth = 100000;
  FpBuilder *builder = fp_builder_new ("box", NULL);
  const guint32 thread = add_thread (builder, 1, 1, "deep");
  FpStackId stack = FP_EMPTY_STACK;

  fp_builder_count_events (builder, depth, EPOCH, EPOCH + depth);
  for (guint32 i = 0; i < depth; i++)
    fp_builder_add_step (builder, thread, 0, EPOCH + i,
                         stack = push (builder, stack, i == 69999 ? "needle" : "hay"),
                         FP_STEP_ENTRY);
  fp_builder_add_step (builder, thread, 0, EPOCH + depth, FP_EMPTY_STACK, FP_STEP_INFERRED);

  g_auto (Graph) graph = graph_new (fp_test_recording_from_builder (builder), (FpTimeQuery){ 0 });
  assert_rows (&graph, "box|deep (1) 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17+");
  fp_time_rows_set_fold (graph.rows, 1, FP_FOLD_DEEP);
  g_assert_cmpint (fp_time_rows_get_count (graph.rows), ==, 2 + depth);
  graph.scene.scroll = (gint64)70000 * graph.scene.row_height;
  assert_item (&graph, pick (&graph, 70001, EPOCH + 90000), "needle", EPOCH + 69999, EPOCH + depth);
  cairo_surface_destroy (fp_time_graph_render (&graph.scene, 1));
}

/* Seeded calls and states, many to a pixel. It runs for about three quarters of the time. */
static FpRecording *
make_dense (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  FpBuilder *builder = fp_builder_new ("box", NULL);
  const guint32 thread = add_thread (builder, 1, 1, "dense");
  FpStackId stack = FP_EMPTY_STACK;
  FpTime time = EPOCH;

  for (int i = 0; i < 100000; i++, time += g_rand_int_range (random, 0, 50))
    {
      const FpStack *now = &fp_builder_get_capture (builder)->stacks.data[stack];
      const gboolean enters = now->depth == 0 || (now->depth < 8 && g_rand_boolean (random));

      stack = enters ? push (builder, stack, g_rand_boolean (random) ? "a" : "b") : now->parent;
      fp_builder_add_step (builder, thread, 0, time, stack, enters ? FP_STEP_ENTRY : FP_STEP_EXIT);
      add_state (builder, thread, time, i % 4 == 0 ? FP_STATE_WAIT_TIMER : FP_STATE_USER, FP_NONE);
    }
  fp_builder_add_step (builder, thread, 0, time, FP_EMPTY_STACK, FP_STEP_INFERRED);
  fp_builder_count_events (builder, 100000, EPOCH, time);
  return fp_test_recording_from_builder (builder);
}

static void
test_summaries (void)
{
  g_auto (Graph) graph = graph_new (make_dense (), (FpTimeQuery){ 0 });
  g_autoptr (GRand) random = g_rand_new_with_seed (8);
  const FpThreadDigest *digest = graph.model->tracks.data[1].thread;
  const FpLaneSummary *lane = &digest->lanes.data[0];
  const FpTime *times = digest->states.times;

  for (int round = 0; round < 500; round++)
    {
      const gsize first = g_rand_int_range (random, 1, 90000);
      const gsize end = first + g_rand_int_range (random, 1, round % 2 ? 20 : 9000);
      const gsize n_before = fp_times_find_after (times, 100000, times[first] - 1);
      FpDepths expected = { .kept = G_MAXUINT32 };
      FpStateTimes measured;
      gint64 running = 0;
      gsize counts[3];

      for (gsize i = first; i < end; i++)
        {
          const guint32 depth = lane->stacks[lane->lane->steps.data[i].stack].depth;

          expected.kept = MIN (
              expected.kept, MIN (depth, lane->stacks[lane->lane->steps.data[i - 1].stack].depth));
          expected.depth = MAX (expected.depth, depth);
          running += i % 4 != 0 ? times[i + 1] - times[i] : 0;
        }
      g_assert_cmpuint (fp_times_gallop (times, 100000,
                                         g_rand_int_range (random, 0, (int)n_before + 1),
                                         times[first]),
                        ==, n_before);
      g_assert_cmpuint (fp_lane_summary_measure (lane, first, end).kept, ==, expected.kept);
      g_assert_cmpuint (fp_lane_summary_measure (lane, first, end).depth, ==, expected.depth);
      g_assert_cmpuint (lane->stacks[fp_lane_summary_measure (lane, first, end).deepest].depth, ==,
                        expected.depth);
      fp_lane_summary_count_steps (lane, (FpTime[]){ EPOCH, times[first], FP_TIME_MAX }, 3, counts);
      g_assert_cmpmem (counts, sizeof counts, ((gsize[]){ 0, n_before, 100001 }), sizeof counts);
      fp_state_summary_measure (&digest->states, n_before, (FpRange){ times[first], times[end] },
                                &measured);
      g_assert_cmpint (measured.of[FP_STATE_USER], ==, running);
      g_assert_cmpint (measured.of[FP_STATE_WAIT_TIMER], ==, times[end] - times[first] - running);
    }
}

static FpColor
get_pixel (cairo_surface_t *image, int x, int y)
{
  return ((const guint32 *)cairo_image_surface_get_data (
             image))[y * cairo_image_surface_get_width (image) + x]
         & 0xffffff;
}

static void
test_panning_keeps_pixels (void)
{
  g_auto (Graph) graph = graph_new (make_dense (), (FpTimeQuery){ 0 });
  FpTimeScene *scene = &graph.scene;
  const int top = fp_time_scene_get_row_top (scene, 1);
  int n_running = 0;

  scene->view = (FpRange){ EPOCH, EPOCH + 1234567 };
  cairo_surface_t *before = fp_time_graph_render (scene, 1);
  scene->view = fp_time_range_pan (scene->view, 10.3 / scene->plot.width, graph.model->range);
  cairo_surface_t *after = fp_time_graph_render (scene, 1);

  /* Away from the edges, which cut a bar of crowded columns short. */
  for (int x = scene->plot.x + 8; x < scene->plot.x + scene->plot.width - 18; x++)
    {
      for (int y = top; y < fp_time_scene_get_row_top (scene, 10); y++)
        g_assert_cmphex (get_pixel (after, x, y), ==, get_pixel (before, x + 10, y));
      n_running += get_pixel (after, x, top + scene->row_height / 2 + 1)
                   == fp_palette_get_state_color (scene->palette, FP_STATE_USER);
    }
  g_assert_cmpint (n_running, ==, scene->plot.width - 26);
  cairo_surface_destroy (before);
  cairo_surface_destroy (after);
}

/* Wherever it lies among the blocks, one deep call in a flat stretch is found. */
static void
test_lone_peak (void)
{
  for (gsize peak = 255; peak < 4700; peak += 481)
    {
      FpBuilder *builder = fp_builder_new ("box", NULL);
      const guint32 thread = add_thread (builder, 1, 1, "flat");
      const FpStackId low = push (builder, FP_EMPTY_STACK, "low");
      const FpStackId high = push (builder, low, "high");

      for (gsize i = 0; i < 5000; i++)
        fp_builder_add_step (builder, thread, 0, EPOCH + (FpTime)i,
                             i == peak           ? high
                             : i % 2 == peak % 2 ? FP_EMPTY_STACK
                                                 : low,
                             FP_STEP_INFERRED);
      fp_builder_add_step (builder, thread, 0, EPOCH + 5000, FP_EMPTY_STACK, FP_STEP_INFERRED);
      fp_builder_count_events (builder, 5000, EPOCH, EPOCH + 5000);

      g_auto (Graph) graph
          = graph_new (fp_test_recording_from_builder (builder), (FpTimeQuery){ 0 });
      const FpLaneSummary *lane = &graph.model->tracks.data[1].thread->lanes.data[0];

      for (gsize i = 1; i < 5000; i++)
        {
          g_assert_cmpuint (fp_lane_summary_measure (lane, i, 5000).deepest == high, ==, i <= peak);
          g_assert_cmpuint (fp_lane_summary_measure (lane, 0, i).deepest == high, ==, i > peak);
        }
    }
}

static void
test_counts_at_every_zoom (void)
{
  g_auto (Graph) graph = graph_new (make_dense (), (FpTimeQuery){ 0 });
  const FpLaneSummary *lane = &graph.model->tracks.data[1].thread->lanes.data[0];
  FpTime edges[300];
  gsize counts[G_N_ELEMENTS (edges)];

  for (gint64 pitch = 1; pitch < 50000; pitch *= 3)
    {
      for (gsize i = 0; i < G_N_ELEMENTS (edges); i++)
        edges[i] = EPOCH + 1000000 + ((gint64)i - 150) * pitch;
      fp_lane_summary_count_steps (lane, edges, G_N_ELEMENTS (edges), counts);
      for (gsize i = 0; i < G_N_ELEMENTS (edges); i++)
        g_assert_cmpuint (counts[i], ==,
                          fp_times_find_after (lane->times[0], lane->lengths[0], edges[i] - 1));
    }
}

static void
test_matches (void)
{
  g_auto (Graph) graph = graph_new (
      fp_test_recording_from_calls ("+main@0 +a@10 -@30 +b@50 -@90 -@100"), (FpTimeQuery){ 0 });
  g_autoptr (GRegex) regex = g_regex_new ("^b$", 0, 0, NULL);
  g_autoptr (FpTimeMatches) matches = fp_time_matches_new (graph.model->recording, regex, NULL);
  FpTimeScene *scene = &graph.scene;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const int a = scene->plot.x + fp_time_axis_get_x (&axis, 25);
  const int b = scene->plot.x + fp_time_axis_get_x (&axis, 85);
  const int y = fp_time_scene_get_row_top (scene, fp_time_rows_get_count (graph.rows) - 1) + 1;

  scene->matches = matches;
  cairo_surface_t *image = fp_time_graph_render (scene, 1);
  g_assert_cmphex (get_pixel (image, b, y), ==, scene->palette->match);
  g_assert_cmphex (get_pixel (image, a, y), ==,
                   fp_palette_get_symbol_color (scene->palette, fp_tint_for_name ("a")));
  g_assert_cmphex (get_pixel (image, b, y - scene->row_height), !=, scene->palette->match);
  cairo_surface_destroy (image);
}

static void
test_models_share_a_digest (void)
{
  g_auto (Graph) first = graph_new (make_system (), (FpTimeQuery){ 0 });
  g_auto (Graph) second = graph_new (fp_recording_ref (first.model->recording), (FpTimeQuery){ 0 });
  g_auto (Graph) other = graph_new (make_system (), (FpTimeQuery){ 0 });

  g_assert_true (first.model->digest == second.model->digest);
  g_assert_true (first.model->digest != other.model->digest);
}

static void
test_path (void)
{
  const FpSpan path[] = { { { EPOCH + 100, EPOCH + 200 }, 1, FP_STATE_USER },
                          { { EPOCH + 200, EPOCH + 700 }, 2, FP_STATE_USER },
                          { { EPOCH + 700, EPOCH + 900 }, 1, FP_STATE_USER } };
  g_auto (Graph) graph
      = graph_new (make_system (), (FpTimeQuery){ .path = path, .n_spans = 3, .path_only = TRUE });
  const FpTimeItem first = pick (&graph, 0, EPOCH + 150);

  assert_rows (&graph, "app (7)|aide (8)");
  assert_range (graph.model->range, EPOCH + 100, EPOCH + 900);
  g_assert_cmpstr (graph.model->tracks.data[1].note, ==, "62.5%");
  g_assert_cmpuint (graph.model->hand_overs.len, ==, 2);
  assert_item (&graph, fp_time_item_step (graph.model, &first, 1), "Running", EPOCH + 700,
               EPOCH + 900);
}

static void
test_path_puts_small_shares_last (void)
{
  static const gint64 lengths[] = { 1, 2, 300, 600, 100 };
  FpSpan path[G_N_ELEMENTS (lengths)];

  for (guint i = 0; i < G_N_ELEMENTS (path); i++)
    {
      const FpTime from = i > 0 ? path[i - 1].range.to : 0;
      path[i] = (FpSpan){ { from, from + lengths[i] }, i, FP_STATE_USER };
    }

  g_auto (Graph) graph = graph_new (
      fp_test_recording_from_calls (
          "+f@0 -@1 T2:b +f@1 -@3 T3:c +f@3 -@303 T4:d +f@303 -@903 T5:e +f@903 -@1003"),
      (FpTimeQuery){ .path = path, .n_spans = G_N_ELEMENTS (path), .path_only = TRUE });
  assert_rows (&graph, "e (5)|c (3)|d (4)|b (2)|main (1)");
}

static void
test_arrows_follow_the_pixels (void)
{
  FpRecording *recording = fp_test_recording_from_calls ("+f@0 -@10000000 T2:b +g@0 -@10000000");
  FpCapture *capture = recording->hosts.data[0].capture;

  for (FpTime time = 0; time < 10000000; time += 100)
    FP_COLUMN_APPEND (capture->flows, (FpFlow){ { time, time + 50 }, 0, 1, FP_NO_NAME });

  g_auto (Graph) graph = graph_new (recording, (FpTimeQuery){ 0 });
  g_autoptr (GArray) all = fp_time_arrows_list (&graph.scene);
  g_assert_cmpuint (all->len, <=, FP_TIME_MAX_ARROWS);
  g_assert_cmpuint (all->len, >, FP_TIME_MAX_ARROWS / 4);

  graph.scene.view = (FpRange){ 5075, 6075 };
  g_autoptr (GArray) some = fp_time_arrows_list (&graph.scene);
  g_assert_cmpuint (some->len, ==, 10);

  /* Both its ends are out of sight. */
  graph.scene.view = (FpRange){ 5020, 5030 };
  g_autoptr (GArray) crossing = fp_time_arrows_list (&graph.scene);
  g_assert_cmpuint (crossing->len, ==, 1);
  g_assert_cmpint (g_array_index (crossing, FpTimeArrow, 0).link->ends[0].time, ==, 5000);
}

static void
test_gauge_peaks (void)
{
  double values[200];
  const FpGauge gauge = { .values = { values, G_N_ELEMENTS (values) } };
  FpGaugeSummary summary;

  for (gsize i = 0; i < gauge.values.len; i++)
    values[i] = g_test_rand_double_range (-9, -1);
  fp_gauge_summary_init (&summary, &gauge);
  for (gsize first = 0; first < gauge.values.len; first++)
    {
      double peak = values[first];

      for (gsize last = first; last < gauge.values.len; last++)
        {
          peak = MAX (peak, values[last]);
          g_assert_cmpfloat (fp_gauge_summary_find_peak (&summary, first, last + 1), ==, peak);
        }
    }
  fp_gauge_summary_clear (&summary);
}

static void
test_pictures (void)
{
  static const char *const magic[]
      = { [FP_PICTURE_SVG] = "<?xml", [FP_PICTURE_PNG] = "\x89PNG", [FP_PICTURE_PDF] = "%PDF" };
  g_auto (Graph) graph = graph_new (make_system (), (FpTimeQuery){ 0 });

  for (FpPictureFormat format = 0; format < G_N_ELEMENTS (magic); format++)
    {
      g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

      g_assert_true (fp_picture_write_time_graph (stream, format, graph.model,
                                                  &(FpTimePicture){ "<&>" }, NULL, NULL));
      g_assert_cmpmem (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)),
                       strlen (magic[format]), magic[format], strlen (magic[format]));
    }
}

static void
test_no_times (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_folded ("main;parse 30");
  g_autoptr (GError) error = NULL;

  g_assert_null (fp_time_model_new (recording, &(FpTimeQuery){ 0 }, NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/time-graph/axis", test_axis);
  g_test_add_func ("/time-graph/zoom", test_zoom);
  g_test_add_func ("/time-graph/ruler", test_ruler);
  g_test_add_func ("/time-graph/rows", test_rows);
  g_test_add_func ("/time-graph/picking", test_picking);
  g_test_add_func ("/time-graph/clock", test_clock);
  g_test_add_func ("/time-graph/calls", test_calls);
  g_test_add_func ("/time-graph/deep-stack", test_deep_stack);
  g_test_add_func ("/time-graph/summaries", test_summaries);
  g_test_add_func ("/time-graph/panning-keeps-pixels", test_panning_keeps_pixels);
  g_test_add_func ("/time-graph/lone-peak", test_lone_peak);
  g_test_add_func ("/time-graph/counts-at-every-zoom", test_counts_at_every_zoom);
  g_test_add_func ("/time-graph/matches", test_matches);
  g_test_add_func ("/time-graph/models-share-a-digest", test_models_share_a_digest);
  g_test_add_func ("/time-graph/path", test_path);
  g_test_add_func ("/time-graph/path-puts-small-shares-last", test_path_puts_small_shares_last);
  g_test_add_func ("/time-graph/arrows-follow-the-pixels", test_arrows_follow_the_pixels);
  g_test_add_func ("/time-graph/gauge-peaks", test_gauge_peaks);
  g_test_add_func ("/time-graph/pictures", test_pictures);
  g_test_add_func ("/time-graph/no-times", test_no_times);
  return g_test_run ();
}
