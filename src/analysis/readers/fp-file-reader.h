/* What the readers of single files share. */
#pragma once

#include "readers/fp-input-format.h"

/* Whether the input ended in a way that fails the load, so that finishing is a waste. */
gboolean fp_read_is_abandoned (const FpInput *input);

#define FP_MAX_LINE_WARNINGS 10

/* Warnings about the lines of one file: the first few, and then a count of the others. */
typedef struct
{
  FpReadContext *context;
  const FpInput *input;
  guint64 count;
  guint64 last_line;
} FpLineWarnings;

/* Gives "FILE, line N: SENTENCE". */
void fp_line_warnings_add (FpLineWarnings *warnings, guint64 line, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* For the last line read. Tools end every line, so one with no newline may have lost its end. */
void fp_line_warnings_check_end (FpLineWarnings *warnings, const FpLine *line);
void fp_line_warnings_finish (FpLineWarnings *warnings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpLineWarnings, fp_line_warnings_finish)

/* An event's name as a formula can spell it: "cpu-clock:u" gives "cpu_clock_u",
 * "cpu/cycles,period=9/" gives "cpu_cycles", and "Time_(10ns)" gives "Time_10ns". */
char *fp_type_name_from_event (const char *event);

/* The type of that event, which is added if new, with `_2` after its name if that is another's
 * or among `reserved`, which may be NULL. Its long name is `event`, by which it is found again:
 * leave it so. FP_NO_TYPE if there are too many. */
guint16
fp_add_event_type (FpBuilder *builder, const char *event, FpUnit unit, const char *const *reserved);
