#include "support/fp-test-recording.h"

#include "export/fp-folded.h"

FpRecording *
fp_test_recording_from_builder (FpBuilder *builder)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FpCapture) capture = fp_builder_finish (builder, &error);

  g_assert_no_error (error);

  g_autoptr (FpFunctions) functions = fp_functions_new (&capture, 1);
  for (FpFrameId id = 0; id < capture->frames.len; id++)
    {
      const FpFrame *frame = &capture->frames.data[id];
      const gboolean is_unnamed = frame->name == FP_NO_NAME;
      g_autofree char *hex
          = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", frame->address - frame->load_bias);
      const FpFunction function = {
        .name = is_unnamed ? hex : fp_capture_get_name (capture, frame->name),
        .binary = frame->binary != FP_NONE ? capture->binaries.data[frame->binary].path : "",
        .is_unnamed = is_unnamed,
      };
      fp_functions_bind (functions, 0, id, &function);
    }
  return fp_recording_new (
      &(FpRecordingParts){ .captures = &capture, .n_captures = 1, .functions = functions });
}

/* "name" or "name!binary". */
static FpStackId
push_name (FpBuilder *builder, FpStackId stack, const char *text)
{
  g_auto (GStrv) parts = g_strsplit (text, "!", 2);
  const FpNameId binary = parts[1] != NULL ? fp_builder_intern (builder, parts[1], -1) : FP_NO_NAME;

  return fp_builder_push_frame (
      builder, stack,
      fp_builder_get_named_frame (builder, fp_builder_intern (builder, parts[0], -1), binary,
                                  FP_NO_NAME));
}

static guint32
get_named_thread (FpBuilder *builder, const char *word)
{
  char *colon;
  const guint32 thread
      = fp_builder_get_thread (builder, 1, g_ascii_strtoll (word + 1, &colon, 10), 0);

  fp_builder_name_thread (builder, thread, fp_builder_intern (builder, colon + 1, -1));
  return thread;
}

FpRecording *
fp_test_recording_from_calls (const char *script)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const FpCapture *capture = fp_builder_get_capture (builder);
  g_auto (GStrv) words = g_strsplit_set (script, " ", -1);
  guint32 thread = script[0] == 'T' ? FP_NONE : get_named_thread (builder, "T1:main");

  for (char **word = words; *word != NULL; word++)
    {
      if (**word == 'T')
        thread = get_named_thread (builder, *word);
      if (**word != '+' && **word != '-')
        continue;

      const FpThread *data = &capture->threads.data[thread];
      const FpStackId stack
          = data->lanes.len > 0 ? FP_COLUMN_LAST (data->lanes.data[0].steps).stack : FP_EMPTY_STACK;
      char *at = strrchr (*word, '@');
      const FpTime time = g_ascii_strtoll (at + 1, NULL, 10);

      *at = '\0';
      fp_builder_count_events (builder, 1, time, time);
      if (**word == '+')
        fp_builder_add_step (builder, thread, 0, time, push_name (builder, stack, *word + 1),
                             FP_STEP_ENTRY);
      else
        fp_builder_add_step (builder, thread, 0, time, capture->stacks.data[stack].parent,
                             FP_STEP_EXIT);
    }
  return fp_test_recording_from_builder (builder);
}

FpRecording *
fp_test_recording_from_folded (const char *folded)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const guint32 thread = get_named_thread (builder, "T1:main");
  const guint16 type = fp_builder_add_type (builder, FP_TYPE_SAMPLES, "Samples", FP_UNIT_COUNT);
  g_auto (GStrv) lines = g_strsplit_set (folded, "\n", -1);

  fp_builder_set_timed (builder, FALSE);
  for (char **line = lines; *line != NULL; line++)
    {
      char *space = strrchr (*line, ' ');

      if (space == NULL)
        continue;
      *space = '\0';

      FpSample sample = { g_ascii_strtoll (space + 1, NULL, 10), FP_EMPTY_STACK, type, FP_NO_TYPE };
      g_auto (GStrv) names = g_strsplit_set (*line, ";", -1);
      for (char **name = names; *name != NULL; name++)
        sample.stack = push_name (builder, sample.stack, *name);
      fp_builder_add_sample (builder, thread, 0, &sample);
    }
  return fp_test_recording_from_builder (builder);
}

FpCallTree *
fp_test_tree (FpRecording *recording, FpGrouping grouping)
{
  g_autoptr (GError) error = NULL;
  FpCallTree *tree
      = fp_aggregate (recording, &(FpTreeQuery){ FP_RANGE_ALL, grouping }, NULL, &error);

  g_assert_no_error (error);
  return tree;
}

FpNodeId
fp_test_find_node (const FpCallTree *tree, const char *stack)
{
  const FpNode *nodes = fp_call_tree_get_nodes (tree);
  g_auto (GStrv) names = g_strsplit_set (stack, ";", -1);
  FpNodeId node = FP_ROOT_NODE;

  for (char **name = names; *name != NULL; name++)
    {
      node = nodes[node].first_child;
      while (node != FP_NONE && !g_str_equal (fp_call_tree_get_name (tree, node), *name))
        node = nodes[node].next_sibling;
      if (node == FP_NONE)
        g_error ("No “%s” in the stack %s", *name, stack);
    }
  return node;
}

char *
fp_test_fold (const FpCallTree *tree, const char *type)
{
  const FpRecording *recording = fp_call_tree_get_recording (tree);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (fp_recording_find_type (recording, type), !=, FP_NONE);

  g_autoptr (FpMetric) metric
      = fp_metric_new_for_type (recording, fp_recording_find_type (recording, type));
  fp_export_folded (stream, tree, metric, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_data (G_MEMORY_OUTPUT_STREAM (stream));
}

char *
fp_test_source_path (const char *relative)
{
  g_assert_nonnull (g_getenv ("FP_SOURCE_ROOT"));
  return g_build_filename (g_getenv ("FP_SOURCE_ROOT"), relative, NULL);
}
