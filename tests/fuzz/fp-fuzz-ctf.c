#include "fp-fuzz-ctf.h"

#include "readers/ctf/direct/fp-ctf-trace.h"

void
fp_fuzz_ctf_metadata (const guint8 *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FpCtfTrace) trace = fp_ctf_trace_new (data, size, &error);

  g_assert_true ((trace == NULL) == (error != NULL));
  for (guint i = 0; trace != NULL && i < trace->n_classes; i++)
    for (guint j = 0; j < trace->classes[i].schema->n_events; j++)
      fp_ctf_stream_class_get_plan (&trace->classes[i], trace->classes[i].schema->events[j].id,
                                    NULL);
}
