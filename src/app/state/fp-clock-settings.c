#include "app/state/fp-clock-settings.h"

FpClockSettings
fp_clock_settings_copy (const FpClockSettings *settings)
{
  FpClockSettings copy = { settings->analysis, settings->keep_clocks,
                           g_strdup (settings->reference), g_strdup (settings->round_trip_file) };

  for (gsize i = 0; i < settings->offsets.len; i++)
    FP_COLUMN_APPEND (copy.offsets, (FpClockOffset){ g_strdup (settings->offsets.data[i].host),
                                                     settings->offsets.data[i].offset });
  return copy;
}

void
fp_clock_settings_clear (FpClockSettings *settings)
{
  g_clear_pointer (&settings->reference, g_free);
  g_clear_pointer (&settings->round_trip_file, g_free);
  for (gsize i = 0; i < settings->offsets.len; i++)
    g_free ((char *)settings->offsets.data[i].host);
  FP_COLUMN_CLEAR (settings->offsets);
}

static FpClockOffset *
find_offset (const FpClockSettings *settings, const char *host)
{
  for (gsize i = 0; i < settings->offsets.len; i++)
    if (g_str_equal (settings->offsets.data[i].host, host))
      return &settings->offsets.data[i];
  return NULL;
}

const gint64 *
fp_clock_settings_get_offset (const FpClockSettings *settings, const char *host)
{
  const FpClockOffset *found = find_offset (settings, host);

  return found != NULL ? &found->offset : NULL;
}

void
fp_clock_settings_set_offset (FpClockSettings *settings, const char *host, const gint64 *offset)
{
  FpClockOffset *found = find_offset (settings, host);

  if (found != NULL)
    {
      g_free ((char *)found->host);
      *found = settings->offsets.data[--settings->offsets.len];
    }
  if (offset != NULL)
    FP_COLUMN_APPEND (settings->offsets, (FpClockOffset){ g_strdup (host), *offset });
}

FpSyncOptions
fp_clock_settings_get_options (const FpClockSettings *settings)
{
  return (FpSyncOptions){ .analysis = settings->analysis,
                          .keep_clocks = settings->keep_clocks,
                          .reference = settings->reference,
                          .offsets = settings->offsets.data,
                          .n_offsets = settings->offsets.len,
                          .round_trip_file = settings->round_trip_file };
}
