/* What the user chose for the hosts' clocks: FpSyncOptions that own their strings. */
#pragma once

#include "sync/fp-synchronize.h"

/* A zeroed one holds the defaults. */
typedef struct
{
  FpSyncAnalysis analysis;
  gboolean keep_clocks;
  char *reference;
  char *round_trip_file;
  FP_COLUMN (FpClockOffset) offsets;
} FpClockSettings;

FpClockSettings fp_clock_settings_copy (const FpClockSettings *settings);
void fp_clock_settings_clear (FpClockSettings *settings);

/* NULL stands for no offset. */
const gint64 *fp_clock_settings_get_offset (const FpClockSettings *settings, const char *host);
void
fp_clock_settings_set_offset (FpClockSettings *settings, const char *host, const gint64 *offset);

/* They borrow from the settings. */
FpSyncOptions fp_clock_settings_get_options (const FpClockSettings *settings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpClockSettings, fp_clock_settings_clear)
