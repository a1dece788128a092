/* Runs one kind of work off the main thread. Only the newest run's result is ever delivered. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  /* On a worker: it may touch only `input`. Returns NULL, with an error, on failure. */
  gpointer (*run) (gpointer input, GCancellable *cancellable, GError **error);
  /* On the main thread, unless the run was cancelled. It takes `result`, which is NULL if `error`
   * is set. Any run can fail, for lack of memory. */
  void (*done) (gpointer owner, gpointer result, const GError *error);
  /* Both are called on a worker. */
  GDestroyNotify free_input;
  GDestroyNotify free_result;
} FpJobFuncs;

#define FP_TYPE_JOB (fp_job_get_type ())
G_DECLARE_FINAL_TYPE (FpJob, fp_job, FP, JOB, GObject)

/* `funcs` is static. The job holds no reference to `owner`, which calls fp_job_clear() when it is
 * disposed. */
FpJob *fp_job_new (const FpJobFuncs *funcs, gpointer owner);
void fp_job_clear (FpJob **job);

/* Takes `input`. It cancels the run before and starts when that has ended, so runs never pile up.
 */
void fp_job_start (FpJob *self, gpointer input);

/* The next start does not wait for the cancelled run, which may be stuck in a read. */
void fp_job_cancel (FpJob *self);
gboolean fp_job_is_running (FpJob *self);

/* The "slow" property: the job has run for long enough that the user should be told. */
gboolean fp_job_is_slow (FpJob *self);

/* From any thread: cancels every run, and gives its owner `error` without waiting for it to end.
 * Returns whether there was any. */
gboolean fp_jobs_fail_all (const GError *error);

/* Calls `destroy` on a worker, since freeing a tree or a recording can take several frames. */
void fp_release_later (gpointer data, GDestroyNotify destroy);

#define FP_CLEAR_LATER(pointer, destroy)                                                           \
  fp_release_later (g_steal_pointer (pointer), (GDestroyNotify)(destroy))
