#include "model/fp-capture.h"

FpCapture *
fp_capture_new (const char *host, const char *boot_id)
{
  FpCapture *capture = g_atomic_rc_box_new0 (FpCapture);

  capture->names = fp_names_new ();
  capture->host = g_strdup (fp_names_get (
      capture->names, fp_names_intern (capture->names, host != NULL ? host : "", -1)));
  capture->boot_id = g_strdup (boot_id);
  capture->timed = TRUE;
  capture->program = FP_NONE;
  capture->program_start = FP_TIME_MIN;
  capture->range = (FpRange){ FP_TIME_MAX, FP_TIME_MIN };
  capture->warnings = g_ptr_array_new_with_free_func (g_free);
  FP_COLUMN_APPEND (capture->stacks, (FpStack){ .parent = FP_EMPTY_STACK, .frame = FP_NONE });
  return capture;
}

void
fp_real_type_clear (FpRealType *type)
{
  g_free (type->name);
  g_free (type->long_name);
}

static void
clear_lane (FpLane *lane)
{
  FP_COLUMN_CLEAR (lane->times);
  FP_COLUMN_CLEAR (lane->steps);
  FP_COLUMN_CLEAR (lane->counters);
}

static void
clear_thread (FpThread *thread)
{
  for (gsize i = 0; i < thread->lanes.len; i++)
    clear_lane (&thread->lanes.data[i]);
  FP_COLUMN_CLEAR (thread->lanes);
  clear_lane (&thread->inferred);
  FP_COLUMN_CLEAR (thread->samples.times);
  FP_COLUMN_CLEAR (thread->samples.rows);
  for (gsize i = 0; i < thread->graphs.len; i++)
    fp_call_graph_clear (&thread->graphs.data[i]);
  FP_COLUMN_CLEAR (thread->graphs);
  FP_COLUMN_CLEAR (thread->states.times);
  FP_COLUMN_CLEAR (thread->states.changes);
  FP_COLUMN_CLEAR (thread->wakeups);
  FP_COLUMN_CLEAR (thread->instants.times);
  FP_COLUMN_CLEAR (thread->instants.names);
  FP_COLUMN_CLEAR (thread->call_args.times);
  FP_COLUMN_CLEAR (thread->call_args.rows);
}

static void
clear_capture (gpointer data)
{
  FpCapture *capture = data;

  for (gsize i = 0; i < capture->types.len; i++)
    fp_real_type_clear (&capture->types.data[i]);
  for (gsize i = 0; i < capture->definitions.len; i++)
    {
      g_free (capture->definitions.data[i].name);
      g_free (capture->definitions.data[i].long_name);
      g_free (capture->definitions.data[i].formula);
    }
  for (gsize i = 0; i < capture->binaries.len; i++)
    {
      g_free (capture->binaries.data[i].path);
      g_free (capture->binaries.data[i].build_id);
      g_free (capture->binaries.data[i].debug_link);
    }
  for (gsize i = 0; i < capture->threads.len; i++)
    clear_thread (&capture->threads.data[i]);
  for (gsize i = 0; i < capture->cpus.len; i++)
    {
      FP_COLUMN_CLEAR (capture->cpus.data[i].times);
      FP_COLUMN_CLEAR (capture->cpus.data[i].threads);
    }
  for (gsize i = 0; i < capture->gauges.len; i++)
    {
      FP_COLUMN_CLEAR (capture->gauges.data[i].times);
      FP_COLUMN_CLEAR (capture->gauges.data[i].values);
    }

  for (gsize i = 0; i < capture->origins.len; i++)
    g_strfreev (capture->origins.data[i].paths);

  FP_COLUMN_CLEAR (capture->origins);
  FP_COLUMN_CLEAR (capture->types);
  FP_COLUMN_CLEAR (capture->counter_types);
  FP_COLUMN_CLEAR (capture->definitions);
  FP_COLUMN_CLEAR (capture->binaries);
  FP_COLUMN_CLEAR (capture->frames);
  FP_COLUMN_CLEAR (capture->stacks);
  FP_COLUMN_CLEAR (capture->estimated_stacks);
  FP_COLUMN_CLEAR (capture->processes);
  FP_COLUMN_CLEAR (capture->threads);
  FP_COLUMN_CLEAR (capture->cpus);
  FP_COLUMN_CLEAR (capture->losses);
  fp_network_clear (&capture->network);
  FP_COLUMN_CLEAR (capture->gauges);
  FP_COLUMN_CLEAR (capture->flows);
  FP_COLUMN_CLEAR (capture->args);
  g_clear_pointer (&capture->archives, g_ptr_array_unref);
  g_clear_pointer (&capture->inputs, g_ptr_array_unref);
  g_ptr_array_unref (capture->warnings);
  fp_names_free (capture->names);
  g_free (capture->host);
  g_free (capture->boot_id);
}

FpCapture *
fp_capture_ref (FpCapture *capture)
{
  return g_atomic_rc_box_acquire (capture);
}

void
fp_capture_unref (FpCapture *capture)
{
  g_atomic_rc_box_release_full (capture, clear_capture);
}

FpStackId
fp_capture_find_common_stack (const FpCapture *capture, FpStackId a, FpStackId b)
{
  /* The greater id cannot be the other's ancestor. */
  while (a != b)
    if (a > b)
      a = capture->stacks.data[a].parent;
    else
      b = capture->stacks.data[b].parent;
  return a;
}

FpStackId
fp_lane_get_stack_at (const FpLane *lane, FpTime time)
{
  const gsize next = fp_times_find_after (lane->times.data, lane->times.len, time);

  return next > 0 ? lane->steps.data[next - 1].stack : FP_EMPTY_STACK;
}

const char *
fp_capture_find_args (const FpCapture *capture,
                      const FpThread *thread,
                      FpTime start,
                      FpStackId stack)
{
  const FpCallArgs *args = &thread->call_args;

  for (gsize i = fp_times_find_after (args->times.data, args->times.len, start);
       i-- > 0 && args->times.data[i] == start;)
    if (args->rows.data[i].stack == stack)
      return capture->args.data + args->rows.data[i].args;
  return NULL;
}

GStrv
fp_captures_name_hosts (FpCapture *const *captures, guint n_captures)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  GStrv names = g_new0 (char *, n_captures + 1);

  for (guint i = 0; i < n_captures; i++)
    {
      char *name = captures[i]->host;
      const guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) + 1;

      g_hash_table_insert (counts, name, GUINT_TO_POINTER (count));
      names[i] = count > 1 ? g_strdup_printf ("%s#%u", *name != '\0' ? name : "unnamed", count)
                           : g_strdup (name);
    }
  return names;
}
