#include "readers/ctf/fp-ctf-counters.h"

#include <glib/gi18n.h>

static const char *
get_counter_name (const FpCtfEventClass *event_class, guint index)
{
  const char *path
      = index < FP_CTF_MAX_COUNTERS ? event_class->paths[FP_CTF_SLOT_COUNTER + index] : NULL;

  return path != NULL ? strchr (path, '.') + 1 : NULL;
}

static void
add_types (FpBuilder *builder, const FpCtfEventClass *event_class)
{
  const char *name;

  for (guint i = 0; (name = get_counter_name (event_class, i)) != NULL; i++)
    {
      const guint16 type = fp_builder_add_type (
          builder, name, name,
          g_str_has_suffix (name, "_clock") ? FP_UNIT_NANOSECONDS : FP_UNIT_COUNT);

      if (type != FP_NO_TYPE)
        fp_builder_add_counter_type (builder, type);
    }
  if (event_class->has_excess_fields)
    fp_builder_warn (builder, _ ("Only the first %d counters of each event are read."),
                     FP_CTF_MAX_COUNTERS);
}

/* FALSE if the class has a counter that the capture lacks. */
static gboolean
find_slots (const FpCapture *capture, const FpCtfEventClass *event_class, guint8 *slots)
{
  guint n_counters = 0, n_found = 0;

  memset (slots, G_MAXUINT8, FP_CTF_MAX_COUNTERS);
  for (const char *name; (name = get_counter_name (event_class, n_counters)) != NULL; n_counters++)
    for (gsize i = 0; i < capture->counter_types.len; i++)
      if (g_str_equal (name, capture->types.data[capture->counter_types.data[i]].name))
        {
          slots[i] = FP_CTF_SLOT_COUNTER + n_counters;
          n_found++;
        }
  return n_found >= n_counters;
}

const gint64 *
fp_ctf_counters_read (FpCtfCounters *counters, FpBuilder *builder, const FpCtfEvent *event)
{
  const FpCapture *capture = fp_builder_get_capture (builder);
  const gboolean is_exit = event->event_class->kind == FP_CTF_CALL_EXIT;
  guint8 *slots = counters->recent[is_exit].slots;

  if (G_UNLIKELY (counters->recent[is_exit].event_class != event->event_class))
    {
      counters->recent[is_exit].event_class = event->event_class;
      if (capture->counter_types.len == 0)
        add_types (builder, event->event_class);
      if (!find_slots (capture, event->event_class, slots) && !counters->has_warned)
        {
          counters->has_warned = TRUE;
          fp_builder_warn (
              builder,
              _ ("Channels record different counters. Only those of the first call are read."));
        }
    }
  for (gsize i = 0; i < capture->counter_types.len; i++)
    counters->readings[i]
        = slots[i] < FP_CTF_N_SLOTS ? fp_ctf_event_get_integer (event, slots[i], 0) : 0;
  return capture->counter_types.len > 0 ? counters->readings : NULL;
}
