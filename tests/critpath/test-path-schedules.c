/* Schedules that no program would make: random wake-ups, many at one time, and long chains.
 * Whatever the path is, it covers its range with states that its threads were really in. */
#include "critpath/fp-path-summary.h"
#include "fp-test-schedule.h"

#define N_TICKS 400
#define MAX_THREADS 12
#define N_SEEDS 300
#define CHAIN_LENGTH 100000

typedef struct
{
  FpState state;
  FpStackId stack;
  FpState states[N_TICKS]; /* as a path names them; a wait is only FP_STATE_BLOCKED */
} Actor;

typedef struct
{
  GRand *random;
  FpBuilder *builder;
  FpTime now;
  guint32 n_actors;
  Actor actors[MAX_THREADS];
} Simulation;

static guint32
pick (Simulation *simulation, guint32 n)
{
  return g_rand_int_range (simulation->random, 0, (gint32)n);
}

static void
enter (Simulation *simulation, guint32 thread, FpState state)
{
  simulation->actors[thread].state = state;
  fp_test_add_state (simulation->builder, thread, simulation->now, state, FP_NONE);
}

static void
wake (Simulation *simulation, guint32 thread, FpState cause, guint32 waker)
{
  if (simulation->actors[thread].state != FP_STATE_BLOCKED)
    return;
  fp_test_end_wait (simulation->builder, thread, cause,
                    (FpWakeup){ simulation->now, waker, FP_NONE });
  enter (simulation, thread, FP_STATE_PREEMPTED);
}

static void
spawn (Simulation *simulation, guint32 creator)
{
  if (simulation->n_actors == MAX_THREADS)
    return;

  const guint32 thread
      = fp_test_add_thread (simulation->builder, "actor", creator, simulation->now);
  simulation->actors[thread].stack = FP_EMPTY_STACK;
  simulation->n_actors++;
  enter (simulation, thread, FP_STATE_PREEMPTED);
}

static void
call_or_return (Simulation *simulation, guint32 thread)
{
  FpBuilder *builder = simulation->builder;
  Actor *actor = &simulation->actors[thread];
  const gboolean returns = actor->stack != FP_EMPTY_STACK && pick (simulation, 2) == 0;
  const FpNameId name = fp_builder_intern (builder, pick (simulation, 2) == 0 ? "f" : "g", -1);

  actor->stack = returns ? fp_builder_get_capture (builder)->stacks.data[actor->stack].parent
                         : fp_builder_push_frame (
                             builder, actor->stack,
                             fp_builder_get_named_frame (builder, name, FP_NO_NAME, FP_NO_NAME));
  fp_builder_add_step (builder, thread, 0, simulation->now, actor->stack,
                       returns ? FP_STEP_EXIT : FP_STEP_ENTRY);
}

static void
act (Simulation *simulation, guint32 thread)
{
  static const FpState devices[]
      = { FP_STATE_WAIT_TIMER, FP_STATE_WAIT_BLOCK_DEVICE, FP_STATE_BLOCKED };
  const FpState state = simulation->actors[thread].state;
  const guint32 dice = pick (simulation, 200);

  if (state == FP_STATE_PREEMPTED)
    enter (simulation, thread, FP_STATE_USER);
  else if (state == FP_STATE_BLOCKED && dice < 10)
    wake (simulation, thread, devices[dice % G_N_ELEMENTS (devices)], FP_NONE);
  else if (!fp_state_is_running (state))
    return;
  else if (dice < 80)
    wake (simulation, pick (simulation, simulation->n_actors), FP_STATE_WAIT_THREAD, thread);
  else if (dice < 120)
    enter (simulation, thread, FP_STATE_BLOCKED);
  else if (dice < 150)
    enter (simulation, thread, dice % 2 == 0 ? FP_STATE_PREEMPTED : FP_STATE_SYSCALL);
  else if (dice < 195)
    call_or_return (simulation, thread);
  else if (dice < 199)
    spawn (simulation, thread);
  else
    enter (simulation, thread, FP_STATE_EXITED);
}

static FpRecording *
simulate (Simulation *simulation)
{
  for (int i = 0; i < 3; i++)
    spawn (simulation, FP_NONE);
  for (; simulation->now < N_TICKS; simulation->now++)
    {
      /* Several things happen at one time. */
      for (guint32 n = pick (simulation, 8); n > 0; n--)
        act (simulation, pick (simulation, simulation->n_actors));
      for (guint32 thread = 0; thread < simulation->n_actors; thread++)
        {
          const FpState state = simulation->actors[thread].state;

          simulation->actors[thread].states[simulation->now]
              = state == FP_STATE_SYSCALL  ? FP_STATE_USER
                : state == FP_STATE_EXITED ? FP_STATE_UNKNOWN
                                           : state;
        }
    }
  return fp_test_finish_schedule (simulation->builder, N_TICKS);
}

static void
assert_states (const FpCriticalPath *path, FpRange range, const Actor *actors)
{
  FpTime time = range.from;

  for (gsize i = 0; i < path->spans.len; i++)
    {
      const FpSpan *span = &path->spans.data[i];

      g_assert_cmpint (span->range.from, ==, time);
      g_assert_cmpint (span->range.to, >, time);
      for (; time < span->range.to; time++)
        g_assert_cmpint (fp_state_is_blocked (span->state) ? FP_STATE_BLOCKED : span->state, ==,
                         actors[span->thread].states[time]);
    }
  g_assert_cmpint (time, ==, range.to);
}

static void
assert_sums (FpCriticalPath *path, gint64 length)
{
  g_autoptr (FpPathSummary) summary = fp_path_summary_new (path, NULL, NULL);
  const FpTreeQuery query = fp_critical_path_get_query (path, FP_GROUP_THREAD);
  g_autoptr (FpCallTree) tree = fp_aggregate (path->recording, &query, NULL, NULL);
  gint64 contributed = 0;

  for (const FpPathSet *set = summary->sets; set < summary->sets + FP_N_SETS; set++)
    {
      gint64 sum = 0;

      for (gsize i = 0; i < set->rows.len; i += 1 + set->rows.data[i].n_children)
        sum += set->rows.data[i].time;
      g_assert_cmpint (sum, ==, length);
    }
  for (gsize i = 0; i < summary->contributors.len; i++)
    contributed += summary->contributors.data[i].portion.time;
  g_assert_cmpint (contributed, ==, length);
  g_assert_cmpint (fp_call_tree_get_total (
                       tree, FP_ROOT_NODE)[fp_recording_find_type (path->recording, FP_TYPE_TIME)],
                   ==, length);
}

static void
test_random_schedules (void)
{
  gsize n_foreign_spans = 0;

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autofree Simulation *simulation = g_new0 (Simulation, 1);

      simulation->random = random;
      simulation->builder = fp_builder_new ("test", NULL);

      g_autoptr (FpRecording) recording = simulate (simulation);
      for (FpThreadId thread = 0; thread < simulation->n_actors; thread++)
        {
          const FpTime from = seed % 2 == 0 ? 0 : pick (simulation, N_TICKS);
          const FpRange range
              = { from, seed % 2 == 0 ? N_TICKS : from + 1 + pick (simulation, N_TICKS - from) };
          g_autoptr (FpCriticalPath) path = fp_test_path (recording, thread, range);

          assert_states (path, range, simulation->actors);
          assert_sums (path, range.to - range.from);
          for (gsize i = 0; i < path->spans.len; i++)
            n_foreign_spans += path->spans.data[i].thread != thread;
        }
    }
  /* The schedules are worth testing only if they hand over a lot. */
  g_assert_cmpuint (n_foreign_spans, >, (gsize)100 * N_SEEDS);
}

/* Thread i has the tick i. */
static void
assert_relay (const FpCriticalPath *path)
{
  g_assert_cmpuint (path->spans.len, ==, CHAIN_LENGTH + 1);
  for (guint32 i = 0; i <= CHAIN_LENGTH; i++)
    {
      g_assert_cmpuint (path->spans.data[i].thread, ==, i);
      g_assert_cmpint (path->spans.data[i].range.from, ==, i);
      g_assert_cmpint (path->causes.data[i].guess, ==, FP_GUESS_NONE);
    }
}

/* Each thread works until half way to its turn, and then waits for the one before it. */
static void
test_long_queue (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  for (guint32 i = 0; i <= CHAIN_LENGTH; i++)
    {
      fp_test_add_thread (builder, "link", FP_NONE, 0);
      fp_test_add_state (builder, i, 0, FP_STATE_USER, FP_NONE);
      if (i == 0)
        continue;
      fp_test_add_state (builder, i, i / 2, FP_STATE_BLOCKED, FP_NONE);
      fp_test_end_wait (builder, i, FP_STATE_WAIT_THREAD, (FpWakeup){ i, i - 1, FP_NONE });
      fp_test_add_state (builder, i, i, FP_STATE_USER, FP_NONE);
    }

  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, CHAIN_LENGTH + 1);
  g_autoptr (FpCriticalPath) path = fp_test_path (recording, CHAIN_LENGTH, FP_RANGE_ALL);
  const FpSpan *first = &path->spans.data[0];

  /* No contact: the last thread keeps its own work, and the relay explains its wait. */
  g_assert_cmpuint (first->thread, ==, CHAIN_LENGTH);
  g_assert_cmpint (first->range.to, ==, CHAIN_LENGTH / 2);
  g_assert_cmpuint (path->spans.len, ==, CHAIN_LENGTH / 2 + 2);
  g_assert_false (first->is_guess);
}

/* Each thread sleeps from the start until the one before it has run for a tick. */
static void
test_long_chain (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  for (guint32 i = 0; i <= CHAIN_LENGTH; i++)
    {
      fp_test_add_thread (builder, "link", FP_NONE, 0);
      if (i > 0)
        {
          fp_test_add_state (builder, i, 0, FP_STATE_BLOCKED, FP_NONE);
          fp_test_end_wait (builder, i, FP_STATE_WAIT_THREAD, (FpWakeup){ i, i - 1, FP_NONE });
        }
      fp_test_add_state (builder, i, i, FP_STATE_USER, FP_NONE);
    }

  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, CHAIN_LENGTH + 1);
  g_autoptr (FpCriticalPath) path = fp_test_path (recording, CHAIN_LENGTH, FP_RANGE_ALL);

  assert_relay (path);
  assert_sums (path, CHAIN_LENGTH + 1);
}

/* A parent forks its children before the range, and works between its waits for them. Each search
 * passes all its earlier waits. Those that are given up must not be taken for answers. */
static void
test_searches_run_out (void)
{
  enum
  {
    N_CHILDREN = 2000,
    START = N_CHILDREN + 1,
    PERIOD = 10
  };
  FpBuilder *builder = fp_builder_new ("test", NULL);
  gsize n_guesses = 0;

  fp_test_add_thread (builder, "parent", FP_NONE, 0);
  fp_test_add_state (builder, 0, 0, FP_STATE_USER, FP_NONE);
  for (guint32 i = 1; i <= N_CHILDREN; i++)
    {
      const FpTime reaped = START + (FpTime)i * PERIOD;

      fp_test_add_state (builder, fp_test_add_thread (builder, "child", 0, i), i, FP_STATE_USER,
                         FP_NONE);
      fp_test_add_state (builder, 0, reaped - PERIOD / 2, FP_STATE_BLOCKED, FP_NONE);
      fp_test_end_wait (builder, 0, FP_STATE_WAIT_THREAD, (FpWakeup){ reaped, i, FP_NONE });
      fp_test_add_state (builder, 0, reaped, FP_STATE_USER, FP_NONE);
    }

  const FpRange range = { START, START + N_CHILDREN * PERIOD };
  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, range.to);
  g_autoptr (FpCriticalPath) path = fp_test_path (recording, 0, range);
  g_assert_cmpuint (path->spans.len, ==, (gsize)2 * N_CHILDREN);
  for (gsize i = 0; i < path->spans.len; i++)
    {
      g_assert_cmpuint (path->spans.data[i].thread, ==, i % 2 == 0 ? 0 : i / 2 + 1);
      g_assert_true (i % 2 == 0 || !path->spans.data[i].is_guess);
      n_guesses += path->causes.data[i].guess == FP_GUESS_CONTACT;
    }
  g_assert_cmpuint (n_guesses, >, 0);
  g_assert_false (path->spans.data[path->spans.len - 2].is_guess);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/path/random-schedules", test_random_schedules);
  g_test_add_func ("/path/long-chain", test_long_chain);
  g_test_add_func ("/path/long-queue", test_long_queue);
  g_test_add_func ("/path/searches-run-out", test_searches_run_out);
  return g_test_run ();
}
