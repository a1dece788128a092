#include "config.h"

#include "readers/ctf/fp-ctf-merge-private.h"

#include "base/fp-text.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

/* A trim visits every thread, so many threads make it rarer. */
#define BYTES_BETWEEN_TRIMS (1 << 20)
#define BYTES_BETWEEN_TRIMS_PER_THREAD 256

#define PREFETCH_BYTES 512
#define CACHE_LINE_BYTES 64

/* Each trace of one boot measures the offset of the same clock anew, and gets another result. */
static FpTime
get_shift (const FpCtfMerge *self, const FpCtfStream *stream)
{
  if (stream->boot_id == NULL)
    return 0;
  return (FpTime)((guint64)self->reference->clock_offset - (guint64)stream->clock_offset);
}

static void
enter_stream (const FpCtfMerge *self, FpCtfMergeCursor *cursor, FpCtfStream *stream)
{
  cursor->stream = stream;
  cursor->shift = get_shift (self, stream);
  cursor->record = stream->records;
  cursor->repeats_until = stream->has_clock ? cursor->last_event_time : FP_TIME_MIN;
}

static void
trim_now_and_then (FpCtfMerge *self, gsize n_bytes, gpointer user_data)
{
  const gsize n_threads = fp_builder_get_capture (self->builder)->threads.len;

  self->n_bytes_since_trim += n_bytes;
  if (self->n_bytes_since_trim < BYTES_BETWEEN_TRIMS + BYTES_BETWEEN_TRIMS_PER_THREAD * n_threads)
    return;
  self->n_bytes_since_trim = 0;
  self->options.trim_func (user_data);
}

static gboolean
refill (FpCtfMerge *self, FpCtfMergeCursor *cursor, gpointer user_data)
{
  const gsize n_bytes = (const char *)cursor->stream->end - (const char *)cursor->stream->records;

  if (self->options.trim_func != NULL)
    trim_now_and_then (self, n_bytes, user_data);
  if (fp_builder_has_failed (self->builder) || cursor->time >= self->options.range.to
      || (self->options.guard != NULL && !fp_memory_guard_check (self->options.guard, n_bytes)))
    return FALSE;
  if (cursor->stream->read_batch (cursor->stream))
    cursor->record = cursor->stream->records;
  else if (cursor->n_next_parts > 0)
    {
      cursor->n_next_parts--;
      enter_stream (self, cursor, *cursor->next_parts++);
    }
  else
    return FALSE;
  return TRUE;
}

static void
take_packet (FpCtfMergeCursor *cursor)
{
  cursor->cpu = ((const FpCtfPacketRecord *)cursor->record)->cpu;
  if (cursor->stream->may_repeat && cursor->record->time != FP_CTF_NO_TIME
      && cursor->time < cursor->last_event_time)
    cursor->repeats_until = cursor->last_event_time;
}

static inline FpCtfEvent
make_event (const FpCtfMergeCursor *cursor, FpTime time)
{
  return (FpCtfEvent){
    .time = time,
    .event_class = cursor->stream->classes->pdata[cursor->record->event_class],
    .values = (const gint64 *)(cursor->record + 1),
    .stream = cursor->stream,
    .cpu = cursor->cpu,
  };
}

static inline gboolean
is_kept (const FpCtfMerge *self, FpTime time)
{
  return time >= self->kept.from && time < self->kept.to;
}

/* Returns whether the event at the cursor is to be passed on, and if so makes its time `now`. */
static inline gboolean
admit_event (FpCtfMerge *self, FpCtfMergeCursor *cursor)
{
  const FpCtfRecord *record = cursor->record;

  if (G_UNLIKELY (cursor->time <= cursor->repeats_until))
    return FALSE;
  cursor->repeats_until = FP_TIME_MIN;
  cursor->last_event_time = cursor->time;

  if (G_UNLIKELY (cursor->time < self->options.range.from || cursor->time >= self->options.range.to)
      && record->time != FP_CTF_NO_TIME)
    return FALSE;
  if (G_UNLIKELY (self->n_events++ == 0) && record->time != FP_CTF_NO_TIME)
    self->first = self->now = cursor->time;
  if (G_LIKELY (cursor->time >= self->now))
    self->now = cursor->time;
  else if (record->time != FP_CTF_NO_TIME && self->n_steps_back++ == 0)
    self->first_to_step_back = cursor->stream;
  self->n_kept_events += is_kept (self, self->now);
  return TRUE;
}

static inline void
take_event (FpCtfMerge *self, FpCtfMergeCursor *cursor, FpCtfEventFunc func, gpointer user_data)
{
  if (!admit_event (self, cursor))
    return;

  const FpCtfEvent event = make_event (cursor, self->now);
  /* perf lists at time 0 what existed before it began. Its first sample starts the trace. */
  if (G_UNLIKELY (self->first == 0) && event.event_class->words[FP_CTF_SLOT_IP] != FP_CTF_NO_WORD)
    self->first = self->now;
  func (&event, user_data);
}

static gint64
get_tid (const FpCtfMergeCursor *cursor)
{
  const FpCtfEvent event = make_event (cursor, cursor->time);
  return fp_ctf_event_get_integer (&event, FP_CTF_SLOT_TID, -1);
}

/* Lowers the horizon to what the cursor at this place in the heap, and those below it, allow. */
static void
lower_horizon (FpCtfMerge *self, guint place)
{
  const FpCtfMergeCursor *cursor = place < self->n_cursors ? self->heap[place] : NULL;

  if (cursor == NULL || cursor->time >= self->horizon)
    return;
  if (cursor->record->kind != FP_CTF_CALL_RUN)
    {
      self->horizon = cursor->time;
      return;
    }

  /* A thread that moved to another CPU goes on in another stream. */
  const gint64 tid = get_tid (cursor);
  const guint32 index = fp_index_lookup (&self->cursor_by_tid, tid, 0);
  const FpCtfMergeCursor *other = index != FP_NONE ? &self->cursors[index] : cursor;
  const gboolean is_rival = other != cursor && other->record != NULL
                            && other->record->kind == FP_CTF_CALL_RUN && get_tid (other) == tid;

  if (is_rival)
    self->horizon = MIN (self->horizon, MAX (cursor->time, other->time));
  if (!is_rival || cursor->time < other->time)
    fp_index_insert (&self->cursor_by_tid, tid, 0, cursor - self->cursors);
  self->horizon
      = MIN (self->horizon,
             fp_ctf_add_times (fp_ctf_run_get_last_call (cursor->record)->time, cursor->shift));
  lower_horizon (self, 2 * place + 1);
  lower_horizon (self, 2 * place + 2);
}

/* The last of a run is not before the horizon, so it is always taken in its turn. */
static guint
count_calls_before_horizon (FpCtfMerge *self,
                            const FpCtfMergeCursor *cursor,
                            const FpBareCall *calls,
                            guint n_calls)
{
  guint low = 1, high = n_calls - 1;

  if (cursor->time >= self->horizon)
    {
      self->horizon = self->options.range.to;
      lower_horizon (self, 0);
    }
  while (low < high)
    {
      const guint middle = (low + high) / 2;

      if (fp_ctf_add_times (calls[middle].time, cursor->shift) < self->horizon)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static guint
count_kept_calls (const FpCtfMerge *self,
                  const FpCtfMergeCursor *cursor,
                  const FpBareCall *calls,
                  guint n_calls)
{
  guint n = 0;

  if (self->kept.from == FP_TIME_MIN && self->kept.to == FP_TIME_MAX)
    return n_calls;
  for (guint i = 0; i < n_calls; i++)
    n += is_kept (self, fp_ctf_add_times (calls[i].time, cursor->shift));
  return n;
}

/* Returns whether the run has calls left. */
static G_GNUC_NO_INLINE gboolean
take_calls (FpCtfMerge *self, FpCtfMergeCursor *cursor, gpointer user_data)
{
  FpCtfEvent event = make_event (cursor, cursor->time);
  const FpBareCall *calls
      = fp_ctf_run_get_calls (cursor->record, event.event_class) + cursor->n_calls_taken;
  const guint n_left = fp_ctf_run_get_last_call (cursor->record) + 1 - calls;
  guint n = 1;

  if (admit_event (self, cursor))
    {
      if (n_left > 2 && cursor->time == self->now)
        n = count_calls_before_horizon (self, cursor, calls, n_left);
      event.time = self->now;
      self->n_events += n - 1;
      self->n_kept_events += count_kept_calls (self, cursor, calls + 1, n - 1);
      self->options.calls_func (&event, calls, n, user_data);
    }
  cursor->n_calls_taken = n < n_left ? cursor->n_calls_taken + n : 0;
  if (n < n_left)
    cursor->time = fp_ctf_add_times (calls[n].time, cursor->shift);
  return n < n_left;
}

/* Takes records until one is later than `limit`. Returns FALSE when the cursor has no more. */
G_ALWAYS_INLINE static inline gboolean
take_records (FpCtfMerge *self,
              FpCtfMergeCursor *cursor,
              FpTime limit,
              FpCtfEventFunc func,
              gpointer user_data)
{
  do
    {
      if (cursor->record->kind == FP_CTF_CALL_RUN)
        {
          if (take_calls (self, cursor, user_data))
            continue;
        }
      else if (G_LIKELY (cursor->record->kind >= FP_CTF_OTHER))
        take_event (self, cursor, func, user_data);
      else if (cursor->record->kind == FP_CTF_PACKET)
        take_packet (cursor);
      else
        fp_ctf_merge_take_loss (self, cursor);

      self->horizon = FP_TIME_MIN;
      cursor->record = fp_ctf_record_next (cursor->record);
      /* Another core wrote the batch. A scheduler's event is longer than a line of the cache. */
      __builtin_prefetch ((const char *)cursor->record + PREFETCH_BYTES);
      __builtin_prefetch ((const char *)cursor->record + PREFETCH_BYTES + CACHE_LINE_BYTES);
      if (G_UNLIKELY (cursor->record == cursor->stream->end) && !refill (self, cursor, user_data))
        {
          fp_ctf_merge_report_gap (self, cursor, user_data);
          fp_ctf_merge_report_cut (self, cursor, user_data);
          cursor->record = NULL;
          return FALSE;
        }
      cursor->time = fp_ctf_add_times (cursor->record->time, cursor->shift);
      if (G_UNLIKELY (cursor->time >= cursor->loss.to))
        fp_ctf_merge_report_gap (self, cursor, user_data);
    }
  while (cursor->time <= limit);
  return TRUE;
}

static inline void
sift_down (FpCtfMerge *self, guint parent)
{
  FpCtfMergeCursor **heap = self->heap;
  FpCtfMergeCursor *moved = heap[parent];

  for (guint child; (child = 2 * parent + 1) < self->n_cursors; parent = child)
    {
      if (child + 1 < self->n_cursors && heap[child + 1]->time < heap[child]->time)
        child++;
      if (moved->time <= heap[child]->time)
        break;
      heap[parent] = heap[child];
    }
  heap[parent] = moved;
}

G_ALWAYS_INLINE static inline void
advance_earliest (FpCtfMerge *self, FpTime limit, FpCtfEventFunc func, gpointer user_data)
{
  if (!take_records (self, self->heap[0], limit, func, user_data))
    self->heap[0] = self->heap[--self->n_cursors];
  sift_down (self, 0);
}

static void
warn_of_steps_back (const FpCtfMerge *self)
{
  g_autofree char *count = fp_format_count ((gint64)self->n_steps_back);

  fp_builder_warn (
      self->builder,
      ngettext ("Time steps back in %2$s: %1$s event was moved to the time of the event before it.",
                "Time steps back, first in %2$s: %1$s events were moved to the time of the event "
                "before them.",
                self->n_steps_back),
      count, self->first_to_step_back->path);
}

void
fp_ctf_merge_run (FpCtfMerge *merge, FpCtfEventFunc func, FpCtfGapFunc gap_func, gpointer user_data)
{
  merge->gap_func = gap_func;
  if (gap_func != NULL)
    fp_ctf_merge_report_wrapped_buffers (merge, user_data);
  while (merge->n_cursors > 0)
    {
      FpTime limit = FP_TIME_MAX;

      for (guint child = 1; child < MIN (3, merge->n_cursors); child++)
        limit = MIN (limit, merge->heap[child]->time);
      advance_earliest (merge, limit, func, user_data);
    }

  if (merge->n_events > 0)
    fp_builder_count_events (merge->builder, merge->n_kept_events, merge->first, merge->now);
  if (merge->n_steps_back > 0)
    warn_of_steps_back (merge);
}

gboolean
fp_ctf_merge_step (FpCtfMerge *merge, FpCtfEventFunc func, gpointer user_data)
{
  if (merge->n_cursors == 0)
    return FALSE;
  advance_earliest (merge, FP_TIME_MIN, func, user_data);
  return TRUE;
}

static void
ignore_event (const FpCtfEvent *event, gpointer user_data)
{
}

gboolean
fp_ctf_merge_find_start (FpCtfMerge *merge, FpTime *start)
{
  while (merge->n_events == 0 || merge->first == 0)
    if (!fp_ctf_merge_step (merge, ignore_event, NULL))
      break;
  *start = merge->first;
  return merge->n_events > 0;
}

static int
compare_streams (gconstpointer a, gconstpointer b)
{
  const FpCtfStream *x = *(FpCtfStream *const *)a;
  const FpCtfStream *y = *(FpCtfStream *const *)b;
  int order = strcmp (x->trace_id, y->trace_id);

  if (order == 0)
    order = strcmp (x->id, y->id);
  return order != 0 ? order
                    : (x->records->time > y->records->time) - (x->records->time < y->records->time);
}

/* A loss can precede the first packet, which tells the CPU. */
static guint32
find_first_cpu (const FpCtfStream *stream)
{
  for (const FpCtfRecord *record = stream->records; record < stream->end;
       record = fp_ctf_record_next (record))
    if (record->kind == FP_CTF_PACKET)
      return ((const FpCtfPacketRecord *)record)->cpu;
  return FP_NONE;
}

static void
add_cursors (FpCtfMerge *self)
{
  FpCtfStream **streams = (FpCtfStream **)self->streams->pdata;
  FpTime start = FP_TIME_MAX;

  for (guint i = 0; i < self->streams->len; i++)
    {
      if (i > 0 && g_str_equal (streams[i]->id, streams[i - 1]->id))
        {
          self->cursors[self->n_cursors - 1].n_next_parts++;
          continue;
        }

      FpCtfMergeCursor *cursor = &self->cursors[self->n_cursors];
      *cursor = (FpCtfMergeCursor){ .cpu = find_first_cpu (streams[i]),
                                    .last_event_time = FP_TIME_MIN,
                                    .loss.to = FP_TIME_MAX,
                                    .next_parts = &streams[i + 1] };
      enter_stream (self, cursor, streams[i]);
      cursor->time = fp_ctf_add_times (cursor->record->time, cursor->shift);
      if (cursor->record->time != FP_CTF_NO_TIME)
        start = MIN (start, cursor->time);
      self->heap[self->n_cursors++] = cursor;
    }
  for (guint i = self->n_cursors / 2; i-- > 0;)
    sift_down (self, i);

  /* Where events with no time are put. */
  self->first = self->now = start != FP_TIME_MAX ? MAX (start, self->options.range.from) : 0;
}

static FpTime
shift_bound (FpTime time, FpTime shift)
{
  FpTime shifted;
  return time == FP_TIME_MIN || time == FP_TIME_MAX
                 || __builtin_add_overflow (time, shift, &shifted)
             ? time
             : shifted;
}

static FpRange
get_stream_range (const FpCtfMerge *self, const FpCtfStream *stream, FpRange range)
{
  const FpTime back = (FpTime)(0 - (guint64)get_shift (self, stream));
  return (FpRange){ shift_bound (range.from, back), shift_bound (range.to, back) };
}

FpCtfMerge *
fp_ctf_merge_new (const GPtrArray *streams, FpBuilder *builder, const FpCtfMergeOptions *options)
{
  FpCtfMerge *self = g_new0 (FpCtfMerge, 1);

  self->builder = builder;
  self->options = *options;
  self->horizon = FP_TIME_MIN;
  self->kept = fp_builder_get_kept_range (builder);
  self->streams = g_ptr_array_new ();
  self->cursors = g_new (FpCtfMergeCursor, streams->len);
  self->heap = g_new (FpCtfMergeCursor *, streams->len);
  for (guint i = 0; i < streams->len; i++)
    {
      FpCtfStream *stream = streams->pdata[i];

      if (self->reference == NULL || (stream->is_kernel && !self->reference->is_kernel))
        self->reference = stream;
    }
  for (guint i = 0; i < streams->len; i++)
    {
      FpCtfStream *stream = streams->pdata[i];

      stream->may_pack_calls = options->calls_func != NULL && !stream->is_kernel;
      stream->wanted = get_stream_range (self, stream, options->range);
      if (stream->read_batch (stream))
        g_ptr_array_add (self->streams, stream);
    }
  g_ptr_array_sort (self->streams, compare_streams);
  add_cursors (self);
  return self;
}

void
fp_ctf_merge_free (FpCtfMerge *merge)
{
  g_ptr_array_unref (merge->streams);
  g_free (merge->cursors);
  g_free (merge->heap);
  fp_index_clear (&merge->cursor_by_tid);
  g_free (merge);
}
