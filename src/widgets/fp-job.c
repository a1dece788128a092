#include "widgets/fp-job.h"

#include <sys/resource.h>
#include <unistd.h>

#define SLOW_AFTER_MS 200
#define WORKER_NICENESS 10

typedef struct
{
  const FpJobFuncs *funcs;
  gpointer input;
  gpointer result;
  GError *error;
  GError *interruption; /* from fp_jobs_fail_all(), and under its lock */
} Run;

struct _FpJob
{
  GObject parent_instance;
  const FpJobFuncs *funcs;
  gpointer owner;
  GCancellable *cancellable; /* of the current run, or NULL */
  Run *next;                 /* waits for the current run, which is cancelled, to end */
  guint slow_timer;
  gboolean slow;
};

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Garbage;

G_DEFINE_FINAL_TYPE (FpJob, fp_job, G_TYPE_OBJECT)

static GParamSpec *slow_property;

G_LOCK_DEFINE_STATIC (working);
static GSList *working; /* the GTasks that are on a worker */

static void
release (gpointer data, gpointer user_data)
{
  g_autofree Garbage *garbage = data;

  garbage->destroy (garbage->data);
}

void
fp_release_later (gpointer data, GDestroyNotify destroy)
{
  static GThreadPool *pool;
  const Garbage garbage = { data, destroy };

  if (data == NULL)
    return;
  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool, g_thread_pool_new (release, NULL, 1, FALSE, NULL));
  g_thread_pool_push (pool, g_memdup2 (&garbage, sizeof garbage), NULL);
}

static void
set_slow (FpJob *self, gboolean slow)
{
  if (self->slow == slow)
    return;
  self->slow = slow;
  g_object_notify_by_pspec (G_OBJECT (self), slow_property);
}

static void
on_slow (gpointer data)
{
  FpJob *self = data;

  self->slow_timer = 0;
  set_slow (self, TRUE);
}

static void
become_idle (FpJob *self)
{
  g_clear_object (&self->cancellable);
  g_clear_handle_id (&self->slow_timer, g_source_remove);
  set_slow (self, FALSE);
}

static void
run_free (gpointer data)
{
  Run *run = data;

  fp_release_later (run->input, run->funcs->free_input);
  fp_release_later (run->result, run->funcs->free_result);
  g_clear_error (&run->error);
  g_clear_error (&run->interruption);
  g_free (run);
}

static void
run_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;

  /* A job fills every core, and frames must not queue behind it. Its own threads inherit this. */
  setpriority (PRIO_PROCESS, gettid (), WORKER_NICENESS);
  G_LOCK (working);
  working = g_slist_prepend (working, task);
  G_UNLOCK (working);
  if (!g_cancellable_is_cancelled (cancellable))
    run->result = run->funcs->run (run->input, cancellable, &run->error);
  G_LOCK (working);
  working = g_slist_remove (working, task);
  G_UNLOCK (working);
  g_clear_pointer (&run->input, run->funcs->free_input);
  g_task_return_boolean (task, TRUE);
}

static void on_run_ended (GObject *source, GAsyncResult *result, gpointer user_data);

static void
launch_next (FpJob *self)
{
  g_autoptr (GTask) task = NULL;

  g_clear_object (&self->cancellable);
  self->cancellable = g_cancellable_new ();
  task = g_task_new (self, self->cancellable, on_run_ended, NULL);
  g_task_set_task_data (task, g_steal_pointer (&self->next), run_free);
  g_task_run_in_thread (task, run_in_thread);
}

static void
on_run_ended (GObject *source, GAsyncResult *result, gpointer user_data)
{
  FpJob *self = FP_JOB (source);
  Run *run = g_task_get_task_data (G_TASK (result));

  if (g_task_get_cancellable (G_TASK (result)) != self->cancellable)
    return;
  if (self->next != NULL)
    {
      launch_next (self);
      return;
    }
  become_idle (self);
  if (run->interruption != NULL)
    self->funcs->done (self->owner, NULL, run->interruption);
  else
    self->funcs->done (self->owner, g_steal_pointer (&run->result), run->error);
}

static void
on_interrupted (gpointer data)
{
  g_autoptr (GTask) task = data;

  on_run_ended (g_task_get_source_object (task), G_ASYNC_RESULT (task), NULL);
}

gboolean
fp_jobs_fail_all (const GError *error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&G_LOCK_NAME (working));

  for (const GSList *link = working; link != NULL; link = link->next)
    {
      GTask *task = link->data;
      Run *run = g_task_get_task_data (task);

      if (run->interruption != NULL)
        continue;
      run->interruption = g_error_copy (error);
      g_cancellable_cancel (g_task_get_cancellable (task));
      g_idle_add_once (on_interrupted, g_object_ref (task));
    }
  return working != NULL;
}

void
fp_job_start (FpJob *self, gpointer input)
{
  const Run run = { self->funcs, input };

  if (self->slow_timer == 0 && !self->slow)
    self->slow_timer = g_timeout_add_once (SLOW_AFTER_MS, on_slow, self);
  g_clear_pointer (&self->next, run_free);
  self->next = g_memdup2 (&run, sizeof run);
  if (fp_job_is_running (self))
    g_cancellable_cancel (self->cancellable);
  else
    launch_next (self);
}

void
fp_job_cancel (FpJob *self)
{
  g_clear_pointer (&self->next, run_free);
  g_cancellable_cancel (self->cancellable);
  become_idle (self);
}

gboolean
fp_job_is_running (FpJob *self)
{
  return self->cancellable != NULL;
}

gboolean
fp_job_is_slow (FpJob *self)
{
  return self->slow;
}

FpJob *
fp_job_new (const FpJobFuncs *funcs, gpointer owner)
{
  FpJob *self = g_object_new (FP_TYPE_JOB, NULL);

  self->funcs = funcs;
  self->owner = owner;
  return self;
}

void
fp_job_clear (FpJob **job)
{
  if (*job != NULL)
    fp_job_cancel (*job);
  g_clear_object (job);
}

static void
fp_job_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, FP_JOB (object)->slow);
}

static void
fp_job_class_init (FpJobClass *klass)
{
  G_OBJECT_CLASS (klass)->get_property = fp_job_get_property;
  slow_property = g_param_spec_boolean ("slow", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1, slow_property);
}

static void
fp_job_init (FpJob *self)
{
}
