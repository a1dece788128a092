/* perf's records of forks, names and mappings, which tell what each process runs. */
#pragma once

#include "readers/text/fp-tracepoints.h"

/* Takes any PERF_RECORD_… line, and ignores those of other kinds. */
void
fp_perf_tasks_add_record (FpProcessNotes *notes, FpBuilder *builder, const FpTextEvent *record);
