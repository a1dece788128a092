#include "readers/perf/data/fp-perf-processes.h"

#include <sys/mman.h>

struct FpPerfProcesses
{
  FpPerfListeners listeners;
  GHashTable *names;     /* by tid */
  GHashTable *spaces;    /* by pid */
  GHashTable *generated; /* likewise */
  guint64 n_versions;
};

FpPerfSpace *
fp_perf_space_ref (FpPerfSpace *space)
{
  return g_rc_box_acquire (space);
}

static void
clear_space (gpointer space)
{
  fp_range_map_free (((FpPerfSpace *)space)->code);
}

void
fp_perf_space_unref (FpPerfSpace *space)
{
  g_rc_box_release_full (space, clear_space);
}

static void
set_name (FpPerfProcesses *self, gint32 tid, FpPerfName name)
{
  g_hash_table_insert (self->names, GINT_TO_POINTER (tid), g_memdup2 (&name, sizeof name));
}

FpPerfProcesses *
fp_perf_processes_new (const FpPerfListeners *listeners)
{
  FpPerfProcesses *self = g_new (FpPerfProcesses, 1);

  *self = (FpPerfProcesses){
    *listeners,
    g_hash_table_new_full (NULL, NULL, NULL, g_free),
    g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)fp_perf_space_unref),
    g_hash_table_new (NULL, NULL),
  };
  set_name (self, 0, (FpPerfName){ "swapper" });
  return self;
}

void
fp_perf_processes_free (FpPerfProcesses *self)
{
  g_hash_table_unref (self->names);
  g_hash_table_unref (self->spaces);
  g_hash_table_unref (self->generated);
  g_free (self);
}

FpPerfName
fp_perf_processes_get_name (const FpPerfProcesses *self, gint32 tid)
{
  const FpPerfName *name = g_hash_table_lookup (self->names, GINT_TO_POINTER (tid));

  return name != NULL ? *name : (FpPerfName){ "" };
}

FpPerfSpace *
fp_perf_processes_find_space (const FpPerfProcesses *self, gint32 pid)
{
  return g_hash_table_lookup (self->spaces, GINT_TO_POINTER (pid));
}

FpPerfBinary *
fp_perf_processes_get_generated (FpPerfProcesses *self, gint32 pid)
{
  FpPerfBinary *binary = g_hash_table_lookup (self->generated, GINT_TO_POINTER (pid));

  if (binary == NULL)
    {
      g_autofree char *map = g_strdup_printf ("/tmp/perf-%d.map", pid);

      binary = fp_perf_binaries_get (self->listeners.binaries, FP_PERF_CODE_GENERATED, map, NULL);
      binary->pid = pid;
      g_hash_table_insert (self->generated, GINT_TO_POINTER (pid), binary);
    }
  return binary;
}

/* perf lists at time 0 what existed before it began, and then lists its mappings too. */
static void
add_fork (FpPerfProcesses *self, const FpPerfRecord *record)
{
  FpBytes body = record->body;
  const gint32 pid = (gint32)fp_bytes_take_32 (&body);
  const gint32 parent_pid = (gint32)fp_bytes_take_32 (&body);
  const gint32 tid = (gint32)fp_bytes_take_32 (&body);
  const gint32 parent_tid = (gint32)fp_bytes_take_32 (&body);
  const gboolean is_birth = record->time != 0;
  FpPerfSpace *inherited = fp_perf_processes_find_space (self, parent_pid);

  if (tid <= 0)
    return;
  if (parent_tid > 0)
    set_name (self, tid, fp_perf_processes_get_name (self, parent_tid));
  if (pid != tid || pid == parent_pid)
    return;
  fp_process_notes_set_parent (self->listeners.notes, pid, parent_pid, is_birth);
  if (inherited == NULL || (record->has_time && !is_birth))
    g_hash_table_remove (self->spaces, GINT_TO_POINTER (pid));
  else
    {
      inherited->is_shared = TRUE;
      g_hash_table_insert (self->spaces, GINT_TO_POINTER (pid), fp_perf_space_ref (inherited));
    }
}

static void
add_name (FpPerfProcesses *self, const FpPerfRecord *record)
{
  FpBytes body = record->body;
  const gint32 pid = (gint32)fp_bytes_take_32 (&body);
  const gint32 tid = (gint32)fp_bytes_take_32 (&body);
  const gsize length = MIN (fp_bytes_get_text_length (body), FP_COMM_SIZE);
  FpPerfName name = { "" };

  if (length == 0 || tid <= 0)
    return;
  memcpy (name.text, body.at, length);
  set_name (self, tid, name);
  if (pid != tid)
    return;

  const FpNameId id = fp_builder_intern (self->listeners.builder, name.text, (gssize)length);
  if ((record->misc & PERF_RECORD_MISC_COMM_EXEC) == 0)
    fp_process_notes_set_name (self->listeners.notes, pid, id);
  else
    {
      fp_process_notes_add_exec (self->listeners.notes, pid, id, record->time);
      g_hash_table_remove (self->spaces, GINT_TO_POINTER (pid));
    }
}

static gboolean
is_anonymous (const char *path)
{
  static const char *const prefixes[]
      = { "//anon", "[anon", "[heap", "[stack", "/anon_hugepage", "/dev/zero", "/SYSV", "/memfd:" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (path, prefixes[i]))
      return TRUE;
  return *path == '\0';
}

/* JITs keep mapping their memory again, which changes nothing. */
static gboolean
replaces_code (const FpPerfSpace *space, FpMappedRange added)
{
  for (const FpMappedRange *old = fp_range_map_find_next (space->code, added.start);
       old != NULL && old->start < added.end; old = fp_range_map_find_next (space->code, old->end))
    if (old->value != added.value
        || (old->value != NULL && old->start - old->offset != added.start - added.offset))
      return TRUE;
  return FALSE;
}

static void
map_code (FpPerfProcesses *self, gint32 pid, FpMappedRange added)
{
  FpPerfSpace *space = fp_perf_processes_find_space (self, pid);

  if (space == NULL || space->is_shared)
    {
      FpRangeMap *code = space != NULL ? fp_range_map_copy (space->code) : fp_range_map_new ();

      space = g_rc_box_new (FpPerfSpace);
      *space = (FpPerfSpace){ code };
      g_hash_table_insert (self->spaces, GINT_TO_POINTER (pid), space);
    }
  else if (replaces_code (space, added))
    self->listeners.before_change (self->listeners.user_data);
  fp_range_map_add (space->code, added);
  space->version = ++self->n_versions;
}

static void
add_mapping (FpPerfProcesses *self, const FpPerfRecord *record)
{
  const FpPerfListeners *listeners = &self->listeners;
  const gboolean is_long = record->type == PERF_RECORD_MMAP2;
  const gboolean has_build_id = is_long && (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0;
  const guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  FpBytes body = record->body;
  const gint32 pid = (gint32)fp_bytes_get_number (fp_bytes_take (&body, 8), 0, 4);
  const guint64 start = fp_bytes_take_64 (&body);
  const guint64 size = fp_bytes_take_64 (&body);
  const guint64 offset = fp_bytes_take_64 (&body);
  /* A device and an inode, or a build id; and then the protection and the flags. */
  const FpBytes more = fp_bytes_take (&body, is_long ? 32 : 0);
  const gboolean is_code = is_long ? (fp_bytes_get_number (more, 24, 4) & PROT_EXEC) != 0
                                   : (record->misc & PERF_RECORD_MISC_MMAP_DATA) == 0;
  g_autofree char *path = fp_bytes_dup_text (body);
  g_autofree char *build_id = has_build_id ? fp_perf_format_build_id (
                                  fp_bytes_get_part (more, 4, fp_bytes_get_number (more, 0, 1)))
                                           : NULL;

  if (mode == PERF_RECORD_MISC_KERNEL)
    fp_perf_kernel_add_mapping (listeners->kernel, path, offset, build_id);
  if (body.is_short || !is_code || (mode != PERF_RECORD_MISC_USER && mode != 0))
    return;
  fp_process_notes_add_mapping (listeners->notes, pid, path);
  fp_perf_generated_add_mapping (listeners->generated, pid, path);

  FpPerfBinary *binary = NULL;
  if (!is_anonymous (path))
    {
      binary = fp_perf_binaries_get (listeners->binaries, FP_PERF_CODE_FILE, path, build_id);
      binary->inode = has_build_id ? 0 : fp_bytes_get_number (more, 8, 8);
    }
  map_code (self, pid, (FpMappedRange){ start, start + size, *path == '[' ? 0 : offset, binary });
}

void
fp_perf_processes_add_record (FpPerfProcesses *self, const FpPerfRecord *record)
{
  if (record->type == PERF_RECORD_FORK)
    add_fork (self, record);
  else if (record->type == PERF_RECORD_COMM)
    add_name (self, record);
  else if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
    add_mapping (self, record);
  else if (record->type == PERF_RECORD_KSYMBOL)
    fp_perf_kernel_add_symbol (self->listeners.kernel, record->body);
}
