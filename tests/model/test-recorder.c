/* Stops and cancels a recorder, with a script that stands in for perf. */
#include "base/fp-temp-folder.h"
#include "record/fp-recorder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>

/* It sends its id through a pipe once it has begun, and then lasts until a signal ends it. */
#define PERF(preparation)                                                                          \
  "#!/bin/sh\n[ $1 = record ] || exit 0\n" preparation "\necho data >\"$3\"\n"                     \
  "echo $$ >\"$0.pipe\"\nexec sleep 600\n"

typedef struct
{
  const char *script;
  gboolean cancels;
} Case;

typedef struct
{
  FpRecorder *recorder;
  GCancellable *cancellable; /* or NULL to stop it */
  const char *pipe;
  int pid; /* of the stand-in */
} Ending;

static gpointer
end_once_begun (gpointer data)
{
  Ending *ending = data;
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (ending->pipe, &text, NULL, NULL));
  ending->pid = (int)g_ascii_strtoll (text, NULL, 10);
  if (ending->cancellable != NULL)
    g_cancellable_cancel (ending->cancellable);
  else
    fp_recorder_stop (ending->recorder, SIGINT);
  return NULL;
}

static void
test_ending (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (FpTempFolder) scratch = fp_temp_folder_new ("scratch", NULL);
  const char *home = scratch->path;
  g_autofree char *perf = g_build_filename (home, "perf", NULL);
  g_autofree char *pipe = g_strconcat (perf, ".pipe", NULL);
  g_autofree char *folder = g_build_filename (home, "recording", NULL);
  g_autofree char *path = g_strconcat (home, ":", g_getenv ("PATH"), NULL);
  g_autoptr (GCancellable) cancellable = test->cancels ? g_cancellable_new () : NULL;
  const FpRecordRequest request = { FP_TRACER_PERF, folder, .call_graph = "fp" };
  g_autoptr (GError) error = NULL;
  g_autoptr (FpRecorder) recorder = fp_recorder_new (&request, &error);

  g_assert_no_error (error);
  g_assert_true (
      g_file_set_contents_full (perf, test->script, -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
  g_assert_no_errno (mkfifo (pipe, 0600));
  g_setenv ("PATH", path, TRUE);

  Ending ending = { recorder, cancellable, pipe };
  GThread *thread = g_thread_new ("ending", end_once_begun, &ending);
  const gboolean has_recorded = fp_recorder_run (recorder, cancellable, &error);
  g_thread_join (thread);
  g_assert_cmpint (has_recorded, ==, !test->cancels);
  g_assert_cmpint (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED), ==, test->cancels);
  g_assert_cmpint (ending.pid, >, 0);
  g_assert_true (kill (ending.pid, 0) != 0 && errno == ESRCH);
  g_assert_cmpuint (fp_recorder_get_warnings (recorder)->len, ==, 0);
}

int
main (int argc, char **argv)
{
  static const Case stop = { PERF (""), FALSE };
  static const Case cancel = { PERF (""), TRUE };
  static const Case kill_it = { PERF ("trap '' TERM"), TRUE };

  g_test_init (&argc, &argv, NULL);
  /* A shell's background job starts with it ignored, which the stand-in would inherit. */
  signal (SIGINT, SIG_DFL);
  g_test_add_data_func ("/recorder/stop", &stop, test_ending);
  g_test_add_data_func ("/recorder/cancel", &cancel, test_ending);
  g_test_add_data_func ("/recorder/cancel-ignored", &kill_it, test_ending);
  return g_test_run ();
}
