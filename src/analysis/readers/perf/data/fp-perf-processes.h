/* What each task is called and which code each process has mapped, as the records go by. */
#pragma once

#include "readers/perf/data/fp-perf-generated.h"
#include "readers/perf/data/fp-perf-kernel.h"
#include "readers/perf/data/fp-perf-record.h"
#include "symbols/fp-range-map.h"

/* The code of one process, or of several that forked and have mapped nothing since. It is counted,
 * so that samples can wait with it to be unwound. */
typedef struct
{
  FpRangeMap *code; /* to offsets in FpPerfBinaries; to NULL for anonymous memory */
  guint64 version;  /* no other code has had it */
  gboolean is_shared;
} FpPerfSpace;

FpPerfSpace *fp_perf_space_ref (FpPerfSpace *space);
void fp_perf_space_unref (FpPerfSpace *space);

typedef struct
{
  char text[FP_COMM_SIZE]; /* with no NUL if it fills them */
} FpPerfName;

/* What is told of each record, and must outlast the processes. */
typedef struct
{
  FpBuilder *builder;
  FpProcessNotes *notes;
  FpPerfBinaries *binaries;
  FpPerfGenerated *generated;
  FpPerfKernel *kernel;
  /* Called before a space's code is replaced, for the samples that wait with it. */
  void (*before_change) (gpointer user_data);
  gpointer user_data;
} FpPerfListeners;

typedef struct FpPerfProcesses FpPerfProcesses;

FpPerfProcesses *fp_perf_processes_new (const FpPerfListeners *listeners);
void fp_perf_processes_free (FpPerfProcesses *self);

/* Takes records of forks, names and mappings, and ignores others. */
void fp_perf_processes_add_record (FpPerfProcesses *self, const FpPerfRecord *record);

/* Empty where unknown. */
FpPerfName fp_perf_processes_get_name (const FpPerfProcesses *self, gint32 tid);

/* NULL for a process of which no mapping is known. */
FpPerfSpace *fp_perf_processes_find_space (const FpPerfProcesses *self, gint32 pid);

/* The binary that stands for the process's anonymous memory. */
FpPerfBinary *fp_perf_processes_get_generated (FpPerfProcesses *self, gint32 pid);
