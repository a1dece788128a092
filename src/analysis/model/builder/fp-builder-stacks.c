/* Frames, the trie of stacks, and the columns that refer to them. */
#include "model/builder/fp-builder-private.h"

#include <glib/gi18n.h>

/* What FpStep has room for. */
#define MAX_STACKS (1u << 30)

guint32
fp_builder_get_binary (FpBuilder *builder, const FpBinary *binary)
{
  const FpNameId path = fp_builder_intern (builder, binary->path, -1);
  const FpNameId build
      = binary->build_id != NULL ? fp_builder_intern (builder, binary->build_id, -1) : FP_NO_NAME;
  guint32 id = fp_index_lookup (&builder->binary_by_path_and_build, path, build);

  if (id == FP_NONE)
    {
      id = builder->capture->binaries.len;
      FP_COLUMN_APPEND (builder->capture->binaries,
                        (FpBinary){ g_strdup (binary->path), g_strdup (binary->build_id),
                                    g_strdup (binary->debug_link) });
      fp_index_insert (&builder->binary_by_path_and_build, path, build, id);
    }
  return id;
}

static FpFrameId
add_frame (FpBuilder *builder, const FpFrame *frame, FpFrameDraft draft)
{
  FP_COLUMN_APPEND (builder->capture->frames, *frame);
  FP_COLUMN_APPEND (builder->frames, draft);
  return builder->frames.len - 1;
}

static guint32
get_binary (FpBuilder *builder, FpNameId path)
{
  return fp_builder_get_binary (
      builder, &(FpBinary){ .path = (char *)fp_capture_get_name (builder->capture, path) });
}

FpFrameId
fp_builder_get_named_frame (FpBuilder *builder, FpNameId name, FpNameId binary, FpNameId file)
{
  const guint64 place = (guint64)binary << 32 | file;
  FpFrameId id = fp_index_lookup (&builder->frame_by_name, name, place);

  if (G_LIKELY (id != FP_NONE))
    return id;

  FpFrame frame = { .name = name, .file = file, .binary = FP_NONE, .process = FP_NONE };
  if (frame.name == FP_NO_NAME)
    frame.name = fp_builder_intern (builder, "[unnamed]", -1);
  if (binary != FP_NO_NAME)
    frame.binary = get_binary (builder, binary);
  id = add_frame (builder, &frame, (FpFrameDraft){ 0 });
  fp_index_insert (&builder->frame_by_name, name, place, id);
  return id;
}

FpFrameId
fp_builder_get_address_frame (
    FpBuilder *builder, guint32 process, guint64 address, gboolean is_return_address, FpTime time)
{
  const FpProcessDraft *draft = process != FP_NONE ? &builder->processes.data[process] : NULL;
  const guint64 space
      = (guint64)(draft != NULL ? draft->space : FP_NONE) << 1 | !!is_return_address;
  FpFrameId id = fp_index_lookup (&builder->frame_by_address, space, address);

  if (G_LIKELY (id != FP_NONE))
    return id;

  const FpFrame frame = { .binary = FP_NONE,
                          .process = process,
                          .address = address,
                          .is_return_address = !!is_return_address };
  id = add_frame (builder, &frame, (FpFrameDraft){ time, draft != NULL ? draft->program : 0 });
  fp_index_insert (&builder->frame_by_address, space, address, id);
  return id;
}

void
fp_builder_set_frame_binary (FpBuilder *builder, FpFrameId frame, FpNameId binary)
{
  builder->capture->frames.data[frame].binary = get_binary (builder, binary);
}

void
fp_builder_set_frame_offset (FpBuilder *builder,
                             FpFrameId frame,
                             guint64 file_offset,
                             gboolean is_return_address)
{
  FpFrame *data = &builder->capture->frames.data[frame];

  /* Once a thread was caught at the very place, the call before it is not what is meant. */
  data->is_return_address
      = is_return_address && (data->file_offset == 0 || data->is_return_address);
  data->file_offset = file_offset;
}

FpStackId
fp_builder_push_frame (FpBuilder *builder, FpStackId parent, FpFrameId frame)
{
  FpCapture *capture = builder->capture;
  const FpStackId known = fp_index_lookup (&builder->stack_by_frame, parent, frame);

  if (G_LIKELY (known != FP_NONE))
    return known;

  const FpStack stack = { parent, frame, capture->stacks.data[parent].depth + 1 };
  if (stack.depth > FP_MAX_STACK_DEPTH)
    {
      fp_builder_fail (builder, _ ("A stack is more than %'d frames deep"), FP_MAX_STACK_DEPTH);
      return parent;
    }
  if (capture->stacks.len >= MAX_STACKS)
    {
      fp_builder_fail (builder, _ ("The input has more than %'u different stacks"), MAX_STACKS);
      return parent;
    }
  fp_index_insert (&builder->stack_by_frame, parent, frame, capture->stacks.len);
  FP_COLUMN_APPEND (capture->stacks, stack);
  return capture->stacks.len - 1;
}

void
fp_builder_add_sample (FpBuilder *builder, guint32 thread, FpTime time, const FpSample *sample)
{
  FpSamples *samples = &builder->capture->threads.data[thread].samples;

  if (samples->times.len > 0 && time < FP_COLUMN_LAST (samples->times))
    builder->threads.data[thread].samples_unsorted = TRUE;
  FP_COLUMN_APPEND (samples->times, time);
  FP_COLUMN_APPEND (samples->rows, *sample);
}

void
fp_builder_add_instant (FpBuilder *builder, guint32 thread, FpTime time, FpNameId name)
{
  FpInstants *instants = &builder->capture->threads.data[thread].instants;

  if (time < builder->kept.from || time > builder->kept.to)
    return;
  if (instants->times.len > 0)
    time = MAX (time, FP_COLUMN_LAST (instants->times));
  FP_COLUMN_APPEND (instants->times, time);
  FP_COLUMN_APPEND (instants->names, name);
}

void
fp_builder_set_count_type (FpBuilder *builder, guint32 thread, gsize row, guint16 count_type)
{
  builder->capture->threads.data[thread].samples.rows.data[row].count_type = count_type;
}

void
fp_builder_mark_estimate (FpBuilder *builder, FpStackId stack)
{
  while (builder->capture->estimated_stacks.len <= stack)
    FP_COLUMN_APPEND (builder->capture->estimated_stacks, FALSE);
  builder->capture->estimated_stacks.data[stack] = TRUE;
}

void
fp_builder_remove_steps (FpBuilder *builder, guint32 thread)
{
  FpThread *data = &builder->capture->threads.data[thread];

  for (gsize i = 0; i < data->lanes.len; i++)
    data->lanes.data[i].times.len = data->lanes.data[i].steps.len = 0;
}

FpLane *
fp_builder_get_lane (FpBuilder *builder, guint32 thread, guint lane)
{
  FpThread *data = &builder->capture->threads.data[thread];

  while (data->lanes.len <= lane)
    FP_COLUMN_APPEND (data->lanes, (FpLane){ 0 });
  return &data->lanes.data[lane];
}

void
fp_builder_add_step (
    FpBuilder *builder, guint32 thread, guint lane, FpTime time, FpStackId stack, FpStepKind kind)
{
  FpLane *steps = fp_builder_get_lane (builder, thread, lane);

  if (steps->times.len > 0)
    time = MAX (time, FP_COLUMN_LAST (steps->times));
  FP_COLUMN_APPEND (steps->times, time);
  FP_COLUMN_APPEND (steps->steps, (FpStep){ stack, kind });
  steps->max_depth = MAX (steps->max_depth, builder->capture->stacks.data[stack].depth);
  steps->has_uncounted_calls |= kind == FP_STEP_INFERRED && stack != FP_EMPTY_STACK;
}

typedef struct
{
  FpTime time;
  FpSample row;
} TimedSample;

static int
compare_times (gconstpointer a, gconstpointer b, gpointer unused)
{
  const FpTime first = ((const TimedSample *)a)->time;
  const FpTime second = ((const TimedSample *)b)->time;

  return (first > second) - (first < second);
}

static void
sort_samples (FpSamples *samples)
{
  const gsize n = samples->times.len;
  g_autofree TimedSample *pairs = g_new (TimedSample, n);

  for (gsize i = 0; i < n; i++)
    pairs[i] = (TimedSample){ samples->times.data[i], samples->rows.data[i] };
  g_qsort_with_data (pairs, n, sizeof *pairs, compare_times, NULL);
  for (gsize i = 0; i < n; i++)
    {
      samples->times.data[i] = pairs[i].time;
      samples->rows.data[i] = pairs[i].row;
    }
}

void
fp_builder_finish_stacks (FpBuilder *builder, guint32 thread)
{
  FpThread *data = &builder->capture->threads.data[thread];

  if (builder->threads.data[thread].samples_unsorted)
    sort_samples (&data->samples);
  for (gsize i = 0; i < data->lanes.len; i++)
    {
      const FpLane *lane = &data->lanes.data[i];

      if (lane->steps.len > 0 && FP_COLUMN_LAST (lane->steps).stack != FP_EMPTY_STACK)
        fp_builder_add_step (builder, thread, i, data->life.to, FP_EMPTY_STACK, FP_STEP_INFERRED);
    }
}
