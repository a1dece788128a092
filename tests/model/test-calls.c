/* Entries and exits that do not nest, and the addresses in them. */
#include "support/fp-test-recording.h"

/* Function 'a' is at 0xa000 and so on; 'm', for main, is at 0x1000. */
static guint64
get_address (char function)
{
  return function == 'm' ? 0x1000 : (guint64)g_ascii_xdigit_value (function) << 12;
}

/* Whether play() hands its events to fp_builder_add_calls(). */
static gboolean is_queueing;

/* One word for each 10 ns: "+a" enters a and "-a" leaves it; "+am" does so from a call site in m;
 * "+a*b" is inlined, and so has b's call site from m; "-" names no function; "!" is a loss. */
static void
play (FpBuilder *builder, guint32 thread, FpTime time, const char *script)
{
  g_auto (GStrv) words = g_strsplit (script, " ", -1);

  for (char **word = words; *word != NULL; word++, time += 10)
    {
      const char *w = *word;
      FpCallEvent event = { time };

      fp_builder_count_events (builder, 1, time, time);
      if (w[0] == '!')
        {
          fp_builder_add_loss (builder, &(FpLoss){ { time, time }, 2, FP_NONE });
          continue;
        }
      if (w[1] != '\0')
        event.address = get_address (w[1]);
      if (w[1] != '\0' && w[2] == '*')
        event.call_site = get_address ('m') + (get_address (w[3]) >> 8);
      else if (w[1] != '\0' && w[2] != '\0')
        event.call_site = get_address (w[2]) + (event.address >> 8);
      if (is_queueing)
        fp_builder_add_calls (builder, thread,
                              &(FpBareCall){ 0, event.address, event.call_site, w[0] == '+' }, 1,
                              time);
      else
        (w[0] == '+' ? fp_builder_enter : fp_builder_exit) (builder, thread, &event);
    }
}

static FpRecording *
record (const char *script)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  play (builder, fp_builder_get_thread (builder, 1, 1, 0), 0, script);
  return fp_test_recording_from_builder (builder);
}

/* "m 10,m;a 5" */
static void
assert_query (FpRecording *recording,
              const FpTreeQuery *query,
              const char *type,
              const char *expected)
{
  g_autoptr (FpCallTree) tree = fp_aggregate (recording, query, NULL, NULL);
  g_autofree char *folded = fp_test_fold (tree, type);
  g_autoptr (GString) text = g_string_new (g_strdelimit (g_strchomp (folded), "\n", ','));

  g_string_replace (text, "0x1000", "m", 0);
  for (const char *name = "abcdef"; *name != '\0'; name++)
    {
      g_autofree char *hex = g_strdup_printf ("0x%c000", *name);
      g_string_replace (text, hex, (char[]){ *name, '\0' }, 0);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_stacks (FpRecording *recording, const char *type, const char *expected)
{
  assert_query (recording, &(FpTreeQuery){ FP_RANGE_ALL }, type, expected);
}

typedef struct
{
  const char *name;
  const char *script;
  const char *time;
  const char *calls;
  const char *warning;
} Case;

static const Case cases[] = {
  { "nested", "+m +am -am +am -am -m", "m 30,m;a 20", "m 1,m;a 2" },
  { "recursion", "+m +am +aa +aa -aa -aa -am -m", "m 20,m;a 20,m;a;a 20,m;a;a;a 10",
    "m 1,m;a 1,m;a;a 1,m;a;a;a 1" },
  { "fast", "+m +a - +b - -", "m 30,m;a 10,m;b 10", "m 1,m;a 1,m;b 1" },
  { "ends-inside", "+m +am +ba -ba", "m 10,m;a 10,m;a;b 10", "m 1,m;a 1,m;a;b 1" },
  { "starts-inside", "+b -b -a +c -c -m", "m 20,m;a 10,m;a;b 10,m;c 10", "m;a;b 1,m;c 1",
    "2 calls have no entry" },
  { "fast-starts-inside", "- +a -", "a 10", "a 1", "1 function exit matches no call" },
  { "stray-exit", "+m +a -f -a -m", "m 20,m;a 20", "m 1,m;a 1", "1 function exit matches no call" },
  { "longjmp-then-exit", "+m +a +b +c -a +d -d -m", "m 30,m;a 10,m;a;b 10,m;a;b;c 10,m;d 10",
    "m 1,m;a 1,m;a;b 1,m;a;b;c 1,m;d 1", "2 calls have no exit" },
  { "longjmp-in-loop", "+m +am +ba +am +ba +cm -cm -m", "m 20,m;a 20,m;a;b 20,m;c 10",
    "m 1,m;a 2,m;a;b 2,m;c 1", "4 calls have no exit" },
  { "longjmp-from-callee", "+m +am +am +am -am -m", "m 20,m;a 30", "m 1,m;a 3",
    "2 calls have no exit" },
  { "inlined", "+m +am +b*a +ca -ca -b -am -m", "m 20,m;a 20,m;a;b 20,m;a;b;c 10",
    "m 1,m;a 1,m;a;b 1,m;a;b;c 1" },
  /* Code with no instrumentation that lies just after m calls b back. */
  { "callback", "+m +am +bm -bm +bm -bm -am -m", "m 20,m;a 30,m;a;b 20", "m 1,m;a 1,m;a;b 2" },
  { "callback-in-callback", "+m +am +bm +ab +bm +cb -cb -bm -ab +db -db -bm -am -m",
    "m 20,m;a 20,m;a;b 30,m;a;b;a 20,m;a;b;a;b 20,m;a;b;a;b;c 10,m;a;b;d 10",
    "m 1,m;a 1,m;a;b 1,m;a;b;a 1,m;a;b;a;b 1,m;a;b;a;b;c 1,m;a;b;d 1" },
  { "callbacks-side-by-side", "+m +am +bm +cb +db -db -cb +eb +fb -fb -eb -bm -am -m",
    "m 20,m;a 20,m;a;b 30,m;a;b;c 20,m;a;b;c;d 10,m;a;b;e 20,m;a;b;e;f 10",
    "m 1,m;a 1,m;a;b 1,m;a;b;c 1,m;a;b;c;d 1,m;a;b;e 1,m;a;b;e;f 1" },
  { "lost-exit", "+m +a ! +a -a -m", "m 20,m;a 30", "m 1,m;a 2", "1 call has no exit" },
  { "lost-entry-of-known-caller", "+m +am +ba -ba -am +cm ! +ba -ba -am -m",
    "m 30,m;a 30,m;a;b 20,m;c 20", "m 1,m;a 1,m;a;b 2,m;c 1", "1 call has no entry" },
  { "lost-entry-of-new-caller", "+m ! +ba -ba -am -m", "m 30,m;a 10,m;a;b 10", "m 1,m;a;b 1",
    "1 call has no entry" },
  { "recursion-after-loss", "+m +am ! +aa -aa -am -m", "m 20,m;a 30,m;a;a 10", "m 1,m;a 1,m;a;a 1",
    "discarded 2 events" },
};

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (FpRecording) recording = record (test->script);
  gboolean has_warning = FALSE;

  assert_stacks (recording, FP_TYPE_TIME, test->time);
  assert_stacks (recording, FP_TYPE_CALLS, test->calls);
  if (test->warning == NULL)
    {
      g_assert_cmpuint (recording->warnings->len, ==, 0);
      return;
    }
  for (guint i = 0; i < recording->warnings->len; i++)
    has_warning |= strstr (recording->warnings->pdata[i], test->warning) != NULL;
  g_assert_true (has_warning);
}

static void
test_queued_case (gconstpointer data)
{
  is_queueing = TRUE;
  test_case (data);
  is_queueing = FALSE;
}

/* The full replay is the reference, since the cases hold it to the values of their construction. */
static void
test_costs_only (gconstpointer data)
{
  g_autoptr (FpRecording) recording = record (((const Case *)data)->script);
  static const char *const types[] = { FP_TYPE_TIME, FP_TYPE_CALLS };

  for (FpTime from = 0; from <= recording->range.to; from += 5)
    for (FpTime to = from + 5; to <= recording->range.to + 5; to += 5)
      {
        g_autoptr (FpCallTree) full
            = fp_aggregate (recording, &(FpTreeQuery){ { from, to } }, NULL, NULL);
        g_autoptr (FpCallTree) quick = fp_aggregate (
            recording, &(FpTreeQuery){ { from, to }, .costs_only = TRUE }, NULL, NULL);

        g_assert_cmpuint (fp_call_tree_get_n_nodes (quick), ==, fp_call_tree_get_n_nodes (full));
        for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
          {
            g_autofree char *expected = fp_test_fold (full, types[i]);
            g_autofree char *actual = fp_test_fold (quick, types[i]);

            g_assert_cmpstr (actual, ==, expected);
          }
      }
}

/* Enough calls to be built in parallel, with a new call and a longjmp in the midst of them. */
static void
test_threads_at_once (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  is_queueing = TRUE;
  for (FpTime round = 0; round <= 10000; round++)
    for (gint64 tid = 1; tid <= 3; tid++)
      play (builder, fp_builder_get_thread (builder, 1, tid, 0), 40 * round,
            round == 0            ? "+m +am -am +cm"
            : round == 10000      ? "-cm -m"
            : round == 3000 * tid ? "+ac +da +ed -ac"
                                  : "+ac +ba -ba -ac");
  is_queueing = FALSE;

  /* Each thread has 9,998 plain rounds. */
  g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
  assert_stacks (recording, FP_TYPE_CALLS,
                 "m 3,m;a 3,m;c 3,m;c;a 29997,m;c;a;b 29994,m;c;a;d 3,m;c;a;d;e 3");
  assert_stacks (recording, FP_TYPE_TIME,
                 "m 90,m;a 30,m;c 300000,m;c;a 599910,m;c;a;b 299940,m;c;a;d 30,m;c;a;d;e 30");
}

/* Mostly calls that nest, among longjmps, callbacks, losses and exits with no entry. */
static GStrv
invent_events (GRand *random)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GString) open = g_string_new ("mab");

  for (guint i = 0; i < 1500; i++)
    {
      const int dice = g_rand_int_range (random, 0, 200);
      const char callee = (char)g_rand_int_range (random, 'a', 'g');
      const char top = open->str[open->len - 1];

      if (dice < 3)
        g_strv_builder_add (words, "!");
      if (dice < 6 && dice % 2 == 0)
        g_string_append_c (open, callee);
      else if (dice < 6)
        g_string_truncate (open, MAX (open->len - 1, 1));
      else if (open->len == 1 || (dice < 100 && open->len < 7))
        {
          g_strv_builder_add (words, (char[]){ '+', callee, dice < 9 ? 'm' : top, '\0' });
          g_string_append_c (open, callee);
        }
      else
        {
          g_strv_builder_add (words, (char[]){ '-', top, open->str[open->len - 2], '\0' });
          g_string_truncate (open, open->len - 1);
        }
    }
  return g_strv_builder_end (words);
}

static FpRecording *
record_range (GStrv words, FpRange range)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  fp_builder_keep_only (builder, range);
  for (FpTime i = 0; words[i] != NULL; i++)
    {
      play (builder, fp_builder_get_thread (builder, 1, 1, 0), 10 * i, words[i]);
      fp_builder_trim_calls (builder);
    }
  return fp_test_recording_from_builder (builder);
}

static void
test_loaded_range (void)
{
  static const char *const types[] = { FP_TYPE_TIME, FP_TYPE_CALLS };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 30; round++)
    {
      g_auto (GStrv) words = invent_events (random);
      g_autoptr (FpRecording) whole = record_range (words, FP_RANGE_ALL);

      for (guint i = 0; i < 10; i++)
        {
          const FpTime from = (FpTime)5 * g_rand_int_range (random, 0, 2800);
          const FpRange range
              = { from, from + (FpTime)5 * g_rand_int_range (random, 1, 1 << i << 1) };
          g_autoptr (FpRecording) part = record_range (words, range);
          g_autoptr (FpCallTree) loaded = fp_test_tree (part, FP_GROUP_NONE);
          g_autoptr (FpCallTree) selected
              = fp_aggregate (whole, &(FpTreeQuery){ range }, NULL, NULL);

          for (gsize type = 0; type < G_N_ELEMENTS (types); type++)
            {
              g_autofree char *expected = fp_test_fold (selected, types[type]);
              g_autofree char *actual = fp_test_fold (loaded, types[type]);

              g_assert_cmpstr (actual, ==, expected);
            }
        }
    }
}

static void
test_trimming_bounds_memory (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const guint32 thread = fp_builder_get_thread (builder, 1, 1, 0);

  fp_builder_keep_only (builder, (FpRange){ 200000, 200400 });
  play (builder, thread, 0, "+m !");
  for (FpTime round = 1; round < 10000; round++)
    {
      play (builder, thread, 40 * round, "+am +ba -ba -am");
      fp_builder_trim_calls (builder);
      g_assert_cmpuint (fp_builder_get_capture (builder)->threads.data[0].lanes.data[0].steps.len,
                        <, 200);
    }

  g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
  assert_stacks (recording, FP_TYPE_TIME, "m 100,m;a 200,m;a;b 100");
}

typedef struct
{
  const char *name;
  const char *parent; /* from time 0 */
  const char *child;  /* from time 65 */
  const char *time;   /* of the child */
  const char *calls;
} ForkCase;

static const ForkCase fork_cases[] = {
  { "parent-waits", "+m +am +ba", "+cb -cb +cb", "m;a;b 10,m;a;b;c 10", "m;a;b;c 2" },
  { "parent-goes-on", "+m +dm +bd -bd -dm +am +ba -ba -am +em +fe -fe", "+cb -cb", "m;a;b;c 10",
    "m;a;b;c 1" },
  { "parent-has-returned", "+m +am +ba -ba -am +em -em +em", "+cb -cb", "m;a;b;c 10", "m;a;b;c 1" },
  { "child-returns", "+m +am +ba", "-ba +ca -ca -am -m", "m 10,m;a 20,m;a;c 10", "m;a;c 1" },
  { "child-is-inlined", "+m +am -am +dm", "+c*a -c", "m;a;c 10", "m;a;c 1" },
  { "same-program-again", "+ma +am -am", "+ma +bm -bm -m", "m 20,m;b 10", "m 1,m;b 1" },
};

static void
assert_child (FpRecording *recording, const char *time, const char *calls)
{
  const FpTreeQuery query = { FP_RANGE_ALL, .threads = &(FpThreadId){ 1 }, .n_threads = 1 };

  assert_query (recording, &query, FP_TYPE_TIME, time);
  assert_query (recording, &query, FP_TYPE_CALLS, calls);
}

static void
test_fork (gconstpointer data)
{
  const ForkCase *test = data;

  for (is_queueing = FALSE; is_queueing <= TRUE; is_queueing++)
    {
      FpBuilder *builder = fp_builder_new ("test", NULL);

      play (builder, fp_builder_get_thread (builder, 1, 1, 0), 0, test->parent);
      play (builder, fp_builder_get_thread (builder, 2, 2, 65), 65, test->child);

      g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
      assert_child (recording, test->time, test->calls);
      g_assert_cmpuint (recording->warnings->len, ==, 0);
    }
  is_queueing = FALSE;
}

/* With no call sites, only the kernel's word can tell. A new thread inherits nothing. */
static void
test_fork_in_kernel_trace (void)
{
  for (gint64 pid = 1; pid <= 2; pid++)
    {
      FpBuilder *builder = fp_builder_new ("test", NULL);
      const guint32 parent = fp_builder_get_thread (builder, 1, 1, 0);

      play (builder, parent, 0, "+m +a");

      const guint32 child = fp_builder_start_thread (builder, pid, 2, parent, 15);
      play (builder, parent, 20, "- +b");
      play (builder, child, 40, "+c -");

      g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
      assert_child (recording, pid == 2 ? "m;a 25,m;a;c 10" : "c 10", pid == 2 ? "m;a;c 1" : "c 1");
    }
}

static void
test_uncounted_in_range (void)
{
  g_autoptr (FpRecording) recording = record ("+a +b -b -a -m");
  g_autoptr (FpCallTree) tree = fp_aggregate (recording, &(FpTreeQuery){ { 12, 18 } }, NULL, NULL);
  g_autofree char *calls = fp_test_fold (tree, FP_TYPE_CALLS);

  g_assert_cmpstr (calls, ==, "0x1000;0xa000 1\n0x1000;0xa000;0xb000 1\n");
}

static void
dump (FpBuilder *builder, guint32 process, const char *path, guint64 base, FpTime time)
{
  fp_builder_begin_mapping_dump (builder, process, time);
  fp_builder_map (builder, process, &(FpMapping){ path, base, 0x2000, FALSE }, time + 1);
  fp_builder_end_mapping_dump (builder, process, time + 2);
}

static char *
list_root_binaries (FpRecording *recording)
{
  const FpCapture *capture = recording->hosts.data[0].capture;
  GString *list = g_string_new (NULL);

  for (gsize i = 1; i < capture->stacks.len; i++)
    if (capture->stacks.data[i].depth == 1)
      {
        const guint32 binary = capture->frames.data[capture->stacks.data[i].frame].binary;
        g_string_append_printf (list, "%s ",
                                binary != FP_NONE ? capture->binaries.data[binary].path : "?");
      }
  return g_string_free (list, FALSE);
}

static void
test_mappings (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const guint32 thread = fp_builder_get_thread (builder, 1, 1, 0);

  play (builder, thread, 0, "+a -a +f -f");
  dump (builder, 0, "late-dump", 0xa000, 50);
  fp_builder_map (builder, 0, &(FpMapping){ "first", 0xc000, 0x100, TRUE }, 60);
  play (builder, thread, 70, "+c -c");
  fp_builder_unmap (builder, 0, 0xc000, 90);
  play (builder, thread, 100, "+c -c"); /* a constructor runs before its library is announced */
  fp_builder_map (builder, 0, &(FpMapping){ "second", 0xc000, 0x100, TRUE }, 120);
  play (builder, fp_builder_start_thread (builder, 2, 2, thread, 130), 140, "+b -b");

  g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
  g_autofree char *binaries = list_root_binaries (recording);
  g_assert_cmpstr (binaries, ==, "late-dump ? first second late-dump ");
}

static void
test_parts_of_files (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const guint32 thread = fp_builder_get_thread (builder, 1, 1, 0);

  fp_builder_map (builder, 0,
                  &(FpMapping){ "tool", 0x7000, 0x1000, .is_part = TRUE, .file_offset = 0x2000 },
                  10);
  fp_builder_start_thread (builder, 2, 2, thread, 20);
  g_assert_cmphex (fp_builder_locate (builder, 1, 0x7123, 30).file_offset, ==, 0x2123);
  g_assert_cmpuint (fp_builder_locate (builder, 1, 0x8000, 30).binary, ==, FP_NONE);

  const FpFrameId outer = fp_builder_get_address_frame (builder, 1, 0x7123, FALSE, 30);
  const FpFrameId inner
      = fp_builder_get_inlined_frame (builder, outer, fp_builder_intern (builder, "inlined", -1));
  g_autoptr (FpCapture) capture = fp_builder_finish (builder, NULL);
  const FpFrame *frames = capture->frames.data;

  g_assert_cmphex (frames[outer].address, ==, 0x7123);
  g_assert_cmphex (frames[outer].file_offset, ==, 0x2123);
  g_assert_cmpstr (capture->binaries.data[frames[outer].binary].path, ==, "tool");
  g_assert_cmpstr (capture->binaries.data[frames[inner].binary].path, ==, "tool");
}

static void
test_exec_seen_by_dump (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const guint32 thread = fp_builder_get_thread (builder, 1, 1, 0);

  dump (builder, 0, "shell", 0xa000, 0);
  play (builder, thread, 10, "+a");
  dump (builder, 0, "shell", 0xa000, 20);
  dump (builder, 0, "tool", 0xa000, 40);
  play (builder, thread, 50, "+a -a");

  g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
  g_autofree char *binaries = list_root_binaries (recording);
  g_assert_cmpstr (binaries, ==, "shell tool ");
  assert_stacks (recording, FP_TYPE_TIME, "a 40");
}

static void
test_counters (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const guint32 thread = fp_builder_get_thread (builder, 1, 1, 0);
  const guint16 type = fp_builder_add_type (builder, "cycles", NULL, FP_UNIT_COUNT);

  fp_builder_add_counter_type (builder, type);
  fp_builder_count_events (builder, 4, 0, 30);
  fp_builder_enter (builder, thread, &(FpCallEvent){ 0, 0x1000, 0, (gint64[]){ 1000 } });
  fp_builder_enter (builder, thread, &(FpCallEvent){ 10, 0xa000, 0, (gint64[]){ 1005 } });
  fp_builder_exit (builder, thread, &(FpCallEvent){ 20, 0xa000, 0, (gint64[]){ 1705 } });
  fp_builder_exit (builder, thread, &(FpCallEvent){ 30, 0x1000, 0, (gint64[]){ 1711 } });

  g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
  assert_stacks (recording, "cycles", "m 11,m;a 700");
}

/* In every 10 ns, "a" runs from 0 to 7 and its callee "b" from 2 to 5. There are enough of these
 * for many blocks, which the ranges after the first find already summed. */
static void
test_long_ranges (void)
{
  static const FpRange periods[]
      = { { 1, 9000 }, { 1, 9000 }, { 1023, 3073 }, { 1024, 2048 }, { 5, 6 } };
  g_autoptr (GString) script = g_string_new (NULL);

  for (int i = 0; i < 100000; i += 10)
    g_string_append_printf (script, "%s+a@%d +b@%d -@%d -@%d", i > 0 ? " " : "", i, i + 2, i + 5,
                            i + 7);

  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (script->str);
  for (gsize i = 0; i < G_N_ELEMENTS (periods); i++)
    {
      /* It begins in "b", so each function has one call more than there are periods. */
      const FpRange range = { periods[i].from * 10 + 3, periods[i].to * 10 + 3 };
      const int n = (int)(periods[i].to - periods[i].from);
      g_autoptr (FpCallTree) tree
          = fp_aggregate (recording, &(FpTreeQuery){ range, .costs_only = TRUE }, NULL, NULL);
      g_autofree char *times = fp_test_fold (tree, FP_TYPE_TIME);
      g_autofree char *calls = fp_test_fold (tree, FP_TYPE_CALLS);
      g_autofree char *expected_times = g_strdup_printf ("a %d\na;b %d\n", 4 * n, 3 * n);
      g_autofree char *expected_calls = g_strdup_printf ("a %d\na;b %d\n", n + 1, n + 1);

      g_assert_cmpstr (times, ==, expected_times);
      g_assert_cmpstr (calls, ==, expected_calls);
    }
}

static void
test_depth_limit (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const FpFrameId frame = fp_builder_get_address_frame (builder, FP_NONE, 1, FALSE, 0);
  g_autoptr (GError) error = NULL;
  FpStackId stack = FP_EMPTY_STACK;

  for (int i = 0; i < FP_MAX_STACK_DEPTH; i++)
    stack = fp_builder_push_frame (builder, stack, frame);
  g_assert_false (fp_builder_has_failed (builder));
  fp_builder_push_frame (builder, stack, frame);
  g_assert_null (fp_builder_finish (builder, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_LIMIT);
}

/* So many that a repair whose cost follows the depth would outlast any timeout. */
#define MANY 400000

static void
repeat (FpBuilder *builder, const char *script, guint count)
{
  for (guint i = 0; i < count; i++)
    play (builder, fp_builder_get_thread (builder, 1, 1, 0), 0, script);
}

static void
assert_depth (FpBuilder *builder, guint32 depth, const char *warning)
{
  g_autoptr (FpCapture) capture = fp_builder_finish (builder, NULL);
  g_autoptr (GString) warnings = g_string_new (NULL);

  for (guint i = 0; i < capture->warnings->len; i++)
    g_string_append (warnings, capture->warnings->pdata[i]);
  g_assert_cmpuint (capture->threads.data[0].lanes.data[0].max_depth, ==, depth);
  if (!g_pattern_match_simple (warning, warnings->str))
    g_assert_cmpstr (warnings->str, ==, warning);
}

static void
test_deep_stray_exits (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  /* f is open at first, so what was learnt of that stack must not outlive it. */
  repeat (builder, "+m +f", 1);
  repeat (builder, "+a", 100);
  repeat (builder, "-e -f +b", 1);
  repeat (builder, "+a", MANY);
  repeat (builder, "+c -f -c", MANY - 1);
  repeat (builder, "-b", 1);
  assert_depth (builder, MANY + 3, "400*100 calls have no exit*400*000 function exits match no*");
}

static void
test_deep_callbacks (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  repeat (builder, "+m +am", 1);
  repeat (builder, "+bm +ab", MANY);
  repeat (builder, "-a -b", MANY);
  repeat (builder, "-am", 1);
  assert_depth (builder, 2 * MANY + 2, "");
}

/* As when an interpreter with no instrumentation calls every function. */
static void
test_deep_from_one_site (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  const guint32 thread = fp_builder_get_thread (builder, 1, 1, 0);

  for (guint i = 0; i < MANY; i++)
    fp_builder_enter (builder, thread, &(FpCallEvent){ 0, 0x1000 + 16 * i, 0x10 });
  assert_depth (builder, MANY, "");
}

/* c was last seen far down, but its call site is not in the caller that it had there. */
static void
test_deep_after_loss (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  repeat (builder, "+m", 1);
  repeat (builder, "+a", 5000);
  repeat (builder, "+cf -m +m", 1);
  repeat (builder, "+b", 5000);
  repeat (builder, "!", 1);
  repeat (builder, "+cf -c", MANY);
  assert_depth (builder, 5002, "*");
}

static gpointer
make_quick_summary (const FpRecording *recording)
{
  return g_strdup ("quick");
}

static gpointer
ask_for_quick_summary (gpointer recording)
{
  static const FpSummaryKind kind = { make_quick_summary, g_free };

  return fp_recording_get_summary (recording, &kind);
}

/* It ends only after another thread has got a summary of another kind. */
static gpointer
make_slow_summary (const FpRecording *recording)
{
  return g_strdup (
      g_thread_join (g_thread_new ("other", ask_for_quick_summary, (gpointer)recording)));
}

static void
test_summaries_do_not_wait_for_each_other (void)
{
  static const FpSummaryKind kind = { make_slow_summary, g_free };
  g_autoptr (FpRecording) recording = fp_test_recording_from_calls ("+main@0 -@10");
  const char *summary = fp_recording_get_summary (recording, &kind);

  g_assert_cmpstr (summary, ==, "quick");
  g_assert_true (fp_recording_get_summary (recording, &kind) == summary);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/calls/", cases[i].name, NULL);
      g_autofree char *queued = g_strconcat ("/calls/queued/", cases[i].name, NULL);
      g_autofree char *costs_only = g_strconcat ("/calls/costs-only/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
      g_test_add_data_func (queued, &cases[i], test_queued_case);
      g_test_add_data_func (costs_only, &cases[i], test_costs_only);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (fork_cases); i++)
    {
      g_autofree char *path = g_strconcat ("/calls/fork/", fork_cases[i].name, NULL);

      g_test_add_data_func (path, &fork_cases[i], test_fork);
    }
  g_test_add_func ("/calls/fork/in-kernel-trace", test_fork_in_kernel_trace);
  g_test_add_func ("/calls/loaded-range", test_loaded_range);
  g_test_add_func ("/calls/trimming-bounds-memory", test_trimming_bounds_memory);
  g_test_add_func ("/calls/uncounted-in-range", test_uncounted_in_range);
  g_test_add_func ("/calls/threads-at-once", test_threads_at_once);
  g_test_add_func ("/calls/mappings", test_mappings);
  g_test_add_func ("/calls/long-ranges", test_long_ranges);
  g_test_add_func ("/calls/parts-of-files", test_parts_of_files);
  g_test_add_func ("/calls/exec-seen-by-dump", test_exec_seen_by_dump);
  g_test_add_func ("/calls/counters", test_counters);
  g_test_add_func ("/calls/depth-limit", test_depth_limit);
  g_test_add_func ("/calls/deep/stray-exits", test_deep_stray_exits);
  g_test_add_func ("/calls/deep/callbacks", test_deep_callbacks);
  g_test_add_func ("/calls/deep/from-one-site", test_deep_from_one_site);
  g_test_add_func ("/calls/deep/after-loss", test_deep_after_loss);
  g_test_add_func ("/calls/summaries", test_summaries_do_not_wait_for_each_other);
  return g_test_run ();
}
