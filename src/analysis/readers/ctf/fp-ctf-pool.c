#include "config.h"

#include "readers/ctf/fp-ctf-pool.h"

#include "base/fp-program-files.h"
#include "readers/ctf/fp-ctf-helper-config.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_HELPERS 16
#define MAX_ANSWER_SIZE (256 << 20)

typedef struct
{
  GSubprocess *process;
  int socket;
  GHashTable *defined_traces;
  GQueue requests;      /* unanswered, the oldest first */
  GByteArray *outgoing; /* never block on sending: the helper may be blocked on answering */

  FpCtfWireHeader header;
  char *body;
  gsize n_received; /* of the header, then the body */
} Helper;

struct FpCtfPool
{
  GCancellable *cancellable;
  GPollFD cancellation;
  GPtrArray *traces; /* of GVariant */
  gboolean is_broken;
  guint n_helpers;
  Helper helpers[MAX_HELPERS];
};

static char *
find_helper_program (void)
{
  const char *chosen = g_getenv ("FLAMEPATH_CTF_HELPER");

  return chosen != NULL
             ? g_strdup (chosen)
             : fp_find_program_file (FP_CTF_HELPER_NAME, FP_LIBEXECDIR "/" FP_CTF_HELPER_NAME);
}

static void
queue_message (Helper *helper, FpCtfWireHeader header, const void *body)
{
  g_byte_array_append (helper->outgoing, (const guint8 *)&header, sizeof header);
  g_byte_array_append (helper->outgoing, body, header.size);
}

static void
queue_request (FpCtfPool *self, Helper *helper, const FpCtfRequest *request)
{
  GVariant *folders = self->traces->pdata[request->trace];

  if (g_hash_table_add (helper->defined_traces, folders))
    queue_message (
        helper,
        (FpCtfWireHeader){ FP_CTF_WIRE_DEFINE, request->trace, 0, g_variant_get_size (folders) },
        g_variant_get_data (folders));
  queue_message (
      helper,
      (FpCtfWireHeader){ request->type, request->trace, request->port, sizeof request->read },
      &request->read);
}

static gboolean
start_helper (FpCtfPool *self, Helper *helper, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  int sockets[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (errno));
      return FALSE;
    }
  g_subprocess_launcher_take_stdin_fd (launcher, sockets[1]);

  g_autofree char *program = find_helper_program ();
  helper->process = g_subprocess_launcher_spawn (launcher, error, program, FP_VERSION, NULL);
  if (helper->process == NULL)
    {
      close (sockets[0]);
      return FALSE;
    }
  helper->socket = sockets[0];
  helper->outgoing = g_byte_array_new ();
  helper->defined_traces = g_hash_table_new (NULL, NULL);
  for (const GList *link = helper->requests.head; link != NULL; link = link->next)
    queue_request (self, helper, link->data);
  return TRUE;
}

/* Returns how it ended. */
static char *
stop_helper (Helper *helper)
{
  g_autoptr (GSubprocess) process = g_steal_pointer (&helper->process);

  g_subprocess_force_exit (process);
  g_subprocess_wait (process, NULL, NULL);
  close (helper->socket);
  g_clear_pointer (&helper->outgoing, g_byte_array_unref);
  g_clear_pointer (&helper->defined_traces, g_hash_table_unref);
  g_clear_pointer (&helper->body, g_free);
  helper->n_received = 0;

  if (g_subprocess_get_if_signaled (process))
    return g_strdup_printf (_ ("the decoding process died (%s)"),
                            g_strsignal (g_subprocess_get_term_sig (process)));
  return g_strdup_printf (_ ("the decoding process ended with status %d"),
                          g_subprocess_get_exit_status (process));
}

/* Takes `cause`. */
static void
fail_oldest_request (Helper *helper, char *cause)
{
  g_autofree FpCtfRequest *request = g_queue_pop_head (&helper->requests);

  if (request != NULL)
    request->on_answer (&(FpCtfWireHeader){ FP_CTF_WIRE_FAILED }, cause, request->user_data);
  else
    g_free (cause);
}

/* A failure ends its stream, so what else was asked of that stream fails with it. Asking a new
 * helper would only kill that one too. */
static void
replace_helper (Helper *helper)
{
  g_autofree char *cause = stop_helper (helper);
  const FpCtfRequest *oldest = g_queue_peek_head (&helper->requests);
  gconstpointer culprit = oldest != NULL ? oldest->user_data : NULL;

  for (guint n = helper->requests.length; n > 0; n--)
    {
      const FpCtfRequest *request = g_queue_peek_head (&helper->requests);
      if (request->user_data == culprit)
        fail_oldest_request (helper, g_strdup (cause));
      else
        g_queue_push_tail (&helper->requests, g_queue_pop_head (&helper->requests));
    }
}

static void
deliver_answer (Helper *helper)
{
  const FpCtfRequest request = *(FpCtfRequest *)g_queue_peek_head (&helper->requests);

  if (helper->header.type != FP_CTF_WIRE_CLASS)
    g_free (g_queue_pop_head (&helper->requests));
  helper->n_received = 0;
  request.on_answer (&helper->header, g_steal_pointer (&helper->body), request.user_data);
}

/* These return FALSE if the helper is gone or makes no sense. */

static gboolean
receive_answers (Helper *helper)
{
  const gsize header_size = sizeof helper->header;

  while (helper->requests.length > 0)
    {
      const gboolean in_header = helper->n_received < header_size;
      char *next = in_header ? (char *)&helper->header + helper->n_received
                             : helper->body + (helper->n_received - header_size);
      const gsize wanted = header_size + (in_header ? 0 : helper->header.size) - helper->n_received;
      const gssize n = recv (helper->socket, next, wanted, MSG_DONTWAIT);

      if (n <= 0)
        return n < 0 && (errno == EAGAIN || errno == EINTR);
      helper->n_received += n;
      if (helper->n_received == header_size)
        {
          if (helper->header.size > MAX_ANSWER_SIZE)
            return FALSE;
          helper->body = g_malloc (helper->header.size);
        }
      if (helper->n_received == header_size + helper->header.size)
        deliver_answer (helper);
    }
  return TRUE;
}

/* A helper's death shows when receiving, after the answers that it did give. */
static void
send_requests (Helper *helper)
{
  const gssize n = send (helper->socket, helper->outgoing->data, helper->outgoing->len,
                         MSG_DONTWAIT | MSG_NOSIGNAL);

  if (n > 0)
    g_byte_array_remove_range (helper->outgoing, 0, n);
}

gboolean
fp_ctf_pool_iterate (FpCtfPool *pool, gboolean may_block)
{
  GPollFD fds[MAX_HELPERS + 1];

  for (guint i = 0; i < pool->n_helpers; i++)
    {
      Helper *helper = &pool->helpers[i];
      g_autoptr (GError) error = NULL;

      fds[i] = (GPollFD){ .fd = -1 };
      if (helper->requests.length == 0)
        continue;
      if (helper->process != NULL || start_helper (pool, helper, &error))
        fds[i] = (GPollFD){ helper->socket, G_IO_IN | (helper->outgoing->len > 0 ? G_IO_OUT : 0) };
      else
        {
          pool->is_broken = TRUE;
          may_block = FALSE;
          fail_oldest_request (helper, g_strdup (error->message));
        }
    }
  fds[pool->n_helpers] = pool->cancellation;
  g_poll (fds, pool->n_helpers + 1, may_block ? -1 : 0);

  for (guint i = 0; i < pool->n_helpers; i++)
    {
      if (fds[i].revents & G_IO_OUT)
        send_requests (&pool->helpers[i]);
      if ((fds[i].revents & ~G_IO_OUT) && !receive_answers (&pool->helpers[i]))
        replace_helper (&pool->helpers[i]);
    }
  return !g_cancellable_is_cancelled (pool->cancellable);
}

void
fp_ctf_pool_request (FpCtfPool *pool, guint helper, const FpCtfRequest *request)
{
  Helper *chosen = &pool->helpers[helper];

  g_queue_push_tail (&chosen->requests, g_memdup2 (request, sizeof *request));
  if (chosen->process != NULL)
    queue_request (pool, chosen, request);
}

guint
fp_ctf_pool_add_trace (FpCtfPool *pool, const char *const *folders)
{
  g_ptr_array_add (pool->traces, g_variant_ref_sink (g_variant_new_bytestring_array (folders, -1)));
  return pool->traces->len - 1;
}

guint
fp_ctf_pool_get_size (const FpCtfPool *pool)
{
  return pool->n_helpers;
}

gboolean
fp_ctf_pool_is_broken (const FpCtfPool *pool)
{
  return pool->is_broken;
}

FpCtfPool *
fp_ctf_pool_new (GCancellable *cancellable)
{
  FpCtfPool *self = g_new0 (FpCtfPool, 1);

  self->cancellable = cancellable;
  self->traces = g_ptr_array_new_with_free_func ((GDestroyNotify)g_variant_unref);
  self->n_helpers = MIN (g_get_num_processors (), MAX_HELPERS);
  if (!g_cancellable_make_pollfd (cancellable, &self->cancellation))
    self->cancellation.fd = -1;
  return self;
}

void
fp_ctf_pool_free (FpCtfPool *pool)
{
  for (guint i = 0; i < pool->n_helpers; i++)
    if (pool->helpers[i].process != NULL)
      g_subprocess_force_exit (pool->helpers[i].process);
  for (guint i = 0; i < pool->n_helpers; i++)
    {
      if (pool->helpers[i].process != NULL)
        g_free (stop_helper (&pool->helpers[i]));
      g_queue_clear_full (&pool->helpers[i].requests, g_free);
    }
  if (pool->cancellation.fd >= 0)
    g_cancellable_release_fd (pool->cancellable);
  g_ptr_array_unref (pool->traces);
  g_free (pool);
}
