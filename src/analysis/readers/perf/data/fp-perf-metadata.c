#include "readers/perf/data/fp-perf-metadata.h"

#include <time.h>

#define DEFAULT_MAX_CHAIN_LENGTH 127
#define MAX_BUILD_ID_SIZE 20
#define MISC_HAS_BUILD_ID_SIZE (1 << 15)
#define UPDATE_NAME 2

enum
{
  FEATURE_RELEASE = 4,
  FEATURE_MACHINE = 6,
  FEATURE_COMMAND = 11,
  FEATURE_EVENT_NAMES = 12,
};

/* Places among the one-bit fields of perf_event_attr. */
enum
{
  FLAG_INHERIT = 1,
  FLAG_FREQUENCY = 10,
  FLAG_SAMPLE_ID_ALL = 18,
  FLAG_USE_CLOCK_ID = 25,
  FLAG_CONTEXT_SWITCH = 26,
};

/* Older attrs end sooner, and what they lack is 0. */
#define GET(attr, field)                                                                           \
  fp_bytes_get_number (attr, offsetof (struct perf_event_attr, field),                             \
                       sizeof ((struct perf_event_attr *)NULL)->field)

static void
free_attr (gpointer attr)
{
  g_free (((FpPerfAttr *)attr)->name);
  g_free (attr);
}

void
fp_perf_metadata_init (FpPerfMetadata *self)
{
  *self = (FpPerfMetadata){
    g_ptr_array_new_with_free_func (free_attr),
    .build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
  };
}

void
fp_perf_metadata_clear (FpPerfMetadata *self)
{
  g_ptr_array_unref (self->attrs);
  fp_index_clear (&self->attr_by_id);
  g_free (self->host);
  g_free (self->release);
  g_free (self->machine);
  g_free (self->command);
  g_hash_table_unref (self->build_ids);
  g_clear_pointer (&self->layouts, fp_perf_layouts_free);
}

/* Compilers for big-endian machines fill each byte from its top. */
static gboolean
has_flag (FpBytes attr, guint flag)
{
  const gsize flags = offsetof (struct perf_event_attr, read_format) + 8;
  const gboolean is_big_endian = attr.is_swapped != (G_BYTE_ORDER == G_BIG_ENDIAN);
  const guint byte = fp_bytes_get_number (attr, flags + flag / 8, 1);

  return (byte >> (is_big_endian ? 7 - flag % 8 : flag % 8) & 1) != 0;
}

void
fp_perf_metadata_add_attr (FpPerfMetadata *self, FpBytes attr, FpBytes ids)
{
  const guint max_chain_length = GET (attr, sample_max_stack);
  const FpPerfAttr added = {
    .type = GET (attr, type),
    .config = GET (attr, config),
    .fixed_period = has_flag (attr, FLAG_FREQUENCY) ? 0 : GET (attr, sample_period),
    .sample_type = GET (attr, sample_type),
    .read_format = GET (attr, read_format),
    .branch_sample_type = GET (attr, branch_sample_type),
    .user_registers = GET (attr, sample_regs_user),
    .max_chain_length = max_chain_length > 0 ? max_chain_length : DEFAULT_MAX_CHAIN_LENGTH,
    .is_inherited = has_flag (attr, FLAG_INHERIT),
    .has_trailers = has_flag (attr, FLAG_SAMPLE_ID_ALL),
    .has_switch_records = has_flag (attr, FLAG_CONTEXT_SWITCH),
    .has_monotonic_clock
    = has_flag (attr, FLAG_USE_CLOCK_ID) && GET (attr, clockid) == CLOCK_MONOTONIC,
  };

  while (ids.left >= 8)
    fp_index_insert (&self->attr_by_id, fp_bytes_take_64 (&ids), 0, self->attrs->len);
  g_ptr_array_add (self->attrs, g_memdup2 (&added, sizeof added));
}

FpPerfAttr *
fp_perf_metadata_find_attr (const FpPerfMetadata *self, guint64 id)
{
  const guint32 index = fp_index_lookup (&self->attr_by_id, id, 0);

  return index != FP_NONE ? self->attrs->pdata[index] : NULL;
}

/* The first that is given stays, as others may point to it. */
static void
set_text (char **text, FpBytes value)
{
  if (*text == NULL && fp_bytes_get_text_length (value) > 0)
    *text = fp_bytes_dup_text (value);
}

static FpBytes
take_string (FpBytes *data)
{
  return fp_bytes_take (data, fp_bytes_take_32 (data));
}

static void
read_command (FpPerfMetadata *self, FpBytes data)
{
  g_autoptr (GString) command = g_string_new (NULL);

  for (guint32 n = fp_bytes_take_32 (&data); n > 0 && !data.is_short; n--)
    {
      g_autofree char *word = fp_bytes_dup_text (take_string (&data));
      g_string_append_printf (command, "%s%s", command->len > 0 ? " " : "", word);
    }
  set_text (&self->command, (FpBytes){ (const guint8 *)command->str, command->len });
}

static void
read_event_names (FpPerfMetadata *self, FpBytes data)
{
  const guint32 n_events = fp_bytes_take_32 (&data);
  const guint32 attr_size = fp_bytes_take_32 (&data);

  for (guint32 i = 0; i < n_events && !data.is_short; i++)
    {
      fp_bytes_take (&data, attr_size);

      const guint32 n_ids = fp_bytes_take_32 (&data);
      const FpBytes name = take_string (&data);
      FpBytes ids = fp_bytes_take_array (&data, n_ids, 8);
      FpPerfAttr *attr = fp_perf_metadata_find_attr (self, fp_bytes_take_64 (&ids));

      if (attr == NULL && i < self->attrs->len)
        attr = self->attrs->pdata[i];
      if (attr != NULL)
        set_text (&attr->name, name);
    }
}

char *
fp_perf_format_build_id (FpBytes id)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < MIN (id.left, MAX_BUILD_ID_SIZE); i++)
    g_string_append_printf (text, "%02x", id.at[i]);
  return id.left >= 2 && strspn (text->str, "0") < text->len ? g_strdup (text->str) : NULL;
}

/* Each is a record: a header, a pid, 24 bytes for the id, and a path. */
static void
read_build_ids (FpPerfMetadata *self, FpBytes data)
{
  while (data.left > 0)
    {
      const guint misc = fp_bytes_get_number (data, 4, 2);
      FpBytes entry = fp_bytes_take (&data, MAX (fp_bytes_get_number (data, 6, 2), 8));

      fp_bytes_take (&entry, 12);

      const FpBytes id = fp_bytes_take (&entry, 24);
      const gsize size = (misc & MISC_HAS_BUILD_ID_SIZE) != 0
                             ? fp_bytes_get_number (id, MAX_BUILD_ID_SIZE, 1)
                             : MAX_BUILD_ID_SIZE;
      if ((misc & PERF_RECORD_MISC_CPUMODE_MASK) < PERF_RECORD_MISC_GUEST_KERNEL)
        g_hash_table_insert (self->build_ids, fp_bytes_dup_text (entry),
                             fp_perf_format_build_id (fp_bytes_get_part (id, 0, size)));
    }
}

void
fp_perf_metadata_add_feature (FpPerfMetadata *self, guint64 feature, FpBytes data)
{
  switch (feature)
    {
    case FP_PERF_FEATURE_TRACING_DATA:
      if (self->layouts == NULL)
        self->layouts = fp_perf_layouts_new (data);
      break;
    case FP_PERF_FEATURE_BUILD_IDS:
      read_build_ids (self, data);
      break;
    case FP_PERF_FEATURE_HOST:
      set_text (&self->host, take_string (&data));
      break;
    case FEATURE_RELEASE:
      set_text (&self->release, take_string (&data));
      break;
    case FEATURE_MACHINE:
      set_text (&self->machine, take_string (&data));
      break;
    case FEATURE_COMMAND:
      read_command (self, data);
      break;
    case FEATURE_EVENT_NAMES:
      read_event_names (self, data);
      break;
    default:
      break;
    }
}

void
fp_perf_metadata_update_attr (FpPerfMetadata *self, FpBytes update)
{
  const guint64 kind = fp_bytes_take_64 (&update);
  FpPerfAttr *attr = fp_perf_metadata_find_attr (self, fp_bytes_take_64 (&update));

  if (kind == UPDATE_NAME && attr != NULL)
    set_text (&attr->name, update);
}

/* Old streams and the files of a killed perf name no event. */
static char *
make_name (const FpPerfAttr *attr)
{
  static const char *const hardware[] = {
    "cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
    "ref-cycles",
  };
  static const char *const software[] = {
    "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
    "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy",
  };
  const guint32 counter = attr->config; /* the upper half may tell a kind of core */

  if (attr->layout != NULL)
    return fp_perf_layout_get_name (attr->layout);
  if (attr->type == PERF_TYPE_HARDWARE && counter < G_N_ELEMENTS (hardware))
    return g_strdup (hardware[counter]);
  if (attr->type == PERF_TYPE_SOFTWARE && attr->config < G_N_ELEMENTS (software))
    return g_strdup (software[attr->config]);
  return g_strdup_printf ("event-%u-0x%" G_GINT64_MODIFIER "x", attr->type, attr->config);
}

void
fp_perf_metadata_finish (FpPerfMetadata *self)
{
  for (; self->n_finished < self->attrs->len; self->n_finished++)
    {
      FpPerfAttr *attr = self->attrs->pdata[self->n_finished];

      if (attr->type == PERF_TYPE_TRACEPOINT && self->layouts != NULL)
        attr->layout = fp_perf_layouts_find (self->layouts, attr->config);
      if (attr->name == NULL)
        attr->name = make_name (attr);
    }
}
