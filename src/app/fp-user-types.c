#include "app/fp-user-types.h"

#include "eventtypes/fp-type-file.h"

struct _FpUserTypes
{
  GObject parent_instance;
  GPtrArray *definitions;
  GPtrArray *saved;  /* what the file is known to hold */
  GPtrArray *saving; /* what a worker is writing, or NULL; `saved` does not change meanwhile */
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

static void
on_loaded (GObject *store, GAsyncResult *result, gpointer application)
{
  FpUserTypes *self = FP_USER_TYPES (store);
  g_autoptr (GError) error = NULL;
  GPtrArray *list = g_task_propagate_pointer (G_TASK (result), &error);

  self->saved = list != NULL ? list : fp_definitions_new ();
  self->definitions = g_ptr_array_ref (self->saved);
  finish_task (self, error, application);
  g_signal_emit (self, changed_signal, 0);
}

static void
save (GTask *task, gpointer store, gpointer data, GCancellable *cancellable)
{
  const FpUserTypes *self = store;
  g_autofree char *path = fp_type_file_get_path ();
  GError *error = NULL;

  if (fp_type_file_save (path, self->saved, self->saving, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void start_saving (FpUserTypes *self);

static void
on_saved (GObject *store, GAsyncResult *result, gpointer application)
{
  FpUserTypes *self = FP_USER_TYPES (store);
  g_autoptr (GPtrArray) written = g_steal_pointer (&self->saving);
  g_autoptr (GError) error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    {
      g_ptr_array_unref (self->saved);
      self->saved = g_ptr_array_ref (written);
    }
  if (written != self->definitions)
    start_saving (self);
  finish_task (self, error, application);
}

static void
start_saving (FpUserTypes *self)
{
  self->saving = g_ptr_array_ref (self->definitions);
  run_task (self, save, on_saved);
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
