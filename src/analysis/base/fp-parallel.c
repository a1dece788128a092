#include "base/fp-parallel.h"

/* Counted, since a thread of the pool may come to it after the loop has ended. */
typedef struct
{
  FpParallelFunc func;
  gpointer user_data;
  gsize n_items;
  gsize next;
  GRWLock at_work; /* each thread of the pool reads it while it takes items */
} Loop;

static void
clear_loop (gpointer loop)
{
  g_rw_lock_clear (&((Loop *)loop)->at_work);
}

static void
take_items (Loop *loop)
{
  gsize item;

  while ((item = g_atomic_pointer_add (&loop->next, 1)) < loop->n_items)
    loop->func (item, loop->user_data);
}

static void
join_loop (gpointer data, gpointer unused)
{
  Loop *loop = data;

  g_rw_lock_reader_lock (&loop->at_work);
  take_items (loop);
  g_rw_lock_reader_unlock (&loop->at_work);
  g_atomic_rc_box_release_full (loop, clear_loop);
}

/* Under a limit on memory or processes it has fewer threads, or is NULL. */
static gpointer
make_pool (gpointer unused)
{
  return g_thread_pool_new (join_loop, NULL, (int)g_get_num_processors () - 1, TRUE, NULL);
}

/* The caller works too, so a loop never waits for the pool to be done with another. */
void
fp_parallel_for (gsize n_items, FpParallelFunc func, gpointer user_data)
{
  static GOnce once = G_ONCE_INIT;
  GThreadPool *pool = n_items > 1 ? g_once (&once, make_pool, NULL) : NULL;
  const gsize n_others = pool != NULL ? MIN (g_thread_pool_get_num_threads (pool), n_items - 1) : 0;
  Loop *loop = g_atomic_rc_box_new (Loop);

  *loop = (Loop){ func, user_data, n_items };
  g_rw_lock_init (&loop->at_work);
  for (gsize i = 0; i < n_others; i++)
    g_thread_pool_push (pool, g_atomic_rc_box_acquire (loop), NULL);
  take_items (loop);

  /* Waits for the items that other threads have begun. */
  g_rw_lock_writer_lock (&loop->at_work);
  g_rw_lock_writer_unlock (&loop->at_work);
  g_atomic_rc_box_release_full (loop, clear_loop);
}
