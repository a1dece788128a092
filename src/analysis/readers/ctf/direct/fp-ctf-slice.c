#include "config.h"

#include "readers/ctf/direct/fp-ctf-slice.h"

#include "readers/ctf/direct/fp-ctf-runs.h"

#include <glib/gi18n.h>

#define HEADER_WORDS FP_CTF_WORDS (FpCtfRecord)
#define MAX_EVENT_BYTES (64 << 20)

/* Tiny events make records many times their size, so a slice also ends at this much output. */
#define WORDS_PER_SLICE_BYTE 1

typedef struct
{
  FpCtfSlice *slice;
  const FpCtfSource *source;
  FpCtfStreamClass *stream_class;
  guint64 latest_clock; /* of the events in this window */
  GError *error;
  FpCtfCursor cursor;
} Decoder;

static const FpCtfPacket *
get_packet (const FpCtfSource *source, guint index)
{
  return &g_array_index (source->packets, FpCtfPacket, index);
}

static FpTime
get_time (const FpCtfSource *source, FpCtfRole role, guint64 cycles)
{
  return fp_ctf_stream_class_has (source->stream_class, role)
             ? fp_ctf_stream_class_get_time (source->stream_class, cycles)
             : FP_CTF_NO_TIME;
}

/* Old tracers can put an event after its packet's end, and a crash leaves the end unwritten. */
FpRange
fp_ctf_source_get_packet_range (const FpCtfSource *source, guint packet)
{
  const FpCtfPacket *own = get_packet (source, packet);
  const guint64 next_begin = packet + 1 < source->packets->len ? own[1].begin : 0;
  const FpTime begin = get_time (source, FP_CTF_ROLE_BEGIN, own->begin);
  const FpTime end = get_time (source, FP_CTF_ROLE_END, MAX (own->end, next_begin));

  if (begin == FP_CTF_NO_TIME)
    return FP_RANGE_ALL;
  return (FpRange){ begin, end <= begin ? FP_TIME_MAX : end };
}

static void
add_loss (const Decoder *self, FpTime from, FpTime until, guint64 n_events)
{
  const gboolean is_timed = from != FP_CTF_NO_TIME && until != FP_CTF_NO_TIME;
  const FpCtfLossRecord record
      = { { is_timed ? from : FP_CTF_NO_TIME, 0, FP_CTF_LOSS, FP_CTF_WORDS (record) },
          is_timed ? until : FP_CTF_NO_TIME,
          n_events <= G_MAXINT64 ? n_events : 0 };

  memcpy (fp_ctf_words_add (self->cursor.words, FP_CTF_WORDS (record)), &record, sizeof record);
}

static void
add_packet (const Decoder *self, guint index)
{
  const FpCtfPacket *packet = get_packet (self->source, index);
  const FpCtfPacket *previous = index > 0 ? packet - 1 : NULL;
  const FpTime begin = get_time (self->source, FP_CTF_ROLE_BEGIN, packet->begin);
  const FpTime since
      = previous != NULL ? get_time (self->source, FP_CTF_ROLE_END, previous->end) : begin;
  const FpCtfPacketRecord record
      = { { begin, 0, FP_CTF_PACKET, FP_CTF_WORDS (record) }, packet->cpu };

  /* The first packet's counter may include events of packets that are gone. */
  if (packet->n_discarded != (previous != NULL ? previous->n_discarded : 0))
    add_loss (self, since, get_time (self->source, FP_CTF_ROLE_END, packet->end),
              previous != NULL ? packet->n_discarded - previous->n_discarded : 0);
  if (previous != NULL
      && (fp_ctf_stream_class_has (self->stream_class, FP_CTF_ROLE_SEQUENCE)
              ? packet->sequence - previous->sequence > 1
              : packet->follows_damage))
    add_loss (self, since, begin, 0);
  memcpy (fp_ctf_words_add (self->cursor.words, FP_CTF_WORDS (record)), &record, sizeof record);
}

static FpCtfOutcome
decode_body (Decoder *self, const FpCtfPlan *plan)
{
  FpCtfCursor *cursor = &self->cursor;
  const FpCtfEventClass *event_class = plan->event_class;
  const guint64 start = cursor->position;
  const gsize first_word = cursor->words->len;
  gint64 *values
      = fp_ctf_words_add (cursor->words, HEADER_WORDS + event_class->n_words) + HEADER_WORDS;

  cursor->values = first_word + HEADER_WORDS;
  for (guint i = 0; i < event_class->n_words; i++)
    values[i] = FP_CTF_ABSENT;
  for (gsize i = 0; i < plan->copies.len; i++)
    values[plan->copies.data[i].word] = (gint64)cursor->registers[plan->copies.data[i].field];

  const FpCtfOutcome outcome = fp_ctf_cursor_run (cursor, plan);
  if (outcome != FP_CTF_DECODED)
    {
      cursor->words->len = first_word;
      return outcome;
    }
  if (self->source->with_all_fields)
    fp_ctf_cursor_add_tokens (cursor, plan, start);

  const FpCtfRecord header = { fp_ctf_stream_class_get_time (self->stream_class, cursor->clock),
                               plan->index, event_class->kind, cursor->words->len - first_word };
  memcpy (&cursor->words->data[first_word], &header, sizeof header);
  return FP_CTF_DECODED;
}

/* Any event. If it fails, the cursor stays before it. */
static FpCtfOutcome
decode_event (Decoder *self)
{
  FpCtfCursor *cursor = &self->cursor;
  const guint64 position = cursor->position, clock = cursor->clock;
  FpCtfOutcome outcome = fp_ctf_cursor_run (cursor, self->stream_class->header);

  if (outcome == FP_CTF_DECODED)
    {
      const FpCtfPlan *plan = fp_ctf_stream_class_get_plan (
          self->stream_class, cursor->registers[FP_CTF_ROLE_EVENT_CLASS], &self->error);
      outcome = plan != NULL ? decode_body (self, plan) : FP_CTF_INVALID;
    }
  if (outcome == FP_CTF_DECODED && cursor->position == position)
    outcome = FP_CTF_INVALID;
  if (outcome != FP_CTF_DECODED)
    {
      cursor->position = position;
      cursor->clock = clock;
    }
  return outcome;
}

static gsize
get_max_words (const Decoder *self)
{
  return WORDS_PER_SLICE_BYTE * self->source->slice_bytes;
}

/* The hot loop: events with a short header and a body of one run, for as long as they last and
 * there is room. It does nothing that decode_event() would not. */
static void
decode_simple_events (Decoder *self)
{
  const FpCtfStreamClass *stream_class = self->stream_class;
  const FpCtfShortHeader header = stream_class->short_header;
  const guint8 *bytes = self->cursor.bytes;
  const guint64 limit = self->cursor.limit;
  FpCtfWords *words = self->cursor.words;
  gint64 *output = words->data + words->len;
  const gint64 *output_end = words->data + MIN (words->capacity, get_max_words (self));
  guint64 position = self->cursor.position, clock = self->cursor.clock;
  guint64 latest_clock = self->latest_clock;

  for (;;)
    {
      const guint64 start = (position + header.alignment_mask) & ~header.alignment_mask;
      if (start + header.n_bits > limit)
        break;

      const guint64 id = fp_ctf_load (&header.id, bytes, start);
      const FpCtfPlan *plan
          = id < header.n_ids ? g_atomic_pointer_get (&stream_class->plans_by_id[id]) : NULL;
      if (plan == NULL || !plan->is_one_run)
        break;

      const FpCtfStep *step = plan->steps.data;
      const guint64 run = (start + header.n_bits + step->alignment_mask) & ~step->alignment_mask;
      const gssize n_words = (gssize)HEADER_WORDS + plan->event_class->n_words;
      if (run % 8 != 0 || run + step->n_bits > limit || n_words > output_end - output)
        break;

      position = run + step->n_bits;
      clock = fp_ctf_advance_clock (clock, fp_ctf_load (&header.time, bytes, start),
                                    header.time.mask);
      latest_clock = MAX (latest_clock, clock);
      *(FpCtfRecord *)output = (FpCtfRecord){ fp_ctf_stream_class_get_time (stream_class, clock),
                                              plan->index, plan->event_class->kind, n_words };
      fp_ctf_load_plain_values (step, bytes + run / 8, output + HEADER_WORDS);
      fp_ctf_load_comms (step, bytes + run / 8, output + HEADER_WORDS);
      output += n_words;
    }
  self->cursor.position = position;
  self->cursor.clock = clock;
  self->latest_clock = latest_clock;
  words->len = output - words->data;
}

static FpCtfOutcome
decode_events (Decoder *self)
{
  const gboolean may_be_simple
      = self->stream_class->short_header.n_bits > 0 && !self->source->with_all_fields;
  FpCtfOutcome outcome = FP_CTF_DECODED;

  while (outcome == FP_CTF_DECODED && self->cursor.position < self->cursor.limit)
    {
      outcome = decode_event (self);
      self->latest_clock = MAX (self->latest_clock, self->cursor.clock);
      if (self->cursor.words->len > get_max_words (self))
        break;
      if (may_be_simple && outcome == FP_CTF_DECODED)
        decode_simple_events (self);
    }
  return outcome;
}

static gboolean
fail (Decoder *self, const char *cause)
{
  if (self->error == NULL)
    g_set_error_literal (&self->error, FP_ERROR, FP_ERROR_INPUT, cause);
  return FALSE;
}

static gboolean
begin_packet (Decoder *self, const FpCtfPacket *packet)
{
  FpCtfStreamClass *stream_class;

  if (fp_ctf_trace_begin_packet (self->source->trace, &self->cursor, &stream_class)
          != FP_CTF_DECODED
      || stream_class != self->stream_class
      || self->cursor.registers[FP_CTF_ROLE_BEGIN] != packet->begin)
    return fail (self, _ ("the file changed while it was read"));
  if (fp_ctf_stream_class_has (stream_class, FP_CTF_ROLE_BEGIN))
    self->cursor.clock = packet->begin;
  return TRUE;
}

/* Decodes at least one event, or reaches the packet's end. */
static gboolean
decode_window (Decoder *self, FpCtfPlace *place, FpCtfWindow *window)
{
  const FpCtfPacket *packet = get_packet (self->source, place->packet);
  const guint64 start = place->position - place->position % FP_CTF_MAX_ALIGNMENT;
  const guint64 bits_left = packet->content_bits - start;
  FpCtfCursor *cursor = &self->cursor;

  for (gsize size = self->source->slice_bytes + packet->header_bits / 8; size <= MAX_EVENT_BYTES;
       size *= 2)
    {
      cursor->limit = MIN (8 * size, bits_left);
      if (!fp_ctf_window_read (window, packet->path, packet->offset + start / 8,
                               (cursor->limit + 7) / 8, &self->error)
          || 8 * window->bytes.len < cursor->limit)
        return fail (self, _ ("the file changed while it was read"));
      cursor->bytes = window->bytes.data;
      cursor->position = place->position - start;
      if (place->position == 0 && !begin_packet (self, packet))
        return FALSE;

      const guint64 before = cursor->position;
      const FpCtfOutcome outcome = decode_events (self);
      if (outcome == FP_CTF_INVALID || (outcome == FP_CTF_PAST_END && cursor->limit == bits_left))
        return fail (self, _ ("an event does not fit its declaration"));
      if (cursor->position > before || cursor->position == bits_left)
        {
          place->position = start + cursor->position;
          return TRUE;
        }
    }
  return fail (self, _ ("an event is larger than 64 MiB"));
}

/* Garbage can decode as events. One of its times would drag every later event along, even if the
 * next full timestamp is sound again. */
static gboolean
check_clock (Decoder *self, FpRange range)
{
  const FpTime time = fp_ctf_stream_class_get_time (self->stream_class, self->latest_clock);
  const guint64 margin = 1000000000;
  const gboolean is_late = time == FP_CTF_NO_TIME
                               ? range.to != FP_TIME_MAX
                               : time > range.to && (guint64)time - (guint64)range.to > margin;

  if (self->source->trace->is_lttng && is_late)
    return fail (self, _ ("an event is later than its packet"));
  return TRUE;
}

static void
decode_packet (Decoder *self, FpCtfPlace *place, FpCtfWindow *window)
{
  const FpCtfPacket *packet = get_packet (self->source, place->packet);
  const FpRange range = fp_ctf_source_get_packet_range (self->source, place->packet);
  const guint64 first_byte = place->position / 8;
  FpCtfSlice *slice = self->slice;

  if (place->position == 0)
    add_packet (self, place->packet);

  const gsize n_sound_words = self->cursor.words->len;
  const guint64 sound_clock = place->position == 0 ? packet->begin : self->cursor.clock;
  self->latest_clock = 0;
  if (!decode_window (self, place, window) || !check_clock (self, range))
    {
      self->cursor.words->len = n_sound_words;
      add_loss (self, get_time (self->source, FP_CTF_ROLE_BEGIN, sound_clock),
                get_time (self->source, FP_CTF_ROLE_END, packet->end), 0);
      if (slice->n_damaged_packets++ == 0)
        {
          slice->first_damaged = packet;
          slice->cause = g_strdup (self->error->message);
        }
      g_clear_error (&self->error);
      place->position = packet->content_bits;
    }

  slice->n_input_bytes += (place->position == packet->content_bits ? fp_ctf_packet_get_size (packet)
                                                                   : place->position / 8)
                          - first_byte;
  if (place->position == packet->content_bits)
    {
      place->packet++;
      place->position = 0;
    }
}

void
fp_ctf_slice_decode (FpCtfSlice *slice,
                     const FpCtfSource *source,
                     FpCtfPlace *place,
                     FpCtfWorkspace *workspace)
{
  FpCtfWindow *window = &workspace->window;
  FpCtfWords *words = source->packs_calls ? &workspace->unpacked : &slice->words;
  Decoder self = { slice, source, source->stream_class,
                   .cursor = { .clock = place->clock, .words = words } };

  workspace->unpacked.len = 0;
  if (place->registers != NULL)
    memcpy (self.cursor.registers, place->registers, sizeof self.cursor.registers);
  do
    decode_packet (&self, place, window);
  while (place->position == 0 && place->packet < place->end_packet
         && slice->n_input_bytes < source->slice_bytes);

  g_free (place->registers);
  place->registers = place->position > 0
                         ? g_memdup2 (self.cursor.registers, sizeof self.cursor.registers)
                         : NULL;
  place->clock = self.cursor.clock;
  fp_ctf_window_close (window);
  fp_ctf_pack_call_runs (&workspace->unpacked, source->stream_class->classes, &slice->words);
}

void
fp_ctf_workspace_clear (FpCtfWorkspace *workspace)
{
  fp_ctf_window_clear (&workspace->window);
  FP_COLUMN_CLEAR (workspace->unpacked);
}
