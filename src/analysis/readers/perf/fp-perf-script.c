#include "config.h"

#include "readers/perf/fp-perf-script.h"

#include "eventtypes/fp-known-types.h"
#include "readers/fp-perf.h"
#include "readers/perf/fp-perf-events.h"
#include "readers/perf/fp-perf-mappings.h"
#include "readers/perf/fp-perf-stacks.h"
#include "readers/perf/fp-perf-tasks.h"
#include "readers/text/fp-text-events.h"

#include <glib/gi18n-lib.h>

#define PROBED_LINES 200

/* One of perf's events. */
typedef struct
{
  char *name;
  guint16 type;
  guint16 count_type;
  gboolean has_call_chains;
} Event;

typedef struct
{
  FpLineWarnings *warnings;
  FpPerfOrphans *orphans;
  FpPerfSyntax syntax;
  char *host;
  char *machine;
  char *release;
  char *command;
  /* These wait for the first line after the header, which names the host. */
  FpBuilder *builder;
  FpTracepoints *tracepoints;
  FpPerfStacks *stacks;
  FpPerfMappings *mappings;

  GHashTable *events; /* by name */
  Event *last_event;
  gboolean has_profile;
  gboolean has_binaries;
  gboolean has_sample_lines;
  gboolean has_dwarf_stacks;

  /* The sample whose frames are being read. */
  Event *event; /* NULL between samples */
  guint32 thread;
  gint64 pid;
  FpTime time;
  gint64 weight;
  FpStackId own_stack;
} Reader;

static void
free_event (gpointer data)
{
  g_free (((Event *)data)->name);
  g_free (data);
}

static void
clear_reader (Reader *self)
{
  g_clear_pointer (&self->tracepoints, fp_tracepoints_finish);
  g_clear_pointer (&self->stacks, fp_perf_stacks_free);
  g_clear_pointer (&self->mappings, fp_perf_mappings_free);
  g_hash_table_unref (self->events);
  g_free (self->host);
  g_free (self->machine);
  g_free (self->release);
  g_free (self->command);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, clear_reader)

static gboolean
has_path (const FpPerfFrame *frame)
{
  return fp_slice_has_prefix (frame->binary, "/") || fp_slice_has_prefix (frame->binary, "[");
}

static FpConfidence
probe (const char *head, gsize length)
{
  FpSlice rest = { head, head + length };
  FpPerfSyntax syntax = { 0 };
  FpPerfLine line;
  guint n_sure = 0, n_bad = 0;

  for (guint n = 0; n < PROBED_LINES && !fp_slice_is_empty (rest);)
    {
      const FpSlice text = fp_slice_take_line (&rest);
      const FpPerfLineKind kind = fp_perf_parse_line (&syntax, text, &line);

      if (kind == FP_PERF_LINE_COMMENT && fp_slice_has_prefix (text, "# perf version"))
        return FP_CONFIDENCE_CERTAIN;
      n += kind != FP_PERF_LINE_COMMENT;
      n_bad += kind == FP_PERF_LINE_BAD;
      if (kind == FP_PERF_LINE_FRAME)
        n_sure += fp_slice_length (text) > 16
                  && (fp_slice_has_prefix (text, "\t ") || fp_slice_has_prefix (text, "\tffff")
                      || has_path (&line.frame));
      else if (kind == FP_PERF_LINE_SAMPLE || kind == FP_PERF_LINE_RECORD)
        n_sure += (line.event.tid >= 0 && line.event.has_time) || has_path (&line.frame);
    }
  return n_sure > 0 && n_sure >= n_bad / 2 ? FP_CONFIDENCE_CERTAIN : FP_CONFIDENCE_NONE;
}

static void
read_setting (FpSlice comment, const char *prefix, char **value)
{
  if (*value == NULL && fp_slice_take_prefix (&comment, prefix))
    *value = fp_slice_dup (fp_slice_trim (comment));
}

static void
begin_capture (Reader *self)
{
  self->builder = fp_text_reader_add_builder (self->warnings->context, self->host);
  self->tracepoints
      = fp_tracepoints_new (self->builder, self->warnings,
                            &(FpPerfHeader){ self->machine, self->release, self->command });
  self->stacks = fp_perf_stacks_new (self->builder, self->orphans);
  self->mappings = fp_perf_mappings_new (self->builder);
}

static guint16
add_count_type (FpBuilder *builder, const Event *event)
{
  g_autofree char *name = g_strconcat (
      fp_builder_get_capture (builder)->types.data[event->type].name, "_samples", NULL);
  g_autofree char *long_name = g_strconcat (FP_SAMPLES_OF, event->name, NULL);

  return fp_builder_add_type (builder, name, long_name, FP_UNIT_COUNT);
}

static void
add_event_types (Reader *self, Event *event, const FpPerfLine *line)
{
  const gboolean has_period = line->event.period >= 0;

  event->count_type = FP_NO_TYPE;
  event->type = *event->name == '\0' && !has_period
                    ? fp_text_reader_add_samples_type (self->builder)
                    : fp_perf_add_type (self->builder,
                                        *event->name != '\0' ? event->name : "period", has_period);
  if (event->type == FP_NO_TYPE)
    return;
  if (!line->is_tracepoint && !self->has_profile)
    {
      const guint16 samples = fp_text_reader_add_samples_type (self->builder);

      self->has_profile = TRUE;
      fp_builder_set_profile_type (self->builder, event->type);
      event->count_type = samples != event->type ? samples : FP_NO_TYPE;
    }
  else if (has_period)
    event->count_type = add_count_type (self->builder, event);
}

/* NULL for an event that has not come yet. */
static Event *
find_event (Reader *self, FpSlice name)
{
  if (self->last_event != NULL && fp_slice_is (name, self->last_event->name))
    return self->last_event;

  g_autofree char *key = fp_slice_dup (name);
  return self->last_event = g_hash_table_lookup (self->events, key);
}

static Event *
get_event (Reader *self, const FpPerfLine *line)
{
  Event *event = find_event (self, line->event.name);

  if (event != NULL)
    return event;
  event = g_new0 (Event, 1);
  event->name = fp_slice_dup (line->event.name);
  g_hash_table_insert (self->events, event->name, event);
  add_event_types (self, event, line);
  return event;
}

/* The scheduler has no thread for the idle task, or for one that goes only by its name. */
static guint32
get_other_thread (Reader *self, const FpTextEvent *event)
{
  if (event->tid == 0)
    return fp_text_reader_get_idle_thread (self->builder);

  const FpNameId name = fp_slice_intern (event->comm, self->builder);
  return fp_text_reader_get_stand_in (self->builder, name, name);
}

static void
begin_sample (Reader *self, const FpPerfLine *line, guint64 number)
{
  const guint32 thread = fp_tracepoints_add (self->tracepoints, &line->event, number);

  self->event = get_event (self, line);
  self->thread = thread != FP_NONE ? thread : get_other_thread (self, &line->event);
  self->pid = line->event.pid;
  self->time = line->event.time;
  self->weight = line->event.period >= 0 ? line->event.period : 1;
  self->own_stack = FP_EMPTY_STACK;
  if (line->has_frame)
    {
      const guint64 offset
          = fp_slice_is_empty (line->frame.symbol)
                ? fp_perf_mappings_find_offset (self->mappings, line->event.pid, &line->frame)
                : 0;

      self->has_binaries |= !fp_slice_is_empty (line->frame.binary);
      self->own_stack = fp_perf_stacks_get_single (self->stacks, &line->frame, offset);
    }
}

static void
end_sample (Reader *self)
{
  Event *event = g_steal_pointer (&self->event);

  if (event == NULL)
    return;

  FpSample sample = { self->weight, fp_perf_stacks_take (self->stacks, self->time), event->type,
                      event->count_type };

  event->has_call_chains |= sample.stack != FP_EMPTY_STACK;
  if (sample.stack == FP_EMPTY_STACK)
    sample.stack = self->own_stack;
  if (sample.stack == FP_EMPTY_STACK)
    sample.stack = fp_push_name (self->builder, FP_EMPTY_STACK,
                                 fp_builder_intern (self->builder, "[no stack]", -1));
  fp_builder_add_sample (self->builder, self->thread, self->time, &sample);
}

/* "PERF_RECORD_LOST lost 12", and "PERF_RECORD_LOST_SAMPLES: id:3: lost samples :12". */
static void
read_loss (Reader *self, const FpTextEvent *record)
{
  FpSlice rest = record->payload;
  FpSlice count = fp_slice_take_last_word (&rest);
  gint64 n_lost = 0;

  fp_slice_take_prefix (&count, ":");
  fp_slice_to_integer (count, &n_lost);
  fp_tracepoints_add_loss (self->tracepoints, record->cpu, MAX (n_lost, 0));
}

/* For a last line with no newline, which is whole only if it ends as the others do. */
static gboolean
is_cut_short (Reader *self, FpPerfLineKind kind, FpSlice text, const FpPerfLine *line)
{
  const gboolean lacks_binary
      = self->has_binaries && !fp_slice_has_suffix (fp_slice_trim_end (text), ")");

  if (kind != FP_PERF_LINE_SAMPLE)
    return kind == FP_PERF_LINE_FRAME && lacks_binary;

  const Event *event = find_event (self, line->event.name);
  if (event == NULL)
    return self->has_sample_lines && fp_slice_is_empty (line->event.name);
  return event->has_call_chains || (lacks_binary && !line->is_tracepoint);
}

/* Where its DWARF unwinder loses the way, perf prints a caller at -1. */
static gboolean
is_failed_unwind (const FpPerfFrame *frame)
{
  return frame->address == G_MAXUINT64 && fp_slice_is_empty (frame->symbol);
}

static void
read_frame (Reader *self, const FpLine *text, const FpPerfFrame *frame)
{
  /* With `-F ip,sym`, a sample's own line is empty. */
  if (self->event == NULL && !self->has_sample_lines && text->number > 1
      && self->warnings->count == 0)
    begin_sample (self, &(FpPerfLine){ .event = FP_TEXT_EVENT_INIT }, text->number);
  if (self->event == NULL)
    {
      fp_line_warnings_add (self->warnings, text->number,
                            _ ("This frame belongs to no sample, and was left out."));
      return;
    }
  if (is_failed_unwind (frame))
    return;
  self->has_binaries |= !fp_slice_is_empty (frame->binary);

  const gboolean is_sure = fp_perf_mappings_study_chain (self->mappings, frame);
  const gboolean is_named = !fp_slice_is_empty (frame->symbol);

  fp_perf_stacks_add (
      self->stacks, frame,
      is_named ? 0 : fp_perf_mappings_find_chain_offset (self->mappings, self->pid, frame),
      is_named || is_sure ? fp_line_get_slice (text) : (FpSlice){ 0 });
}

static void
read_line (Reader *self, const FpLine *text)
{
  const FpSlice slice = fp_line_get_slice (text);
  FpPerfLine line;
  const FpPerfLineKind kind = fp_perf_parse_line (&self->syntax, slice, &line);

  if (kind == FP_PERF_LINE_COMMENT)
    {
      read_setting (slice, "# hostname :", &self->host);
      read_setting (slice, "# arch :", &self->machine);
      read_setting (slice, "# os release :", &self->release);
      read_setting (slice, "# cmdline :", &self->command);
      self->has_dwarf_stacks
          |= fp_slice_has_prefix (slice, "# event :")
             && g_strstr_len (slice.start, (gssize)fp_slice_length (slice), "STACK_USER") != NULL;
      return;
    }
  if (kind != FP_PERF_LINE_FRAME && kind != FP_PERF_LINE_DETAIL)
    end_sample (self);
  if (self->builder == NULL && kind != FP_PERF_LINE_BLANK && kind != FP_PERF_LINE_BAD)
    begin_capture (self);
  if (kind == FP_PERF_LINE_RECORD)
    fp_perf_tasks_add_record (fp_tracepoints_get_process_notes (self->tracepoints), self->builder,
                              &line.event);

  if (text->is_unterminated && is_cut_short (self, kind, slice, &line))
    {
      self->event = NULL;
      fp_line_warnings_add (self->warnings, text->number,
                            _ ("The file is cut short, and its last sample was left out."));
    }
  else if (kind == FP_PERF_LINE_SAMPLE)
    {
      self->has_sample_lines = TRUE;
      begin_sample (self, &line, text->number);
    }
  else if (kind == FP_PERF_LINE_FRAME)
    read_frame (self, text, &line.frame);
  else if (kind == FP_PERF_LINE_RECORD && fp_slice_has_prefix (line.event.name, "PERF_RECORD_LOST"))
    read_loss (self, &line.event);
  else if (kind == FP_PERF_LINE_RECORD && fp_slice_has_prefix (line.event.name, "PERF_RECORD_MMAP"))
    fp_perf_mappings_add (self->mappings, line.event.payload);
  else if (kind == FP_PERF_LINE_BAD)
    fp_line_warnings_add (self->warnings, text->number,
                          _ ("It is neither a sample nor a frame, and was left out."));
}

/* With nothing but tracepoints, the first is the default, and `samples` counts it. */
static void
count_first_event (FpBuilder *builder)
{
  const guint16 samples = fp_text_reader_add_samples_type (builder);
  const FpCapture *capture = fp_builder_get_capture (builder);

  for (guint32 thread = 0; thread < capture->threads.len; thread++)
    {
      const FpSamples *column = &capture->threads.data[thread].samples;

      for (gsize i = 0, n = column->rows.len; i < n; i++)
        {
          FpSample *row = &column->rows.data[i];

          if (row->type == 0 && row->count_type == FP_NO_TYPE)
            row->count_type = samples;
          else if (row->type == 0)
            fp_builder_add_sample (builder, thread, column->times.data[i],
                                   &(FpSample){ 1, row->stack, samples, FP_NO_TYPE });
        }
    }
}

FpBuilder *
fp_perf_script_read_text (FpLineWarnings *warnings,
                          FpInput *text,
                          FpPerfOrphans *orphans,
                          GError **error)
{
  g_auto (Reader) self
      = { .warnings = warnings,
          .orphans = orphans,
          .events = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_event) };
  FpLine line = { 0 };

  while (fp_input_read_line (text, &line))
    {
      if (self.event != NULL && fp_perf_stacks_add_known (self.stacks, fp_line_get_slice (&line)))
        continue;
      read_line (&self, &line);
      if (self.builder != NULL && fp_builder_has_failed (self.builder))
        return self.builder;
    }
  fp_line_warnings_check_end (warnings, &line);
  /* Past damage, the rest of the last stack is missing. */
  if (fp_input_check (text, NULL))
    end_sample (&self);
  if (g_hash_table_size (self.events) == 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("perf recorded no samples"));
      return NULL;
    }
  if (!self.has_profile)
    count_first_event (self.builder);
  fp_builder_get_capture (self.builder)->has_dwarf_stacks = self.has_dwarf_stacks;
  fp_perf_orphans_search_mappings (orphans, self.mappings);
  return self.builder;
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  if (!fp_text_reader_check_line_ends (input, error))
    return FALSE;

  g_auto (FpLineWarnings) warnings = { context, input };
  g_autoptr (FpPerfOrphans) orphans = fp_perf_orphans_new ();
  FpBuilder *builder = fp_perf_script_read_text (&warnings, input, orphans, error);

  if (builder == NULL)
    return FALSE;
  fp_perf_orphans_place (orphans, builder);
  fp_text_events_offer (builder, input);
  return TRUE;
}

const FpInputFormat fp_perf_script_format = {
  .name = "perf script",
  .probe = probe,
  .read = read_file,
  .open_events = fp_perf_script_events_open,
  .no_stacks = FP_PERF_NO_STACKS,
};
