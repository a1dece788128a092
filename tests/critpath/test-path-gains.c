/* The path against its definition. Random programs are simulated, and then again with one piece of
 * work a little shorter. That must end the job sooner if the piece is on the path, and only then.
 */
#include "fp-test-schedule.h"

#define N_PROGRAMS 400
#define MAX_THREADS 24
#define MAX_STEPS 96
#define MAX_SIGNALS 256
#define UNIT 1000000

/* The rule leaves a wait of under a fiftieth of the time at stake as a tie. */
#define SHORTEST_WAIT 50

typedef enum
{
  WORK,
  SLEEP,
  FORK,
  POST, /* each signal is posted once, and any thread may wait for it */
  WAIT,
} Verb;

typedef struct
{
  Verb verb;
  gint64 operand; /* a duration, a thread or a signal */
  FpRange range;  /* in the last run */
} Step;

typedef struct
{
  Step steps[MAX_STEPS];
  guint n_steps;
  guint32 creator;
  FpTime birth;
} Thread;

typedef struct
{
  GRand *random;
  Thread threads[MAX_THREADS];
  guint32 n_threads;
  guint32 n_signals;
  guint32 posters[MAX_SIGNALS];
} Program;

static guint
pick (Program *program, guint least, guint most)
{
  return g_rand_int_range (program->random, (gint32)least, (gint32)most + 1);
}

static void
add (Program *program, guint32 thread, Verb verb, gint64 operand)
{
  Thread *self = &program->threads[thread];

  g_assert_cmpuint (self->n_steps, <, MAX_STEPS);
  self->steps[self->n_steps++] = (Step){ verb, operand };
}

/* Nothing takes no time, so that no two things happen at once. */
static void
add_work (Program *program, guint32 thread, guint most)
{
  add (program, thread, WORK, pick (program, UNIT / 100, most * UNIT));
  if (pick (program, 0, 5) > 0)
    return;
  add (program, thread, SLEEP, pick (program, UNIT / 100, most * UNIT));
  add (program, thread, WORK, pick (program, UNIT / 100, UNIT));
}

static guint32
add_post (Program *program, guint32 thread)
{
  g_assert_cmpuint (program->n_signals, <, MAX_SIGNALS);
  program->posters[program->n_signals] = thread;
  add (program, thread, POST, program->n_signals);
  return program->n_signals++;
}

static void
add_wait (Program *program, guint32 thread, guint32 signal)
{
  add (program, thread, WAIT, signal);
  add (program, thread, WORK, pick (program, UNIT / 1000, UNIT / 100));
}

static guint32
add_fork (Program *program, guint32 parent)
{
  g_assert_cmpuint (program->n_threads, <, MAX_THREADS);
  program->threads[program->n_threads].creator = parent;
  add (program, parent, FORK, program->n_threads);
  add (program, parent, WORK, pick (program, UNIT / 1000, UNIT / 100));
  add (program, program->n_threads, WORK, pick (program, UNIT / 1000, UNIT / 100));
  return program->n_threads++;
}

/* The parent works beside its children, and joins them in the order of their birth. */
static void
add_fork_join (Program *program, guint32 parent)
{
  guint32 ends[3];
  const guint n = pick (program, 1, G_N_ELEMENTS (ends));

  for (guint i = 0; i < n; i++)
    {
      const guint32 child = add_fork (program, parent);

      add_work (program, child, 20);
      if (pick (program, 0, 2) == 0)
        {
          const guint32 grandchild = add_fork (program, child);

          add_work (program, grandchild, 20);
          add_work (program, child, 20);
          add_wait (program, child, add_post (program, grandchild));
        }
      ends[i] = add_post (program, child);
    }
  add_work (program, parent, 10);
  for (guint i = 0; i < n; i++)
    add_wait (program, parent, ends[i]);
}

/* Items pass through stages and queues. The parent is the last stage, or joins them all. */
static void
add_pipeline (Program *program, guint32 parent)
{
  const guint n_stages = pick (program, 2, 3);
  const gboolean takes_part = pick (program, 0, 1);
  guint32 stages[3];

  for (guint i = 0; i < n_stages; i++)
    stages[i] = takes_part && i + 1 == n_stages ? parent : add_fork (program, parent);
  for (guint item = pick (program, 2, 4); item > 0; item--)
    for (guint i = 0; i < n_stages; i++)
      {
        add_work (program, stages[i], 10);
        if (i + 1 < n_stages)
          add_wait (program, stages[i + 1], add_post (program, stages[i]));
      }
  for (guint i = 0; !takes_part && i < n_stages; i++)
    add_wait (program, parent, add_post (program, stages[i]));
}

/* The parent sends requests to a server, and works on before it takes each answer. */
static void
add_requests (Program *program, guint32 parent)
{
  const guint32 server = add_fork (program, parent);

  for (guint i = pick (program, 1, 3); i > 0; i--)
    {
      add (program, parent, WORK, pick (program, UNIT, 5 * UNIT));
      add_wait (program, server, add_post (program, parent));
      add_work (program, server, 15);
      add (program, parent, WORK, pick (program, UNIT / 100, 10 * UNIT));
      add_wait (program, parent, add_post (program, server));
    }
}

/* In each round, both work and then wait for the other. */
static void
add_rounds (Program *program, guint32 parent)
{
  const guint32 other = add_fork (program, parent);

  for (guint i = pick (program, 1, 3); i > 0; i--)
    {
      add (program, parent, WORK, pick (program, UNIT, 15 * UNIT));
      add_work (program, other, 15);

      const guint32 arrivals[] = { add_post (program, parent), add_post (program, other) };
      add_wait (program, parent, arrivals[1]);
      add_wait (program, other, arrivals[0]);
    }
}

static void
invent (Program *program)
{
  static void (*const phases[]) (Program *, guint32)
      = { add_fork_join, add_pipeline, add_requests, add_rounds };

  *program = (Program){ program->random, .threads[0].creator = FP_NONE, .n_threads = 1 };
  add_work (program, 0, 3);
  for (guint i = pick (program, 1, 2); i > 0; i--)
    phases[pick (program, 0, G_N_ELEMENTS (phases) - 1)](program, 0);
  add_work (program, 0, 3);
}

/* Each thread has a CPU of its own. Returns when the first thread ends. */
static FpTime
run (Program *program)
{
  FpTime posted[MAX_SIGNALS] = { 0 };
  FpTime clocks[MAX_THREADS] = { 0 };
  guint n_done[MAX_THREADS] = { 0 };

  for (gboolean has_moved = TRUE; has_moved;)
    {
      has_moved = FALSE;
      for (guint32 i = 0; i < program->n_threads; i++)
        for (Thread *thread = &program->threads[i];
             (i == 0 || clocks[i] > 0) && n_done[i] < thread->n_steps; n_done[i]++)
          {
            Step *step = &thread->steps[n_done[i]];

            if (step->verb == WAIT && posted[step->operand] == 0)
              break;
            step->range.from = clocks[i];
            if (step->verb == WAIT)
              clocks[i] = MAX (clocks[i], posted[step->operand]);
            else if (step->verb == POST)
              posted[step->operand] = clocks[i];
            else if (step->verb == FORK)
              program->threads[step->operand].birth = clocks[step->operand] = clocks[i];
            else
              clocks[i] += step->operand;
            step->range.to = clocks[i];
            has_moved = TRUE;
          }
    }
  g_assert_cmpuint (n_done[0], ==, program->threads[0].n_steps);
  return clocks[0];
}

static gboolean
has_tie (const Program *program)
{
  for (const Thread *thread = program->threads; thread < program->threads + program->n_threads;
       thread++)
    for (const Step *step = thread->steps; step < thread->steps + thread->n_steps; step++)
      if (step->verb == WAIT && step->range.to > step->range.from
          && (step->range.to - step->range.from) * SHORTEST_WAIT <= step->range.to)
        return TRUE;
  return FALSE;
}

static void
record_sleep (FpBuilder *builder, const Program *program, guint32 thread, const Step *step)
{
  const gboolean is_timer = step->verb == SLEEP;

  fp_test_add_state (builder, thread, step->range.from, FP_STATE_SYSCALL,
                     fp_builder_intern (builder, is_timer ? "nanosleep" : "futex", -1));
  fp_test_add_state (builder, thread, step->range.from, FP_STATE_BLOCKED, FP_NONE);
  fp_test_end_wait (
      builder, thread, is_timer ? FP_STATE_WAIT_TIMER : FP_STATE_WAIT_THREAD,
      (FpWakeup){ step->range.to, is_timer ? FP_NONE : program->posters[step->operand], FP_NONE });
  fp_test_add_state (builder, thread, step->range.to, FP_STATE_USER, FP_NONE);
}

static FpRecording *
record (const Program *program, FpTime end)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  for (guint32 i = 0; i < program->n_threads; i++)
    {
      const Thread *thread = &program->threads[i];

      fp_test_add_thread (builder, "actor", thread->creator, thread->birth);
      fp_test_add_state (builder, i, thread->birth, FP_STATE_USER, FP_NONE);
      for (const Step *step = thread->steps; step < thread->steps + thread->n_steps; step++)
        if (step->verb != WORK && step->range.from < step->range.to)
          record_sleep (builder, program, i, step);
    }
  return fp_test_finish_schedule (builder, 2 * end);
}

static gint64
measure_on_path (const FpCriticalPath *path, FpThreadId thread, FpRange range)
{
  gint64 time = 0;

  for (const FpSpan *span = path->spans.data; span < path->spans.data + path->spans.len; span++)
    if (span->thread == thread)
      time += MAX (MIN (span->range.to, range.to) - MAX (span->range.from, range.from), 0);
  return time;
}

static void
test_gains (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree Program *program = g_new0 (Program, 1);
  g_autofree Program *faster = g_new0 (Program, 1);
  guint n_steps[2][2] = { 0 }; /* by whether it is the first thread's, and whether it gains */

  program->random = random;
  for (guint n_programs = 0; n_programs < N_PROGRAMS;)
    {
      invent (program);

      const FpTime end = run (program);
      if (has_tie (program))
        continue;
      n_programs++;

      g_autoptr (FpRecording) recording = record (program, end);
      g_autoptr (FpCriticalPath) path = fp_test_path (recording, 0, (FpRange){ 0, end });
      for (guint32 i = 0; i < program->n_threads; i++)
        for (guint j = 0; j < program->threads[i].n_steps; j++)
          {
            const Step *step = &program->threads[i].steps[j];

            if (step->verb != WORK && step->verb != SLEEP)
              continue;
            *faster = *program;
            faster->threads[i].steps[j].operand--;

            const gboolean gains = run (faster) < end;
            if (measure_on_path (path, i, step->range) != (gains ? step->operand : 0))
              g_error ("In program %u, step %u of thread %u %s", n_programs, j, i,
                       gains ? "gains, and is not all on the path" : "is on the path for no gain");
            n_steps[i == 0][gains]++;
          }
    }
  /* The programs are worth testing only if each kind of step is common. */
  for (int kind = 0; kind < 4; kind++)
    g_assert_cmpuint (n_steps[kind / 2][kind % 2], >, N_PROGRAMS);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/path/gains", test_gains);
  return g_test_run ();
}
