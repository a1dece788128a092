/* Standard error: messages and progress. */
#pragma once

#include "base/fp-progress.h"

void fp_terminal_print_error (const char *message);
void fp_terminal_print_warning (const char *message);

/* Shows `progress` until it is freed, if standard error is a terminal and the work takes long. */
typedef struct FpProgressLine FpProgressLine;

FpProgressLine *fp_progress_line_new (const FpProgress *progress);
void fp_progress_line_free (FpProgressLine *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpProgressLine, fp_progress_line_free)
