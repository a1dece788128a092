#include "readers/chrome/fp-chrome-samples.h"

#include "base/fp-index.h"
#include "base/fp-time-parse.h"

#include <glib/gi18n.h>

#define OWN_SCOPE FP_NONE
#define BEING_RESOLVED (FP_NONE - 1)

typedef struct
{
  guint32 parent;  /* or FP_NONE */
  FpFrameId frame; /* FP_NONE until it is defined, and for V8's root */
  FpStackId stack; /* FP_NONE until it is resolved */
} Node;

typedef struct
{
  FpTime time;
  gint64 pid;
  gint64 tid;
  gint64 weight;
  guint32 node;
} Sample;

struct FpChromeSamples
{
  FpBuilder *builder;
  FP_COLUMN (Node) nodes;
  FpIndex node_by_id;
  FP_COLUMN (Sample) samples;
  FP_COLUMN (Sample) profiles; /* each one's thread and latest time */
  FpIndex profile_by_id;
};

FpChromeSamples *
fp_chrome_samples_new (FpBuilder *builder)
{
  FpChromeSamples *samples = g_new0 (FpChromeSamples, 1);

  samples->builder = builder;
  return samples;
}

void
fp_chrome_samples_free (FpChromeSamples *samples)
{
  FP_COLUMN_CLEAR (samples->nodes);
  FP_COLUMN_CLEAR (samples->samples);
  FP_COLUMN_CLEAR (samples->profiles);
  fp_index_clear (&samples->node_by_id);
  fp_index_clear (&samples->profile_by_id);
  g_free (samples);
}

static guint32
get_node (FpChromeSamples *samples, guint32 scope, const char *id)
{
  if (id == NULL || *id == '\0')
    return FP_NONE;

  const FpNameId key = fp_builder_intern (samples->builder, id, -1);
  guint32 node = fp_index_lookup (&samples->node_by_id, scope, key);

  if (node == FP_NONE)
    {
      node = samples->nodes.len;
      FP_COLUMN_APPEND (samples->nodes, (Node){ FP_NONE, FP_NONE, FP_NONE });
      fp_index_insert (&samples->node_by_id, scope, key, node);
    }
  return node;
}

static FpFrameId
get_frame (FpBuilder *builder, const char *name, const char *file)
{
  const FpNameId file_id = file != NULL ? fp_builder_intern (builder, file, -1) : FP_NO_NAME;

  return fp_builder_get_named_frame (builder, fp_builder_intern (builder, name, -1), file_id,
                                     file_id);
}

void
fp_chrome_samples_add_stack_frame (FpChromeSamples *samples, const FpChromeRecord *record)
{
  const guint32 node = get_node (samples, OWN_SCOPE, record->fields[FP_CHROME_ID]->str);
  const guint32 parent = get_node (samples, OWN_SCOPE, record->fields[FP_CHROME_PARENT]->str);

  if (node != FP_NONE)
    samples->nodes.data[node]
        = (Node){ parent, get_frame (samples->builder, record->fields[FP_CHROME_NAME]->str, NULL),
                  FP_NONE };
}

void
fp_chrome_samples_add (
    FpChromeSamples *samples, const FpChromeRecord *record, gint64 pid, gint64 tid, FpTime time)
{
  const GString *names = record->fields[FP_CHROME_STACK];
  const GString *weight = record->fields[FP_CHROME_WEIGHT];
  Sample sample = { time, pid, tid, 1,
                    get_node (samples, OWN_SCOPE, record->fields[FP_CHROME_STACK_FRAME]->str) };

  fp_parse_decimal (weight->str, weight->str + weight->len, 0, &sample.weight);
  if (names->len > 0)
    {
      FpStackId stack = FP_EMPTY_STACK;

      for (const char *name = names->str; name < names->str + names->len; name += strlen (name) + 1)
        stack = fp_builder_push_frame (samples->builder, stack,
                                       get_frame (samples->builder, name, NULL));
      sample.node = samples->nodes.len;
      FP_COLUMN_APPEND (samples->nodes, (Node){ FP_NONE, FP_NONE, stack });
    }
  FP_COLUMN_APPEND (samples->samples, sample);
}

#define GET(value, type, ...) yajl_tree_get (value, (const char *[]){ __VA_ARGS__, NULL }, type)

static const char *
get_digits (yajl_val value)
{
  return YAJL_IS_NUMBER (value) ? value->u.number.r : NULL;
}

static gsize
get_length (yajl_val array)
{
  return YAJL_IS_ARRAY (array) ? array->u.array.len : 0;
}

static gboolean
get_microseconds (yajl_val value, gint64 *nanoseconds)
{
  const char *digits = get_digits (value);

  return digits != NULL && fp_parse_decimal (digits, strchr (digits, '\0'), 3, nanoseconds) != NULL;
}

static void
add_v8_node (FpChromeSamples *samples, guint32 profile, yajl_val value)
{
  const guint32 node = get_node (samples, profile, get_digits (GET (value, yajl_t_number, "id")));
  const guint32 parent
      = get_node (samples, profile, get_digits (GET (value, yajl_t_number, "parent")));
  yajl_val name_value = GET (value, yajl_t_string, "callFrame", "functionName");
  yajl_val url = GET (value, yajl_t_string, "callFrame", "url");
  const char *name
      = name_value != NULL && *name_value->u.string != '\0' ? name_value->u.string : "(anonymous)";

  if (node != FP_NONE)
    samples->nodes.data[node]
        = (Node){ parent,
                  g_str_equal (name, "(root)")
                      ? FP_NONE
                      : get_frame (samples->builder, name, YAJL_GET_STRING (url)),
                  FP_NONE };
}

void
fp_chrome_samples_add_v8 (
    FpChromeSamples *samples, guint32 profile, yajl_val args, gint64 pid, gint64 tid, FpTime time)
{
  yajl_val nodes = GET (args, yajl_t_array, "data", "cpuProfile", "nodes");
  yajl_val ids = GET (args, yajl_t_array, "data", "cpuProfile", "samples");
  yajl_val deltas = GET (args, yajl_t_array, "data", "timeDeltas");

  /* The first event is on the profiled thread, and the chunks on the profiler's. */
  if (fp_index_lookup (&samples->profile_by_id, profile, 0) == FP_NONE)
    {
      get_microseconds (GET (args, yajl_t_number, "data", "startTime"), &time);
      fp_index_insert (&samples->profile_by_id, profile, 0, samples->profiles.len);
      FP_COLUMN_APPEND (samples->profiles, (Sample){ time, pid, tid, 1 });
    }

  Sample *latest = &samples->profiles.data[fp_index_lookup (&samples->profile_by_id, profile, 0)];
  for (gsize i = 0; i < get_length (nodes); i++)
    add_v8_node (samples, profile, nodes->u.array.values[i]);
  for (gsize i = 0; i < MIN (get_length (ids), get_length (deltas)); i++)
    {
      gint64 delta = 0;

      get_microseconds (deltas->u.array.values[i], &delta);
      latest->time = CLAMP ((__int128)latest->time + delta, -FP_TIME_LIMIT, FP_TIME_LIMIT);
      latest->node = get_node (samples, profile, get_digits (ids->u.array.values[i]));
      FP_COLUMN_APPEND (samples->samples, *latest);
    }
}

/* A chain of parents that loops is cut where it meets itself. */
static FpStackId
resolve (FpChromeSamples *samples, guint32 node)
{
  Node *nodes = samples->nodes.data;
  FP_COLUMN (guint32) path = { 0 };

  for (; node != FP_NONE && nodes[node].stack == FP_NONE; node = nodes[node].parent)
    {
      nodes[node].stack = BEING_RESOLVED;
      FP_COLUMN_APPEND (path, node);
    }

  FpStackId stack
      = node != FP_NONE && nodes[node].stack != BEING_RESOLVED ? nodes[node].stack : FP_EMPTY_STACK;
  while (path.len > 0)
    {
      Node *next = &nodes[path.data[--path.len]];

      if (next->frame != FP_NONE)
        stack = fp_builder_push_frame (samples->builder, stack, next->frame);
      next->stack = stack;
    }
  FP_COLUMN_CLEAR (path);
  return stack;
}

guint64
fp_chrome_samples_finish (FpChromeSamples *samples)
{
  FpBuilder *builder = samples->builder;
  guint64 n_stackless = 0;

  if (samples->samples.len == 0)
    return 0;

  const guint16 type
      = fp_builder_add_type (builder, FP_TYPE_SAMPLES, N_ ("Samples"), FP_UNIT_COUNT);
  for (gsize i = 0; i < samples->samples.len && !fp_builder_has_failed (builder); i++)
    {
      const Sample *sample = &samples->samples.data[i];
      const FpSample row = { sample->weight, resolve (samples, sample->node), type, FP_NO_TYPE };

      n_stackless += row.stack == FP_EMPTY_STACK;
      fp_builder_count_events (builder, 0, sample->time, sample->time);
      fp_builder_add_sample (
          builder, fp_builder_get_thread (builder, sample->pid, sample->tid, sample->time),
          sample->time, &row);
    }
  return n_stackless;
}
