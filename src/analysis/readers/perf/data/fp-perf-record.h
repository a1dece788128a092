/* One record of a perf.data, taken apart by the layout of its event. Nothing is copied. */
#pragma once

#include "readers/perf/data/fp-perf-metadata.h"
#include "readers/perf/fp-perf-syntax.h"

typedef struct
{
  guint32 type;
  guint16 misc;
  const FpPerfAttr *attr;
  FpTime time;
  gboolean has_time;
  gboolean has_dummy_time; /* as `perf record --off-cpu` gives its sums */
  gint32 pid;              /* or -1 */
  gint32 tid;              /* likewise */
  guint32 cpu;             /* or FP_NONE */
  FpBytes body;            /* after the header, and before any trailer */

  /* Of a sample. Each is empty or 0 where the event does not record it. */
  guint64 address;
  const FpPerfAttr *counted; /* the event that `period` is of */
  gint64 period;             /* or -1 */
  FpBytes readings;          /* of counters */
  FpBytes chain;             /* addresses, innermost first, with marks of whose they are */
  FpBytes raw;
  FpBytes branches;  /* from, to and flags, the latest first */
  FpBytes registers; /* of a 64-bit program */
  FpBytes stack;
} FpPerfRecord;

#define FP_PERF_BRANCH_SIZE 24

/* Fails if the record is too short for its layout, or is of no event. With `only_time`, it stops
 * once the time is known. The metadata has at least one attr. */
gboolean fp_perf_record_parse (FpPerfRecord *self,
                               const FpPerfMetadata *metadata,
                               FpBytes bytes,
                               gboolean only_time);

/* A sample that reads counters stands for a sample of each that has grown. This takes the next of
 * them off `self`, and sets `counted` and `period`. `totals` keeps their last values. */
gboolean fp_perf_record_take_reading (FpPerfRecord *self,
                                      const FpPerfMetadata *metadata,
                                      GHashTable **totals);

/* The sample as `perf script` would print it, but for its task's name and its frames. The result
 * points to `fields`. For `arrays`, see fp_perf_layouts_read_fields(). */
FpPerfLine fp_perf_record_describe (const FpPerfRecord *self,
                                    const FpPerfMetadata *metadata,
                                    GStringChunk *arrays,
                                    FpPayload *fields);
