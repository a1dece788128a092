/* Where a buffer's events are missing: the tracer discarded or overwrote them, or the file ends. */
#include "readers/ctf/fp-ctf-merge-private.h"

void
fp_ctf_merge_take_loss (FpCtfMerge *self, FpCtfMergeCursor *cursor)
{
  const FpCtfLossRecord *record = (const FpCtfLossRecord *)cursor->record;
  FpLoss loss = {
    .range = { cursor->time, fp_ctf_add_times (record->until, cursor->shift) },
    .n_events = record->n_events,
    .cpu = cursor->cpu,
    .in_kernel = cursor->stream->is_kernel,
  };

  if (record->header.time == FP_CTF_NO_TIME || record->until == FP_CTF_NO_TIME)
    loss.range = (FpRange){ self->now, self->now };
  else if (loss.range.to <= cursor->repeats_until || loss.range.to < loss.range.from)
    return;
  fp_builder_add_loss (self->builder, &loss);
  if (loss.in_kernel)
    cursor->loss = loss.range;
}

/* A tracer discards events once a packet is full, so the gap follows the last event in the range.
 */
void
fp_ctf_merge_report_gap (const FpCtfMerge *self, FpCtfMergeCursor *cursor, gpointer user_data)
{
  if (cursor->loss.to != FP_TIME_MAX && self->gap_func != NULL)
    self->gap_func (cursor->cpu,
                    (FpRange){ MAX (cursor->loss.from, cursor->last_event_time), cursor->loss.to },
                    user_data);
  cursor->loss.to = FP_TIME_MAX;
}

void
fp_ctf_merge_report_cut (const FpCtfMerge *self, const FpCtfMergeCursor *cursor, gpointer user_data)
{
  const FpTime from = MAX (cursor->last_event_time, self->now);

  if (cursor->stream->is_cut_short && cursor->stream->is_kernel && self->gap_func != NULL)
    self->gap_func (cursor->cpu, (FpRange){ from, FP_TIME_MAX }, user_data);
}

/* Where packets have no numbers: tracing opens a buffer's first packet before any event. One that
 * an event opened, and so shares its time, follows packets that are gone. */
static gboolean
has_wrapped (const FpCtfStream *stream, FpCtfKind kind)
{
  const FpCtfRecord *record = stream->records;

  while (record < stream->end && record->kind != FP_CTF_PACKET)
    record = fp_ctf_record_next (record);
  if (record == stream->end || record->time == FP_CTF_NO_TIME)
    return FALSE;

  const FpCtfRecord *first = fp_ctf_record_next (record);
  if (stream->first_sequence == 0
      || (stream->first_sequence < 0
          && (first == stream->end || first->kind < FP_CTF_OTHER || first->time != record->time)))
    return FALSE;
  for (record = first; record < stream->end; record = fp_ctf_record_next (record))
    if (record->kind == kind || (record->kind == FP_CTF_CALL_RUN && kind == FP_CTF_CALL_ENTRY))
      return TRUE;
  return FALSE;
}

/* In a snapshot, one CPU's events may reach further back than another's. */
void
fp_ctf_merge_report_wrapped_buffers (const FpCtfMerge *self, gpointer user_data)
{
  FpTime start = FP_TIME_MAX;

  for (guint i = 0; i < self->n_cursors; i++)
    if (self->cursors[i].stream->is_kernel && self->cursors[i].record->time != FP_CTF_NO_TIME)
      start = MIN (start, self->cursors[i].time);
  for (guint i = 0; i < self->n_cursors; i++)
    if (self->cursors[i].time > start && self->cursors[i].stream->boot_id != NULL
        && has_wrapped (self->cursors[i].stream, FP_CTF_SWITCH))
      self->gap_func (self->cursors[i].cpu, (FpRange){ start, self->cursors[i].time }, user_data);
}

FpTime
fp_ctf_merge_find_wrap_time (const FpCtfMerge *merge, FpCtfKind kind)
{
  FpTime earliest = FP_TIME_MAX;

  /* The latest of each trace's buffers, but the earliest of the traces: with per-process buffers,
   * one process that wraps often says nothing of the others. */
  for (guint i = 0; i < merge->n_cursors;)
    {
      const char *trace_id = merge->cursors[i].stream->trace_id;
      FpTime latest = FP_TIME_MIN;

      for (; i < merge->n_cursors && g_str_equal (merge->cursors[i].stream->trace_id, trace_id);
           i++)
        if (has_wrapped (merge->cursors[i].stream, kind))
          latest = MAX (latest, merge->cursors[i].time);
      if (latest != FP_TIME_MIN)
        earliest = MIN (earliest, latest);
    }
  return earliest != FP_TIME_MAX ? earliest : FP_TIME_MIN;
}
