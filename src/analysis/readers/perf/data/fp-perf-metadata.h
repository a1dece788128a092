/* What a perf.data says beside its records: the events, the machine, and the builds of binaries. */
#pragma once

#include "base/fp-index.h"
#include "readers/perf/data/fp-perf-layouts.h"

#include <linux/perf_event.h>

/* One of the recorded events, with the layout of its records. */
typedef struct
{
  guint32 type;
  guint64 config;
  guint64 fixed_period; /* 0 where it was sampled at a frequency */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_sample_type;
  guint64 user_registers; /* a bit for each that its samples have */
  guint max_chain_length;
  gboolean is_inherited;
  gboolean has_trailers; /* records other than samples end in a task, a time and an id */
  gboolean has_monotonic_clock;
  gboolean has_switch_records;
  char *name;                 /* NULL until fp_perf_metadata_finish(), unless the file gives it */
  const FpPerfLayout *layout; /* of a tracepoint, likewise */
} FpPerfAttr;

/* Any string may be NULL. */
typedef struct
{
  GPtrArray *attrs;
  FpIndex attr_by_id;
  guint n_finished;
  char *host;
  char *release;
  char *machine;
  char *command;
  GHashTable *build_ids; /* by path */
  FpPerfLayouts *layouts;
} FpPerfMetadata;

void fp_perf_metadata_init (FpPerfMetadata *self);
void fp_perf_metadata_clear (FpPerfMetadata *self);

/* `ids` are those that the event's records go by. */
void fp_perf_metadata_add_attr (FpPerfMetadata *self, FpBytes attr, FpBytes ids);

#define FP_PERF_FEATURE_TRACING_DATA 1
#define FP_PERF_FEATURE_BUILD_IDS 2
#define FP_PERF_FEATURE_HOST 3
#define FP_PERF_FEATURE_FOLDER 24

void fp_perf_metadata_add_feature (FpPerfMetadata *self, guint64 feature, FpBytes data);

/* Takes the body of a record that changes an event. */
void fp_perf_metadata_update_attr (FpPerfMetadata *self, FpBytes update);

/* Gives the attrs so far their names and layouts. */
void fp_perf_metadata_finish (FpPerfMetadata *self);

/* Or NULL. */
FpPerfAttr *fp_perf_metadata_find_attr (const FpPerfMetadata *self, guint64 id);

/* In hexadecimal, or NULL for one that is all zeros. */
char *fp_perf_format_build_id (FpBytes id);
