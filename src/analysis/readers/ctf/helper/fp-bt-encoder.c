#include "readers/ctf/helper/fp-bt-encoder.h"

#include "readers/ctf/helper/fp-bt-plan.h"
#include "readers/ctf/helper/fp-bt-tokens.h"

#include <string.h>

#define HEADER_WORDS FP_CTF_WORDS (FpCtfRecord)

/* One word is kept for locating the tokens. */
#define MAX_BODY_WORDS (FP_CTF_MAX_RECORD_WORDS - HEADER_WORDS - 1)

void
fp_bt_encoder_init (FpBtEncoder *encoder)
{
  *encoder = (FpBtEncoder){
    .new_classes = g_ptr_array_new (),
    .tokens = g_string_new (NULL),
    .plans = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)fp_bt_plan_free),
  };
}

void
fp_bt_encoder_clear (FpBtEncoder *encoder)
{
  FP_COLUMN_CLEAR (encoder->words);
  g_ptr_array_unref (encoder->new_classes);
  g_hash_table_unref (encoder->plans);
  g_string_free (encoder->tokens, TRUE);
}

void
fp_bt_encoder_begin_batch (FpBtEncoder *encoder)
{
  encoder->words.len = 0;
  encoder->n_input_bytes = 0;
  g_ptr_array_set_size (encoder->new_classes, 0);
}

static FpTime
get_time (const bt_clock_snapshot *snapshot)
{
  int64_t time;

  if (bt_clock_snapshot_get_ns_from_origin (snapshot, &time)
      == BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
    return time;
  bt_current_thread_clear_error ();
  return FP_CTF_NO_TIME;
}

static gint64 *
add_words (FpBtEncoder *self, gsize n_words)
{
  FP_COLUMN_RESERVE (self->words, n_words);
  self->words.len += n_words;
  return &self->words.data[self->words.len - n_words];
}

/* These add to the tail as much as fits in `room` words, and return the length. */

static gsize
add_text (FpBtEncoder *self, const bt_field *field, gsize room)
{
  const gsize length = MIN (bt_field_string_get_length (field), room * sizeof (gint64) - 1);
  const gsize n_words = length / sizeof (gint64) + 1;
  gint64 *tail = add_words (self, n_words);

  tail[n_words - 1] = 0;
  if (length > 0)
    memcpy (tail, bt_field_string_get_value (field), length);
  return length;
}

static gsize
add_integers (FpBtEncoder *self, const bt_field *field, gsize room)
{
#if FP_BT_MIP_VERSION >= 1
  if (bt_field_class_type_is (bt_field_get_class_type (field), BT_FIELD_CLASS_TYPE_BLOB))
    {
      const gsize n_bytes = MIN (bt_field_blob_get_length (field), room);
      for (gsize i = 0; i < n_bytes; i++)
        *add_words (self, 1) = bt_field_blob_get_data_const (field)[i];
      return n_bytes;
    }
#endif
  const gsize length = MIN (bt_field_array_get_length (field), room);

  for (gsize i = 0; i < length; i++)
    {
      const bt_field *element = bt_field_array_borrow_element_field_by_index_const (field, i);
      *add_words (self, 1) = fp_bt_field_get_integer (element, bt_field_get_class_type (element));
    }
  return length;
}

/* `values` is the index of the record's first value among the batch's words. */
static void
load_field (FpBtEncoder *self,
            gsize values,
            const FpCtfBinding *binding,
            const bt_field *field,
            bt_field_class_type type)
{
  const gsize word = values + binding->word;
  const gsize tail = self->words.len - values;
  const gsize room = MAX_BODY_WORDS - tail;

  if (binding->type == FP_CTF_INTEGER)
    self->words.data[word] = fp_bt_field_get_integer (field, type);
  else if (binding->type == FP_CTF_COMM)
    {
      const gsize length = MIN (bt_field_string_get_length (field), FP_CTF_COMM_SIZE);
      memset (&self->words.data[word], 0, FP_CTF_COMM_SIZE);
      if (length > 0)
        memcpy (&self->words.data[word], bt_field_string_get_value (field), length);
    }
  else if (room > 0)
    {
      const gsize length = binding->type == FP_CTF_TEXT ? add_text (self, field, room)
                                                        : add_integers (self, field, room);
      self->words.data[word] = fp_ctf_locate_tail (tail, length);
    }
}

static void
add_tokens (FpBtEncoder *self, gsize values, const bt_event *event)
{
  fp_bt_write_tokens (self->tokens, event);

  const gsize tail = self->words.len - values;
  const gsize length = MIN (self->tokens->len, (MAX_BODY_WORDS - tail) * sizeof (gint64));
  const gsize n_words = (length + sizeof (gint64) - 1) / sizeof (gint64);
  gint64 *words = add_words (self, n_words + 1);

  words[MAX (n_words, 1) - 1] = 0;
  memcpy (words, self->tokens->str, length);
  words[n_words] = fp_ctf_locate_tail (tail, length);
}

static const FpBtPlan *
get_plan (FpBtEncoder *self, const bt_event_class *event_class)
{
  FpBtPlan *plan = g_hash_table_lookup (self->plans, event_class);

  if (plan == NULL)
    {
      plan = fp_bt_plan_new (event_class, g_hash_table_size (self->plans));
      g_hash_table_insert (self->plans, (gpointer)event_class, plan);
      g_ptr_array_add (self->new_classes, plan->description);
    }
  return plan;
}

static void
add_event (FpBtEncoder *self, const bt_message *message)
{
  const bt_event *event = bt_message_event_borrow_event_const (message);
  const FpBtPlan *plan = get_plan (self, bt_event_borrow_class_const (event));
  const FpCtfEventClass *event_class = plan->event_class;
  const gsize start = self->words.len;
  gint64 *values = add_words (self, HEADER_WORDS + event_class->n_words) + HEADER_WORDS;

  for (guint i = 0; i < event_class->n_words; i++)
    values[i] = FP_CTF_ABSENT;
  for (guint i = 0; i < event_class->bindings->len; i++)
    {
      const FpCtfBinding *binding = &g_array_index (event_class->bindings, FpCtfBinding, i);
      const FpBtRoute *route = &g_array_index (plan->routes, FpBtRoute, binding->field);
      const bt_field *field = fp_bt_route_follow (route, event);

      if (field != NULL)
        load_field (self, start + HEADER_WORDS, binding, field, route->type);
    }
  if (self->with_all_fields)
    add_tokens (self, start + HEADER_WORDS, event);

  const FpCtfRecord header = {
    .time = self->has_clock
                ? get_time (bt_message_event_borrow_default_clock_snapshot_const (message))
                : FP_CTF_NO_TIME,
    .event_class = plan->id,
    .kind = event_class->kind,
    .n_words = self->words.len - start,
  };
  memcpy (&self->words.data[start], &header, sizeof header);
  self->n_input_bytes += plan->typical_size;
}

guint32
fp_bt_packet_get_cpu (const bt_packet *packet)
{
  const bt_field *context = bt_packet_borrow_context_field_const (packet);
  const bt_field *cpu
      = context != NULL ? bt_field_structure_borrow_member_field_by_name_const (context, "cpu_id")
                        : NULL;

  return cpu != NULL ? (guint32)fp_bt_field_get_integer (cpu, bt_field_get_class_type (cpu))
                     : FP_NONE;
}

static void
add_packet (FpBtEncoder *self, const bt_message *message)
{
  const bt_packet *packet = bt_message_packet_beginning_borrow_packet_const (message);
  const bt_stream_class *stream_class
      = bt_stream_borrow_class_const (bt_packet_borrow_stream_const (packet));
  FpCtfPacketRecord record = { { FP_CTF_NO_TIME, 0, FP_CTF_PACKET, FP_CTF_WORDS (record) },
                               fp_bt_packet_get_cpu (packet) };

  if (bt_stream_class_packets_have_beginning_default_clock_snapshot (stream_class))
    record.header.time
        = get_time (bt_message_packet_beginning_borrow_default_clock_snapshot_const (message));
  memcpy (add_words (self, FP_CTF_WORDS (record)), &record, sizeof record);
}

static void
add_loss (FpBtEncoder *self,
          const bt_clock_snapshot *from,
          const bt_clock_snapshot *until,
          guint64 n_events)
{
  const FpCtfLossRecord record = {
    { from != NULL ? get_time (from) : FP_CTF_NO_TIME, 0, FP_CTF_LOSS, FP_CTF_WORDS (record) },
    until != NULL ? get_time (until) : FP_CTF_NO_TIME,
    n_events,
  };
  memcpy (add_words (self, FP_CTF_WORDS (record)), &record, sizeof record);
}

static void
add_discarded_events (FpBtEncoder *self, const bt_message *message)
{
  const bt_stream *stream = bt_message_discarded_events_borrow_stream_const (message);
  uint64_t count = 0;

  /* A counter that went back, as it does between overlapping snapshots, gives a negative count. */
  if (bt_message_discarded_events_get_count (message, &count) != BT_PROPERTY_AVAILABILITY_AVAILABLE
      || count > G_MAXINT64)
    count = 0;
  if (bt_stream_class_discarded_events_have_default_clock_snapshots (
          bt_stream_borrow_class_const (stream)))
    add_loss (self,
              bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const (message),
              bt_message_discarded_events_borrow_end_default_clock_snapshot_const (message), count);
  else
    add_loss (self, NULL, NULL, count);
}

static void
add_discarded_packets (FpBtEncoder *self, const bt_message *message)
{
  const bt_stream *stream = bt_message_discarded_packets_borrow_stream_const (message);

  if (bt_stream_class_discarded_packets_have_default_clock_snapshots (
          bt_stream_borrow_class_const (stream)))
    add_loss (self,
              bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const (message),
              bt_message_discarded_packets_borrow_end_default_clock_snapshot_const (message), 0);
  else
    add_loss (self, NULL, NULL, 0);
}

void
fp_bt_encoder_add (FpBtEncoder *encoder, const bt_message *message)
{
  switch (bt_message_get_type (message))
    {
    case BT_MESSAGE_TYPE_EVENT:
      add_event (encoder, message);
      break;
    case BT_MESSAGE_TYPE_STREAM_BEGINNING:
      encoder->has_clock
          = bt_message_stream_beginning_borrow_stream_class_default_clock_class_const (message)
            != NULL;
      break;
    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
      add_packet (encoder, message);
      break;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
      add_discarded_events (encoder, message);
      break;
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
      add_discarded_packets (encoder, message);
      break;
    default:
      break;
    }
}
