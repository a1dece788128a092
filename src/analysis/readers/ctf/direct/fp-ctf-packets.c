#include "config.h"

#include "readers/ctf/direct/fp-ctf-packets.h"

#include "base/fp-text.h"
#include "readers/ctf/fp-ctf-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define USUAL_HEADER_BYTES 256
#define MAX_HEADER_BYTES (64 << 10)
#define SEARCH_BYTES (64 << 10)

typedef struct
{
  FpCtfFile *file;
  guint64 size;
  GCancellable *cancellable;
  FpCtfWindow header;
  FpCtfWindow search;
  GError *error;
  guint64 first_damage; /* G_MAXUINT64 where there is none */
  gboolean has_resumed; /* after it */
} Scan;

void
fp_ctf_window_close (FpCtfWindow *window)
{
  if (window->path != NULL)
    close (window->fd);
  window->path = NULL;
}

void
fp_ctf_window_clear (FpCtfWindow *window)
{
  fp_ctf_window_close (window);
  FP_COLUMN_CLEAR (window->bytes);
}

gboolean
fp_ctf_window_read (
    FpCtfWindow *window, const char *path, guint64 offset, gsize size, GError **error)
{
  gssize n = 1;

  window->bytes.len = 0;
  FP_COLUMN_RESERVE (window->bytes, size + FP_CTF_SLACK);
  if (window->path != path)
    {
      fp_ctf_window_close (window);
      n = window->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
      window->path = n >= 0 ? path : NULL;
    }
  while (window->path != NULL && window->bytes.len < size)
    {
      n = TEMP_FAILURE_RETRY (pread (window->fd, window->bytes.data + window->bytes.len,
                                     size - window->bytes.len,
                                     (off_t)(offset + window->bytes.len)));
      if (n <= 0)
        break;
      window->bytes.len += n;
    }
  if (n < 0)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, g_strerror (errno));
  memset (window->bytes.data + window->bytes.len, 0, FP_CTF_SLACK);
  return n >= 0;
}

static gboolean
read_header (Scan *self, guint64 offset, FpCtfCursor *cursor, FpCtfStreamClass **stream_class)
{
  for (gsize size = USUAL_HEADER_BYTES; size <= MAX_HEADER_BYTES; size *= 16)
    {
      if (!fp_ctf_window_read (&self->header, self->file->path, offset, size, &self->error))
        return FALSE;
      cursor->bytes = self->header.bytes.data;
      cursor->limit = 8 * self->header.bytes.len;

      const FpCtfOutcome outcome
          = fp_ctf_trace_begin_packet (self->file->trace, cursor, stream_class);
      if (outcome != FP_CTF_PAST_END)
        return outcome == FP_CTF_DECODED;
    }
  return FALSE;
}

/* Events count their time from their packet's, so a damaged one would drag them all along. A crash
 * leaves only the end wrong: zero, or older than the packet before. */
static gboolean
begins_after_end (const FpCtfFile *file,
                  const FpCtfStreamClass *stream_class,
                  const FpCtfPacket *packet)
{
  const GArray *earlier = file->packets;
  const guint64 previous
      = earlier->len > 0 ? g_array_index (earlier, FpCtfPacket, earlier->len - 1).begin : 0;

  return file->trace->is_lttng && packet->end > previous && packet->begin > packet->end
         && packet->begin - packet->end > stream_class->frequency;
}

static gboolean
is_of_stream (const FpCtfFile *file,
              const FpCtfStreamClass *stream_class,
              const FpCtfCursor *cursor)
{
  return file->stream_class == stream_class
         && file->stream_id == cursor->registers[FP_CTF_ROLE_STREAM];
}

/* LTTng numbers each buffer after its CPU. So if the first packet's CPU is the number that the
 * second has, only the first one's number is damaged, and its events are sound. */
static gboolean
mends_first_packet (const FpCtfFile *file,
                    const FpCtfStreamClass *stream_class,
                    const FpCtfCursor *cursor)
{
  return file->trace->is_lttng && file->packets->len == 1 && file->stream_class == stream_class
         && g_array_index (file->packets, FpCtfPacket, 0).cpu
                == cursor->registers[FP_CTF_ROLE_STREAM]
         && cursor->registers[FP_CTF_ROLE_CPU] == cursor->registers[FP_CTF_ROLE_STREAM];
}

/* A file holds one stream. Two packets that agree on which outvote the first. */
static gboolean
outvote_first_packet (Scan *self, const FpCtfFile *second, guint64 third_offset)
{
  FpCtfStreamClass *stream_class;
  FpCtfCursor cursor = { 0 };

  if (self->file->packets->len != 1 || !read_header (self, third_offset, &cursor, &stream_class)
      || !is_of_stream (second, stream_class, &cursor))
    return FALSE;
  self->first_damage
      = MIN (self->first_damage, g_array_index (self->file->packets, FpCtfPacket, 0).offset);
  self->has_resumed = TRUE;
  g_array_set_size (self->file->packets, 0);
  return TRUE;
}

/* If a whole packet begins at `offset`, adds it and returns where the next should. Otherwise 0. */
static guint64
add_packet (Scan *self, guint64 offset, gboolean follows_damage)
{
  FpCtfFile *file = self->file;
  FpCtfStreamClass *stream_class;
  FpCtfCursor cursor = { 0 };
  const guint64 *fields = cursor.registers;
  const guint64 bits_left = 8 * (self->size - offset);

  if (!read_header (self, offset, &cursor, &stream_class))
    return 0;

  const gboolean has_content = fp_ctf_stream_class_has (stream_class, FP_CTF_ROLE_CONTENT_BITS);
  const guint64 packet_bits = fp_ctf_stream_class_has (stream_class, FP_CTF_ROLE_PACKET_BITS)
                                  ? fields[FP_CTF_ROLE_PACKET_BITS]
                              : has_content ? fields[FP_CTF_ROLE_CONTENT_BITS]
                                            : bits_left;
  const FpCtfPacket packet = {
    .path = file->path,
    .offset = offset,
    .content_bits = has_content ? fields[FP_CTF_ROLE_CONTENT_BITS] : packet_bits,
    .begin = fields[FP_CTF_ROLE_BEGIN],
    .end = fields[FP_CTF_ROLE_END],
    .n_discarded = fields[FP_CTF_ROLE_DISCARDED],
    .sequence = fields[FP_CTF_ROLE_SEQUENCE],
    .cpu = fields[FP_CTF_ROLE_CPU],
    .header_bits = cursor.position,
    .follows_damage = follows_damage,
  };

  if (packet.content_bits < MAX (cursor.position, 1)
      || packet.content_bits > MIN (packet_bits, bits_left) || packet_bits % 8 != 0
      || begins_after_end (file, stream_class, &packet))
    return 0;
  if (file->stream_class != NULL && !is_of_stream (file, stream_class, &cursor)
      && !mends_first_packet (file, stream_class, &cursor)
      && !outvote_first_packet (
          self,
          &(FpCtfFile){ .stream_class = stream_class, .stream_id = fields[FP_CTF_ROLE_STREAM] },
          offset + MIN (packet_bits, bits_left) / 8))
    return 0;
  file->stream_class = stream_class;
  file->stream_id = fields[FP_CTF_ROLE_STREAM];
  g_array_append_val (file->packets, packet);
  return offset + packet_bits / 8;
}

static gboolean
is_stopped (const Scan *self)
{
  return self->error != NULL || g_cancellable_is_cancelled (self->cancellable);
}

/* Like add_packet(), for the first whole packet at or after `offset`. */
static guint64
add_later_packet (Scan *self, guint64 offset)
{
  const gsize overlap = sizeof (guint32) - 1;

  if (self->file->trace->header->layout.role_sizes[FP_CTF_ROLE_MAGIC] == 0)
    return 0;
  for (; offset < self->size && !is_stopped (self); offset += SEARCH_BYTES)
    {
      fp_ctf_window_read (&self->search, self->file->path, offset,
                          MIN (SEARCH_BYTES + overlap, self->size - offset), &self->error);
      for (gsize i = 0; i + overlap < self->search.bytes.len && self->error == NULL; i++)
        {
          const guint8 *bytes = self->search.bytes.data + i;
          const guint64 next = bytes[0] == 0xc1 && fp_ctf_is_packet_magic (bytes)
                                   ? add_packet (self, offset + i, TRUE)
                                   : 0;

          if (next != 0)
            return next;
        }
    }
  return 0;
}

static char *
describe_damage (const Scan *self)
{
  const char *path = self->file->path;
  g_autofree char *byte = fp_format_count ((gint64)MIN (self->first_damage, self->size));

  if (self->error != NULL)
    return g_strdup_printf (_ ("Cannot read %s: %s."), path, self->error->message);
  if (self->file->packets->len == 0)
    return g_strdup_printf (_ ("Cannot read %s: it holds no whole packet of this trace."), path);
  if (self->has_resumed)
    return g_strdup_printf (
        _ ("%s is damaged at byte %s. Only its whole packets, before and after, were read."), path,
        byte);
  return g_strdup_printf (
      _ ("%s is cut short or damaged after byte %s. Its later events are missing."), path, byte);
}

void
fp_ctf_file_scan (FpCtfFile *file, GCancellable *cancellable)
{
  Scan scan = { file, fp_ctf_get_file_size (file->path), cancellable, .first_damage = G_MAXUINT64 };

  file->packets = g_array_new (FALSE, FALSE, sizeof (FpCtfPacket));
  for (guint64 offset = 0, next; offset != scan.size && !is_stopped (&scan); offset = next)
    {
      if (offset < scan.size && (next = add_packet (&scan, offset, FALSE)) != 0)
        continue;

      /* The fault may be in the last packet's size, so the search begins after its content. */
      const FpCtfPacket *last = file->packets->len > 0 ? &g_array_index (file->packets, FpCtfPacket,
                                                                         file->packets->len - 1)
                                                       : NULL;
      scan.first_damage = MIN (scan.first_damage, offset);
      if ((next = add_later_packet (
               &scan, last != NULL ? last->offset + fp_ctf_packet_get_size (last) : 1))
          == 0)
        {
          file->is_cut_short = TRUE;
          break;
        }
      scan.has_resumed = TRUE;
    }
  if (scan.first_damage != G_MAXUINT64)
    file->problem = describe_damage (&scan);
  fp_ctf_window_clear (&scan.header);
  fp_ctf_window_clear (&scan.search);
  g_clear_error (&scan.error);
}

void
fp_ctf_file_clear (FpCtfFile *file)
{
  g_clear_pointer (&file->packets, g_array_unref);
  g_clear_pointer (&file->problem, g_free);
}
