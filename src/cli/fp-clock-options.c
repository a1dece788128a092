#include "config.h"

#include "cli/fp-clock-options.h"

#include "base/fp-time-parse.h"
#include "cli/fp-option-values.h"

#include <glib/gi18n.h>

const char *const fp_analysis_names[]
    = { [FP_SYNC_CONVEX_HULL] = "chull", [FP_SYNC_REGRESSION] = "linreg", NULL };

void
fp_clock_options_add_entries (FpClockOptions *options, GOptionContext *context)
{
  const GOptionEntry entries[] = {
    { "reference", 0, 0, G_OPTION_ARG_FILENAME, &options->reference,
      N_ ("Put every host on this one's clock"), N_ ("HOST") },
    { "offset", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->offset_texts,
      N_ ("Add a time such as -1.5s to a host's clock, instead of fitting it; may repeat"),
      N_ ("HOST=TIME") },
    { "no-sync", 0, 0, G_OPTION_ARG_NONE, &options->no_sync,
      N_ ("Correct no clock, except by --offset") },
    { "analysis", 0, 0, G_OPTION_ARG_FILENAME, &options->analysis,
      N_ ("Fit clocks by convex hull, the default, or by linear regression"), "chull|linreg" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

gboolean
fp_clock_options_parse (FpClockOptions *options, FpSyncOptions *sync, GError **error)
{
  const int analysis = fp_parse_choice ("--analysis", options->analysis, fp_analysis_names,
                                        FP_SYNC_CONVEX_HULL, error);

  if (analysis < 0)
    return FALSE;
  for (char **text = options->offset_texts; text != NULL && *text != NULL; text++)
    {
      char *sign = strrchr (*text, '=');
      gint64 offset;

      if (sign == NULL || !fp_parse_duration (sign + 1 + (sign[1] == '+'), &offset))
        {
          g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                       _ ("--offset cannot be “%s”. Give a host and a time, as in db=-1.5s"),
                       *text);
          return FALSE;
        }
      *sign = '\0';
      FP_COLUMN_APPEND (options->offsets, (FpClockOffset){ *text, offset });
    }
  *sync = (FpSyncOptions){ analysis,
                           options->no_sync,
                           options->reference,
                           options->offsets.data,
                           options->offsets.len,
                           options->round_trip_file };
  return TRUE;
}

void
fp_clock_options_clear (FpClockOptions *options)
{
  g_free (options->reference);
  g_strfreev (options->offset_texts);
  g_free (options->analysis);
  g_free (options->round_trip_file);
  FP_COLUMN_CLEAR (options->offsets);
}
