#include "fp-fuzz-file.h"

#include "calltree/fp-profile.h"
#include "eventtypes/fp-event-types.h"
#include "export/fp-callgrind-export.h"
#include "export/fp-chrome-export.h"
#include "export/fp-folded.h"
#include "load/fp-archive.h"
#include "readers/fp-events.h"

#include <sys/mman.h>
#include <unistd.h>

FpFuzzFile
fp_fuzz_file_new (const void *data, gsize size)
{
  FpFuzzFile file = { memfd_create ("input", MFD_CLOEXEC) };

  g_assert_cmpint (write (file.fd, data, size), ==, size);
  g_snprintf (file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
  return file;
}

void
fp_fuzz_file_clear (FpFuzzFile *file)
{
  close (file->fd);
}

void
fp_fuzz_check_text (const char *text)
{
  g_assert_true (g_utf8_validate (text, -1, NULL));
  for (; *text != '\0'; text++)
    g_assert_false (g_ascii_iscntrl (*text));
}

/* Archives go to a parser that is not ours. */
static gboolean
is_for_probe (const guint8 *data, gsize size, const FpInputFormat *format)
{
  g_autoptr (GString) head = g_string_new_len ((const char *)data, (gssize)size);

  return format->probe (head->str, size) != FP_CONFIDENCE_NONE
         && fp_archive_format.probe (head->str, size) == FP_CONFIDENCE_NONE;
}

static FpRecording *
load (const char *path, const FpSyncOptions *sync)
{
  g_autoptr (GError) error = NULL;
  const FpLoadOptions options
      = { (const char *[]){ path, NULL }, .sync = sync != NULL ? *sync : (FpSyncOptions){ 0 } };
  FpRecording *recording = fp_load (&options, NULL, NULL, &error);

  g_assert_true ((recording == NULL) == (error != NULL));
  for (guint i = 0; recording != NULL && i < recording->warnings->len; i++)
    fp_fuzz_check_text (recording->warnings->pdata[i]);
  return recording;
}

FpRecording *
fp_fuzz_load (const guint8 *data,
              gsize size,
              const FpInputFormat *format,
              const FpSyncOptions *sync)
{
  g_auto (FpFuzzFile) file = fp_fuzz_file_new (data, size);

  return is_for_probe (data, size, format) ? load (file.path, sync) : NULL;
}

/* No cost is negative, and each total is the node's own cost and its children's totals. */
static void
check_tree (const FpCallTree *tree)
{
  const FpNode *nodes = fp_call_tree_get_nodes (tree);

  for (FpNodeId node = 0; node < fp_call_tree_get_n_nodes (tree); node++)
    {
      fp_fuzz_check_text (fp_call_tree_get_name (tree, node));
      for (gsize type = 0; type < fp_call_tree_get_recording (tree)->types.len; type++)
        {
          gint64 sum = fp_costs_get (fp_call_tree_get_self (tree, node), type);

          if (sum == FP_COST_UNKNOWN)
            continue;
          g_assert_cmpint (sum, >=, 0);
          for (FpNodeId child = nodes[node].first_child; child != FP_NONE;
               child = nodes[child].next_sibling)
            if (fp_costs_get (fp_call_tree_get_total (tree, child), type) != FP_COST_UNKNOWN)
              sum += fp_costs_get (fp_call_tree_get_total (tree, child), type);
          g_assert_cmpint (sum, ==, fp_costs_get (fp_call_tree_get_total (tree, node), type));
        }
    }
}

static void
follow_path (FpRecording *recording)
{
  const FpThreadId thread = fp_critical_path_suggest_thread (recording);
  g_autoptr (FpCriticalPath) path
      = thread != FP_NONE ? fp_critical_path_new (recording, thread, FP_RANGE_ALL, NULL, NULL)
                          : NULL;

  if (path == NULL)
    return;

  const FpTreeQuery query = fp_critical_path_get_query (path, FP_GROUP_THREAD);
  g_autoptr (FpCallTree) tree = fp_aggregate (recording, &query, NULL, NULL);
  FpTime reached = path->range.from;

  for (gsize i = 0; i < path->spans.len; i++)
    {
      g_assert_cmpint (path->spans.data[i].range.from, ==, reached);
      reached = path->spans.data[i].range.to;
    }
  g_assert_cmpint (reached, ==, path->range.to);
  if (tree != NULL)
    check_tree (tree);
}

static gboolean
check_event (const FpRawEvent *event, gpointer data)
{
  g_autofree char *fields = fp_raw_event_format_fields (event);

  fp_fuzz_check_text (event->name);
  fp_fuzz_check_text (fields);
  return TRUE;
}

void
fp_fuzz_reader (const guint8 *data, gsize size, const FpInputFormat *format)
{
  if (!is_for_probe (data, size, format))
    return;

  const FpTreeQuery query = { FP_RANGE_ALL, FP_GROUP_THREAD };
  g_auto (FpFuzzFile) file = fp_fuzz_file_new (data, size);
  g_autoptr (FpRecording) recording = load (file.path, NULL);
  g_autoptr (FpProfile) profile
      = recording != NULL ? fp_profile_new_for_query (recording, &query, NULL, NULL) : NULL;

  if (profile == NULL || recording->types.len == 0)
    return;

  const FpCallTree *tree = fp_profile_get_tree (profile);
  g_autoptr (FpMetric) metric = fp_metric_new_for_type (recording, 0);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  check_tree (tree);
  follow_path (recording);

  /* One of the costlier steps for each input keeps a run short. */
  switch (size % 4)
    {
    case 0:
      fp_export_folded (stream, tree, metric, NULL, NULL);
      break;
    case 1:
      fp_export_callgrind (stream, tree, metric, NULL, NULL);
      break;
    case 2:
      fp_export_chrome (stream, recording, &query, NULL, NULL, NULL);
      break;
    default:
      if (fp_events_are_available (recording))
        fp_events_foreach (recording, &(FpEventQuery){ .range = FP_RANGE_ALL }, check_event, NULL,
                           NULL, NULL, NULL);
      else
        fp_event_types_unref (fp_event_types_new (recording, NULL, NULL));
    }
  g_assert_true (g_utf8_validate_len (
      g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)),
      g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream)), NULL));
}
