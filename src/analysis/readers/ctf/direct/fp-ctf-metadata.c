/* From the bytes of a `metadata` file, through the parser of its version, to a schema. */
#include "config.h"

#include "readers/ctf/direct/fp-ctf-schema.h"

#include <glib/gi18n.h>
#include <string.h>

/* The header of a packet of metadata. */
#define MAGIC 0x75d11d57u
#define CONTENT_BITS_OFFSET 24
#define PACKET_BITS_OFFSET 28
#define COMPRESSION_OFFSET 32
#define ENCRYPTION_OFFSET 33
#define MAJOR_OFFSET 35
#define CTF1_HEADER_SIZE 37
#define CTF2_HEADER_SIZE 44

static guint32
read_word (const guint8 *bytes, gboolean is_swapped)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return is_swapped ? GUINT32_SWAP_LE_BE (word) : word;
}

static gboolean
unpack (const guint8 *bytes, gsize size, GString *text, GError **error)
{
  const gboolean is_swapped = size >= CTF1_HEADER_SIZE && read_word (bytes, TRUE) == MAGIC;

  if (size < CTF1_HEADER_SIZE || read_word (bytes, is_swapped) != MAGIC)
    {
      g_string_append_len (text, (const char *)bytes, (gssize)size);
      return TRUE;
    }
  for (gsize at = 0; at + CTF1_HEADER_SIZE <= size && read_word (bytes + at, FALSE) != 0;)
    {
      const guint8 *packet = bytes + at;
      const gsize header_size = packet[MAJOR_OFFSET] == 2 ? CTF2_HEADER_SIZE : CTF1_HEADER_SIZE;
      const gsize content_size = read_word (packet + CONTENT_BITS_OFFSET, is_swapped) / 8;
      const gsize packet_size = read_word (packet + PACKET_BITS_OFFSET, is_swapped) / 8;

      if (read_word (packet, is_swapped) != MAGIC || content_size < header_size
          || content_size > packet_size || content_size > size - at
          || packet[COMPRESSION_OFFSET] != 0 || packet[ENCRYPTION_OFFSET] != 0)
        {
          g_set_error (error, FP_CTF_HOPELESS_ERROR, 0,
                       _ ("the packet at byte %zu is cut short or damaged"), at);
          return FALSE;
        }
      g_string_append_len (text, (const char *)packet + header_size,
                           (gssize)(content_size - header_size));
      at += packet_size;
    }
  return TRUE;
}

static int
compare_numbers (guint64 a, guint64 b)
{
  return (a > b) - (a < b);
}

static int
compare_streams (gconstpointer a, gconstpointer b)
{
  return compare_numbers (((const FpCtfStreamSchema *)a)->id, ((const FpCtfStreamSchema *)b)->id);
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  const FpCtfEventSchema *x = a, *y = b;
  return x->stream_id != y->stream_id ? compare_numbers (x->stream_id, y->stream_id)
                                      : compare_numbers (x->id, y->id);
}

static gboolean
give_events_to_streams (FpCtfSchema *self, GError **error)
{
  if (self->streams->len == 0)
    g_array_set_size (self->streams, 1);

  FpCtfStreamSchema *streams = (FpCtfStreamSchema *)self->streams->data;
  FpCtfEventSchema *events = (FpCtfEventSchema *)self->events->data;

  g_array_sort (self->streams, compare_streams);
  for (guint i = 0; i < self->events->len; i++)
    if (!events[i].has_stream_id)
      events[i].stream_id = streams[0].id;
  g_array_sort (self->events, compare_events);

  for (guint i = 0, s = 0; i < self->events->len; i++)
    {
      while (s + 1 < self->streams->len && streams[s].id < events[i].stream_id)
        s++;
      if (streams[s].id != events[i].stream_id
          || (i > 0 && compare_events (&events[i - 1], &events[i]) == 0))
        {
          g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                       _ ("the event “%s” has no stream, or has another event’s id"),
                       events[i].name);
          return FALSE;
        }
      if (streams[s].n_events++ == 0)
        streams[s].events = &events[i];
    }
  return TRUE;
}

FpCtfSchema *
fp_ctf_schema_parse (const void *bytes, gsize size, GError **error)
{
  g_autoptr (GString) text = g_string_sized_new (size);
  g_autoptr (FpCtfSchema) self = g_new0 (FpCtfSchema, 1);

  self->environment = g_hash_table_new (g_str_hash, g_str_equal);
  self->clocks = g_array_new (FALSE, TRUE, sizeof (FpCtfClock));
  self->streams = g_array_new (FALSE, TRUE, sizeof (FpCtfStreamSchema));
  self->events = g_array_new (FALSE, TRUE, sizeof (FpCtfEventSchema));
  self->allocations = g_ptr_array_new_with_free_func (g_free);
  self->texts = g_string_chunk_new (4096);

  if (!unpack (bytes, size, text, error))
    return NULL;
  if (text->len == 0)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, _ ("the file is empty"));
      return NULL;
    }
  self->is_ctf2 = text->str[0] == '\x1e';
  if (!(self->is_ctf2 ? fp_ctf2_parse (self, text->str, error)
                      : fp_tsdl_parse (self, text->str, error))
      || !give_events_to_streams (self, error))
    return NULL;
  return g_steal_pointer (&self);
}
