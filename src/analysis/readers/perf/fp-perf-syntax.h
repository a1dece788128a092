/* The lines that `perf script` prints. Any column may be missing:
 *
 *   COMM PID/TID [CPU] MISC TIME: PERIOD EVENT: PAYLOAD ADDRESS SYMBOL+OFFSET (BINARY)
 *           ADDRESS SYMBOL+OFFSET (BINARY)
 */
#pragma once

#include "readers/text/fp-tracepoints.h"

typedef enum
{
  FP_PERF_LINE_BLANK,
  FP_PERF_LINE_COMMENT,
  FP_PERF_LINE_SAMPLE,
  FP_PERF_LINE_RECORD, /* PERF_RECORD_…, as the event's name */
  FP_PERF_LINE_FRAME,
  FP_PERF_LINE_DETAIL, /* source lines, and what else perf adds below a sample */
  FP_PERF_LINE_BAD,
} FpPerfLineKind;

typedef struct
{
  guint64 address;
  FpSlice symbol; /* empty where unknown */
  FpSlice binary; /* likewise, and for an inlined frame */
  gboolean is_inlined;
} FpPerfFrame;

#define FP_FIRST_KERNEL_ADDRESS ((guint64)0xff00 << 48)

/* In a program or a library: not in the kernel, "[vdso]", or a JIT's "//anon" or "perf-7.map". */
static inline gboolean
fp_perf_frame_is_in_file (const FpPerfFrame *frame)
{
  return frame->address < FP_FIRST_KERNEL_ADDRESS && fp_slice_has_prefix (frame->binary, "/")
         && !fp_slice_has_prefix (frame->binary, "//")
         && !fp_slice_has_suffix (frame->binary, ".map");
}

typedef struct
{
  FpTextEvent event;
  gboolean is_tracepoint;
  gboolean has_dummy_time; /* so the event has that of the latest line before it */
  gboolean has_frame;      /* a sample without a call chain has its frame on its own line */
  FpPerfFrame frame;
} FpPerfLine;

/* What the lines so far say of the next. A zeroed one is at the start. */
typedef struct
{
  gboolean in_sample;
  gboolean has_own_frame;
  gboolean in_file_header;
  FpTime latest_time;
} FpPerfSyntax;

FpPerfLineKind fp_perf_parse_line (FpPerfSyntax *syntax, FpSlice text, FpPerfLine *line);
