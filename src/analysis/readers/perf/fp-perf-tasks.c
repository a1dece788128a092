#include "readers/perf/fp-perf-tasks.h"

/* "7/7" or "7:7", which is a process's main thread. */
static gboolean
take_main_thread (FpSlice *text, const char *separator, gint64 *pid)
{
  gint64 tid;

  return fp_slice_take_integer (text, pid) && fp_slice_take_prefix (text, separator)
         && fp_slice_take_integer (text, &tid) && tid == *pid;
}

/* "8:8):(7:7)", for the child and its parent. perf lists at time 0 what existed before it began. */
static void
add_fork (FpProcessNotes *notes, FpSlice text, FpTime time)
{
  gint64 pid, parent_pid;

  if (take_main_thread (&text, ":", &pid) && fp_slice_take_prefix (&text, "):(")
      && fp_slice_take_integer (&text, &parent_pid))
    fp_process_notes_set_parent (notes, pid, parent_pid, time != 0);
}

/* "exec: gzip:7/7", or without the first word. */
static void
add_name (FpProcessNotes *notes, FpBuilder *builder, FpSlice text, FpTime time)
{
  const gboolean is_exec = fp_slice_take_prefix (&text, "exec: ");
  const char *colon = fp_slice_find_last_char (text, ':');
  gint64 pid;

  if (colon == NULL || !take_main_thread (&(FpSlice){ colon + 1, text.end }, "/", &pid))
    return;

  const FpNameId name = fp_slice_intern ((FpSlice){ text.start, colon }, builder);
  if (is_exec)
    fp_process_notes_add_exec (notes, pid, name, time);
  else
    fp_process_notes_set_name (notes, pid, name);
}

/* "7/7: [0x55d0(0xf000) @ 0x3000 fe:00 2474 0]: r-xp /usr/bin/gzip" */
static void
add_mapping (FpProcessNotes *notes, FpSlice text)
{
  const char *rest = fp_slice_find (text, "]: ");
  gint64 pid;

  if (rest == NULL || !fp_slice_take_integer (&text, &pid))
    return;
  text.start = rest + strlen ("]: ");
  if (fp_slice_find_char (fp_slice_take_word (&text), 'x') == NULL)
    return;

  g_autofree char *path = fp_slice_dup (fp_slice_trim (text));
  fp_process_notes_add_mapping (notes, pid, path);
}

void
fp_perf_tasks_add_record (FpProcessNotes *notes, FpBuilder *builder, const FpTextEvent *record)
{
  FpSlice name = record->name;

  if (fp_slice_take_prefix (&name, "PERF_RECORD_FORK("))
    add_fork (notes, name, record->time);
  else if (fp_slice_is (name, "PERF_RECORD_COMM"))
    add_name (notes, builder, record->payload, record->time);
  else if (fp_slice_has_prefix (name, "PERF_RECORD_MMAP"))
    add_mapping (notes, record->payload);
}
