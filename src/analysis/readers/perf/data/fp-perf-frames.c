#include "config.h"

#include "readers/perf/data/fp-perf-frames.h"

#include <glib/gi18n-lib.h>

/* Nearly every recording has a few, as when a program starts. */
#define NOTABLE_PERCENT 1

/* A place's frames, and the stack that they made last time, on top of which. */
typedef struct
{
  guint32 first; /* in `frames` */
  guint32 length;
  FpStackId callers;
  FpStackId stack;
} Expansion;

struct FpPerfFrames
{
  FpBuilder *builder;
  FpPerfGenerated *generated;
  FpPerfKernel *kernel;
  FP_COLUMN (Expansion) expansions; /* by the serial of a place */
  FP_COLUMN (FpFrameId) frames;
  FpIndex frame_by_name; /* by the addresses of a name and its binary */
  FpStackId incomplete;
  guint64 n_stacks[FP_PERF_N_STACK_ENDS];
};

FpPerfFrames *
fp_perf_frames_new (FpBuilder *builder, FpPerfGenerated *generated, FpPerfKernel *kernel)
{
  FpPerfFrames *self = g_new (FpPerfFrames, 1);

  *self = (FpPerfFrames){ builder, generated, kernel };
  return self;
}

void
fp_perf_frames_free (FpPerfFrames *self)
{
  FP_COLUMN_CLEAR (self->expansions);
  FP_COLUMN_CLEAR (self->frames);
  fp_index_clear (&self->frame_by_name);
  g_free (self);
}

static FpFrameId
make_named_frame (const FpPerfFrames *self, const char *name, const char *binary)
{
  return fp_builder_get_named_frame (
      self->builder, fp_builder_intern (self->builder, name, -1),
      *binary != '\0' ? fp_builder_intern (self->builder, binary, -1) : FP_NO_NAME, FP_NO_NAME);
}

/* Both texts stay where they are until the end. */
static FpFrameId
get_named_frame (FpPerfFrames *self, const char *name, const char *binary)
{
  FpFrameId frame
      = fp_index_lookup (&self->frame_by_name, GPOINTER_TO_SIZE (name), GPOINTER_TO_SIZE (binary));

  if (frame == FP_NONE)
    {
      frame = make_named_frame (self, name, binary);
      fp_index_insert (&self->frame_by_name, GPOINTER_TO_SIZE (name), GPOINTER_TO_SIZE (binary),
                       frame);
    }
  return frame;
}

/* It goes by its number, unless a symbol file names it, or its binary tells its function's start.
 */
static FpFrameId
make_nameless_frame (const FpPerfFrames *self, const FpPerfPlace *place)
{
  const FpPerfBinary *binary = place->binary;
  const char *build_id = binary->recorded.build_id == NULL && binary->search.code != NULL
                             ? fp_elf_get_build_id (binary->search.code)
                             : binary->recorded.build_id;
  char number[sizeof "0x" + 16];

  g_snprintf (number, sizeof number, "0x%" G_GINT64_MODIFIER "x", place->offset);

  const FpFrameId frame = make_named_frame (self, number, binary->recorded.path);
  const FpCapture *capture = fp_builder_get_capture (self->builder);
  const guint32 index = capture->frames.data[frame].binary;
  if (index == FP_NONE)
    return frame;
  if (capture->binaries.data[index].build_id == NULL)
    fp_builder_identify_binary (self->builder, index, build_id);
  /* Of two builds at one path, only the first can be looked up later. */
  if (g_strcmp0 (capture->binaries.data[index].build_id, build_id) == 0)
    fp_builder_set_frame_offset (self->builder, frame, place->offset, place->is_return_address);
  return frame;
}

static FpFrameId
make_kernel_frame (FpPerfFrames *self, const FpPerfPlace *place)
{
  FpSymbol symbol;

  if (fp_perf_kernel_find (self->kernel, place->offset - place->is_return_address, &symbol))
    return get_named_frame (self, symbol.name,
                            symbol.module != NULL ? symbol.module : FP_KERNEL_BINARY);
  return fp_builder_get_address_frame (self->builder, FP_NONE, place->offset,
                                       place->is_return_address, 0);
}

static G_GNUC_NO_INLINE void
expand (FpPerfFrames *self, const FpPerfPlace *place)
{
  const gsize first = self->frames.len;

  for (const char **name = place->names; *name != NULL; name++)
    {
      const FpFrameId frame
          = **name != '\0' ? get_named_frame (self, *name, place->binary->recorded.path)
            : place->binary->kind == FP_PERF_CODE_KERNEL ? make_kernel_frame (self, place)
                                                         : make_nameless_frame (self, place);
      FP_COLUMN_APPEND (self->frames, frame);
    }
  while (self->expansions.len <= place->serial)
    FP_COLUMN_APPEND (self->expansions, (Expansion){ 0 });
  self->expansions.data[place->serial] = (Expansion){ first, self->frames.len - first, FP_NONE };
}

static inline FpStackId
push_place (FpPerfFrames *self, FpStackId callers, const FpPerfPlace *place)
{
  if (G_UNLIKELY (place->serial >= self->expansions.len
                  || self->expansions.data[place->serial].length == 0))
    expand (self, place);

  Expansion *expansion = &self->expansions.data[place->serial];
  if (expansion->callers != callers)
    {
      expansion->stack = expansion->callers = callers;
      for (guint32 i = 0; i < expansion->length; i++)
        expansion->stack = fp_builder_push_frame (self->builder, expansion->stack,
                                                  self->frames.data[expansion->first + i]);
    }
  return expansion->stack;
}

FpStackId
fp_perf_frames_push (FpPerfFrames *self,
                     FpStackId stack,
                     const FpPerfPlace *const *places,
                     gsize length,
                     FpTime time)
{
  for (gsize i = length; i-- > 0;)
    {
      const FpPerfBinary *binary = places[i]->binary;
      const char *generated = binary->kind == FP_PERF_CODE_GENERATED
                                  ? fp_perf_generated_find (self->generated, places[i], time)
                                  : NULL;

      stack = generated != NULL ? fp_builder_push_frame (
                  self->builder, stack, get_named_frame (self, generated, binary->recorded.path))
                                : push_place (self, stack, places[i]);
    }
  return stack;
}

/* The C library leaves junk in the frame pointer when it starts a program or a thread. */
static gboolean
is_first_function (const FpPerfPlace *place)
{
  return place != NULL
         && (g_str_has_prefix (place->names[0], "__libc_start_")
             || g_str_equal (place->names[0], "start_thread"));
}

FpStackId
fp_perf_frames_begin (FpPerfFrames *self, FpPerfStackEnd end, const FpPerfPlace *outermost)
{
  if (end == FP_PERF_STACK_NO_FRAME_POINTER && is_first_function (outermost))
    end = FP_PERF_STACK_WHOLE;
  self->n_stacks[end]++;
  if (end == FP_PERF_STACK_WHOLE)
    return FP_EMPTY_STACK;
  if (self->incomplete == FP_EMPTY_STACK)
    self->incomplete = fp_builder_push_frame (self->builder, FP_EMPTY_STACK,
                                              make_named_frame (self, FP_INCOMPLETE_STACK, ""));
  return self->incomplete;
}

static const char *
get_remedy (FpPerfStackEnd end)
{
  switch (end)
    {
    case FP_PERF_STACK_PAST_COPY:
      return _ ("Most are deeper than the part of the stack that perf copied. Record with "
                "--call-graph dwarf,65528.");
    case FP_PERF_STACK_NO_BINARY:
      return _ ("Most end in a binary that was not found. Give the folder that holds the traced "
                "build (--sysroot).");
    case FP_PERF_STACK_NO_RULE:
      return _ ("Most end in code that has neither unwind tables nor frame pointers. Build it with "
                "-fasynchronous-unwind-tables or -fno-omit-frame-pointer.");
    case FP_PERF_STACK_OTHER_PROCESSOR:
      return _ ("Only the copied stacks of 64-bit x86 and Arm programs are unwound. Record with "
                "--call-graph fp, or open the text of “perf script”.");
    case FP_PERF_STACK_NO_FRAME_POINTER:
      return _ ("Most end in code that has no frame pointers. Record with --call-graph dwarf.");
    case FP_PERF_STACK_PAST_LIMIT:
      return _ ("Most are deeper than the kernel follows. Raise the setting "
                "kernel.perf_event_max_stack.");
    default:
      return _ ("Most are of threads that stayed in the kernel until the recording ended.");
    }
}

void
fp_perf_frames_warn (const FpPerfFrames *self)
{
  FpPerfStackEnd commonest = FP_PERF_STACK_PAST_COPY;
  guint64 n_incomplete = 0;

  for (FpPerfStackEnd end = FP_PERF_STACK_PAST_COPY; end < FP_PERF_N_STACK_ENDS; end++)
    {
      n_incomplete += self->n_stacks[end];
      if (self->n_stacks[end] > self->n_stacks[commonest])
        commonest = end;
    }

  const guint percent
      = 100 * n_incomplete / MAX (n_incomplete + self->n_stacks[FP_PERF_STACK_WHOLE], 1);
  if (percent >= NOTABLE_PERCENT)
    fp_builder_warn (self->builder,
                     /* Translators: the last part is whole sentences that give the remedy. */
                     _ ("%u%% of the stacks lack their outer frames, and are under “%s”. %s"),
                     percent, FP_INCOMPLETE_STACK, get_remedy (commonest));
}
