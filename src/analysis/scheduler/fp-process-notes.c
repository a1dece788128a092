#include "scheduler/fp-process-notes.h"

#include "model/fp-builder-edit.h"
#include "model/fp-roles.h"

typedef struct
{
  gint64 pid;
  gint64 parent_pid; /* 0 where unknown */
  FpNameId name;
  FpNameId executable;
  FpTime exec_time;
} Note;

struct FpProcessNotes
{
  FpBuilder *builder;
  FpCapture *capture;
  FP_COLUMN (Note) notes;
  FpIndex note_by_pid;
  guint32 program; /* the note of the first process that a tracer started, or FP_NONE */
  FpTime program_start;
};

FpProcessNotes *
fp_process_notes_new (FpBuilder *builder)
{
  FpProcessNotes *self = g_new (FpProcessNotes, 1);

  *self = (FpProcessNotes){ builder, fp_builder_edit_capture (builder), .program = FP_NONE };
  return self;
}

void
fp_process_notes_free (FpProcessNotes *notes)
{
  FP_COLUMN_CLEAR (notes->notes);
  fp_index_clear (&notes->note_by_pid);
  g_free (notes);
}

static Note *
get_note (FpProcessNotes *self, gint64 pid)
{
  const guint32 known = fp_index_lookup (&self->note_by_pid, pid, 0);

  if (known != FP_NONE)
    return &self->notes.data[known];
  fp_index_insert (&self->note_by_pid, pid, 0, self->notes.len);
  FP_COLUMN_APPEND (self->notes, (Note){ .pid = pid, .exec_time = FP_TIME_MIN });
  return &FP_COLUMN_LAST (self->notes);
}

void
fp_process_notes_set_parent (FpProcessNotes *notes,
                             gint64 pid,
                             gint64 parent_pid,
                             gboolean is_birth)
{
  const Note parent = *get_note (notes, parent_pid);
  Note *note = get_note (notes, pid);

  if (is_birth)
    *note = (Note){ pid, parent_pid, parent.name, parent.executable, FP_TIME_MIN };
  note->parent_pid = parent_pid;
}

void
fp_process_notes_set_name (FpProcessNotes *notes, gint64 pid, FpNameId name)
{
  get_note (notes, pid)->name = name;
}

void
fp_process_notes_add_exec (FpProcessNotes *notes, gint64 pid, FpNameId name, FpTime time)
{
  Note *note = get_note (notes, pid);

  if (notes->program == FP_NONE
      && fp_name_is_launcher (fp_capture_get_name (notes->capture, note->name))
      && !fp_name_is_tracer (fp_capture_get_name (notes->capture, name)))
    {
      notes->program = note - notes->notes.data;
      notes->program_start = time;
    }
  *note = (Note){ pid, note->parent_pid, name, FP_NO_NAME, time };
}

void
fp_process_notes_add_mapping (FpProcessNotes *notes, gint64 pid, const char *path)
{
  Note *note = get_note (notes, pid);

  if (note->executable == FP_NO_NAME && fp_path_is_program (path))
    note->executable = fp_builder_intern (notes->builder, path, -1);
}

static gint64
translate (const FpIndex *kernel_ids, gint64 pid)
{
  const guint32 id = fp_index_lookup (kernel_ids, pid, 0);
  return id != FP_NONE ? id : pid;
}

static void
apply_note (FpProcessNotes *self, guint32 process, const Note *note, const FpIndex *kernel_ids)
{
  FpCapture *capture = self->capture;
  const FpNameId parent_name
      = note->parent_pid > 0 ? get_note (self, note->parent_pid)->name : FP_NO_NAME;

  if (capture->processes.data[process].parent == FP_NONE && parent_name != FP_NO_NAME)
    {
      const guint32 n_processes = capture->processes.len;
      const guint32 parent = fp_builder_get_process (
          self->builder, translate (kernel_ids, note->parent_pid), capture->range.from);

      if (parent == n_processes)
        fp_builder_name_process (self->builder, parent, parent_name);
      capture->processes.data[process].parent = parent;
    }

  FpProcess *data = &capture->processes.data[process];
  if (data->executable == FP_NO_NAME
      || (data->exec_time == FP_TIME_MIN && note->exec_time != FP_TIME_MIN))
    {
      data->executable = note->executable;
      data->exec_time = MAX (data->exec_time, note->exec_time);
    }
  if (capture->program == FP_NONE && note - self->notes.data == self->program)
    {
      capture->program = process;
      capture->program_start = self->program_start;
    }
}

/* Reused pids can make a process its own ancestor. */
static void
break_circles (FpCapture *capture)
{
  g_autofree guint32 *visitors = g_new0 (guint32, capture->processes.len + 1);

  for (guint32 start = 0; start < capture->processes.len; start++)
    for (guint32 i = start; i != FP_NONE && visitors[i] == 0; i = capture->processes.data[i].parent)
      {
        guint32 *parent = &capture->processes.data[i].parent;

        visitors[i] = start + 1;
        if (*parent != FP_NONE && visitors[*parent] == start + 1)
          *parent = FP_NONE;
      }
}

void
fp_process_notes_apply (FpProcessNotes *notes, const FpIndex *kernel_ids)
{
  const FpCapture *capture = notes->capture;
  g_auto (FpIndex) by_kernel_id = { 0 };

  for (guint32 i = 0; i < notes->notes.len; i++)
    fp_index_insert (&by_kernel_id, translate (kernel_ids, notes->notes.data[i].pid), 0, i);
  /* Ancestors join the end of the column, and get their turn. */
  for (guint32 i = 0; i < capture->processes.len; i++)
    {
      const gint64 pid = capture->processes.data[i].pid;
      const guint32 note = fp_index_lookup (&by_kernel_id, pid, 0);

      /* A note is of the last process that had the pid. */
      if (pid > 0 && note != FP_NONE
          && fp_builder_get_process (notes->builder, pid, capture->range.from) == i)
        apply_note (notes, i, &notes->notes.data[note], kernel_ids);
    }
  break_circles (notes->capture);
}
