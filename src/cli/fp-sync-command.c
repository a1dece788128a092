#include "cli/fp-commands.h"
#include "cli/reports/fp-sync-report.h"
#include "paint/clocks/fp-clock-picture.h"

#include <glib/gi18n.h>

enum
{
  PLOT_MAP = FP_N_CLOCK_PLOTS,
  PLOT_ALL
};

typedef struct
{
  const FpInvocation *call;
  FpClockPicture picture;
} Job;

static gboolean
choose_plots (FpClockPicture *picture, const char *word, GError **error)
{
  static const char *const plots[] = { [FP_CLOCK_PLOT_MESSAGES] = "messages",
                                       [FP_CLOCK_PLOT_ACCURACY] = "accuracy",
                                       [FP_CLOCK_PLOT_TRANSITS] = "transits",
                                       [PLOT_MAP] = "map",
                                       [PLOT_ALL] = "all",
                                       NULL };
  const int plot = fp_parse_choice ("--plot", word, plots, PLOT_ALL, error);

  if (plot < 0)
    return FALSE;
  picture->has_map = plot >= PLOT_MAP;
  picture->plots = plot == PLOT_ALL   ? (1u << FP_N_CLOCK_PLOTS) - 1
                   : plot == PLOT_MAP ? 0
                                      : 1u << plot;
  return fp_check_picture_width (picture->width, error);
}

static const FpHostPair *
find_pair (const FpSync *sync, const char *names, GError **error)
{
  g_auto (GStrv) hosts = g_strsplit (names, ",", 2);
  const FpHostPair *pair = g_strv_length (hosts) == 2
                               ? fp_sync_find_pair (sync, fp_sync_find_host (sync, hosts[0]),
                                                    fp_sync_find_host (sync, hosts[1]))
                               : NULL;

  if (pair == NULL)
    g_set_error (
        error, FP_ERROR, FP_ERROR_USAGE,
        _ ("--pair cannot be “%s”. Give two hosts that share messages or broadcasts, as in web,db"),
        names);
  return pair;
}

static gboolean
write_picture (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Job *job = data;

  return fp_picture_write_clocks (stream, fp_destination_get_picture_format (&job->call->output),
                                  &job->picture, cancellable, error);
}

gboolean
fp_sync_command (FpInvocation *call, GError **error)
{
  g_auto (FpSelection) selection = { 0 };
  Job job = { call, { .width = 1500 } };
  g_autofree char *plot = NULL;
  g_autofree char *pair = NULL;
  gboolean dark = FALSE;
  const GOptionEntry entries[] = {
    { "rtt", 0, 0, G_OPTION_ARG_FILENAME, &call->clocks.round_trip_file,
      N_ ("Count messages that are faster than these round trips allow"), N_ ("FILE") },
    { "pair", 0, 0, G_OPTION_ARG_FILENAME, &pair, N_ ("Show only this pair of hosts"),
      N_ ("HOST,HOST") },
    { "plot", 0, 0, G_OPTION_ARG_FILENAME, &plot, N_ ("What a picture shows"),
      "all|map|messages|accuracy|transits" },
    { "width", 0, 0, G_OPTION_ARG_INT, &job.picture.width, N_ ("A picture's width"),
      N_ ("PIXELS") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &dark, N_ ("Draw a picture on a dark background") },
    G_OPTION_ENTRY_NULL,
  };
  const FpSyntax syntax = { FP_FORMAT_TEXT | FP_FORMAT_JSON | FP_FORMAT_PICTURES, 0, entries };

  if (!fp_invocation_parse (call, &syntax, error) || !choose_plots (&job.picture, plot, error)
      || !fp_selection_load (&selection, &call->input, &call->output, error))
    return FALSE;
  if (pair != NULL)
    {
      job.picture.pair = find_pair (selection.recording->sync, pair, error);
      if (job.picture.pair == NULL)
        return FALSE;
    }
  if (!(call->output.format & FP_FORMAT_PICTURES))
    return fp_report_sync (&call->output, selection.recording->sync, job.picture.pair, error);

  job.picture.recording = selection.recording;
  job.picture.palette = fp_palette_get (dark);
  return fp_destination_write (&call->output, write_picture, &job, error);
}
