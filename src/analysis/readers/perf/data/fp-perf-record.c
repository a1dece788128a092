#include "readers/perf/data/fp-perf-record.h"

#include "readers/fp-perf.h"
#include "readers/perf/data/fp-perf-stream.h"

/* Newer than some kernels' headers. */
#define FORMAT_LOST (1 << 4)
#define BRANCH_HAS_INDEX (1 << 17)
#define BRANCH_HAS_COUNTERS (1 << 19)

#define BEFORE_ID (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define IN_TRAILER                                                                                 \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | AFTER_ID | PERF_SAMPLE_IDENTIFIER)
#define FORMAT_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* Of one 64-bit word for each bit. */
static inline gsize
get_size (guint64 bits)
{
  return 8 * (gsize)__builtin_popcountll (bits);
}

/* All events have their id in the same place. perf's own records have the id 0. */
static const FpPerfAttr *
find_attr (const FpPerfRecord *self, const FpPerfMetadata *metadata)
{
  const FpPerfAttr *first = metadata->attrs->pdata[0];
  const guint64 parts = first->sample_type;
  const gboolean is_sample = self->type == PERF_RECORD_SAMPLE;

  if (metadata->attrs->len == 1 || (parts & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) == 0
      || (!is_sample && !first->has_trailers))
    return first;

  const gsize distance = (parts & PERF_SAMPLE_IDENTIFIER) != 0
                             ? 0
                             : get_size (parts & (is_sample ? BEFORE_ID : AFTER_ID));
  const guint64 id
      = fp_bytes_get_number (self->body, is_sample ? distance : self->body.left - 8 - distance, 8);
  const FpPerfAttr *attr = fp_perf_metadata_find_attr (metadata, id);
  return attr == NULL && (id == 0 || !is_sample) ? first : attr;
}

/* What samples and trailers share. */
static inline void
take_moment (FpPerfRecord *self, guint64 parts, FpBytes *rest)
{
  if ((parts & PERF_SAMPLE_TID) != 0)
    {
      self->pid = (gint32)fp_bytes_take_32 (rest);
      self->tid = (gint32)fp_bytes_take_32 (rest);
    }
  if ((parts & PERF_SAMPLE_TIME) != 0)
    {
      const guint64 time = fp_bytes_take_64 (rest);

      self->has_dummy_time = time > FP_TIME_LIMIT;
      self->has_time = !self->has_dummy_time;
      self->time = self->has_time ? (FpTime)time : 0;
    }
  fp_bytes_take (rest,
                 get_size (parts & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)));
  if ((parts & PERF_SAMPLE_CPU) != 0)
    self->cpu = fp_bytes_get_number (fp_bytes_take (rest, 8), 0, 4);
}

static gsize
get_reading_size (guint64 format)
{
  const guint64 times = (format & PERF_FORMAT_GROUP) != 0 ? 0 : FORMAT_TIMES;

  return 8 + get_size (format & (times | PERF_FORMAT_ID | FORMAT_LOST));
}

static FpBytes
take_readings (guint64 format, FpBytes *rest)
{
  guint64 n_readings = 1;

  if ((format & PERF_FORMAT_GROUP) != 0)
    {
      n_readings = fp_bytes_take_64 (rest);
      fp_bytes_take (rest, get_size (format & FORMAT_TIMES));
    }

  const FpBytes readings = fp_bytes_take_array (rest, n_readings, get_reading_size (format));
  return (format & PERF_FORMAT_ID) != 0 ? readings : (FpBytes){ 0 };
}

static FpBytes
take_branches (guint64 kinds, FpBytes *rest)
{
  const guint64 n_branches = fp_bytes_take_64 (rest);

  fp_bytes_take (rest, get_size (kinds & BRANCH_HAS_INDEX));

  const FpBytes branches = fp_bytes_take_array (rest, n_branches, FP_PERF_BRANCH_SIZE);
  fp_bytes_take_array (rest, n_branches, get_size (kinds & BRANCH_HAS_COUNTERS));
  return branches;
}

static void
take_user_state (FpPerfRecord *self, FpBytes *rest)
{
  const guint64 parts = self->attr->sample_type;
  const guint64 abi = (parts & PERF_SAMPLE_REGS_USER) != 0 ? fp_bytes_take_64 (rest) : 0;
  const FpBytes registers = fp_bytes_take (
      rest, abi != PERF_SAMPLE_REGS_ABI_NONE ? get_size (self->attr->user_registers) : 0);
  const guint64 room = (parts & PERF_SAMPLE_STACK_USER) != 0 ? fp_bytes_take_64 (rest) : 0;

  if (abi == PERF_SAMPLE_REGS_ABI_64)
    self->registers = registers;
  if (room > 0)
    {
      const FpBytes stack = fp_bytes_take (rest, room);
      const guint64 n_copied = fp_bytes_take_64 (rest);

      self->stack = fp_bytes_get_part (stack, 0, MIN (n_copied, room));
    }
}

static gint64
take_period (FpBytes *rest)
{
  const guint64 period = fp_bytes_take_64 (rest);

  return (gint64)MIN (period, G_MAXINT64);
}

/* Since perf 6.16, BPF writes the task, the time waited and the chain as raw data. */
static gboolean
unwrap_wait (FpPerfRecord *self)
{
  FpBytes raw = self->raw;

  take_moment (self, PERF_SAMPLE_TID, &raw);
  self->period = take_period (&raw);
  self->chain = fp_bytes_take_array (&raw, fp_bytes_take_64 (&raw), 8);
  self->address = 0;
  return !raw.is_short;
}

/* What follows the user's stack is not used. */
static gboolean
parse_sample (FpPerfRecord *self, gboolean only_time)
{
  const FpPerfAttr *attr = self->attr;
  const guint64 parts = attr->sample_type;
  FpBytes rest = self->body;

  fp_bytes_take (&rest, get_size (parts & PERF_SAMPLE_IDENTIFIER));
  if ((parts & PERF_SAMPLE_IP) != 0)
    self->address = fp_bytes_take_64 (&rest);
  take_moment (self, parts, &rest);
  if (only_time)
    return !rest.is_short;

  if ((parts & PERF_SAMPLE_PERIOD) != 0)
    self->period = take_period (&rest);
  else if (attr->fixed_period > 0)
    self->period = (gint64)MIN (attr->fixed_period, G_MAXINT64);
  if ((parts & PERF_SAMPLE_READ) != 0)
    self->readings = take_readings (attr->read_format, &rest);
  if ((parts & PERF_SAMPLE_CALLCHAIN) != 0)
    self->chain = fp_bytes_take_array (&rest, fp_bytes_take_64 (&rest), 8);
  if ((parts & PERF_SAMPLE_RAW) != 0)
    self->raw = fp_bytes_take (&rest, fp_bytes_take_32 (&rest));
  if ((parts & PERF_SAMPLE_BRANCH_STACK) != 0)
    self->branches = take_branches (attr->branch_sample_type, &rest);
  take_user_state (self, &rest);
  if (self->raw.left > 0 && attr->type == PERF_TYPE_SOFTWARE
      && g_str_has_prefix (attr->name, FP_PERF_OFF_CPU_EVENT) && !unwrap_wait (self))
    return FALSE;
  return !rest.is_short;
}

gboolean
fp_perf_record_parse (FpPerfRecord *self,
                      const FpPerfMetadata *metadata,
                      FpBytes bytes,
                      gboolean only_time)
{
  const FpBytes header = fp_bytes_take (&bytes, 8);

  *self = (FpPerfRecord){ fp_bytes_get_number (header, 0, 4),
                          fp_bytes_get_number (header, 4, 2),
                          .pid = -1,
                          .tid = -1,
                          .cpu = FP_NONE,
                          .body = bytes,
                          .period = -1 };
  self->counted = self->attr = find_attr (self, metadata);
  if (self->attr == NULL)
    return FALSE;
  if (self->type == PERF_RECORD_SAMPLE)
    return parse_sample (self, only_time);

  const guint64 parts = self->attr->has_trailers ? self->attr->sample_type & IN_TRAILER : 0;
  self->body = fp_bytes_take (&bytes, bytes.left - get_size (parts));
  take_moment (self, parts, &bytes);
  if (self->type == FP_PERF_RECORD_DEFERRED_CHAIN)
    {
      FpBytes rest = self->body;

      fp_bytes_take_64 (&rest); /* the cookie */
      self->chain = fp_bytes_take_array (&rest, fp_bytes_take_64 (&rest), 8);
    }
  return !bytes.is_short;
}

typedef struct
{
  guint64 id;
  gint64 tid; /* each thread counts for itself if the counter is inherited */
  guint64 value;
} Total;

static guint
hash_total (gconstpointer total)
{
  return 31 * (guint)((const Total *)total)->id + (guint)((const Total *)total)->tid;
}

static gboolean
are_same_counter (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Total, value)) == 0;
}

static guint64
find_growth (GHashTable **totals, Total now)
{
  if (*totals == NULL)
    *totals = g_hash_table_new_full (hash_total, are_same_counter, g_free, NULL);

  Total *last = g_hash_table_lookup (*totals, &now);
  const guint64 before = last != NULL && last->value <= now.value ? last->value : 0;

  if (last != NULL)
    *last = now;
  else
    g_hash_table_add (*totals, g_memdup2 (&now, sizeof now));
  return now.value - before;
}

gboolean
fp_perf_record_take_reading (FpPerfRecord *self,
                             const FpPerfMetadata *metadata,
                             GHashTable **totals)
{
  const guint64 format = self->attr->read_format;
  const gsize id_offset
      = 8 + ((format & PERF_FORMAT_GROUP) != 0 ? 0 : get_size (format & FORMAT_TIMES));

  while (self->readings.left > 0)
    {
      const FpBytes reading = fp_bytes_take (&self->readings, get_reading_size (format));
      const Total total
          = { fp_bytes_get_number (reading, id_offset, 8),
              self->attr->is_inherited ? self->tid : -1, fp_bytes_get_number (reading, 0, 8) };
      const FpPerfAttr *counted = fp_perf_metadata_find_attr (metadata, total.id);
      const guint64 growth = counted != NULL ? find_growth (totals, total) : 0;

      if (growth > 0)
        {
          self->counted = counted;
          self->period = (gint64)MIN (growth, G_MAXINT64);
          return TRUE;
        }
    }
  return FALSE;
}

FpPerfLine
fp_perf_record_describe (const FpPerfRecord *self,
                         const FpPerfMetadata *metadata,
                         GStringChunk *arrays,
                         FpPayload *fields)
{
  const FpPerfAttr *attr = self->counted;
  const gboolean is_tracepoint = attr->type == PERF_TYPE_TRACEPOINT;
  FpPerfLine line = {
    .event = { .time = self->time,
               .has_time = self->has_time,
               .cpu = self->cpu,
               .pid = MAX (self->pid, -1),
               .tid = MAX (self->tid, -1),
               .name = fp_slice_of (attr->name),
               .period = is_tracepoint && attr == self->attr ? -1 : self->period },
    .is_tracepoint = is_tracepoint,
    .has_dummy_time = self->has_dummy_time,
  };

  if (attr->layout != NULL && self->raw.left > 0 && attr == self->attr)
    {
      fp_perf_layouts_read_fields (metadata->layouts, attr->layout, self->raw, arrays, fields);
      line.event.fields = fields;
      line.event.context
          = fp_context_from_flags (fp_perf_layout_read_flags (attr->layout, self->raw));
    }
  return line;
}
