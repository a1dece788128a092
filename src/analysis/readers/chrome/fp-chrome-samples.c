#include "readers/chrome/fp-chrome-samples.h"

#include "base/fp-index.h"
#include "base/fp-time-parse.h"
#include "readers/text/fp-text-reader.h"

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
get_node (FpChromeSamples *samples, guint32 scope, FpSlice id)
{
  if (fp_slice_is_empty (id))
    return FP_NONE;

  const FpNameId key = fp_slice_intern (id, samples->builder);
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
get_frame (FpBuilder *builder, FpSlice name, const char *file)
{
  const FpNameId file_id = file != NULL ? fp_builder_intern (builder, file, -1) : FP_NO_NAME;

  return fp_builder_get_named_frame (builder, fp_slice_intern (name, builder), file_id, file_id);
}

void
fp_chrome_samples_add_stack_frame (FpChromeSamples *samples, const FpChromeRecord *record)
{
  const guint32 node = get_node (samples, OWN_SCOPE, record->fields[FP_CHROME_ID]);
  const guint32 parent = get_node (samples, OWN_SCOPE, record->fields[FP_CHROME_PARENT]);

  if (node != FP_NONE)
    samples->nodes.data[node]
        = (Node){ parent, get_frame (samples->builder, record->fields[FP_CHROME_NAME], NULL),
                  FP_NONE };
}

static FpStackId
read_stack (FpBuilder *builder, const FpChromeRecord *record)
{
  FpJsonScanner names = fp_chrome_record_scan (record, FP_CHROME_STACK);
  FpStackId stack = FP_EMPTY_STACK;
  g_autoptr (GString) name = g_string_new (NULL);

  for (FpJsonToken value; fp_json_read_value (&names, &value, FP_JSON_MAX_DEPTH) <= FP_JSON_WORD;)
    {
      fp_json_unescape (&value, g_string_truncate (name, 0), FP_JSON_ALL_OR_NONE);
      stack = fp_push_name (builder, stack,
                            fp_builder_intern (builder, name->str, (gssize)name->len));
    }
  return stack;
}

void
fp_chrome_samples_add (
    FpChromeSamples *samples, const FpChromeRecord *record, gint64 pid, gint64 tid, FpTime time)
{
  const FpSlice weight = record->fields[FP_CHROME_WEIGHT];
  Sample sample
      = { time, pid, tid, 1, get_node (samples, OWN_SCOPE, record->fields[FP_CHROME_STACK_FRAME]) };
  const FpStackId stack = read_stack (samples->builder, record);

  fp_parse_decimal (weight.start, weight.end, 0, &sample.weight);
  if (stack != FP_EMPTY_STACK)
    {
      sample.node = samples->nodes.len;
      FP_COLUMN_APPEND (samples->nodes, (Node){ FP_NONE, FP_NONE, stack });
    }
  FP_COLUMN_APPEND (samples->samples, sample);
}

static gboolean
get_decimal (const FpJson *value, int scale, gint64 *number)
{
  const char *digits = fp_json_get_digits (value);

  return digits != NULL && fp_parse_decimal (digits, strchr (digits, '\0'), scale, number) != NULL;
}

static const FpJson *
get_element (const FpJson *array, guint index)
{
  return index < fp_json_get_length (array) ? &array->children[index] : NULL;
}

static guint32
get_v8_node (FpChromeSamples *samples, guint32 profile, const FpJson *id)
{
  const char *digits = fp_json_get_digits (id);

  return digits != NULL ? get_node (samples, profile, fp_slice_of (digits)) : FP_NONE;
}

/* A node names its parent or its children, or in the oldest profiles holds them. */
static guint32
add_v8_node (FpChromeSamples *samples, guint32 profile, const FpJson *value)
{
  const guint32 node = get_v8_node (samples, profile, fp_json_get (value, "id"));
  const guint32 parent = get_v8_node (samples, profile, fp_json_get (value, "parent"));
  const FpJson *children = fp_json_get (value, "children");
  const FpJson *call = fp_json_get (value, "callFrame");
  const FpJson *place = call != NULL ? call : value;
  const char *given = fp_json_get_string (fp_json_get (place, "functionName"));
  const char *name = given != NULL && *given != '\0' ? given : "(anonymous)";

  if (node == FP_NONE)
    return FP_NONE;
  if (parent != FP_NONE)
    samples->nodes.data[node].parent = parent;
  if (!g_str_equal (name, "(root)"))
    samples->nodes.data[node].frame = get_frame (samples->builder, fp_slice_of (name),
                                                 fp_json_get_string (fp_json_get (place, "url")));
  for (guint i = 0; i < fp_json_get_length (children); i++)
    {
      const FpJson *element = &children->children[i];
      const guint32 child = element->kind == FP_JSON_OBJECT
                                ? add_v8_node (samples, profile, element)
                                : get_v8_node (samples, profile, element);

      if (child != FP_NONE)
        samples->nodes.data[child].parent = node;
    }
  return node;
}

void
fp_chrome_samples_add_v8 (FpChromeSamples *samples,
                          guint32 series,
                          const FpJson *data,
                          gint64 pid,
                          gint64 tid,
                          FpTime time)
{
  const FpJson *content = fp_json_get (data, "cpuProfile");
  const FpJson *timing = series == FP_NONE ? content : data;
  const FpJson *head = fp_json_get (content, "head");
  const FpJson *nodes = fp_json_get (content, "nodes");
  const FpJson *ids = fp_json_get (content, "samples");
  const FpJson *deltas = fp_json_get (timing, "timeDeltas");
  const FpJson *stamps = fp_json_get (timing, "timestamps");
  guint32 profile
      = series != FP_NONE ? fp_index_lookup (&samples->profile_by_id, series, 0) : FP_NONE;

  /* The first event is on the profiled thread, and the chunks on the profiler's. */
  if (profile == FP_NONE)
    {
      /* A profile with a `head` gives its start in seconds. */
      get_decimal (fp_json_get (timing, "startTime"), head != NULL ? 9 : 3, &time);
      profile = samples->profiles.len;
      fp_index_insert (&samples->profile_by_id, series, 0, profile);
      FP_COLUMN_APPEND (samples->profiles, (Sample){ time, pid, tid, 1 });
    }

  Sample *latest = &samples->profiles.data[profile];
  add_v8_node (samples, profile, head);
  for (guint i = 0; i < fp_json_get_length (nodes); i++)
    add_v8_node (samples, profile, &nodes->children[i]);
  for (guint i = 0; i < fp_json_get_length (ids); i++)
    {
      gint64 delta = 0;

      if (!get_decimal (get_element (stamps, i), 3, &latest->time))
        get_decimal (get_element (deltas, i), 3, &delta);
      latest->time = CLAMP ((__int128)latest->time + delta, -FP_TIME_LIMIT, FP_TIME_LIMIT);
      latest->node = get_v8_node (samples, profile, &ids->children[i]);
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
