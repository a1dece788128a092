#include "readers/perf/fp-perf-types.h"

#include "eventtypes/fp-known-types.h"
#include "readers/fp-perf.h"

struct FpPerfTypes
{
  FpBuilder *builder;
  GHashTable *events; /* by name */
  GString *key;
  FpPerfEvent *last;
  FpPerfEvent *profile; /* the first that was sampled while threads ran, or NULL */
};

static void
free_event (gpointer data)
{
  g_free (((FpPerfEvent *)data)->name);
  g_free (data);
}

FpPerfTypes *
fp_perf_types_new (FpBuilder *builder)
{
  FpPerfTypes *self = g_new (FpPerfTypes, 1);

  *self = (FpPerfTypes){ builder, g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_event),
                         g_string_new (NULL) };
  return self;
}

void
fp_perf_types_free (FpPerfTypes *self)
{
  g_hash_table_unref (self->events);
  g_string_free (self->key, TRUE);
  g_free (self);
}

gboolean
fp_perf_types_is_empty (const FpPerfTypes *self)
{
  return g_hash_table_size (self->events) == 0;
}

gboolean
fp_perf_line_is_off_cpu (const FpPerfLine *line)
{
  return fp_slice_has_prefix (line->event.name, FP_PERF_OFF_CPU_EVENT)
         || (line->has_dummy_time && fp_slice_is_empty (line->event.name));
}

/* Without a period, its own type counts it. */
static guint16
add_count_type (FpBuilder *builder, const FpPerfEvent *event)
{
  if (!event->has_period)
    return FP_NO_TYPE;

  g_autofree char *name = g_strconcat (
      fp_builder_get_capture (builder)->types.data[event->type].name, "_samples", NULL);
  g_autofree char *long_name = g_strconcat (FP_SAMPLES_OF, event->name, NULL);

  return fp_builder_add_type (builder, name, long_name, FP_UNIT_COUNT);
}

static void
add_types (FpPerfTypes *self, FpPerfEvent *event, gboolean may_be_profile)
{
  event->count_type = FP_NO_TYPE;
  event->type
      = *event->name == '\0' && !event->has_period
            ? fp_text_reader_add_samples_type (self->builder)
            : fp_perf_add_type (self->builder, *event->name != '\0' ? event->name : "period",
                                event->has_period);
  if (event->type == FP_NO_TYPE)
    return;
  if (may_be_profile && self->profile == NULL)
    {
      const guint16 samples = fp_text_reader_add_samples_type (self->builder);

      self->profile = event;
      fp_builder_set_profile_type (self->builder, event->type);
      event->count_type = samples != event->type ? samples : FP_NO_TYPE;
    }
  else
    event->count_type = add_count_type (self->builder, event);
}

FpPerfEvent *
fp_perf_types_find (FpPerfTypes *self, FpSlice name)
{
  if (self->last != NULL && fp_slice_is (name, self->last->name))
    return self->last;

  g_string_truncate (self->key, 0);
  if (!fp_slice_is_empty (name))
    g_string_append_len (self->key, name.start, (gssize)fp_slice_length (name));
  return self->last = g_hash_table_lookup (self->events, self->key->str);
}

FpPerfEvent *
fp_perf_types_get (FpPerfTypes *self, const FpPerfLine *line)
{
  const gboolean is_off_cpu = fp_perf_line_is_off_cpu (line);
  const FpSlice name = is_off_cpu ? fp_slice_of (FP_PERF_OFF_CPU_EVENT) : line->event.name;
  FpPerfEvent *event = fp_perf_types_find (self, name);

  if (event != NULL)
    return event;
  event = g_new (FpPerfEvent, 1);
  *event = (FpPerfEvent){ fp_slice_dup (name), .has_period = line->event.period >= 0 };
  g_hash_table_insert (self->events, event->name, event);
  add_types (self, event, !line->is_tracepoint && !is_off_cpu);
  return event;
}

/* With nothing but tracepoints, the first is the default, and `samples` counts it. */
static void
count_first_event (FpBuilder *builder)
{
  const guint16 samples = fp_text_reader_add_samples_type (builder);
  const FpCapture *capture = fp_builder_get_capture (builder);

  for (guint32 thread = 0; thread < capture->threads.len; thread++)
    {
      const FpSamples *column = &capture->threads.data[thread].samples;

      for (gsize i = 0, n = column->rows.len; i < n; i++)
        {
          const FpSample *row = &column->rows.data[i];

          if (row->type == 0 && row->count_type == FP_NO_TYPE)
            fp_builder_set_count_type (builder, thread, i, samples);
          else if (row->type == 0)
            fp_builder_add_sample (builder, thread, column->times.data[i],
                                   &(FpSample){ 1, row->stack, samples, FP_NO_TYPE });
        }
    }
}

/* From "cpu_atom/cycles/P" to "cycles:P". NULL for an event that is not of one kind of core. */
static char *
drop_core_kind (const char *event)
{
  g_auto (GStrv) parts = g_strsplit (event, "/", -1);

  if (g_strv_length (parts) != 3
      || !g_regex_match_simple ("^(" FP_CORE_KIND_PATTERN ")$", parts[0], G_REGEX_RAW, 0))
    return NULL;
  if (strpbrk (parts[1], ",=") != NULL)
    return g_strjoin ("/", "cpu", parts[1], parts[2], NULL);
  return g_strjoin (":", parts[1], *parts[2] != '\0' ? parts[2] : NULL, NULL);
}

/* Marks the types of the events that are `common` on some kind of core, and counts them. */
static guint
mark_core_kinds (const FpPerfTypes *self, const char *common, guint8 *is_part)
{
  GHashTableIter iter;
  guint n_kinds = 0;

  g_hash_table_iter_init (&iter, self->events);
  for (gpointer value; g_hash_table_iter_next (&iter, NULL, &value);)
    {
      const FpPerfEvent *event = value;
      g_autofree char *own = drop_core_kind (event->name);

      if (g_strcmp0 (own, common) == 0)
        {
          is_part[event->type] = TRUE;
          n_kinds++;
        }
    }
  return n_kinds;
}

/* Each kind of core has an event of its own, and only their sum is the profile. */
static void
join_core_kinds (const FpPerfTypes *self)
{
  FpBuilder *builder = self->builder;
  const FpCapture *capture = fp_builder_get_capture (builder);
  g_autofree char *common = drop_core_kind (self->profile->name);
  g_autofree guint8 *is_part = g_new0 (guint8, capture->types.len);

  if (common == NULL || mark_core_kinds (self, common, is_part) < 2)
    return;

  const guint16 own_count = add_count_type (builder, self->profile);
  const guint16 sum = fp_perf_add_type (builder, common, self->profile->has_period);
  if (sum == FP_NO_TYPE)
    return;
  fp_builder_set_profile_type (builder, sum);
  for (guint32 thread = 0; thread < capture->threads.len; thread++)
    {
      const FpSamples *column = &capture->threads.data[thread].samples;

      for (gsize i = 0, n = column->rows.len; i < n; i++)
        {
          const FpSample *row = &column->rows.data[i];
          const FpSample joined = { row->weight, row->stack, sum, self->profile->count_type };

          if (row->type == self->profile->type)
            fp_builder_set_count_type (builder, thread, i, own_count);
          if (is_part[row->type])
            fp_builder_add_sample (builder, thread, column->times.data[i], &joined);
        }
    }
}

void
fp_perf_types_finish (FpPerfTypes *self)
{
  if (self->profile == NULL)
    count_first_event (self->builder);
  else
    join_core_kinds (self);
}
