/* What a Chrome trace gives that only the timeline shows. */
#include "load/fp-load.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* `events` has apostrophes for quotes. */
static FpRecording *
load_with (const char *events, FpReadOptions read)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = g_strdelimit (g_strdup (events), "'", '"');
  g_autofree char *path = NULL;

  close (g_file_open_tmp (NULL, &path, NULL));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));

  FpRecording *recording = fp_load (
      &(FpLoadOptions){ (const char *[]){ path, NULL }, .read = read }, NULL, NULL, &error);
  g_unlink (path);
  g_assert_no_error (error);
  return recording;
}

static FpRecording *
load (const char *events)
{
  return load_with (events, (FpReadOptions){ 0 });
}

static void
test_flows_of_a_loaded_range (void)
{
  /* In microseconds: before, into, across, inside, out of and after the range from 30 to 60. */
  static const int ends[][2]
      = { { 0, 10 }, { 20, 40 }, { 21, 70 }, { 41, 50 }, { 51, 80 }, { 81, 90 } };
  g_autoptr (GString) events
      = g_string_new ("{'ph':'X','name':'a','pid':1,'tid':1,'ts':0,'dur':100}\n");

  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    g_string_append_printf (events,
                            "{'ph':'s','pid':1,'tid':1,'ts':%d,'id':%u}\n"
                            "{'ph':'f','pid':1,'tid':2,'ts':%d,'id':%u}\n",
                            ends[i][0], i + 1, ends[i][1], i + 1);

  g_autoptr (FpRecording) recording
      = load_with (events->str, (FpReadOptions){ .from = { FP_BOUND_FROM_START, 30000 },
                                                 .to = { FP_BOUND_FROM_START, 60000 } });
  g_autoptr (GString) kept = g_string_new (NULL);
  const FpCapture *capture = recording->hosts.data[0].capture;

  for (gsize i = 0; i < capture->flows.len; i++)
    g_string_append_printf (kept, "%d>%d ", (int)(capture->flows.data[i].range.from / 1000),
                            (int)(capture->flows.data[i].range.to / 1000));
  g_assert_cmpstr (kept->str, ==, "20>40 41>50 21>70 51>80 ");
}

static void
test_flow_ids (void)
{
  static const struct
  {
    const char *in_first;
    const char *in_second;
    const char *arrows;
  } rows[] = {
    { "'id2':{'local':1}", "'id2':{'local':1}", "11>12 21>22 " },
    { "'id':1,'scope':'a'", "'id':1,'scope':'b'", "11>12 21>22 " },
    { "'id':1,'cat':'a'", "'id':1,'cat':'b'", "11>12 21>22 " },
    { "'id2':{'global':1}", "'id2':{'global':1}", "21>12 " },
    { "'id':1", "'id':1", "21>12 " },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autofree char *events = g_strdup_printf (
          "{'ph':'s','pid':1,'tid':11,'ts':1,%s}\n{'ph':'s','pid':2,'tid':21,'ts':2,%s}\n"
          "{'ph':'f','pid':1,'tid':12,'ts':3,%s}\n{'ph':'f','pid':2,'tid':22,'ts':4,%s}\n",
          rows[i].in_first, rows[i].in_second, rows[i].in_first, rows[i].in_second);
      g_autoptr (FpRecording) recording = load (events);
      g_autoptr (GString) arrows = g_string_new (NULL);
      const FpCapture *capture = recording->hosts.data[0].capture;

      for (gsize j = 0; j < capture->flows.len; j++)
        g_string_append_printf (arrows, "%d>%d ",
                                (int)capture->threads.data[capture->flows.data[j].from_thread].tid,
                                (int)capture->threads.data[capture->flows.data[j].to_thread].tid);
      g_assert_cmpstr (arrows->str, ==, rows[i].arrows);
    }
}

static void
test_args_of_both_ends (void)
{
  g_autoptr (FpRecording) recording
      = load ("[{'ph':'B','name':'a','ts':1,'args':{'x':NaN}},{'ph':'E','ts':2,'args':{'y':2}}]");
  const FpCapture *capture = recording->hosts.data[0].capture;
  const FpThread *thread = &capture->threads.data[0];

  g_assert_cmpstr (
      fp_capture_find_args (capture, thread, 1000, thread->lanes.data[0].steps.data[0].stack), ==,
      "{\"x\":NaN,\"y\":2}");
}

static void
test_counters_skip_what_is_not_finite (void)
{
  g_autoptr (FpRecording) recording
      = load ("[{'ph':'C','name':'c','ts':1,'args':{'a':nan,'b':-Infinity,'c':1.#INF,'d':'2.5'}}]");
  const FpCapture *capture = recording->hosts.data[0].capture;

  g_assert_cmpuint (capture->gauges.len, ==, 1);
  g_assert_cmpstr (fp_capture_get_name (capture, capture->gauges.data[0].name), ==, "c: d");
  g_assert_cmpfloat (capture->gauges.data[0].values.data[0], ==, 2.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chrome/flow-ids", test_flow_ids);
  g_test_add_func ("/chrome/flows-of-a-loaded-range", test_flows_of_a_loaded_range);
  g_test_add_func ("/chrome/args-of-both-ends", test_args_of_both_ends);
  g_test_add_func ("/chrome/counters-not-finite", test_counters_skip_what_is_not_finite);
  return g_test_run ();
}
