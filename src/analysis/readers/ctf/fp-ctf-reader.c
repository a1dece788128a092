#include "config.h"

#include "readers/ctf/fp-ctf-reader.h"

#include "base/fp-text.h"
#include "readers/ctf/direct/fp-ctf-direct.h"
#include "readers/ctf/fp-ctf-decoder.h"
#include "readers/ctf/fp-ctf-events.h"
#include "readers/ctf/fp-ctf-folder.h"
#include "readers/ctf/fp-ctf-kernel.h"
#include "readers/ctf/fp-ctf-merge.h"
#include "readers/ctf/fp-ctf-network.h"
#include "readers/ctf/fp-ctf-user.h"

#include <glib/gi18n.h>

/* What takes the events of one host. */
typedef struct
{
  FpBuilder *builder;
  FpCtfKernel *kernel;    /* or NULL */
  FpScheduler *scheduler; /* likewise */
  FpCtfUser *user;
  FpNetworkBuilder *network;
} Ingest;

static void
ingest_event (const FpCtfEvent *event, gpointer user_data)
{
  const Ingest *ingest = user_data;

  if (event->stream->is_kernel)
    {
      fp_ctf_kernel_add_event (ingest->kernel, event);
      fp_ctf_network_add_event (ingest->network, ingest->scheduler, event);
    }
  else
    fp_ctf_user_add_event (ingest->user, event);
}

static void
ingest_calls (const FpCtfEvent *event, const FpBareCall *calls, guint n_calls, gpointer user_data)
{
  fp_ctf_user_add_calls (((const Ingest *)user_data)->user, event, calls, n_calls);
}

static void
trim (gpointer user_data)
{
  const Ingest *ingest = user_data;

  fp_builder_trim_calls (ingest->builder);
  if (ingest->scheduler != NULL)
    fp_scheduler_trim (ingest->scheduler);
}

static void
ingest_gap (guint32 cpu, FpRange gap, gpointer user_data)
{
  fp_ctf_kernel_add_gap (((const Ingest *)user_data)->kernel, cpu, gap);
}

static gboolean
has_kernel (const GPtrArray *streams)
{
  for (guint i = 0; i < streams->len; i++)
    if (((const FpCtfStream *)streams->pdata[i])->is_kernel)
      return TRUE;
  return FALSE;
}

/* `guard` may be NULL. */
static void
read_host (FpBuilder *builder, const GPtrArray *streams, FpMemoryGuard *guard)
{
  const FpRange kept = fp_builder_get_kept_range (builder);
  const gboolean keeps_all = kept.from == FP_TIME_MIN && kept.to == FP_TIME_MAX;
  const FpCtfMergeOptions options = { FP_RANGE_ALL, guard, ingest_calls, keeps_all ? NULL : trim };
  g_autoptr (FpCtfMerge) merge = fp_ctf_merge_new (streams, builder, &options);
  Ingest ingest = { builder, has_kernel (streams) ? fp_ctf_kernel_new (builder) : NULL,
                    .network = fp_network_builder_new (builder) };
  FpCtfThreads *threads = ingest.kernel != NULL ? fp_ctf_kernel_get_threads (ingest.kernel) : NULL;

  ingest.scheduler = threads != NULL ? fp_ctf_threads_get_scheduler (threads) : NULL;
  ingest.user = fp_ctf_user_new (builder, threads);
  fp_network_builder_set_kept_range (ingest.network, kept);
  fp_builder_set_calls_complete_from (builder,
                                      fp_ctf_merge_find_wrap_time (merge, FP_CTF_CALL_ENTRY));
  fp_ctf_merge_run (merge, ingest_event, ingest.kernel != NULL ? ingest_gap : NULL, &ingest);
  fp_ctf_user_finish (ingest.user);
  g_clear_pointer (&ingest.kernel, fp_ctf_kernel_finish);
  fp_network_builder_finish (ingest.network);
}

typedef struct
{
  FpBuilder *builder;
  GPtrArray *streams;
} Host;

static void
clear_host (gpointer host)
{
  g_ptr_array_unref (((Host *)host)->streams);
}

static GArray *
group_by_host (FpReadContext *context, const GPtrArray *streams)
{
  GArray *hosts = g_array_new (FALSE, FALSE, sizeof (Host));
  g_auto (FpIndex) by_builder = { 0 };

  g_array_set_clear_func (hosts, clear_host);
  for (guint i = 0; i < streams->len; i++)
    {
      FpCtfStream *stream = streams->pdata[i];
      FpBuilder *builder = fp_read_context_get_builder (context, stream->host, stream->boot_id);
      guint32 index = fp_index_lookup (&by_builder, (guintptr)builder, 0);

      fp_builder_add_decoder (builder, stream->decoder);
      if (index == FP_NONE)
        {
          fp_index_insert (&by_builder, (guintptr)builder, 0, index = hosts->len);
          g_array_append_vals (hosts, &(Host){ builder, g_ptr_array_new () }, 1);
        }
      g_ptr_array_add (g_array_index (hosts, Host, index).streams, stream);
    }
  return hosts;
}

static const char **
list_paths (const GPtrArray *folders)
{
  const char **paths = g_new0 (const char *, folders->len + 1);

  for (guint i = 0; i < folders->len; i++)
    paths[i] = folders->pdata[i];
  return paths;
}

static void
measure_host (const Host *host, gboolean needs_end)
{
  FpTime start, end = FP_TIME_MIN;

  for (guint i = 0; needs_end && i < host->streams->len; i++)
    {
      const FpTime last = fp_ctf_direct_find_end (host->streams->pdata[i]);
      end = MAX (end, last);
    }

  g_autoptr (FpCtfMerge) merge
      = fp_ctf_merge_new (host->streams, host->builder, &(FpCtfMergeOptions){ FP_RANGE_ALL });
  if (fp_ctf_merge_find_start (merge, &start))
    fp_builder_count_events (host->builder, 1, start, MAX (start, end));
}

static gsize
outline (FpReadContext *context, const GPtrArray *folders, gboolean needs_end)
{
  g_autofree const char **paths = list_paths (folders);
  g_autoptr (FpCtfDecoder) decoder = fp_ctf_decoder_open (context, paths, FALSE);
  g_autoptr (GArray) hosts = group_by_host (context, decoder->streams);
  const gboolean reads_all = (hosts->len > 1 && has_kernel (decoder->streams))
                             || (needs_end && decoder->babeltrace != NULL);
  gsize n_bytes = 0;

  for (guint i = 0; i < hosts->len; i++)
    {
      const Host *host = &g_array_index (hosts, Host, i);

      fp_builder_keep_only (host->builder, (FpRange){ FP_TIME_LIMIT, FP_TIME_LIMIT });
      if (reads_all)
        read_host (host->builder, host->streams, NULL);
      else
        measure_host (host, needs_end);
    }
  for (guint i = 0; i < decoder->folders->len; i++)
    n_bytes += ((const FpCtfFolder *)decoder->folders->pdata[i])->n_bytes;
  return n_bytes;
}

/* Returns whether any stream was sound. */
static gboolean
collect_problems (const GPtrArray *streams, GPtrArray *problems)
{
  gboolean is_any_sound = FALSE;

  for (guint i = 0; i < streams->len; i++)
    {
      const FpCtfStream *stream = streams->pdata[i];

      is_any_sound |= stream->problem == NULL;
      if (stream->problem != NULL)
        g_ptr_array_add (problems, g_strdup (stream->problem));
    }
  return is_any_sound;
}

static guint64
count_events (const FpReadContext *context)
{
  guint64 n_events = 0;

  for (guint i = 0; i < context->builders->len; i++)
    n_events += fp_builder_get_capture (context->builders->pdata[i])->n_events;
  return n_events;
}

/* Reads the traces together, so that those of one host make one timeline. A trace or stream that
 * cannot be read gives a warning; it is an error only if nothing could be. */
static gboolean
read_folders (FpReadContext *context, const GPtrArray *folders, GError **error)
{
  g_autofree const char **paths = list_paths (folders);
  g_autoptr (FpCtfDecoder) decoder = fp_ctf_decoder_open (context, paths, FALSE);
  const GPtrArray *streams = decoder->streams;
  GPtrArray *problems = decoder->problems;
  g_autoptr (GArray) hosts = group_by_host (context, streams);
  FpMemoryGuard guard;

  fp_memory_guard_init (&guard,
                        fp_read_options_has_range (&context->options) ? NULL : context->progress);
  for (guint i = 0; i < hosts->len; i++)
    {
      const Host *host = &g_array_index (hosts, Host, i);

      fp_builder_add_origin (host->builder, paths);
      read_host (host->builder, host->streams, &guard);
    }
  if (guard.error != NULL)
    {
      g_propagate_error (error, guard.error);
      return FALSE;
    }
  if (g_cancellable_set_error_if_cancelled (context->cancellable, error))
    return FALSE;

  if (!collect_problems (streams, problems) && count_events (context) == 0 && folders->len > 0)
    {
      if (problems->len == 0)
        g_ptr_array_add (
            problems, g_strdup_printf (_ ("%s holds a trace’s metadata, but no stream of events."),
                                       (const char *)folders->pdata[0]));

      g_autofree char *message = fp_text_sanitize (problems->pdata[0], -1);
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, message);
      return FALSE;
    }
  for (guint i = 0; i < problems->len; i++)
    fp_read_context_warn (context, "%s", (const char *)problems->pdata[i]);
  return TRUE;
}

const FpInputFormat fp_ctf_format = {
  .name = "CTF",
  .gives = FP_GIVES_PACKETS,
  .read_folders = read_folders,
  .outline = outline,
  .find = fp_ctf_find_traces,
  .open_events = fp_ctf_events_open,
  .no_stacks = { N_ ("No Function Calls in This Trace"),
                 N_ ("This trace has no function calls. Build the program with "
                     "-finstrument-functions, and record it like this:"),
                 "flamepath-cli record -o trace -- ./program" },
};
