/* What a tracer says of processes beside the kernel's events: perf's records of forks, names and
 * mappings, and LTTng's state dump. Most of those processes never run, so they reach the builder
 * only at the end, and only if they or their descendants did. */
#pragma once

#include "base/fp-index.h"
#include "model/fp-builder.h"

typedef struct FpProcessNotes FpProcessNotes;

FpProcessNotes *fp_process_notes_new (FpBuilder *builder);
void fp_process_notes_free (FpProcessNotes *notes);

/* With `is_birth` it is a new process, which runs what its parent does. */
void fp_process_notes_set_parent (FpProcessNotes *notes,
                                  gint64 pid,
                                  gint64 parent_pid,
                                  gboolean is_birth);
void fp_process_notes_set_name (FpProcessNotes *notes, gint64 pid, FpNameId name);
void fp_process_notes_add_exec (FpProcessNotes *notes, gint64 pid, FpNameId name, FpTime time);

/* The first program that it maps is its executable. */
void fp_process_notes_add_mapping (FpProcessNotes *notes, gint64 pid, const char *path);

/* Fills in what the capture's processes lack. `kernel_ids` has (pid, 0) for each pid that the
 * capture knows by another. */
void fp_process_notes_apply (FpProcessNotes *notes, const FpIndex *kernel_ids);
