/* The programs that a recording runs. In a dry run each is printed as a shell command instead. */
#pragma once

#include "record/fp-recorder.h"

/* From now on Ctrl+C, SIGTERM and SIGHUP end the recording rather than this program. */
void fp_catch_interruptions (void);

/* Fails, naming the package, unless `tool` is installed or this is a dry run. */
gboolean fp_require_tool (const FpRecordRequest *request,
                          const char *tool,
                          const char *package,
                          GError **error);

void fp_print_command (const char *const *argv, const char *ending);

/* In a process group of its own, where Ctrl+C cannot cut a clean-up short. */
GSubprocess *fp_start_tool (const char *const *argv, GSubprocessFlags flags, GError **error);

/* The error holds what the tool said. `output` may be NULL. */
gboolean fp_run_tool (const FpRecordRequest *request,
                      const char *const *argv,
                      char **output,
                      GError **error);

/* With the terminal, until it ends. `settings` is "NAME=VALUE" for each variable to add, or NULL.
 * `succeeded` tells how it ended. */
gboolean fp_run_in_foreground (const FpRecordRequest *request,
                               const char *const *settings,
                               const char *const *argv,
                               gboolean *succeeded,
                               GError **error);

/* For the request's duration, or until the user interrupts. */
void fp_wait_for_duration (const FpRecordRequest *request);

/* The request's duration as an argument for `sleep`. */
char *fp_format_sleep (const FpRecordRequest *request);
