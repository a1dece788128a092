/* A run of the installed `perf`, whose output is read as it comes. It never uses the network. */
#pragma once

#include "base/fp-input.h"

typedef struct FpPerfProcess FpPerfProcess;

/* `arguments` come after "perf". Cancelling ends the process. */
FpPerfProcess *
fp_perf_process_start (const char *const *arguments, GCancellable *cancellable, GError **error);

/* perf's option that names the file at `path`. */
char *fp_perf_get_input_option (const char *path);

/* Ends the process if it still runs. */
void fp_perf_process_free (FpPerfProcess *self);

FpInput *fp_perf_process_get_output (const FpPerfProcess *self);

/* After the output has ended. If perf failed, the error has its own words. */
gboolean fp_perf_process_wait (FpPerfProcess *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpPerfProcess, fp_perf_process_free)
