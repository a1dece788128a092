/* The programs that a recording runs. For a script, each is written down instead. */
#pragma once

#include "record/fp-recorder.h"

struct FpRecorder
{
  const FpRecordRequest *request;
  GString *script; /* or NULL to record */
  GCancellable *cancellable;
  GPtrArray *warnings;
  /* These two are atomic. */
  int is_stopped;
  int foreground_pid; /* or 0 */
};

static inline void
fp_recorder_warn (FpRecorder *recorder, const char *message)
{
  g_ptr_array_add (recorder->warnings, g_strdup (message));
}

/* Fails, naming the package, unless `tool` is installed or only a script is wanted. */
gboolean
fp_require_tool (FpRecorder *recorder, const char *tool, const char *package, GError **error);

void fp_add_to_script (FpRecorder *recorder, const char *const *argv, const char *ending);

/* In a process group of its own, where Ctrl+C cannot cut a clean-up short. */
GSubprocess *fp_start_tool (const char *const *argv, GSubprocessFlags flags, GError **error);

/* The error holds what the tool said. `output` may be NULL. It cannot be cancelled, so that a
 * session is always cleaned up. */
gboolean fp_run_tool (FpRecorder *recorder, const char *const *argv, char **output, GError **error);

/* With the terminal, until it ends. `settings` is "NAME=VALUE" for each variable to add, or NULL.
 * `succeeded` tells how it ended. */
gboolean fp_run_in_foreground (FpRecorder *recorder,
                               const char *const *settings,
                               const char *const *argv,
                               gboolean *succeeded,
                               GError **error);

/* For the request's duration, or until the recorder is stopped or cancelled. */
void fp_wait_for_duration (FpRecorder *recorder);

/* The request's duration as an argument for `sleep`. */
char *fp_format_sleep (const FpRecordRequest *request);
