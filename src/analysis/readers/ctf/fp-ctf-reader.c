#include "config.h"

#include "readers/ctf/fp-ctf-reader.h"

#include "base/fp-text.h"
#include "readers/ctf/fp-ctf-decoder.h"
#include "readers/ctf/fp-ctf-events.h"
#include "readers/ctf/fp-ctf-kernel.h"
#include "readers/ctf/fp-ctf-merge.h"
#include "readers/ctf/fp-ctf-network.h"
#include "readers/ctf/fp-ctf-user.h"

#include <glib/gi18n.h>

/* What takes the events of one host. */
typedef struct
{
  FpCtfKernel *kernel; /* or NULL */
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
      fp_ctf_network_add_event (ingest->network, event);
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
ingest_names (const FpCtfEvent *event, gpointer user_data)
{
  const Ingest *ingest = user_data;

  if (event->stream->is_kernel)
    fp_ctf_kernel_add_identity (ingest->kernel, event);
  else
    fp_ctf_user_add_event (ingest->user, event);
}

static void
ingest_gap (guint32 cpu, FpRange gap, gpointer user_data)
{
  fp_ctf_kernel_add_gap (((const Ingest *)user_data)->kernel, cpu, gap);
}

static void
read_host (FpBuilder *builder, const GPtrArray *streams, const FpCtfMergeOptions *options)
{
  g_autoptr (FpCtfMerge) merge = fp_ctf_merge_new (streams, builder, options);
  const FpTime wrap_time = fp_ctf_merge_find_wrap_time (merge, FP_CTF_CALL_ENTRY);
  Ingest ingest = { .network = fp_network_builder_new (fp_builder_get_capture (builder)) };

  for (guint i = 0; i < streams->len && ingest.kernel == NULL; i++)
    if (((const FpCtfStream *)streams->pdata[i])->is_kernel)
      ingest.kernel = fp_ctf_kernel_new (builder);
  ingest.user = fp_ctf_user_new (
      builder, ingest.kernel != NULL ? fp_ctf_kernel_get_threads (ingest.kernel) : NULL);
  fp_builder_set_calls_complete_from (builder, options->range.from);
  fp_builder_get_capture (builder)->is_partial
      = options->range.from != FP_TIME_MIN || options->range.to != FP_TIME_MAX;
  if (wrap_time != FP_TIME_MIN)
    fp_builder_set_calls_complete_from (builder, wrap_time);
  fp_ctf_merge_run (merge, ingest_event, ingest.kernel != NULL ? ingest_gap : NULL, &ingest);
  fp_ctf_user_finish (ingest.user);
  g_clear_pointer (&ingest.kernel, fp_ctf_kernel_finish);
  fp_network_builder_finish (ingest.network);
}

static void
read_hosts (FpReadContext *context,
            const GPtrArray *streams,
            const char *const *paths,
            const FpCtfMergeOptions *options)
{
  g_autoptr (GHashTable) by_builder
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

  for (guint i = 0; i < streams->len; i++)
    {
      FpCtfStream *stream = streams->pdata[i];
      FpBuilder *builder = fp_read_context_get_builder (context, stream->host, stream->boot_id);

      fp_builder_get_capture (builder)->decoders |= stream->decoder;
      if (!g_hash_table_contains (by_builder, builder))
        g_hash_table_insert (by_builder, builder, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_builder, builder), stream);
    }
  for (guint i = 0; i < context->builders->len; i++)
    {
      const GPtrArray *of_host = g_hash_table_lookup (by_builder, context->builders->pdata[i]);

      if (of_host == NULL)
        continue;
      fp_builder_add_origin (context->builders->pdata[i], paths);
      read_host (context->builders->pdata[i], of_host, options);
    }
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

static FpTime
resolve_bound (FpLoadBound bound, FpTime start, FpTime fallback)
{
  FpTime time = bound.time;

  if (bound.kind == FP_BOUND_FROM_START && __builtin_add_overflow (start, bound.time, &time))
    return FP_TIME_MAX;
  return bound.kind != FP_BOUND_NONE ? time : fallback;
}

static FpRange
resolve_range (const FpReadContext *context, const char *const *paths)
{
  const FpReadOptions *options = &context->options;
  FpTime start = 0;

  if (options->from.kind == FP_BOUND_FROM_START || options->to.kind == FP_BOUND_FROM_START)
    {
      FpReadContext quiet = { context->cancellable, .options = *options };
      g_autoptr (FpCtfDecoder) decoder = fp_ctf_decoder_open (&quiet, paths, FALSE);

      start = fp_ctf_decoder_measure (decoder, FALSE).from;
    }
  return (FpRange){ resolve_bound (options->from, start, FP_TIME_MIN),
                    resolve_bound (options->to, start, FP_TIME_MAX) };
}

/* Hosts' clocks are often further apart than a range is long. */
static void
leave_out_empty_hosts (FpReadContext *context)
{
  for (guint i = 0; i < context->builders->len;)
    {
      const FpCapture *capture = fp_builder_get_capture (context->builders->pdata[i]);

      if (capture->n_events > 0 || capture->decoders == 0)
        {
          i++;
          continue;
        }

      g_autofree char *host = fp_text_sanitize (capture->host != NULL ? capture->host : "", -1);
      fp_read_context_warn (
          context,
          _ ("The host “%s” is left out: by its own clock, it has no event in the range to load."),
          host);
      g_ptr_array_remove_index (context->builders, i);
    }
}

static guint64
count_events (const FpReadContext *context)
{
  guint64 n_events = 0;

  for (guint i = 0; i < context->builders->len; i++)
    n_events += fp_builder_get_capture (context->builders->pdata[i])->n_events;
  return n_events;
}

static gboolean
report_partial (FpReadContext *context, GError **error)
{
  const guint64 n_events = count_events (context);

  if (n_events == 0)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("The trace has no event in the range to load."));
      return FALSE;
    }
  fp_read_context_warn (context, _ ("This recording is partial: only a range of the trace was "
                                    "loaded. Calls that span all of that range are missing."));
  leave_out_empty_hosts (context);
  return TRUE;
}

/* Reads the traces together, so that those of one host make one timeline. A trace or stream that
 * cannot be read gives a warning; it is an error only if nothing could be. */
static gboolean
read_folders (FpReadContext *context, const GPtrArray *folders, GError **error)
{
  g_autofree const char **paths = g_new0 (const char *, folders->len + 1);

  for (guint i = 0; i < folders->len; i++)
    paths[i] = folders->pdata[i];

  FpMemoryGuard guard;
  const FpCtfMergeOptions options
      = { resolve_range (context, paths), ingest_names, &guard, ingest_calls };
  const gboolean is_partial = options.range.from != FP_TIME_MIN || options.range.to != FP_TIME_MAX;
  g_autoptr (FpCtfDecoder) decoder = fp_ctf_decoder_open (context, paths, FALSE);
  const GPtrArray *streams = decoder->streams;
  GPtrArray *problems = decoder->problems;

  fp_memory_guard_init (&guard, is_partial ? NULL : context->progress);
  read_hosts (context, streams, paths, &options);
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
  return !is_partial || report_partial (context, error);
}

const FpInputFormat fp_ctf_format = {
  .name = "CTF",
  .gives = FP_GIVES_PACKETS | FP_GIVES_RANGES,
  .read_folders = read_folders,
  .survey = fp_ctf_survey,
  .find = fp_ctf_find_traces,
  .open_events = fp_ctf_events_open,
  .no_stacks = { N_ ("No Function Calls in This Trace"),
                 N_ ("This trace has no function calls. Build the program with "
                     "-finstrument-functions, and record it like this:"),
                 "flamepath-cli record -o trace -- ./program" },
};
