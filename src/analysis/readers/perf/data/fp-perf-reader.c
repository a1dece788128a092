/* Records are taken in batches, each in four steps. One thread reads them and follows the
 * processes; all cores walk the stacks; all cores name the new places; and one thread gives the
 * events and stacks to the scheduler and the builder, in order of time. */
#include "config.h"

#include "readers/perf/data/fp-perf-reader.h"

#include "base/fp-parallel.h"
#include "readers/perf/data/fp-perf-frames.h"
#include "readers/perf/fp-perf-samples.h"
#include "scheduler/fp-own-switches.h"

#include <glib/gi18n-lib.h>

#define BATCH_LENGTH 8192
#define BATCH_SIZE ((gsize)32 << 20)
#define CHUNK_LENGTH 64

/* Of a PERF_RECORD_LOST_SAMPLES that counts what a filter dropped on purpose. */
#define MISC_FILTERED (1 << 15)

typedef struct
{
  FpPerfRecord record;
  FpPerfName name;
  FpPerfSpace *space; /* a reference, or NULL */
  FpPerfBinary *generated;
  FpPerfChain chain;
} Item;

/* A sample whose thread has not yet left the kernel, where the rest of its chain is taken. */
typedef struct
{
  FpPerfCounted counted;
  guint64 cookie;
  const FpPerfPlace **places;
  gsize length;
} Deferred;

typedef struct
{
  FpPerfFile *file;
  const FpPerfMetadata *metadata;
  FpBuilder *builder;
  FpTracepoints *tracepoints;
  FpPerfSamples *samples;
  FpPerfListeners listeners;
  FpPerfProcesses *processes;
  FpPerfFrames *frames;
  GPtrArray *walkers;

  FP_COLUMN (Item) batch;
  gsize next_chunk;
  GHashTable *totals;   /* of counters, or NULL */
  GHashTable *deferred; /* by tid, an array of them */

  gboolean uses_own_switches;
  gboolean lacks_layouts;
  guint64 n_throttles;
  guint64 n_lost;
  guint64 n_lost_by_summary;
  FpTime last_loss;
} Reader;

static void
clear_deferred (gpointer deferred)
{
  g_free (((Deferred *)deferred)->places);
}

static gboolean
has_chain (const FpPerfRecord *record)
{
  return record->type == PERF_RECORD_SAMPLE || record->type == FP_PERF_RECORD_DEFERRED_CHAIN;
}

/* One more job than there are walkers prepares the pages of the next batch. */
static void
walk_chunks (gsize job, gpointer reader)
{
  Reader *self = reader;

  if (job == 0)
    {
      fp_perf_file_turn_pages (self->file, BATCH_SIZE);
      return;
    }

  FpPerfWalker *walker = self->walkers->pdata[job - 1];
  fp_perf_walker_reset (walker);
  for (gsize first;
       (first = g_atomic_pointer_add (&self->next_chunk, CHUNK_LENGTH)) < self->batch.len;)
    for (gsize i = first; i < MIN (first + CHUNK_LENGTH, self->batch.len); i++)
      {
        Item *item = &self->batch.data[i];

        if (has_chain (&item->record))
          item->chain = fp_perf_walker_walk (walker, &item->record, item->space, item->generated);
      }
}

static FpStackId
make_stack (Reader *self, const Item *item)
{
  const FpPerfPlace *const *places = fp_perf_chain_get_places (&item->chain);
  const gsize length = item->chain.length;
  const FpStackId root
      = length > 0 ? fp_perf_frames_begin (self->frames, item->chain.end, places[length - 1])
                   : FP_EMPTY_STACK;

  return fp_perf_frames_push (self->frames, root, places, length, item->record.time);
}

static void
defer (Reader *self, const Item *item, FpPerfCounted counted)
{
  GArray *waiting = g_hash_table_lookup (self->deferred, GINT_TO_POINTER (item->record.tid));
  const Deferred deferred = { counted, item->chain.cookie,
                              g_memdup2 (fp_perf_chain_get_places (&item->chain),
                                         item->chain.length * sizeof (gpointer)),
                              item->chain.length };

  if (waiting == NULL)
    {
      waiting = g_array_new (FALSE, FALSE, sizeof (Deferred));
      g_array_set_clear_func (waiting, clear_deferred);
      g_hash_table_insert (self->deferred, GINT_TO_POINTER (item->record.tid), waiting);
    }
  g_array_append_val (waiting, deferred);
}

/* `user_part` is NULL if none came. */
static void
complete_deferred (Reader *self, const GArray *waiting, const Item *user_part)
{
  for (guint i = 0; waiting != NULL && i < waiting->len; i++)
    {
      const Deferred *deferred = &g_array_index (waiting, Deferred, i);
      const FpStackId callers
          = user_part != NULL
                    && deferred->cookie == fp_bytes_get_number (user_part->record.body, 0, 8)
                ? make_stack (self, user_part)
                : fp_perf_frames_begin (self->frames, FP_PERF_STACK_NEVER_CAME, NULL);

      fp_perf_samples_add (self->samples, &deferred->counted,
                           fp_perf_frames_push (self->frames, callers, deferred->places,
                                                deferred->length, deferred->counted.time));
    }
}

static void
add_own_switch (Reader *self, const Item *item, gint32 pid, gint32 tid, FpOwnSwitch kind)
{
  FpTask task = { tid, pid };

  memcpy (task.comm, item->name.text, FP_COMM_SIZE);
  fp_builder_set_timed (self->builder, TRUE);
  fp_builder_count_events (self->builder, 0, item->record.time, item->record.time);
  fp_scheduler_add_own_switch (fp_tracepoints_get_scheduler (self->tracepoints), &task, kind,
                               item->record.time, self->last_loss);
}

static void
add_sample (Reader *self, Item *item)
{
  FpPerfRecord *record = &item->record;
  const gboolean has_readings = record->readings.left > 0;
  const FpStackId stack = item->chain.is_deferred ? FP_EMPTY_STACK : make_stack (self, item);
  FpPayload fields;

  self->lacks_layouts |= record->attr->type == PERF_TYPE_TRACEPOINT && record->attr->layout == NULL;
  for (gboolean is_first = TRUE;
       has_readings ? fp_perf_record_take_reading (record, self->metadata, &self->totals)
                    : is_first;
       is_first = FALSE)
    {
      FpPerfLine line = fp_perf_record_describe (record, self->metadata, NULL, &fields);

      line.event.comm
          = (FpSlice){ item->name.text, item->name.text + strnlen (item->name.text, FP_COMM_SIZE) };
      /* Such switches do not tell what else a CPU runs. */
      if (self->uses_own_switches)
        line.event.cpu = FP_NONE;
      if (self->uses_own_switches && record->has_time && !fp_perf_line_is_off_cpu (&line))
        add_own_switch (self, item, record->pid, record->tid, FP_OWN_SWITCH_NONE);

      const FpPerfCounted counted = fp_perf_samples_count (self->samples, &line, 0);
      if (item->chain.is_deferred)
        defer (self, item, counted);
      else
        fp_perf_samples_add (self->samples, &counted, stack);
    }
}

/* perf 6.0 and later end with a sum, at time 0, of the losses that were already told. */
static void
add_loss (Reader *self, const FpPerfRecord *record)
{
  const gboolean is_of_samples = record->type == PERF_RECORD_LOST_SAMPLES;
  const guint64 n_lost
      = MIN (fp_bytes_get_number (record->body, is_of_samples ? 0 : 8, 8), G_MAXUINT32);

  if (is_of_samples && (record->misc & MISC_FILTERED) != 0)
    return;
  if (is_of_samples && record->time == 0)
    self->n_lost_by_summary += n_lost;
  else
    {
      self->n_lost += n_lost;
      self->last_loss = record->time;
      fp_tracepoints_add_loss (self->tracepoints, self->uses_own_switches ? FP_NONE : record->cpu,
                               n_lost);
    }
}

static void
add_change_of_state (Reader *self, const Item *item)
{
  const FpPerfRecord *record = &item->record;

  if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT)
    add_own_switch (self, item, (gint32)fp_bytes_get_number (record->body, 0, 4),
                    (gint32)fp_bytes_get_number (record->body, 8, 4),
                    record->type == PERF_RECORD_FORK ? FP_OWN_SWITCH_BIRTH : FP_OWN_SWITCH_DEATH);
  else
    add_own_switch (self, item, record->pid, record->tid,
                    record->type == PERF_RECORD_COMM                    ? FP_OWN_SWITCH_NONE
                    : (record->misc & PERF_RECORD_MISC_SWITCH_OUT) == 0 ? FP_OWN_SWITCH_IN
                    : (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0
                        ? FP_OWN_SWITCH_PREEMPTED
                        : FP_OWN_SWITCH_ASLEEP);
}

static void
add_item (Reader *self, Item *item)
{
  gconstpointer tid = GINT_TO_POINTER (item->record.tid);

  switch (item->record.type)
    {
    case PERF_RECORD_SAMPLE:
      add_sample (self, item);
      break;
    case FP_PERF_RECORD_DEFERRED_CHAIN:
      complete_deferred (self, g_hash_table_lookup (self->deferred, tid), item);
      g_hash_table_remove (self->deferred, tid);
      break;
    case PERF_RECORD_LOST:
    case PERF_RECORD_LOST_SAMPLES:
      add_loss (self, &item->record);
      break;
    default:
      add_change_of_state (self, item);
    }
}

static void
finish_batch (gpointer reader)
{
  Reader *self = reader;

  if (self->batch.len == 0)
    return;
  self->next_chunk = 0;
  fp_parallel_for (1 + MIN (self->walkers->len, 1 + self->batch.len / CHUNK_LENGTH), walk_chunks,
                   self);
  fp_perf_binaries_name_places (self->listeners.binaries);
  for (gsize i = 0; i < self->batch.len; i++)
    {
      if (!fp_builder_has_failed (self->builder))
        add_item (self, &self->batch.data[i]);
      g_clear_pointer (&self->batch.data[i].space, fp_perf_space_unref);
    }
  self->batch.len = 0;
}

static gboolean
belongs_in_batch (const Reader *self, const FpPerfRecord *record)
{
  switch (record->type)
    {
    case PERF_RECORD_LOST:
    case PERF_RECORD_LOST_SAMPLES:
      return TRUE;
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      return self->uses_own_switches && record->time > 0;
    default:
      return has_chain (record);
    }
}

static void
add_record (Reader *self, const FpPerfRecord *record)
{
  if (record->type != PERF_RECORD_SAMPLE)
    fp_perf_processes_add_record (self->processes, record);
  self->n_throttles += record->type == PERF_RECORD_THROTTLE;
  if (!belongs_in_batch (self, record))
    return;

  const gboolean has_own_tid = record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT;
  const gint32 tid = has_own_tid ? (gint32)fp_bytes_get_number (record->body, 8, 4) : record->tid;
  FpPerfSpace *space = fp_perf_processes_find_space (self->processes, record->pid);

  FP_COLUMN_APPEND (self->batch,
                    (Item){ *record, fp_perf_processes_get_name (self->processes, tid) });
  if (space != NULL && has_chain (record))
    {
      FP_COLUMN_LAST (self->batch).space = fp_perf_space_ref (space);
      FP_COLUMN_LAST (self->batch).generated
          = fp_perf_processes_get_generated (self->processes, record->pid);
    }
}

/* The scheduler's own tracepoint tells more than the records of switches do. */
static void
study_events (Reader *self)
{
  gboolean has_tracepoint = FALSE, has_records = FALSE;

  for (guint i = 0; i < self->metadata->attrs->len; i++)
    {
      const FpPerfAttr *attr = self->metadata->attrs->pdata[i];

      has_records |= attr->has_switch_records;
      has_tracepoint |= attr->layout != NULL && g_str_has_prefix (attr->name, "sched:sched_switch");
      if ((attr->sample_type & PERF_SAMPLE_STACK_USER) != 0)
        fp_builder_set_dwarf_stacks (self->builder, TRUE);
    }
  self->uses_own_switches = has_records && !has_tracepoint;
}

static void
init_reader (Reader *self, FpPerfFile *file, FpLineWarnings *warnings)
{
  static const FpSymbolOptions no_options;
  FpReadContext *context = warnings->context;
  const FpSymbolOptions *options = context->symbols != NULL ? context->symbols : &no_options;
  const FpPerfMetadata *metadata = fp_perf_file_get_metadata (file);
  FpBuilder *builder = fp_text_reader_add_builder (context, metadata->host);

  *self = (Reader){ file, metadata, builder, .last_loss = FP_TIME_MIN };
  self->tracepoints = fp_tracepoints_new (
      builder, warnings,
      &(FpPerfHeader){ metadata->machine, metadata->release, metadata->command });
  self->samples = fp_perf_samples_new (builder, self->tracepoints);
  self->listeners = (FpPerfListeners){
    builder,
    fp_tracepoints_get_process_notes (self->tracepoints),
    fp_perf_binaries_new (metadata, options, context->options.folds_inlined),
    fp_perf_generated_new (metadata, options, fp_input_get_path (warnings->input),
                           context->cancellable),
    fp_perf_kernel_new (metadata, options, context->cancellable),
    finish_batch,
    self,
  };
  self->processes = fp_perf_processes_new (&self->listeners);
  self->frames = fp_perf_frames_new (builder, self->listeners.generated, self->listeners.kernel);
  self->deferred = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  self->walkers = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_perf_walker_free);
  while (self->walkers->len < g_get_num_processors ())
    g_ptr_array_add (self->walkers, fp_perf_walker_new (self->listeners.binaries));
  study_events (self);
}

static void
clear_reader (Reader *self)
{
  fp_tracepoints_finish (self->tracepoints);
  fp_perf_samples_free (self->samples);
  fp_perf_frames_free (self->frames);
  fp_perf_processes_free (self->processes);
  fp_perf_kernel_free (self->listeners.kernel);
  fp_perf_generated_free (self->listeners.generated);
  fp_perf_binaries_free (self->listeners.binaries);
  g_ptr_array_unref (self->walkers);
  FP_COLUMN_CLEAR (self->batch);
  g_clear_pointer (&self->totals, g_hash_table_unref);
  g_hash_table_unref (self->deferred);
}

static void
finish_reading (Reader *self)
{
  GHashTableIter iter;

  finish_batch (self);
  g_hash_table_iter_init (&iter, self->deferred);
  for (gpointer waiting; g_hash_table_iter_next (&iter, NULL, &waiting);)
    complete_deferred (self, waiting, NULL);
  if (self->n_lost_by_summary > self->n_lost)
    fp_tracepoints_add_loss (self->tracepoints, FP_NONE, self->n_lost_by_summary - self->n_lost);

  fp_perf_frames_warn (self->frames);
  if (self->lacks_layouts)
    fp_builder_warn (self->builder, _ ("The file does not describe some of its tracepoints, so "
                                       "they are counted but give no thread states."));
  if (self->n_throttles > 0)
    fp_builder_warn (
        self->builder,
        ngettext ("The kernel paused the sampling %'lu time because it was too frequent, "
                  "so some costs are too low. Record at a lower frequency.",
                  "The kernel paused the sampling %'lu times because it was too frequent, "
                  "so some costs are too low. Record at a lower frequency.",
                  self->n_throttles),
        (gulong)self->n_throttles);
}

FpBuilder *
fp_perf_read_records (FpReadContext *context,
                      FpPerfFile *file,
                      const FpInput *input,
                      GError **error)
{
  g_auto (FpLineWarnings) warnings = { context, input };
  FpPerfRecord record;
  gboolean has_record = fp_perf_file_read (file, &record);
  Reader self;

  fp_perf_file_turn_pages (file, BATCH_SIZE);
  init_reader (&self, file, &warnings);
  for (; has_record; has_record = fp_perf_file_read (file, &record))
    {
      add_record (&self, &record);
      if (self.batch.len < BATCH_LENGTH && fp_perf_file_count_unreleased (file) < BATCH_SIZE)
        continue;
      finish_batch (&self);
      fp_perf_file_release (file);
      if (fp_builder_has_failed (self.builder) || g_cancellable_is_cancelled (context->cancellable))
        break;
    }
  finish_reading (&self);

  const gboolean is_read
      = !g_cancellable_set_error_if_cancelled (context->cancellable, error)
        && (fp_builder_has_failed (self.builder) || fp_perf_samples_finish (self.samples, error));
  clear_reader (&self);
  return is_read ? self.builder : NULL;
}
