#include "readers/fp-tid-index.h"

void
fp_tid_index_init (FpTidIndex *index, const FpCapture *capture, gboolean by_vtid)
{
  index->earlier = g_new (guint32, capture->threads.len);
  for (guint32 i = 0; i < capture->threads.len; i++)
    {
      const FpThread *thread = &capture->threads.data[i];
      const gint64 id = by_vtid && thread->vtid != 0 ? thread->vtid : thread->tid;

      index->earlier[i] = fp_index_lookup (&index->latest, id, 0);
      fp_index_insert (&index->latest, id, 0, i);
    }
}

void
fp_tid_index_clear (FpTidIndex *index)
{
  fp_index_clear (&index->latest);
  g_free (index->earlier);
}
