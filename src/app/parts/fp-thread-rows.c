#include "app/parts/fp-thread-rows.h"

typedef enum
{
  NO_STACKS,
  OTHER_STACKS,
  CALLS
} Interest;

typedef struct
{
  const FpThreadInfo *info;
  FpThreadId id;
  gint64 pid;
  Interest interest;
  Interest process_interest;
} Entry;

static Interest
get_interest (const FpRecording *recording, FpThreadId thread)
{
  if (recording->threads.data[thread].data->lanes.len > 0)
    return CALLS;
  return fp_recording_thread_has_stacks (recording, thread) ? OTHER_STACKS : NO_STACKS;
}

static gboolean
contains (const char *text, const char *folded_filter)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_filter) != NULL;
}

static int
compare_entries (gconstpointer left, gconstpointer right)
{
  const Entry *a = left;
  const Entry *b = right;
  const int orders[] = {
    FP_COMPARE (a->info->host, b->info->host),
    FP_COMPARE (b->process_interest, a->process_interest),
    FP_COMPARE (a->pid, b->pid),
    FP_COMPARE (a->info->process, b->info->process),
    FP_COMPARE (b->interest, a->interest),
    FP_COMPARE (b->info->data->tid == b->pid, a->info->data->tid == a->pid),
    FP_COMPARE (a->info->data->tid < 0, b->info->data->tid < 0),
    FP_COMPARE (a->info->data->tid, b->info->data->tid),
  };

  for (guint i = 0; i < G_N_ELEMENTS (orders); i++)
    if (orders[i] != 0)
      return orders[i];
  return FP_COMPARE (a->id, b->id);
}

static GArray *
list_entries (const FpRecording *recording, const char *filter)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autofree char *folded = g_utf8_casefold (filter, -1);
  g_autofree Interest *process_interests = g_new0 (Interest, recording->processes.len);

  for (FpThreadId id = 0; id < recording->threads.len; id++)
    {
      Interest *best = &process_interests[recording->threads.data[id].process];
      *best = MAX (*best, get_interest (recording, id));
    }
  for (FpThreadId id = 0; id < recording->threads.len; id++)
    {
      const FpThreadInfo *info = &recording->threads.data[id];
      const FpProcessInfo *process = &recording->processes.data[info->process];
      const Entry entry = { info, id, process->pid, get_interest (recording, id),
                            process_interests[info->process] };

      if (contains (info->label, folded) || contains (process->label, folded))
        g_array_append_val (entries, entry);
    }
  g_array_sort (entries, compare_entries);
  return entries;
}

/* How many entries from `first` on share its host, or its process. */
static guint
count_run (const GArray *entries, guint first, FpThreadRowKind kind)
{
  const Entry *all = (const Entry *)entries->data;
  guint end = first;

  while (end < entries->len
         && (kind == FP_ROW_HOST ? all[end].info->host == all[first].info->host
                                 : all[end].info->process == all[first].info->process))
    end++;
  return end - first;
}

static void
add_process (FpThreadRows *self, const GArray *entries, guint first, guint count, guint indent)
{
  const Entry *all = (const Entry *)entries->data;
  const FpProcessInfo *process = &self->recording->processes.data[all[first].info->process];

  if (count > 1)
    {
      FP_COLUMN_APPEND (self->rows,
                        (FpThreadRow){ FP_ROW_PROCESS, indent, process->name, process->pid,
                                       all[first].process_interest != NO_STACKS, first, count });
      indent++;
    }
  for (guint i = first; i < first + count; i++)
    {
      FP_COLUMN_APPEND (self->rows, (FpThreadRow){ FP_ROW_THREAD, indent, all[i].info->name,
                                                   all[i].info->data->tid,
                                                   all[i].interest != NO_STACKS, i, 1 });
      FP_COLUMN_APPEND (self->threads, all[i].id);
    }
}

static void
list_shown (FpThreadRows *self)
{
  guint fold_indent = G_MAXUINT;

  self->shown.len = 0;
  for (guint i = 0; i < self->rows.len; i++)
    if (self->rows.data[i].indent <= fold_indent)
      {
        FP_COLUMN_APPEND (self->shown, i);
        fold_indent = self->rows.data[i].is_folded ? self->rows.data[i].indent : G_MAXUINT;
      }
}

void
fp_thread_rows_toggle_fold (FpThreadRows *rows, guint position)
{
  FpThreadRow *row = &rows->rows.data[rows->shown.data[position]];

  row->is_folded = !row->is_folded;
  list_shown (rows);
}

FpThreadRows *
fp_thread_rows_new (FpRecording *recording, const char *filter)
{
  FpThreadRows *self = g_new0 (FpThreadRows, 1);
  g_autoptr (GArray) entries = list_entries (recording, filter);
  const Entry *all = (const Entry *)entries->data;
  const gboolean show_hosts = recording->hosts.len > 1;

  self->recording = fp_recording_ref (recording);
  for (guint i = 0, count; i < entries->len; i += count)
    {
      const guint32 host = all[i].info->host;

      if (show_hosts && (i == 0 || host != all[i - 1].info->host))
        FP_COLUMN_APPEND (self->rows,
                          (FpThreadRow){ FP_ROW_HOST, 0, recording->hosts.data[host].name, -1, TRUE,
                                         i, count_run (entries, i, FP_ROW_HOST) });
      count = count_run (entries, i, FP_ROW_PROCESS);
      add_process (self, entries, i, count, show_hosts ? 1 : 0);
    }
  list_shown (self);
  return self;
}

void
fp_thread_rows_free (FpThreadRows *rows)
{
  fp_recording_unref (rows->recording);
  FP_COLUMN_CLEAR (rows->rows);
  FP_COLUMN_CLEAR (rows->shown);
  FP_COLUMN_CLEAR (rows->threads);
  g_free (rows);
}
