#include "widgets/fp-row-feed.h"

static guint
count (FpIndexModel *model)
{
  return g_list_model_get_n_items (G_LIST_MODEL (model));
}

/* GTK makes widgets for the first 200 rows. */
static void
check_helping (GListModel *model, guint position, guint removed, guint added)
{
  if (position < 200)
    g_assert_cmpuint (added, <=, 20);
}

static void
test_every_row_comes (void)
{
  static const guint lengths[] = { 0, 1, 10, 11, 35, 1000000 };
  g_autoptr (FpIndexModel) model = g_object_new (FP_TYPE_INDEX_MODEL, NULL);

  g_signal_connect (model, "items-changed", G_CALLBACK (check_helping), NULL);
  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      fp_row_feed_start (model, lengths[i]);
      g_assert_cmpint (count (model) > 0, ==, lengths[i] > 0);
      while (fp_row_feed_is_running (model))
        g_main_context_iteration (NULL, TRUE);
      g_assert_cmpuint (count (model), ==, lengths[i]);
    }
}

static void
test_restart_and_finish (void)
{
  g_autoptr (FpIndexModel) model = g_object_new (FP_TYPE_INDEX_MODEL, NULL);

  fp_row_feed_start (model, 500);
  fp_row_feed_start (model, 3);
  fp_row_feed_finish (model);
  g_assert_cmpuint (count (model), ==, 3);
  fp_row_feed_start (model, 500);
  fp_row_feed_finish (model);
  g_assert_cmpuint (count (model), ==, 500);
  g_assert_false (fp_row_feed_is_running (model));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/row-feed/every-row-comes", test_every_row_comes);
  g_test_add_func ("/row-feed/restart-and-finish", test_restart_and_finish);
  return g_test_run ();
}
