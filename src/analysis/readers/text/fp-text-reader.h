/* What the readers of perf's, ftrace's and folded text share. */
#pragma once

#include "readers/fp-file-reader.h"
#include "readers/text/fp-slice.h"

/* A builder for one file alone: these formats do not say from which boot they are, so two files
 * may use the same tids and times for different things. It is not `timed` yet. `host` may be NULL.
 */
FpBuilder *fp_text_reader_add_builder (FpReadContext *context, const char *host);

/* Before the first read. Lines that end in a carriage return alone would pass for one line. */
gboolean fp_text_reader_check_line_ends (const FpInput *input, GError **error);

static inline FpSlice
fp_line_get_slice (const FpLine *line)
{
  return (FpSlice){ line->text, line->end };
}

static inline FpNameId
fp_slice_intern (FpSlice slice, FpBuilder *builder)
{
  return fp_slice_is_empty (slice)
             ? FP_NO_NAME
             : fp_builder_intern (builder, slice.start, (gssize)fp_slice_length (slice));
}

/* Pushes a frame that has only a name. */
static inline FpStackId
fp_push_name (FpBuilder *builder, FpStackId parent, FpNameId name)
{
  return fp_builder_push_frame (builder, parent,
                                fp_builder_get_named_frame (builder, name, FP_NO_NAME, FP_NO_NAME));
}

/* A thread for a task whose tid the input does not give. `serial` tells them apart. */
guint32 fp_text_reader_get_stand_in (FpBuilder *builder, guint32 serial, FpNameId name);

/* The thread that holds the samples of tid 0, on any CPU. */
guint32 fp_text_reader_get_idle_thread (FpBuilder *builder);

guint16 fp_text_reader_add_samples_type (FpBuilder *builder);
