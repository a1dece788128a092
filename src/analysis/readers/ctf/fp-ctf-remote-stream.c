#include "config.h"

#include "readers/ctf/fp-ctf-remote-stream.h"

#include "scheduler/fp-scheduler.h"

#include <glib/gi18n.h>

#define MIN_BATCH_WORDS 256
#define MAX_BATCH_WORDS 8192
#define MIN_BATCHES_AHEAD 2

typedef struct
{
  void *words;
  gsize size;
  gsize n_input_bytes;
} Batch;

static void
batch_free (gpointer data)
{
  Batch *batch = data;

  g_free (batch->words);
  g_free (batch);
}

static FpCtfEventClass *
parse_class (const void *data, gsize size)
{
  g_autoptr (GVariant) description = g_variant_new_from_data (
      G_VARIANT_TYPE (FP_CTF_WIRE_CLASS_TYPE), data, size, FALSE, NULL, NULL);
  g_autoptr (GVariant) list = NULL;
  const char *name;

  g_variant_get (description, "(^&ay@a(ayu))", &name, &list);

  const gsize n_fields = g_variant_n_children (list);
  g_autofree FpCtfField *fields = g_new (FpCtfField, n_fields);
  for (gsize i = 0; i < n_fields; i++)
    g_variant_get_child (list, i, "(^&ayu)", &fields[i].path, &fields[i].type);
  return fp_ctf_event_class_new (name, fields, n_fields);
}

static void
on_answer (const FpCtfWireHeader *header, void *body, gpointer user_data)
{
  FpCtfRemoteStream *self = user_data;
  g_autofree char *owned = body;

  if (self->has_ended)
    return;
  if (header->type == FP_CTF_WIRE_CLASS)
    g_ptr_array_add (self->stream.classes, parse_class (body, header->size));
  else if (header->type == FP_CTF_WIRE_BATCH && header->size > 0)
    {
      const Batch batch = { g_steal_pointer (&owned), header->size, header->n_input_bytes };
      g_queue_push_tail (&self->batches, g_memdup2 (&batch, sizeof batch));
    }
  else
    {
      self->has_ended = TRUE;
      if (header->type == FP_CTF_WIRE_FAILED)
        self->stream.problem
            = g_strdup_printf (_ ("Cannot read %s to its end: %s. Its later events are missing."),
                               self->stream.path, _ (owned));
    }
}

static void
request_batch (FpCtfRemoteStream *self)
{
  const FpCtfRequest request
      = { FP_CTF_WIRE_READ, self->trace,
          self->port,       { self->n_requested++, self->batch_words, self->with_all_fields },
          on_answer,        self };
  fp_ctf_pool_request (self->pool, self->helper, &request);
}

static void
advance_progress (FpCtfRemoteStream *self, gsize n_bytes)
{
  n_bytes = MIN (n_bytes, self->n_bytes_left);
  self->n_bytes_left -= n_bytes;
  fp_progress_advance (self->progress, n_bytes);
}

static gboolean
read_batch (FpCtfStream *stream)
{
  FpCtfRemoteStream *self = (FpCtfRemoteStream *)stream;

  /* The lead grows as the stream is used, so that first batches do not queue behind it. */
  const guint ahead = MIN (self->max_ahead, 1 + 4 * self->n_taken);
  while (!self->has_ended && self->n_requested < self->n_taken + ahead)
    request_batch (self);

  g_clear_pointer (&self->current_words, g_free);
  stream->records = stream->end = NULL;
  for (gboolean wait = FALSE; fp_ctf_pool_iterate (self->pool, wait); wait = TRUE)
    {
      g_autofree Batch *batch = g_queue_pop_head (&self->batches);

      if (batch != NULL)
        {
          self->n_taken++;
          stream->records = self->current_words = batch->words;
          stream->end = (const FpCtfRecord *)((const char *)batch->words + batch->size);
          advance_progress (self, batch->n_input_bytes);
          return TRUE;
        }
      if (self->has_ended)
        {
          advance_progress (self, G_MAXSIZE);
          break;
        }
    }
  return FALSE;
}

void
fp_ctf_remote_stream_start (FpCtfRemoteStream *remote, gsize budget)
{
  const gsize n_words = budget / sizeof (gint64);

  remote->batch_words = CLAMP (n_words / (MIN_BATCHES_AHEAD + 1), MIN_BATCH_WORDS, MAX_BATCH_WORDS);
  remote->max_ahead = MAX (n_words / remote->batch_words, MIN_BATCHES_AHEAD + 1) - 1;
  request_batch (remote);
}

static char *
dup_text (GVariant *description, const char *key)
{
  char *text = NULL;

  g_variant_lookup (description, key, "^ay", &text);
  return text;
}

FpCtfRemoteStream *
fp_ctf_remote_stream_new (GVariant *description, const char *path)
{
  FpCtfRemoteStream *self = g_new0 (FpCtfRemoteStream, 1);
  FpCtfStream *stream = &self->stream;
  g_autofree char *buffer = dup_text (description, "buffer");
  g_autofree char *release = dup_text (description, "release");

  stream->read_batch = read_batch;
  stream->classes = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_ctf_event_class_free);
  stream->path = path != NULL ? g_strdup (path) : dup_text (description, "path");
  stream->host = dup_text (description, "host");
  stream->boot_id = dup_text (description, "boot-id");
  stream->process_name = dup_text (description, "process-name");
  stream->has_clock = g_variant_lookup (description, "clock-offset", "x", &stream->clock_offset);
  stream->linux_version = fp_linux_parse_release (release);
  stream->machine = dup_text (description, "machine");
  stream->decoder = FP_DECODER_BABELTRACE;
  stream->first_sequence = -1;
  stream->pid = -1;
  g_variant_lookup (description, "pid", "x", &stream->pid);
  g_variant_lookup (description, "is-kernel", "b", &stream->is_kernel);

  stream->trace_id = dup_text (description, "trace-id");
  if (stream->trace_id == NULL)
    stream->trace_id = g_path_get_dirname (stream->path);
  stream->id
      = buffer != NULL ? g_strjoin ("/", stream->trace_id, buffer, NULL) : g_strdup (stream->path);
  return self;
}

void
fp_ctf_remote_stream_free (FpCtfRemoteStream *remote)
{
  fp_ctf_stream_clear (&remote->stream);
  g_queue_clear_full (&remote->batches, batch_free);
  g_free (remote->current_words);
  g_free (remote);
}
