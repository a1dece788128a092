#include "record/fp-tracers.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>

static gboolean (*const tracers[]) (FpRecorder *, GPtrArray *, GError **) = {
  [FP_TRACER_LTTNG] = fp_record_with_lttng,
  [FP_TRACER_PERF] = fp_record_with_perf,
};

char *
fp_record_request_to_script (const FpRecordRequest *request)
{
  FpRecorder recorder = { request, g_string_new (NULL) };

  tracers[request->tracer](&recorder, NULL, NULL);
  return g_string_free (recorder.script, FALSE);
}

static gboolean
check_target (const FpRecordRequest *request, GError **error)
{
  g_autofree char *program
      = request->program != NULL ? g_find_program_in_path (request->program[0]) : NULL;

  if (request->program != NULL && program == NULL)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("There is no program “%s”"),
                 request->program[0]);
  else if (request->pid != 0 && kill (request->pid, 0) != 0 && errno == ESRCH)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("There is no process %d"), request->pid);
  else
    return TRUE;
  return FALSE;
}

static gboolean
make_folder (const char *folder, GError **error)
{
  if (g_mkdir_with_parents (folder, 0777) != 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("Cannot make “%s”: %s"), folder,
                   g_strerror (errno));
      return FALSE;
    }

  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  if (dir != NULL && g_dir_read_name (dir) != NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                   _ ("“%s” is not empty. Record into a new folder"), folder);
      return FALSE;
    }
  return dir != NULL;
}

/* A file that cannot be saved costs only names, and only on another machine. */
static void
save_file (FpRecorder *recorder, const char *path, const char *target_path)
{
  g_autoptr (GFile) source = g_file_new_for_path (path);
  g_autoptr (GFile) target = g_file_new_for_path (target_path);
  g_autofree char *parent = g_path_get_dirname (target_path);
  g_autoptr (GError) error = NULL;

  g_mkdir_with_parents (parent, 0777);
  if (!g_file_copy (source, target, G_FILE_COPY_OVERWRITE | G_FILE_COPY_TARGET_DEFAULT_PERMS,
                    recorder->cancellable, NULL, NULL, &error))
    {
      g_prefix_error (&error, _ ("“%s” was not saved: "), path);
      fp_recorder_warn (recorder, error->message);
      g_remove (target_path);
    }
}

static void
save_names (FpRecorder *recorder, const GPtrArray *binaries)
{
  const FpRecordRequest *request = recorder->request;
  g_autofree char *kallsyms = g_build_filename (request->folder, "kallsyms", NULL);

  for (guint i = 0; i < binaries->len; i++)
    {
      g_autofree char *inside = g_canonicalize_filename (binaries->pdata[i], "/");
      g_autofree char *target = g_build_filename (request->folder, "sysroot", inside, NULL);

      /* perf lists /proc/kcore, which is all of the machine's memory. */
      if (g_file_test (inside, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix (inside, "/proc/"))
        save_file (recorder, inside, target);
    }
  if (request->with_kernel)
    save_file (recorder, "/proc/kallsyms", kallsyms);
}

FpRecorder *
fp_recorder_new (const FpRecordRequest *request, GError **error)
{
  if (!check_target (request, error) || !make_folder (request->folder, error))
    return NULL;

  FpRecorder *recorder = g_new (FpRecorder, 1);
  *recorder = (FpRecorder){ request, .warnings = g_ptr_array_new_with_free_func (g_free) };
  return recorder;
}

void
fp_recorder_free (FpRecorder *recorder)
{
  g_ptr_array_unref (recorder->warnings);
  g_free (recorder);
}

gboolean
fp_recorder_run (FpRecorder *recorder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) binaries = g_ptr_array_new_with_free_func (g_free);

  recorder->cancellable = cancellable;
  if (!tracers[recorder->request->tracer](recorder, binaries, error))
    {
      g_rmdir (recorder->request->folder);
      return FALSE;
    }
  save_names (recorder, binaries);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

void
fp_recorder_stop (FpRecorder *recorder, int signal_number)
{
  g_atomic_int_set (&recorder->is_stopped, TRUE);

  const int pid = g_atomic_int_get (&recorder->foreground_pid);
  if (pid > 0 && signal_number != 0)
    kill (pid, signal_number);
}

const GPtrArray *
fp_recorder_get_warnings (const FpRecorder *recorder)
{
  return recorder->warnings;
}
