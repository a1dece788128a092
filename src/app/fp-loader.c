#include "config.h"

#include "app/fp-loader.h"

#include "app/fp-ui.h"
#include "readers/fp-load.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 80

/* Shared with the worker. Once that has started, only `progress` changes. */
typedef struct
{
  char *name;
  GStrv paths;
  GStrv sysroots;
  GStrv symbol_files;
  FpProgress progress;
} Request;

typedef struct
{
  Request *request;
  FpRecording *to_rename; /* NULL to read the paths */
} Input;

struct _FpLoader
{
  GObject parent_instance;
  FpViewState *state;
  FpJob *job;
  Request *loading;
  Request *open;
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE (FpLoader, fp_loader, G_TYPE_OBJECT)

static guint changed_signal;
static guint failed_signal;

static void
request_clear (gpointer data)
{
  Request *request = data;

  g_free (request->name);
  g_strfreev (request->paths);
  g_strfreev (request->sysroots);
  g_strfreev (request->symbol_files);
}

static void
request_unref (Request *request)
{
  g_atomic_rc_box_release_full (request, request_clear);
}

static void
input_free (gpointer data)
{
  g_autofree Input *input = data;

  request_unref (input->request);
  g_clear_pointer (&input->to_rename, fp_recording_unref);
}

static gpointer
load (gpointer data, GCancellable *cancellable, GError **error)
{
  const Input *input = data;
  Request *request = input->request;
  const FpLoadOptions options = {
    .paths = (const char *const *)request->paths,
    .symbols.sysroots = (const char *const *)request->sysroots,
    .symbols.symbol_files = (const char *const *)request->symbol_files,
  };

  if (input->to_rename != NULL)
    return fp_load_symbols (input->to_rename, &options, cancellable, error);
  return fp_load (&options, &request->progress, cancellable, error);
}

static gboolean
announce (gpointer self)
{
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_CONTINUE;
}

static void
forget_load (FpLoader *self)
{
  g_clear_pointer (&self->loading, request_unref);
  g_clear_handle_id (&self->progress_timer, g_source_remove);
}

static void
on_loaded (gpointer owner, gpointer result, const GError *error)
{
  FpLoader *self = owner;
  g_autoptr (FpRecording) recording = result;

  if (recording != NULL)
    {
      g_clear_pointer (&self->open, request_unref);
      self->open = g_steal_pointer (&self->loading);
      fp_view_state_set_recording (self->state, recording);
    }
  forget_load (self);
  announce (self);
  if (error != NULL)
    g_signal_emit (self, failed_signal, 0, error->message);
}

static void
start (FpLoader *self, Request *request, FpRecording *to_rename)
{
  Input *input = g_new0 (Input, 1);

  input->request = g_atomic_rc_box_acquire (request);
  input->to_rename = to_rename != NULL ? fp_recording_ref (to_rename) : NULL;
  forget_load (self);
  self->loading = request;
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, announce, self);
  fp_job_start (self->job, input);
  announce (self);
}

void
fp_loader_open (FpLoader *self, const char *const *paths)
{
  Request *request;

  g_return_if_fail (paths[0] != NULL);

  request = g_atomic_rc_box_new0 (Request);
  request->name = fp_name_paths (paths);
  request->paths = g_strdupv ((GStrv)paths);
  start (self, request, NULL);
}

/* The newest choice is searched first. Either argument may be NULL. */
static GStrv
prepend (const char *const *first, GStrv rest)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  if (first != NULL)
    g_strv_builder_addv (builder, (const char **)first);
  if (rest != NULL)
    g_strv_builder_addv (builder, (const char **)rest);
  return g_strv_builder_end (builder);
}

static void
name_again (FpLoader *self, const char *const *sysroots, const char *const *symbol_files)
{
  Request *request;

  if (fp_view_state_get_recording (self->state) == NULL)
    return;
  request = g_atomic_rc_box_new0 (Request);
  request->name = g_strdup (self->open->name);
  request->paths = g_strdupv (self->open->paths);
  request->sysroots = prepend (sysroots, self->open->sysroots);
  request->symbol_files = prepend (symbol_files, self->open->symbol_files);
  start (self, request, fp_view_state_get_recording (self->state));
}

void
fp_loader_add_sysroots (FpLoader *self, const char *const *folders)
{
  name_again (self, folders, NULL);
}

void
fp_loader_add_symbol_files (FpLoader *self, const char *const *files)
{
  name_again (self, NULL, files);
}

void
fp_loader_cancel (FpLoader *self)
{
  fp_job_cancel (self->job);
  forget_load (self);
  announce (self);
}

gboolean
fp_loader_is_loading (FpLoader *self)
{
  return self->loading != NULL;
}

gboolean
fp_loader_is_slow (FpLoader *self)
{
  return fp_job_is_slow (self->job);
}

double
fp_loader_get_fraction (FpLoader *self)
{
  return self->loading != NULL ? fp_progress_get_fraction (&self->loading->progress) : 0;
}

const char *
fp_loader_get_loading_name (FpLoader *self)
{
  return self->loading != NULL ? self->loading->name : NULL;
}

const char *
fp_loader_get_open_name (FpLoader *self)
{
  return self->open != NULL ? self->open->name : NULL;
}

FpLoader *
fp_loader_new (FpViewState *state)
{
  FpLoader *self = g_object_new (FP_TYPE_LOADER, NULL);

  self->state = g_object_ref (state);
  return self;
}

static void
fp_loader_dispose (GObject *object)
{
  FpLoader *self = FP_LOADER (object);

  fp_job_clear (&self->job);
  forget_load (self);
  g_clear_pointer (&self->open, request_unref);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_loader_parent_class)->dispose (object);
}

static void
fp_loader_class_init (FpLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_loader_dispose;
  changed_signal = g_signal_new ("changed", FP_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", FP_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
fp_loader_init (FpLoader *self)
{
  static const FpJobFuncs funcs
      = { load, on_loaded, input_free, (GDestroyNotify)fp_recording_unref };

  self->job = fp_job_new (&funcs, self);
}
