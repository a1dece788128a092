/* The two passes in which the flame graph of a large recording is made. */
#include "app/pages/flame/fp-flame-pane.h"
#include "fp-test-recording.h"

#include <adwaita.h>

#define MANY_EVENTS 500000

typedef struct
{
  FpViewState *state;
  FpFlamePane *pane;
  FpFlameView *view;
  FpFlameLayout *layout; /* the last one seen */
} Fixture;

static void
query (Fixture *fixture, FpRange range)
{
  g_autoptr (FpSharedTree) tree = fp_shared_tree_new (fp_view_state_get_recording (fixture->state),
                                                      &(FpTreeQuery){ .range = range });

  fp_flame_pane_set_tree (fixture->pane, tree, NULL);
}

static void
set_up (Fixture *fixture, gconstpointer n_events)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_calls ("+main@0 +a@10 -@30 +a@50 -@90 -@100");

  recording->n_events = GPOINTER_TO_UINT (n_events);
  fixture->state = fp_view_state_new ();
  fixture->pane = g_object_ref_sink (fp_flame_pane_new (fixture->state));
  fixture->view = fp_flame_pane_get_view (fixture->pane);
  fp_view_state_set_recording (fixture->state, recording);
  query (fixture, FP_RANGE_ALL);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_clear_pointer (&fixture->layout, fp_flame_layout_unref);
  g_object_unref (fixture->pane);
  g_object_unref (fixture->state);
}

static void
give_up (gpointer data)
{
  g_error ("No other graph came");
}

/* Waits for the next graph, and returns its node at `stack`. */
static FpNodeId
await_graph (Fixture *fixture, const char *stack)
{
  const guint limit = g_timeout_add_once (60000, give_up, NULL);

  while (fp_flame_view_get_layout (fixture->view) == fixture->layout)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (limit);
  g_clear_pointer (&fixture->layout, fp_flame_layout_unref);
  fixture->layout = fp_flame_layout_ref (fp_flame_view_get_layout (fixture->view));
  return fp_test_find_node (fp_flame_layout_get_tree (fixture->layout), stack);
}

/* A `longest` call of -1 stands for no statistics. */
static FpNodeId
expect_graph (Fixture *fixture, const char *stack, gint64 total, gint64 longest)
{
  const FpNodeId node = await_graph (fixture, stack);
  const FpCallTree *tree = fp_flame_layout_get_tree (fixture->layout);
  const FpStatistic *durations = fp_call_tree_get_statistic (tree, node, FP_CALL_DURATION);
  const FpValue value = fp_metric_evaluate (fp_flame_layout_get_metric (fixture->layout),
                                            fp_call_tree_get_total (tree, node));

  g_assert_cmpint (value.mantissa, ==, total);
  g_assert_cmpint (durations != NULL ? durations->max : -1, ==, longest);
  return node;
}

#define A "main (1);main;a"

static void
test_one_pass (Fixture *fixture, gconstpointer data)
{
  expect_graph (fixture, A, 60, 40);
}

static void
test_selection_outlasts_the_draft (Fixture *fixture, gconstpointer data)
{
  fp_flame_view_set_selected_node (fixture->view, expect_graph (fixture, A, 60, -1));

  const FpNodeId node = expect_graph (fixture, A, 60, 40);
  g_assert_cmpuint (fp_flame_view_get_selected_node (fixture->view), ==, node);
}

static void
test_query_between_the_passes (Fixture *fixture, gconstpointer data)
{
  expect_graph (fixture, A, 60, -1);
  query (fixture, (FpRange){ 0, 40 });
  expect_graph (fixture, A, 20, -1);
  expect_graph (fixture, A, 20, 20);
}

/* It cancels the second pass, which must then start again. Later ones keep the statistics. */
static void
test_option_between_the_passes (Fixture *fixture, gconstpointer data)
{
  expect_graph (fixture, A, 60, -1);
  gtk_widget_activate_action (GTK_WIDGET (fixture->pane), "pane.child-order", "i", 1);
  expect_graph (fixture, A, 60, -1);
  expect_graph (fixture, A, 60, 40);
  gtk_widget_activate_action (GTK_WIDGET (fixture->pane), "pane.child-order", "i", 0);
  expect_graph (fixture, A, 60, 40);
}

static void
add (const char *path, guint n_events, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, GUINT_TO_POINTER (n_events), set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  gtk_test_init (&argc, &argv, NULL);
  adw_init ();
  add ("/flame-pane/one-pass", MANY_EVENTS - 1, test_one_pass);
  add ("/flame-pane/selection-outlasts-the-draft", MANY_EVENTS, test_selection_outlasts_the_draft);
  add ("/flame-pane/query-between-the-passes", MANY_EVENTS, test_query_between_the_passes);
  add ("/flame-pane/option-between-the-passes", MANY_EVENTS, test_option_between_the_passes);
  return g_test_run ();
}
