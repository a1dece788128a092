#include "config.h"

#include "readers/ctf/direct/fp-ctf-direct-stream.h"

#include "base/fp-text.h"
#include "scheduler/fp-scheduler.h"

#include <glib/gi18n.h>

static guint64
measure (const FpCtfSource *source, guint first, guint end)
{
  guint64 size = 0;

  for (guint i = first; i < end; i++)
    size += fp_ctf_packet_get_size (&g_array_index (source->packets, FpCtfPacket, i));
  return size;
}

/* Leaves out the packets that nothing is wanted from. */
static void
start (FpCtfDirectStream *self)
{
  const FpCtfSource *source = &self->source;
  const FpRange needed = self->stream.wanted;
  guint first = 0, end = source->packets->len;

  self->source.packs_calls = self->stream.may_pack_calls;
  while (first < end && fp_ctf_source_get_packet_range (source, first).to < needed.from)
    first++;
  while (first < end && fp_ctf_source_get_packet_range (source, end - 1).from >= needed.to)
    end--;
  self->queue = (FpCtfQueue){ source, first, end };
  fp_progress_advance (self->context->progress, self->n_bytes - measure (source, first, end));
}

static void
note_damage (FpCtfDirectStream *self, const FpCtfSlice *slice)
{
  if (self->first_damage == NULL)
    {
      g_autofree char *byte = fp_format_count ((gint64)slice->first_damaged->offset);
      self->first_damage
          = g_strdup_printf (_ ("Cannot read the packet at byte %1$s of %2$s: %3$s."), byte,
                             slice->first_damaged->path, slice->cause);
    }
  self->n_damaged_packets += slice->n_damaged_packets;
  g_free (self->stream.problem);
  self->stream.problem = g_strdup_printf (ngettext ("%1$s Events of %2$u packet are missing.",
                                                    "%1$s Events of %2$u packets are missing.",
                                                    self->n_damaged_packets),
                                          self->first_damage, self->n_damaged_packets);
}

static gboolean
read_batch (FpCtfStream *stream)
{
  FpCtfDirectStream *self = (FpCtfDirectStream *)stream;
  const FpCtfSlice *slice;

  if (self->queue.source == NULL)
    start (self);
  stream->records = stream->end = NULL;
  while (!g_cancellable_is_cancelled (self->context->cancellable)
         && (slice = fp_ctf_workers_take (self->workers, &self->queue)) != NULL)
    {
      fp_progress_advance (self->context->progress, slice->n_input_bytes);
      if (slice->n_damaged_packets > 0)
        note_damage (self, slice);
      if (slice->words.len > 0)
        {
          stream->records = (const FpCtfRecord *)slice->words.data;
          stream->end = (const FpCtfRecord *)(slice->words.data + slice->words.len);
          return TRUE;
        }
    }
  return FALSE;
}

static int
compare_packets (gconstpointer a, gconstpointer b)
{
  const FpCtfPacket *x = a, *y = b;
  return x->begin != y->begin ? (x->begin > y->begin) - (x->begin < y->begin)
                              : (x->sequence > y->sequence) - (x->sequence < y->sequence);
}

/* Snapshots can hold the same packet. */
static GArray *
join_packets (FpCtfFile *const *files, guint n_files)
{
  GArray *all = g_steal_pointer (&files[0]->packets);
  guint n_kept = 1;

  if (n_files == 1)
    return all;
  for (guint i = 1; i < n_files; i++)
    g_array_append_vals (all, files[i]->packets->data, files[i]->packets->len);
  g_array_sort (all, compare_packets);

  FpCtfPacket *packets = (FpCtfPacket *)all->data;
  for (guint i = 1; i < all->len; i++)
    {
      const FpCtfPacket *last = &packets[n_kept - 1];

      if (compare_packets (last, &packets[i]) != 0 || last->end != packets[i].end
          || last->content_bits != packets[i].content_bits || last->path == packets[i].path)
        packets[n_kept++] = packets[i];
    }
  return g_array_set_size (all, n_kept);
}

static const char *
get_either (const FpCtfSchema *schema, const char *name, const char *other_name)
{
  const char *value = fp_ctf_schema_get_environment (schema, name);
  return value != NULL ? value : fp_ctf_schema_get_environment (schema, other_name);
}

static void
describe_trace (FpCtfStream *stream, const FpCtfSchema *schema)
{
  const char *pid = fp_ctf_schema_get_environment (schema, "vpid");

  stream->trace_id
      = schema->uid != NULL ? g_strdup (schema->uid) : g_path_get_dirname (stream->path);
  stream->host = g_strdup (get_either (schema, "hostname", "host"));
  stream->linux_version = fp_linux_parse_release (get_either (schema, "kernel_release", "release"));
  stream->machine = g_strdup (fp_ctf_schema_get_environment (schema, "machine"));
  stream->process_name = g_strdup (fp_ctf_schema_get_environment (schema, "procname"));
  stream->is_kernel = g_strcmp0 (fp_ctf_schema_get_environment (schema, "domain"), "kernel") == 0;
  if (pid == NULL || !g_ascii_string_to_signed (pid, 10, 0, G_MAXINT64, &stream->pid, NULL))
    stream->pid = -1;
}

FpCtfDirectStream *
fp_ctf_direct_stream_new (FpCtfFile *const *files, guint n_files)
{
  FpCtfDirectStream *self = g_new0 (FpCtfDirectStream, 1);
  FpCtfStreamClass *stream_class = files[0]->stream_class;
  const FpCtfTrace *trace = files[0]->trace;

  self->source = (FpCtfSource){ trace, stream_class, join_packets (files, n_files) };

  const FpCtfPacket *first = (const FpCtfPacket *)self->source.packets->data;
  self->stream = (FpCtfStream){
    .read_batch = read_batch,
    .classes = g_ptr_array_ref (stream_class->classes),
    .wanted = FP_RANGE_ALL,
    .decoder = FP_DECODER_DIRECT,
    .path = g_strdup (first->path),
    .first_sequence
    = fp_ctf_stream_class_has (stream_class, FP_CTF_ROLE_SEQUENCE) ? (gint64)first->sequence : -1,
    .boot_id = g_strdup (stream_class->clock_uid),
    .has_clock = stream_class->frequency != 0,
    .clock_offset = stream_class->clock_offset,
  };
  for (guint i = 0; i < n_files; i++)
    if (files[i]->path == first[self->source.packets->len - 1].path)
      self->stream.is_cut_short = files[i]->is_cut_short;
  self->n_bytes = measure (&self->source, 0, self->source.packets->len);
  describe_trace (&self->stream, trace->schema);

  /* An LTTng channel has one buffer for each CPU, and old versions give it no other number. */
  self->stream.id = trace->is_lttng && first->cpu != FP_NONE
                        ? g_strdup_printf ("%s/%" G_GUINT64_FORMAT "/%u", self->stream.trace_id,
                                           stream_class->schema->id, first->cpu)
                        : g_strdup (first->path);
  return self;
}

void
fp_ctf_direct_stream_free (FpCtfDirectStream *direct)
{
  fp_ctf_queue_clear (&direct->queue);
  fp_ctf_stream_clear (&direct->stream);
  g_array_unref (direct->source.packets);
  g_free (direct->first_damage);
  g_free (direct);
}
