/* Which process of a capture is the recorded program, and which belong to the tracer. */
#pragma once

#include "model/fp-capture.h"

/* These take a task's name or an executable's path. */
gboolean fp_name_is_tracer (const char *name);

/* A tracer that starts the program which it records. */
gboolean fp_name_is_launcher (const char *name);

/* Whether a mapped file can be a process's executable, unlike a library or "[vdso]". */
gboolean fp_path_is_program (const char *path);

/* For FpBuilder, once processes have their names. Completes `program`, `program_start` and the
 * processes' `is_tracer` and `command_line`. */
void fp_capture_assign_roles (FpCapture *capture);
