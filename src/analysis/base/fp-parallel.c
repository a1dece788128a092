#include "base/fp-parallel.h"

typedef struct
{
  FpParallelFunc func;
  gpointer user_data;
  gsize n_items;
  gsize next;
} Loop;

static gpointer
take_items (gpointer data)
{
  Loop *loop = data;
  gsize item;

  while ((item = g_atomic_pointer_add (&loop->next, 1)) < loop->n_items)
    loop->func (item, loop->user_data);
  return NULL;
}

void
fp_parallel_for (gsize n_items, FpParallelFunc func, gpointer user_data)
{
  Loop loop = { func, user_data, n_items, 0 };
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();

  for (gsize i = 1; i < MIN (n_items, g_get_num_processors ()); i++)
    {
      /* Under a limit on memory or processes, fewer threads do the work. */
      GThread *thread = g_thread_try_new ("parallel", take_items, &loop, NULL);

      if (thread != NULL)
        g_ptr_array_add (threads, thread);
    }
  take_items (&loop);
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
}
