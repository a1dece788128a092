#include "config.h"

#include "readers/perf/fp-perf-script.h"

#include "readers/perf/fp-perf-events.h"
#include "readers/perf/fp-perf-mappings.h"
#include "readers/perf/fp-perf-samples.h"
#include "readers/perf/fp-perf-stacks.h"
#include "readers/perf/fp-perf-tasks.h"
#include "readers/text/fp-text-events.h"

#include <glib/gi18n-lib.h>

#define PROBED_LINES 200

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

  FpPerfSamples *samples;

  gboolean has_binaries;
  gboolean has_sample_lines;
  gboolean has_dwarf_stacks;

  /* The sample whose frames are being read. */
  FpPerfCounted sample; /* with no event between samples */
  gint64 pid;
  FpStackId own_stack;
} Reader;

static void
clear_reader (Reader *self)
{
  g_clear_pointer (&self->tracepoints, fp_tracepoints_finish);
  g_clear_pointer (&self->stacks, fp_perf_stacks_free);
  g_clear_pointer (&self->mappings, fp_perf_mappings_free);
  g_clear_pointer (&self->samples, fp_perf_samples_free);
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
        n_sure += (line.event.tid >= 0 && (line.event.has_time || line.has_dummy_time))
                  || has_path (&line.frame);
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
  self->samples = fp_perf_samples_new (self->builder, self->tracepoints);
  self->stacks = fp_perf_stacks_new (self->builder, self->orphans);
  self->mappings = fp_perf_mappings_new (self->builder);
}

static void
begin_sample (Reader *self, const FpPerfLine *line, guint64 number)
{
  self->sample = fp_perf_samples_count (self->samples, line, number);
  self->pid = line->event.pid;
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
  if (self->sample.event == NULL)
    return;

  const FpStackId chain = fp_perf_stacks_take (self->stacks);

  self->sample.event->has_call_chains |= chain != FP_EMPTY_STACK;
  fp_perf_samples_add (self->samples, &self->sample,
                       chain != FP_EMPTY_STACK ? chain : self->own_stack);
  self->sample.event = NULL;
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

  const FpPerfEvent *event = fp_perf_samples_find_event (self->samples, line->event.name);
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
  if (self->sample.event == NULL && !self->has_sample_lines && text->number > 1
      && self->warnings->count == 0)
    begin_sample (self, &(FpPerfLine){ .event = FP_TEXT_EVENT_INIT }, text->number);
  if (self->sample.event == NULL)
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
      self->sample.event = NULL;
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

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  if (!fp_text_reader_check_line_ends (input, error))
    return FALSE;

  g_auto (FpLineWarnings) warnings = { context, input };
  g_autoptr (FpPerfOrphans) orphans = fp_perf_orphans_new ();
  g_auto (Reader) self = { .warnings = &warnings, .orphans = orphans };
  FpLine line = { 0 };

  while (fp_input_read_line (input, &line))
    {
      if (self.sample.event != NULL
          && fp_perf_stacks_add_known (self.stacks, fp_line_get_slice (&line)))
        continue;
      read_line (&self, &line);
      if (self.builder != NULL && fp_builder_has_failed (self.builder))
        return TRUE;
    }
  fp_line_warnings_check_end (&warnings, &line);
  /* Past damage, the rest of the last stack is missing. */
  if (fp_input_check (input, NULL))
    end_sample (&self);
  if (!fp_perf_samples_finish (self.samples, error))
    return FALSE;
  fp_builder_set_dwarf_stacks (self.builder, self.has_dwarf_stacks);
  fp_perf_orphans_place (orphans, self.mappings, self.builder);
  fp_text_events_offer (self.builder, input);
  return TRUE;
}

const FpInputFormat fp_perf_script_format = {
  .name = "perf script",
  .probe = probe,
  .read = read_file,
  .open_events = fp_perf_script_events_open,
  .no_stacks = FP_PERF_NO_STACKS,
};
