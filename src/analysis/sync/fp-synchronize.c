#include "sync/fp-synchronize.h"

#include "base/fp-text.h"
#include "sync/fp-fit.h"
#include "sync/fp-sync-private.h"

#include <glib/gi18n.h>

#define DEFAULT_MAX_PACKETS 16000000

/* Quartz is off by tens of parts per million, and NTP slews by 500 at most. */
#define MAX_REAL_SKEW 1e-3

static void warn (FpSync *sync, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
warn (FpSync *sync, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  fp_warnings_add_valist (sync->warnings, format, args);
  va_end (args);
}

static void
add_hosts (FpSync *sync, FpCapture *const *captures, guint n_captures)
{
  g_auto (GStrv) names = fp_captures_name_hosts (captures, n_captures);

  for (guint i = 0; i < n_captures; i++)
    {
      const char *name = names[i];

      FP_COLUMN_APPEND (
          sync->hosts,
          (FpSyncHost){ .name = g_strdup (*name != '\0' ? name : "unnamed"),
                        .clock.origin = captures[i]->timed ? captures[i]->whole_range.from : 0,
                        .parent = FP_NONE,
                        .pair = FP_NONE,
                        .accuracy = NAN });
    }
}

static guint32
find_host (const FpSync *sync, const char *name, GError **error)
{
  const guint32 host = fp_sync_find_host (sync, name);

  if (host == FP_NONE)
    {
      g_autoptr (GString) list = g_string_new (NULL);

      for (gsize i = 0; i < sync->hosts.len; i++)
        g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", sync->hosts.data[i].name);
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("This recording has no host “%s”. It has: %s"), name, list->str);
    }
  return host;
}

static gboolean
take_options (FpSync *sync, const FpSyncOptions *options, GError **error)
{
  sync->analysis = options->analysis;
  for (gsize i = 0; i < options->n_offsets; i++)
    {
      const gint64 offset = options->offsets[i].offset;
      const guint32 host = find_host (sync, options->offsets[i].host, error);

      if (host == FP_NONE)
        return FALSE;
      if (offset < -FP_MAX_CLOCK_OFFSET || offset > FP_MAX_CLOCK_OFFSET)
        {
          g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                               _ ("A clock’s offset cannot be more than 73 years"));
          return FALSE;
        }
      sync->hosts.data[host].clock.offset = offset;
      sync->hosts.data[host].status = FP_CLOCK_MANUAL;
    }
  sync->reference
      = options->reference != NULL ? find_host (sync, options->reference, error) : FP_NONE;
  return options->reference == NULL || sync->reference != FP_NONE;
}

static double
get_distance (FpTime from, FpTime to)
{
  return from == FP_TIME_MIN || to == FP_TIME_MAX ? INFINITY
         : (double)to - (double)from > 0x1p62     ? INFINITY
                                                  : (double)(to - from);
}

/* The bounds are narrowest among the messages, and widen towards the ends. */
static double
measure_pair (const FpSyncDraft *draft, const FpHostPair *pair)
{
  const FpRange first = draft->captures[pair->hosts[0]]->whole_range;
  const FpRange second = draft->captures[pair->hosts[1]]->whole_range;
  const FpClock back = fp_clock_invert (&pair->fit.middle);
  const double length = (double)(first.to - first.from);
  double widest = 0;

  for (guint end = 0; end < 2; end++)
    {
      const double since = fp_clock_measure (&back, end == 0 ? second.from : second.to, first.from);
      const FpRange bounds
          = fp_fit_get_bounds (&pair->fit, 0, first.from + (gint64)fmin (fmax (since, 0), length));

      widest = fmax (widest, get_distance (bounds.from, bounds.to));
    }
  return widest / 2;
}

static void
fit_pairs (FpSyncDraft *draft)
{
  for (gsize i = 0; i < draft->sync->pairs.len && !g_cancellable_is_cancelled (draft->cancellable);
       i++)
    {
      FpHostPair *pair = &draft->sync->pairs.data[i];

      fp_fit_convex_hull (pair);
      if (draft->sync->analysis == FP_SYNC_REGRESSION)
        fp_fit_regression (pair);
      if (fp_fit_is_usable (&pair->fit)
          && !fp_clock_is_sound (&pair->fit.middle, draft->captures[pair->hosts[0]]->whole_range))
        pair->fit.quality = FP_QUALITY_FAIL;
      pair->accuracy = fp_fit_is_usable (&pair->fit) ? measure_pair (draft, pair) : NAN;
    }
}

static void
measure_host (const FpSyncDraft *draft, guint32 id)
{
  const FpSync *sync = draft->sync;
  const FpRange range = draft->captures[id]->whole_range;
  FpSyncHost *host = &sync->hosts.data[id];

  if (host->status != FP_CLOCK_FITTED && host->status != FP_CLOCK_REFERENCE)
    return;
  host->accuracy = 0;
  host->is_bounded = TRUE;
  for (const FpSyncHost *at = host; at->parent != FP_NONE; at = &sync->hosts.data[at->parent])
    host->is_bounded &= sync->pairs.data[at->pair].fit.quality == FP_QUALITY_ACCURATE;
  for (guint end = 0; end < 2 && host->parent != FP_NONE; end++)
    {
      const FpTime own = end == 0 ? range.from : range.to;
      const FpTime time = fp_clock_to_reference (&host->clock, own);
      const FpRange bounds = fp_sync_get_bounds (sync, id, own);

      host->accuracy = fmax (
          host->accuracy, fmax (get_distance (bounds.from, time), get_distance (time, bounds.to)));
    }
  if (isinf (host->accuracy))
    {
      host->accuracy = NAN;
      host->is_bounded = FALSE;
    }
}

static void
warn_of_hosts (const FpSyncDraft *draft)
{
  FpSync *sync = draft->sync;

  for (gsize i = 0; i < sync->hosts.len; i++)
    {
      const FpSyncHost *host = &sync->hosts.data[i];
      const FpCapture *own = draft->captures[i];
      const FpCapture *reference = draft->captures[sync->reference];

      /* Between files that can hold no packets, nothing is amiss. */
      if (host->reason != NULL && own->timed && reference->timed
          && !(own->lacks_network && reference->lacks_network))
        warn (sync, _ ("%s is not on the clock of %s. %s"), host->name,
              sync->hosts.data[sync->reference].name, host->reason);
      if (fabs (host->clock.skew) > MAX_REAL_SKEW)
        warn (
            sync,
            _ ("The correction of %s changes its speed by %.3g%%, which is more than a real clock "
               "drifts. Its messages may be too few, or its clock may have been set meanwhile."),
            host->name, 100 * host->clock.skew);
    }
}

static void
warn_of_pairs (FpSync *sync)
{
  for (gsize i = 0; i < sync->pairs.len; i++)
    {
      const FpHostPair *pair = &sync->pairs.data[i];
      const FpSyncHost *first = &sync->hosts.data[pair->hosts[0]];
      const FpSyncHost *second = &sync->hosts.data[pair->hosts[1]];
      const guint64 n = fp_host_pair_count_inversions (pair, FP_AFTER);

      if (first->reason != NULL || second->reason != NULL || first->status == FP_CLOCK_UNCORRECTED
          || second->status == FP_CLOCK_UNCORRECTED)
        continue;
      if (pair->fit.runs_backwards)
        warn (sync,
              _ ("The messages between %s and %s were not used: to agree with them, time would "
                 "have to run backwards."),
              first->name, second->name);
      else if (n > 0)
        warn (sync,
              ngettext (
                  "After correction, %'lu message between %s and %s still arrives before it was "
                  "sent.",
                  "After correction, %'lu messages between %s and %s still arrive before they were "
                  "sent.",
                  n),
              (gulong)n, first->name, second->name);
    }
}

FpSync *
fp_synchronize (FpCapture *const *captures,
                guint n_captures,
                const FpSyncOptions *options,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (FpSync) sync = fp_sync_new ();
  g_autoptr (FpRoundTrips) round_trips = NULL;
  FpSyncDraft draft = { sync, captures, cancellable };

  add_hosts (sync, captures, n_captures);
  if (!take_options (sync, options, error))
    return NULL;
  if (options->round_trip_file != NULL)
    {
      round_trips = fp_round_trips_load (options->round_trip_file, sync, error);
      if (round_trips == NULL)
        return NULL;
    }
  if (n_captures == 0)
    return g_steal_pointer (&sync);

  fp_distribute_packets (&draft,
                         options->max_packets > 0 ? options->max_packets : DEFAULT_MAX_PACKETS);
  fit_pairs (&draft);
  fp_reduce_clocks (&draft, options->keep_clocks);
  if (options->analysis == FP_SYNC_CONVEX_HULL)
    fp_reconcile_clocks (&draft);
  for (guint32 i = 0; i < n_captures; i++)
    measure_host (&draft, i);
  fp_evaluate_clocks (&draft, round_trips);
  warn_of_hosts (&draft);
  warn_of_pairs (sync);
  FP_COLUMN_CLEAR (draft.broadcasts);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&sync);
}
