#include "app/state/fp-baseline-loader.h"

#include "app/state/fp-baseline.h"
#include "paint/fp-heading.h"

struct _FpBaselineLoader
{
  GObject parent_instance;
  FpViewState *state;
  FpLoader *loader;
  FpJob *job;
  GStrv loading_paths;
  GStrv paths; /* of the baseline that was read last */
};

G_DEFINE_FINAL_TYPE (FpBaselineLoader, fp_baseline_loader, G_TYPE_OBJECT)

static guint changed_signal;
static guint failed_signal;

static void
cancel (FpBaselineLoader *self)
{
  fp_job_cancel (self->job);
  g_clear_pointer (&self->loading_paths, g_strfreev);
}

void
fp_baseline_loader_set (FpBaselineLoader *self, const FpBaseline *baseline)
{
  cancel (self);
  fp_view_state_set_baseline (self->state, baseline);
}

static gpointer
load (gpointer data, GCancellable *cancellable, GError **error)
{
  const FpLoadOptions options = fp_sources_get_options (data);
  FpProgress progress = { 0 };

  return fp_load (&options, &progress, cancellable, error);
}

static void
on_loaded (gpointer owner, gpointer result, const GError *error)
{
  FpBaselineLoader *self = owner;
  g_autoptr (FpRecording) recording = result;
  g_auto (GStrv) paths = g_steal_pointer (&self->loading_paths);

  if (recording == NULL)
    {
      g_signal_emit (self, failed_signal, 0, error->message);
      g_signal_emit (self, changed_signal, 0);
      return;
    }
  g_strfreev (self->paths);
  self->paths = g_steal_pointer (&paths);
  fp_baseline_loader_set (self, &(FpBaseline){ FP_BASELINE_RECORDING, recording, FP_RANGE_ALL });
}

void
fp_baseline_loader_open (FpBaselineLoader *self, const char *const *paths)
{
  if (fp_view_state_get_recording (self->state) == NULL)
    return;

  const FpLoadOptions open = fp_loader_get_options (self->loader);
  const FpLoadOptions options
      = { paths, open.symbols, .read.n_folded_counts = open.read.n_folded_counts };

  g_strfreev (self->loading_paths);
  self->loading_paths = g_strdupv ((GStrv)paths);
  fp_job_start (self->job, fp_sources_new (&options));
  g_signal_emit (self, changed_signal, 0);
}

static void
on_recording_loaded (FpBaselineLoader *self, FpLoaderTask task)
{
  if (fp_loader_get_baseline (self->loader) != NULL)
    fp_baseline_loader_open (self, fp_loader_get_baseline (self->loader));
  /* Otherwise only one side would have the new names, and nothing would match. */
  else if (task == FP_LOADER_NAME
           && fp_view_state_get_baseline (self->state)->kind == FP_BASELINE_RECORDING)
    fp_baseline_loader_open (self, (const char *const *)self->paths);
}

static void
on_state_changed (FpBaselineLoader *self, FpViewChange changes)
{
  if (changes & FP_CHANGE_RECORDING)
    cancel (self);
}

const char *const *
fp_baseline_loader_get_loading_paths (FpBaselineLoader *self)
{
  return (const char *const *)self->loading_paths;
}

char *
fp_baseline_loader_describe (FpBaselineLoader *self)
{
  const FpBaseline *baseline = fp_view_state_get_baseline (self->state);
  const FpRecording *recording = fp_baseline_get_recording (self->state);
  g_autofree char *name = baseline->kind == FP_BASELINE_RECORDING
                              ? fp_name_paths ((const char *const *)self->paths)
                              : NULL;

  return recording != NULL ? fp_heading_describe_baseline (name, recording, baseline->range) : NULL;
}

FpBaselineLoader *
fp_baseline_loader_new (FpViewState *state, FpLoader *loader)
{
  static const FpJobFuncs funcs
      = { load, on_loaded, (GDestroyNotify)fp_sources_free, (GDestroyNotify)fp_recording_unref };
  FpBaselineLoader *self = g_object_new (FP_TYPE_BASELINE_LOADER, NULL);

  self->state = g_object_ref (state);
  self->loader = g_object_ref (loader);
  self->job = fp_view_state_create_job (state, &funcs, self);
  g_signal_connect_object (loader, "loaded", G_CALLBACK (on_recording_loaded), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
fp_baseline_loader_dispose (GObject *object)
{
  fp_job_clear (&FP_BASELINE_LOADER (object)->job);
  G_OBJECT_CLASS (fp_baseline_loader_parent_class)->dispose (object);
}

static void
fp_baseline_loader_finalize (GObject *object)
{
  FpBaselineLoader *self = FP_BASELINE_LOADER (object);

  g_object_unref (self->state);
  g_object_unref (self->loader);
  g_strfreev (self->loading_paths);
  g_strfreev (self->paths);
  G_OBJECT_CLASS (fp_baseline_loader_parent_class)->finalize (object);
}

static void
fp_baseline_loader_class_init (FpBaselineLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_baseline_loader_dispose;
  G_OBJECT_CLASS (klass)->finalize = fp_baseline_loader_finalize;
  changed_signal = g_signal_new ("changed", FP_TYPE_BASELINE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", FP_TYPE_BASELINE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
fp_baseline_loader_init (FpBaselineLoader *self)
{
}
