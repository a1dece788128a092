#include "config.h"

#include "readers/perf/fp-perf-process.h"

#include "base/fp-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_COMPLAINT_LENGTH 400

struct FpPerfProcess
{
  GSubprocess *process;
  FpInput *output;
  int complaints; /* its standard error, as a file so that it never blocks */
  GCancellable *cancellable;
  gulong cancel_handler;
};

static void
on_cancelled (GCancellable *cancellable, gpointer process)
{
  g_subprocess_force_exit (process);
}

/* perf asks addr2line about inlined frames, and would die with it where it cannot open a binary. */
static void
ignore_broken_pipes (gpointer unused)
{
  sigaction (SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, NULL);
}

static GSubprocess *
spawn (const char *const *arguments, int output, int complaints, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *program = g_find_program_in_path ("perf");

  g_subprocess_launcher_take_stdout_fd (launcher, output);
  g_subprocess_launcher_take_stderr_fd (launcher, fcntl (complaints, F_DUPFD_CLOEXEC, 0));
  if (program == NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                   _ ("Reading perf’s own format needs the program “perf”, which was not found. "
                      "Install it, or open the output of “perf script”"));
      return NULL;
    }
  g_subprocess_launcher_set_child_setup (launcher, ignore_broken_pipes, NULL, NULL);
  g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **)arguments);

  g_auto (GStrv) argv = g_strv_builder_end (builder);
  return g_subprocess_launcher_spawnv (launcher, (const char *const *)argv, error);
}

FpPerfProcess *
fp_perf_process_start (const char *const *arguments, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpPerfProcess) self = g_new0 (FpPerfProcess, 1);
  int ends[2];

  self->complaints = memfd_create ("perf-stderr", MFD_CLOEXEC);
  if (self->complaints < 0 || pipe2 (ends, O_CLOEXEC) != 0)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, g_strerror (errno));
      return NULL;
    }
  self->process = spawn (arguments, ends[1], self->complaints, error);
  if (self->process != NULL)
    {
      g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", ends[0]);

      self->cancellable = cancellable;
      if (cancellable != NULL)
        self->cancel_handler
            = g_cancellable_connect (cancellable, G_CALLBACK (on_cancelled), self->process, NULL);
      self->output = fp_input_open (path, NULL, cancellable, error);
    }
  close (ends[0]);
  return self->output != NULL ? g_steal_pointer (&self) : NULL;
}

void
fp_perf_process_free (FpPerfProcess *self)
{
  g_cancellable_disconnect (self->cancellable, self->cancel_handler);
  if (self->process != NULL)
    {
      g_subprocess_force_exit (self->process);
      g_subprocess_wait (self->process, NULL, NULL);
      g_object_unref (self->process);
    }
  g_clear_pointer (&self->output, fp_input_free);
  if (self->complaints >= 0)
    close (self->complaints);
  g_free (self);
}

FpInput *
fp_perf_process_get_output (const FpPerfProcess *self)
{
  return self->output;
}

/* Its last words, on one line. */
static char *
read_complaint (const FpPerfProcess *self)
{
  char text[MAX_COMPLAINT_LENGTH + 1] = { 0 };
  const off_t size = lseek (self->complaints, 0, SEEK_END);

  if (pread (self->complaints, text, MAX_COMPLAINT_LENGTH, MAX (size - MAX_COMPLAINT_LENGTH, 0))
      < 0)
    return g_strdup ("");
  g_strdelimit (text, "\n\t", ' ');
  return fp_text_sanitize (g_strstrip (text), -1);
}

gboolean
fp_perf_process_wait (FpPerfProcess *self, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!fp_input_check (self->output, error))
    return FALSE;
  if (g_subprocess_wait_check (self->process, NULL, &failure))
    return TRUE;
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  g_autofree char *complaint = read_complaint (self);
  g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("perf failed: %s"),
               *complaint != '\0' ? complaint : failure->message);
  return FALSE;
}

char *
fp_perf_get_input_option (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *part = g_strconcat (path, ".0", NULL);

  /* `perf record --threads` writes a folder, with the header in "data". */
  return g_strconcat (
      "--input=",
      g_str_has_suffix (path, "/data") && g_file_test (part, G_FILE_TEST_EXISTS) ? folder : path,
      NULL);
}
