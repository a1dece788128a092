/* The options about clocks, which every command takes. */
#pragma once

#include "base/fp-column.h"
#include "sync/fp-synchronize.h"

typedef struct
{
  /* As they were typed. */
  char *reference;
  GStrv offset_texts;
  gboolean no_sync;
  char *analysis;
  char *round_trip_file;

  /* After fp_clock_options_parse(). */
  FP_COLUMN (FpClockOffset) offsets;
} FpClockOptions;

void fp_clock_options_add_entries (FpClockOptions *options, GOptionContext *context);

/* `sync` borrows from the options. */
gboolean fp_clock_options_parse (FpClockOptions *options, FpSyncOptions *sync, GError **error);
void fp_clock_options_clear (FpClockOptions *options);

/* By FpSyncAnalysis, and NULL-terminated. */
extern const char *const fp_analysis_names[];
