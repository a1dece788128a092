#include "widgets/fp-row-feed.h"

#define FEED_KEY "row-feed"
#define ROWS_PER_FRAME 10
#define FRAME_MILLISECONDS 16
/* The rows after these get no widgets until the list is scrolled. */
#define N_BUILT_ROWS 210

/* The model owns this. */
typedef struct
{
  guint n_rows;
  guint timer;
} Feed;

static void
feed_free (gpointer data)
{
  g_autofree Feed *feed = data;

  g_source_remove (feed->timer);
}

gboolean
fp_row_feed_is_running (FpIndexModel *model)
{
  return g_object_get_data (G_OBJECT (model), FEED_KEY) != NULL;
}

void
fp_row_feed_finish (FpIndexModel *model)
{
  const Feed *feed = g_object_get_data (G_OBJECT (model), FEED_KEY);
  const guint n_given = g_list_model_get_n_items (G_LIST_MODEL (model));

  if (feed == NULL)
    return;
  fp_index_model_splice (model, n_given, 0, feed->n_rows - n_given);
  g_object_set_data (G_OBJECT (model), FEED_KEY, NULL);
}

static gboolean
add_rows (gpointer model)
{
  const Feed *feed = g_object_get_data (model, FEED_KEY);
  const guint n_given = g_list_model_get_n_items (model);

  if (n_given + ROWS_PER_FRAME >= MIN (feed->n_rows, N_BUILT_ROWS))
    fp_row_feed_finish (model);
  else
    fp_index_model_splice (model, n_given, 0, ROWS_PER_FRAME);
  return G_SOURCE_CONTINUE;
}

void
fp_row_feed_start (FpIndexModel *model, guint n_rows)
{
  g_object_set_data (G_OBJECT (model), FEED_KEY, NULL);
  fp_index_model_reset (model, MIN (n_rows, ROWS_PER_FRAME));
  if (n_rows <= ROWS_PER_FRAME)
    return;

  /* Less urgent than a frame, so that each lays out one helping. */
  const Feed feed = { n_rows, g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, FRAME_MILLISECONDS,
                                                  add_rows, model, NULL) };
  g_object_set_data_full (G_OBJECT (model), FEED_KEY, g_memdup2 (&feed, sizeof feed), feed_free);
}

static gboolean
on_key_pressed (FpIndexModel *model)
{
  fp_row_feed_finish (model);
  return GDK_EVENT_PROPAGATE;
}

void
fp_row_feed_attach (FpIndexModel *model, GtkWidget *view)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_object (keys, "key-pressed", G_CALLBACK (on_key_pressed), model,
                           G_CONNECT_SWAPPED);
  gtk_widget_add_controller (view, keys);
}
