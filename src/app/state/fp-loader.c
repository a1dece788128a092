#include "config.h"

#include "app/state/fp-loader.h"

#include "app/state/fp-view-carry.h"
#include "base/fp-memory.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 80

/* Shared with the worker. Once that has started, only `progress` changes. */
typedef struct
{
  char *name;
  FpSources *sources;
  GStrv baseline; /* or NULL */
  FpClockSettings clocks;
  FpProgress progress;
} Request;

typedef struct
{
  Request *request;
  FpLoaderTask task;
  FpRecording *open; /* and how many paths made it; NULL for FP_LOADER_OPEN */
  guint n_read;
} Input;

struct _FpLoader
{
  GObject parent_instance;
  FpViewState *state;
  FpJob *job;
  Request *loading;
  FpLoaderTask task;
  Request *open;
  Request *too_large;
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE (FpLoader, fp_loader, G_TYPE_OBJECT)

static guint changed_signal;
static guint loaded_signal;
static guint failed_signal;

static Request *
request_new (const FpLoadOptions *options)
{
  Request *request = g_atomic_rc_box_new0 (Request);

  request->sources = fp_sources_new (options);
  request->name = fp_sources_get_name (request->sources);
  return request;
}

static void
request_clear (gpointer data)
{
  Request *request = data;

  g_free (request->name);
  fp_sources_free (request->sources);
  g_strfreev (request->baseline);
  fp_clock_settings_clear (&request->clocks);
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
  g_clear_pointer (&input->open, fp_recording_unref);
}

static FpLoadOptions
get_options (const Request *request)
{
  FpLoadOptions options = fp_sources_get_options (request->sources);

  options.sync = fp_clock_settings_get_options (&request->clocks);
  return options;
}

/* A pipe cannot be. */
static gboolean
can_read_again (const char *const *paths)
{
  for (; *paths != NULL; paths++)
    if (!g_file_test (*paths, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
      return FALSE;
  return TRUE;
}

static gpointer
load (gpointer data, GCancellable *cancellable, GError **error)
{
  const Input *input = data;
  FpProgress *progress = &input->request->progress;
  const FpLoadOptions options = get_options (input->request);

  if (input->task == FP_LOADER_ADD)
    return fp_load_more (input->open, &options, input->n_read, progress, cancellable, error);
  if (input->task == FP_LOADER_CORRECT)
    return fp_load_clocks (input->open, &options.sync, cancellable, error);
  if (input->task == FP_LOADER_NAME
      && !(fp_recording_format_gives (input->open, FP_GIVES_NAMES)
           && can_read_again (options.paths)))
    return fp_load_symbols (input->open, &options, cancellable, error);
  return fp_load (&options, progress, cancellable, error);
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

  g_clear_pointer (&self->too_large, request_unref);
  if (g_error_matches (error, FP_MEMORY_ERROR, FP_MEMORY_ERROR_TOO_LARGE))
    self->too_large = g_atomic_rc_box_acquire (self->loading);
  if (recording != NULL)
    {
      g_clear_pointer (&self->open, request_unref);
      self->open = g_steal_pointer (&self->loading);
      if (self->task == FP_LOADER_RELOAD || self->task == FP_LOADER_NAME)
        fp_view_state_carry_over (self->state, recording);
      else
        fp_view_state_set_recording (self->state, recording);
    }
  forget_load (self);
  if (recording != NULL)
    g_signal_emit (self, loaded_signal, 0, self->task);
  announce (self);
  if (error != NULL)
    g_signal_emit (self, failed_signal, 0, error->message);
}

static void
start (FpLoader *self, Request *request, FpLoaderTask task)
{
  Input *input = g_new0 (Input, 1);

  input->request = g_atomic_rc_box_acquire (request);
  input->task = self->task = task;
  if (task != FP_LOADER_OPEN)
    {
      input->open = fp_recording_ref (fp_view_state_get_recording (self->state));
      input->n_read = g_strv_length (self->open->sources->paths);
    }
  forget_load (self);
  self->loading = request;
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, announce, self);
  fp_job_start (self->job, input);
  announce (self);
}

void
fp_loader_open_with (FpLoader *self, const FpLoadOptions *options, const char *const *baseline)
{
  Request *request;

  g_return_if_fail (options->paths[0] != NULL);

  request = request_new (options);
  request->baseline = g_strdupv ((GStrv)baseline);
  start (self, request, FP_LOADER_OPEN);
}

void
fp_loader_open (FpLoader *self, const char *const *paths)
{
  fp_loader_open_with (self, &(FpLoadOptions){ paths }, NULL);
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

/* What made the open recording, with more paths and symbols. Any of those may be NULL. */
static Request *
extend (const Request *open,
        const char *const *paths,
        const char *const *sysroots,
        const char *const *symbol_files)
{
  const FpSources *old = open->sources;
  g_auto (GStrv) all_paths = prepend ((const char *const *)old->paths, (GStrv)paths);
  g_auto (GStrv) all_sysroots = prepend (sysroots, old->sysroots);
  g_auto (GStrv) all_symbol_files = prepend (symbol_files, old->symbol_files);
  const FpLoadOptions options = fp_sources_get_options (
      &(FpSources){ all_paths, all_sysroots, all_symbol_files, old->read });
  Request *request = request_new (&options);

  request->clocks = fp_clock_settings_copy (&open->clocks);
  return request;
}

static gboolean
is_open (const FpLoader *self)
{
  return fp_view_state_get_recording (self->state) != NULL;
}

static void
name_again (FpLoader *self, const char *const *sysroots, const char *const *symbol_files)
{
  if (is_open (self))
    start (self, extend (self->open, NULL, sysroots, symbol_files), FP_LOADER_NAME);
}

void
fp_loader_reload (FpLoader *self)
{
  if (is_open (self))
    start (self, extend (self->open, NULL, NULL, NULL), FP_LOADER_RELOAD);
}

FpLoadOptions
fp_loader_get_options (FpLoader *self)
{
  return get_options (self->open);
}

void
fp_loader_add_traces (FpLoader *self, const char *const *paths)
{
  if (is_open (self))
    start (self, extend (self->open, paths, NULL, NULL), FP_LOADER_ADD);
}

static gboolean
is_correcting (const FpLoader *self)
{
  return self->loading != NULL && self->task == FP_LOADER_CORRECT;
}

const FpClockSettings *
fp_loader_get_clocks (FpLoader *self)
{
  return is_correcting (self) ? &self->loading->clocks : &self->open->clocks;
}

void
fp_loader_set_clocks (FpLoader *self, const FpClockSettings *settings)
{
  if (!is_open (self))
    return;

  Request *request = extend (self->open, NULL, NULL, NULL);

  fp_clock_settings_clear (&request->clocks);
  request->clocks = fp_clock_settings_copy (settings);
  start (self, request, FP_LOADER_CORRECT);
}

const FpSources *
fp_loader_get_too_large (FpLoader *self)
{
  return self->too_large != NULL ? self->too_large->sources : NULL;
}

void
fp_loader_open_range (FpLoader *self, const FpSources *sources)
{
  const FpLoadOptions options = fp_sources_get_options (sources);
  const Request *refused = self->too_large;
  const gboolean is_retry
      = refused != NULL
        && g_strv_equal (options.paths, (const char *const *)refused->sources->paths);
  Request *request = request_new (&options);

  request->baseline = is_retry ? g_strdupv (refused->baseline) : NULL;
  /* The range was chosen on these clocks. */
  if (is_open (self)
      && g_strv_equal (options.paths, (const char *const *)self->open->sources->paths))
    request->clocks = fp_clock_settings_copy (&self->open->clocks);
  start (self, request, FP_LOADER_OPEN);
}

const char *const *
fp_loader_get_baseline (FpLoader *self)
{
  return (const char *const *)self->open->baseline;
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
  return fp_job_is_slow (self->job) && !is_correcting (self);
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
  static const FpJobFuncs funcs
      = { load, on_loaded, input_free, (GDestroyNotify)fp_recording_unref };
  FpLoader *self = g_object_new (FP_TYPE_LOADER, NULL);

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
  return self;
}

static void
fp_loader_dispose (GObject *object)
{
  FpLoader *self = FP_LOADER (object);

  fp_job_clear (&self->job);
  forget_load (self);
  g_clear_pointer (&self->open, request_unref);
  g_clear_pointer (&self->too_large, request_unref);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_loader_parent_class)->dispose (object);
}

static void
fp_loader_class_init (FpLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_loader_dispose;
  changed_signal = g_signal_new ("changed", FP_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  loaded_signal = g_signal_new ("loaded", FP_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_UINT);
  failed_signal = g_signal_new ("failed", FP_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
fp_loader_init (FpLoader *self)
{
}
