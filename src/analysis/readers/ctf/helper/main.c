/* flamepath-ctf-helper: libbabeltrace2 is not thread-safe and can abort on a damaged trace, so it
 * runs here. fp-ctf-wire.h describes the conversation. */
#include "config.h"

#include "readers/ctf/helper/fp-bt-failure.h"
#include "readers/ctf/helper/fp-bt-trace.h"

#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct
{
  GInputStream *input;
  GOutputStream *output;
  GHashTable *traces;
} Server;

static void
answer (Server *self, FpCtfWireHeader header, FpCtfWireType type, const void *data, gsize size)
{
  GOutputVector vectors[] = { { &header, sizeof header }, { data, size } };

  header.type = type;
  header.size = size;
  if (!g_output_stream_writev_all (self->output, vectors, G_N_ELEMENTS (vectors), NULL, NULL, NULL))
    _exit (EXIT_FAILURE);
}

static void
answer_variant (Server *self, FpCtfWireHeader header, FpCtfWireType type, GVariant *value)
{
  answer (self, header, type, g_variant_get_data (value), g_variant_get_size (value));
}

static void
answer_batch (Server *self, FpCtfWireHeader header, const FpBtEncoder *batch)
{
  for (guint i = 0; i < batch->new_classes->len; i++)
    answer_variant (self, header, FP_CTF_WIRE_CLASS, batch->new_classes->pdata[i]);
  header.n_input_bytes = batch->n_input_bytes;
  answer (self, header, FP_CTF_WIRE_BATCH, batch->words.data, batch->words.len * sizeof (gint64));
}

static void
serve (Server *self, FpCtfWireHeader header, const void *body)
{
  gpointer key = GUINT_TO_POINTER (header.trace);
  FpBtTrace *trace = g_hash_table_lookup (self->traces, key);
  g_autoptr (GError) error = NULL;

  if (header.type == FP_CTF_WIRE_DEFINE)
    {
      g_autoptr (GVariant) folders = g_variant_new_from_data (G_VARIANT_TYPE_BYTESTRING_ARRAY, body,
                                                              header.size, FALSE, NULL, NULL);
      g_hash_table_insert (self->traces, key,
                           fp_bt_trace_new (g_variant_dup_bytestring_array (folders, NULL)));
    }
  else if (header.type == FP_CTF_WIRE_LIST)
    {
      g_autoptr (GVariant) streams = fp_bt_trace_list (trace, &error);
      if (streams != NULL)
        answer_variant (self, header, FP_CTF_WIRE_STREAMS, streams);
    }
  else
    {
      const FpBtEncoder *batch = fp_bt_trace_read (trace, header.port, body, &error);
      if (batch != NULL)
        answer_batch (self, header, batch);
    }
  if (error != NULL)
    answer (self, header, FP_CTF_WIRE_FAILED, error->message, strlen (error->message) + 1);
}

static gboolean
receive (Server *self, void *buffer, gsize size)
{
  gsize n_read = 0;
  return size == 0
         || (g_input_stream_read_all (self->input, buffer, size, &n_read, NULL, NULL)
             && n_read == size);
}

/* Each stream keeps a file open, and a damaged trace is no reason to dump core. */
static void
adjust_limits (void)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
}

/* libbabeltrace2 can spin on bad input, and must not go on doing so after Flamepath is killed. */
static gpointer
exit_with_parent (gpointer unused)
{
  TEMP_FAILURE_RETRY (poll (&(struct pollfd){ .fd = STDIN_FILENO }, 1, -1));
  _exit (EXIT_SUCCESS);
}

int
main (int argc, char **argv)
{
  if (argc != 2 || !g_str_equal (argv[1], FP_VERSION))
    {
      g_printerr ("This program is a part of Flamepath %s, which starts it.\n", FP_VERSION);
      return EXIT_FAILURE;
    }

  g_autoptr (GInputStream) input = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (GOutputStream) output = g_unix_output_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (GHashTable) traces
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)fp_bt_trace_free);
  Server server = { input, output, traces };
  FpCtfWireHeader header;

  adjust_limits ();
  g_thread_unref (g_thread_new ("watch", exit_with_parent, NULL));
  fp_bt_capture_log ();
  while (receive (&server, &header, sizeof header))
    {
      g_autofree void *body = g_malloc (header.size);
      if (!receive (&server, body, header.size))
        break;
      serve (&server, header, body);
    }
  return EXIT_SUCCESS;
}
