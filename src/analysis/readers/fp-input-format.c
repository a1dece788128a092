#include "readers/fp-input-format.h"

#include <glib/gi18n.h>

gboolean
fp_recording_format_gives (const FpRecording *recording, FpGives what)
{
  for (gsize i = 0; i < recording->hosts.len; i++)
    {
      const FpInputFormat *format = recording->hosts.data[i].capture->format;

      if (format != NULL && format->gives & what)
        return TRUE;
    }
  return FALSE;
}

const FpAdvice *
fp_recording_advise_on_stacks (const FpRecording *recording)
{
  static const FpAdvice no_costs = {
    N_ ("No Costs in This Profile"),
    N_ ("No function in this profile has a cost above zero."),
  };
  const FpInputFormat *format
      = recording->hosts.len > 0 ? recording->hosts.data[0].capture->format : NULL;

  return format != NULL && format->no_stacks.title != NULL ? &format->no_stacks : &no_costs;
}
