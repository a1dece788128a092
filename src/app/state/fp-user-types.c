#include "app/state/fp-user-types.h"

#include "eventtypes/fp-type-file.h"

struct _FpUserTypes
{
  GObject parent_instance;
  GPtrArray *definitions;
  GPtrArray *saved;  /* what the file is known to hold */
  GPtrArray *saving; /* what a worker is writing, or NULL; `saved` does not change meanwhile */
  gboolean is_stale; /* the file has changed since a worker last began to read it */
  GFileMonitor *monitor;
  char *problem;
};

G_DEFINE_FINAL_TYPE (FpUserTypes, fp_user_types, G_TYPE_OBJECT)

static guint changed_signal;
static guint failed_signal;

/* The application outlives its last window until the task is done. */
static void
run_task (FpUserTypes *self, GTaskThreadFunc run, GAsyncReadyCallback done)
{
  GApplication *application = g_application_get_default ();
  g_autoptr (GTask) task = g_task_new (self, NULL, done, application);

  if (application != NULL)
    g_application_hold (application);
  g_task_run_in_thread (task, run);
}

static void
finish_task (FpUserTypes *self, const GError *error, GApplication *application)
{
  const gboolean is_new = error != NULL && g_strcmp0 (error->message, self->problem) != 0;

  g_free (self->problem);
  self->problem = error != NULL ? g_strdup (error->message) : NULL;
  if (is_new)
    g_signal_emit (self, failed_signal, 0);
  if (application != NULL)
    g_application_release (application);
}

static void
load (GTask *task, gpointer store, gpointer data, GCancellable *cancellable)
{
  g_autofree char *path = fp_type_file_get_path ();
  GError *error = NULL;
  GPtrArray *list = fp_type_file_load (path, &error);

  if (list != NULL)
    g_task_return_pointer (task, list, (GDestroyNotify)g_ptr_array_unref);
  else
    g_task_return_error (task, error);
}

static void start_saving (FpUserTypes *self);

static void
on_loaded (GObject *store, GAsyncResult *result, gpointer application)
{
  FpUserTypes *self = FP_USER_TYPES (store);
  g_autoptr (GError) error = NULL;
  GPtrArray *list = g_task_propagate_pointer (G_TASK (result), &error);

  self->saved = list != NULL ? list : fp_definitions_new ();
  self->definitions = g_ptr_array_ref (self->saved);
  if (self->is_stale)
    start_saving (self);
  finish_task (self, error, application);
  g_signal_emit (self, changed_signal, 0);
}

static void
save (GTask *task, gpointer store, gpointer data, GCancellable *cancellable)
{
  const FpUserTypes *self = store;
  g_autofree char *path = fp_type_file_get_path ();
  GError *error = NULL;
  GPtrArray *merged = fp_type_file_save (path, self->saved, self->saving, &error);

  if (merged != NULL)
    g_task_return_pointer (task, merged, (GDestroyNotify)g_ptr_array_unref);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *store, GAsyncResult *result, gpointer application)
{
  FpUserTypes *self = FP_USER_TYPES (store);
  g_autoptr (GPtrArray) written = g_steal_pointer (&self->saving);
  g_autoptr (GError) error = NULL;
  GPtrArray *merged = g_task_propagate_pointer (G_TASK (result), &error);
  const gboolean has_new_edits = written != self->definitions;
  const gboolean has_edits_of_others = merged != NULL && !fp_definitions_equal (merged, written);

  if (merged != NULL)
    {
      g_ptr_array_unref (self->saved);
      self->saved = merged;
    }
  if (has_edits_of_others)
    {
      g_autoptr (GPtrArray) own = self->definitions;

      self->definitions = fp_definitions_merge (written, own, merged);
    }
  if (has_new_edits || self->is_stale)
    start_saving (self);
  finish_task (self, error, application);
  if (has_edits_of_others)
    g_signal_emit (self, changed_signal, 0);
}

/* With no edit to save, this only takes in those of others. */
static void
start_saving (FpUserTypes *self)
{
  self->is_stale = FALSE;
  self->saving = g_ptr_array_ref (self->definitions);
  run_task (self, save, on_saved);
}

static void
on_file_changed (FpUserTypes *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    return;
  self->is_stale = TRUE;
  if (self->definitions != NULL && self->saving == NULL)
    start_saving (self);
}

static void
watch_file (FpUserTypes *self)
{
  g_autofree char *path = fp_type_file_get_path ();
  g_autoptr (GFile) file = g_file_new_for_path (path);

  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self,
                             G_CONNECT_SWAPPED);
}

FpUserTypes *
fp_user_types_ref_shared (void)
{
  static GWeakRef shared;
  FpUserTypes *self = g_weak_ref_get (&shared);

  if (self == NULL)
    {
      self = g_object_new (FP_TYPE_USER_TYPES, NULL);
      g_weak_ref_set (&shared, self);
      watch_file (self);
      run_task (self, load, on_loaded);
    }
  return self;
}

GPtrArray *
fp_user_types_get_definitions (FpUserTypes *self)
{
  return self->definitions;
}

void
fp_user_types_set_definitions (FpUserTypes *self, GPtrArray *definitions)
{
  g_return_if_fail (self->definitions != NULL);

  g_autoptr (GPtrArray) previous = self->definitions;
  self->definitions = g_ptr_array_ref (definitions);
  if (self->saving == NULL)
    start_saving (self);
  g_signal_emit (self, changed_signal, 0);
}

const char *
fp_user_types_get_problem (FpUserTypes *self)
{
  return self->problem;
}

static void
fp_user_types_finalize (GObject *object)
{
  FpUserTypes *self = FP_USER_TYPES (object);

  g_clear_pointer (&self->definitions, g_ptr_array_unref);
  g_clear_pointer (&self->saved, g_ptr_array_unref);
  g_clear_object (&self->monitor);
  g_free (self->problem);
  G_OBJECT_CLASS (fp_user_types_parent_class)->finalize (object);
}

static void
fp_user_types_class_init (FpUserTypesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fp_user_types_finalize;
  changed_signal = g_signal_new ("changed", FP_TYPE_USER_TYPES, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", FP_TYPE_USER_TYPES, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
fp_user_types_init (FpUserTypes *self)
{
}
