/* What each process had mapped and when, and from that the binary behind each address. */
#include "model/builder/fp-builder-private.h"

void
fp_process_draft_clear (FpProcessDraft *process)
{
  for (gsize i = 0; i < process->mappings.len; i++)
    {
      g_free (process->mappings.data[i].binary.path);
      g_free (process->mappings.data[i].binary.build_id);
      g_free (process->mappings.data[i].binary.debug_link);
    }
  FP_COLUMN_CLEAR (process->mappings);
  g_clear_pointer (&process->function_starts, g_tree_unref);
}

static FpLiveMapping *
find_live (const FpProcessDraft *process, guint64 base)
{
  for (gsize i = process->mappings.len; i-- > 0;)
    if (process->mappings.data[i].base == base && fp_mapping_is_live (&process->mappings.data[i]))
      return &process->mappings.data[i];
  return NULL;
}

static void
retire (FpBuilder *builder, FpProcessDraft *process, FpLiveMapping *mapping, FpTime time)
{
  fp_builder_flush_calls (builder);
  mapping->life.to = time;
  process->space = builder->n_spaces++;
}

void
fp_builder_map (FpBuilder *builder, guint32 process, const FpMapping *mapping, FpTime time)
{
  FpProcessDraft *draft = &builder->processes.data[process];
  FpLiveMapping *same = find_live (draft, mapping->base);

  if (same != NULL && same->size == mapping->size && same->file_offset == mapping->file_offset
      && g_str_equal (same->binary.path, mapping->path))
    {
      same->last_listed = time;
      return;
    }

  const FpLiveMapping added = {
    .binary.path = g_strdup (mapping->path),
    .binary_id = FP_NONE,
    .base = mapping->base,
    .size = mapping->size,
    .is_pic = mapping->is_pic,
    .is_part = mapping->is_part,
    .file_offset = mapping->file_offset,
    .life = { time, FP_TIME_MAX },
    .last_listed = time,
    .program = draft->program,
  };
  for (gsize i = 0; i < draft->mappings.len; i++)
    {
      FpLiveMapping *other = &draft->mappings.data[i];

      if (fp_mapping_is_live (other)
          && (fp_mapping_holds (other, added.base) || fp_mapping_holds (&added, other->base)))
        retire (builder, draft, other, time);
    }
  FP_COLUMN_APPEND (draft->mappings, added);
}

void
fp_builder_unmap (FpBuilder *builder, guint32 process, guint64 base, FpTime time)
{
  FpProcessDraft *draft = &builder->processes.data[process];
  FpLiveMapping *mapping = find_live (draft, base);

  if (mapping != NULL)
    retire (builder, draft, mapping, time);
}

void
fp_builder_set_build_id (
    FpBuilder *builder, guint32 process, guint64 base, const guint8 *bytes, gsize length)
{
  FpLiveMapping *mapping = find_live (&builder->processes.data[process], base);

  if (mapping == NULL || length == 0)
    return;

  GString *hex = g_string_new (NULL);
  for (gsize i = 0; i < length; i++)
    g_string_append_printf (hex, "%02x", bytes[i]);
  g_free (mapping->binary.build_id);
  mapping->binary.build_id = g_string_free (hex, FALSE);
  mapping->binary_id = FP_NONE;
}

void
fp_builder_set_debug_link (FpBuilder *builder, guint32 process, guint64 base, const char *filename)
{
  FpLiveMapping *mapping = find_live (&builder->processes.data[process], base);

  if (mapping == NULL)
    return;
  g_free (mapping->binary.debug_link);
  mapping->binary.debug_link = g_strdup (filename);
}

/* What was listed from `time` on belongs to the new program. */
static void
start_program (FpBuilder *builder, guint32 process, FpTime time)
{
  FpProcessDraft *draft = &builder->processes.data[process];

  draft->program++;
  draft->space = builder->n_spaces++;
  g_clear_pointer (&draft->function_starts, g_tree_unref);
  for (gsize i = 0; i < draft->mappings.len; i++)
    {
      FpLiveMapping *mapping = &draft->mappings.data[i];

      if (fp_mapping_is_live (mapping) && mapping->last_listed < time)
        mapping->life.to = time;
      else if (fp_mapping_is_live (mapping))
        mapping->program = draft->program;
    }
}

void
fp_builder_exec (FpBuilder *builder, guint32 thread, FpTime time)
{
  fp_builder_close_calls (builder, thread, time);
  start_program (builder, builder->capture->threads.data[thread].process, time);
}

void
fp_builder_begin_mapping_dump (FpBuilder *builder, guint32 process, FpTime time)
{
  builder->processes.data[process].dump_start = time;
}

/* Whether the address was mapped before the latest dump, by something that the dump left out. */
static gboolean
has_gone (const FpProcessDraft *process, guint64 address)
{
  for (gsize i = 0; i < process->mappings.len; i++)
    {
      const FpLiveMapping *mapping = &process->mappings.data[i];

      if (fp_mapping_holds (mapping, address) && mapping->last_listed < process->dump_start
          && mapping->life.to >= process->dump_start && mapping->program == process->program)
        return TRUE;
    }
  return FALSE;
}

void
fp_builder_end_mapping_dump (FpBuilder *builder, guint32 process, FpTime time)
{
  const FpProcessDraft *draft = &builder->processes.data[process];
  const FpCapture *capture = builder->capture;
  gboolean has_execd = FALSE;

  fp_builder_flush_calls (builder);
  /* A dump that lost events proves nothing by what it leaves out. */
  if (draft->function_starts == NULL || builder->call_loss_end >= draft->dump_start)
    return;

  for (gsize i = 0; i < capture->threads.len; i++)
    if (capture->threads.data[i].process == process
        && has_gone (draft, fp_builder_get_outermost_address (builder, i)))
      {
        fp_builder_close_calls (builder, i, draft->dump_start);
        has_execd = TRUE;
      }
  if (has_execd)
    start_program (builder, process, draft->dump_start);
}

/* The mapping that held the address at that time, or else the next one in the same program: both a
 * state dump and a library's constructors can come before the event that announces it. */
static FpLiveMapping *
find_mapping (const FpProcessDraft *process, guint64 address, FpFrameDraft seen)
{
  for (gsize i = 0; i < process->mappings.len; i++)
    {
      FpLiveMapping *mapping = &process->mappings.data[i];

      if (fp_mapping_holds (mapping, address) && seen.time < mapping->life.to
          && (mapping->life.from <= seen.time || mapping->program == seen.program))
        return mapping;
    }
  return NULL;
}

/* A forked process runs its parent's code, and has no dump of its own unless it asks for one.
 * Without a kernel trace, only its name tells whose child it is. */
static guint32
find_parent (const FpBuilder *builder, guint32 child)
{
  const FpProcess *processes = builder->capture->processes.data;

  if (processes[child].parent != FP_NONE || builder->processes.data[child].mappings.len > 0)
    return processes[child].parent;
  for (guint32 i = child; i-- > 0;)
    if (processes[i].name == processes[child].name && builder->processes.data[i].mappings.len > 0)
      return i;
  return FP_NONE;
}

static FpLiveMapping *
find_inherited_mapping (const FpBuilder *builder,
                        guint32 process,
                        guint64 address,
                        FpFrameDraft seen)
{
  for (;;)
    {
      const FpProcessDraft *draft = &builder->processes.data[process];
      FpLiveMapping *mapping = find_mapping (draft, address, seen);

      if (mapping != NULL || seen.program > 0)
        return mapping;
      process = find_parent (builder, process);
      if (process == FP_NONE)
        return NULL;
      seen.time = draft->first_seen;
    }
}

void
fp_builder_identify_binary (FpBuilder *builder, guint32 binary, const char *build_id)
{
  g_free (builder->capture->binaries.data[binary].build_id);
  builder->capture->binaries.data[binary].build_id = g_strdup (build_id);
}

static FpCodePlace
locate (FpBuilder *builder, guint32 process, guint64 address, FpFrameDraft seen)
{
  FpLiveMapping *mapping = find_inherited_mapping (builder, process, address, seen);

  if (mapping == NULL)
    return (FpCodePlace){ FP_NONE };
  if (mapping->binary_id == FP_NONE)
    mapping->binary_id = fp_builder_get_binary (builder, &mapping->binary);
  if (mapping->is_part)
    return (FpCodePlace){ mapping->binary_id, address - mapping->base + mapping->file_offset };
  return (FpCodePlace){ mapping->binary_id, .load_bias = mapping->is_pic ? mapping->base : 0 };
}

FpCodePlace
fp_builder_locate (FpBuilder *builder, guint32 process, guint64 address, FpTime time)
{
  return locate (builder, process, address,
                 (FpFrameDraft){ time, builder->processes.data[process].program });
}

void
fp_builder_bind_addresses (FpBuilder *builder)
{
  for (gsize i = 0; i < builder->frames.len; i++)
    {
      FpFrame *frame = &builder->capture->frames.data[i];

      if (frame->process == FP_NONE)
        continue;

      const FpCodePlace place
          = locate (builder, frame->process, frame->address, builder->frames.data[i]);
      frame->binary = place.binary;
      frame->file_offset = place.file_offset;
      frame->load_bias = place.load_bias;
    }
}

FpFrameId
fp_builder_get_inlined_frame (FpBuilder *builder, FpFrameId outer, FpNameId name)
{
  const FpFrame *frame = &builder->capture->frames.data[outer];
  const guint32 binary = frame->process == FP_NONE
                             ? frame->binary
                             : fp_builder_locate (builder, frame->process, frame->address,
                                                  builder->frames.data[outer].time)
                                   .binary;
  const FpNameId path
      = binary != FP_NONE
            ? fp_builder_intern (builder, builder->capture->binaries.data[binary].path, -1)
            : FP_NO_NAME;

  return fp_builder_get_named_frame (builder, name, path, FP_NO_NAME);
}
