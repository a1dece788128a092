#include "model/fp-sync.h"

#include <glib/gi18n.h>

FpSync *
fp_sync_new (void)
{
  FpSync *sync = g_atomic_rc_box_new0 (FpSync);

  sync->warnings = g_ptr_array_new_with_free_func (g_free);
  return sync;
}

FpSync *
fp_sync_ref (FpSync *sync)
{
  return g_atomic_rc_box_acquire (sync);
}

void
fp_fit_clear (FpFit *fit)
{
  FP_COLUMN_CLEAR (fit->hulls[0]);
  FP_COLUMN_CLEAR (fit->hulls[1]);
}

static void
clear_pair (FpHostPair *pair)
{
  for (guint side = 0; side < 2; side++)
    {
      FP_COLUMN_CLEAR (pair->directions[side].messages);
      FP_COLUMN_CLEAR (pair->directions[side].exchanges);
    }
  FP_COLUMN_CLEAR (pair->broadcasts);
  fp_fit_clear (&pair->fit);
}

static void
clear_sync (gpointer data)
{
  FpSync *sync = data;

  for (gsize i = 0; i < sync->hosts.len; i++)
    {
      FpSyncHost *host = &sync->hosts.data[i];

      g_free (host->name);
      g_free (host->reason);
      FP_COLUMN_CLEAR (host->loopback);
      FP_COLUMN_CLEAR (host->deliveries);
    }
  for (gsize i = 0; i < sync->pairs.len; i++)
    clear_pair (&sync->pairs.data[i]);
  FP_COLUMN_CLEAR (sync->hosts);
  FP_COLUMN_CLEAR (sync->pairs);
  FP_COLUMN_CLEAR (sync->counts);
  g_ptr_array_unref (sync->warnings);
}

void
fp_sync_unref (FpSync *sync)
{
  g_atomic_rc_box_release_full (sync, clear_sync);
}

guint32
fp_sync_find_host (const FpSync *sync, const char *name)
{
  for (guint32 i = 0; i < sync->hosts.len; i++)
    if (g_str_equal (sync->hosts.data[i].name, name))
      return i;
  return FP_NONE;
}

const FpHostPair *
fp_sync_find_pair (const FpSync *sync, guint32 host, guint32 other)
{
  for (gsize i = 0; i < sync->pairs.len; i++)
    if (sync->pairs.data[i].hosts[0] == MIN (host, other)
        && sync->pairs.data[i].hosts[1] == MAX (host, other))
      return &sync->pairs.data[i];
  return NULL;
}

int
fp_delivery_compare (const void *a, const void *b)
{
  const FpDelivery *left = a;
  const FpDelivery *right = b;

  return (left->packet > right->packet) - (left->packet < right->packet);
}

const FpDelivery *
fp_sync_find_delivery (const FpSync *sync, guint32 host, guint32 packet)
{
  const FpSyncHost *receiver = &sync->hosts.data[host];

  return receiver->deliveries.len > 0
             ? bsearch (&(FpDelivery){ packet }, receiver->deliveries.data,
                        receiver->deliveries.len, sizeof (FpDelivery), fp_delivery_compare)
             : NULL;
}

gint64
fp_sync_get_delay (const FpSync *sync, const FpHostPair *pair, FpClockPoint point)
{
  return fp_clock_to_reference (&sync->hosts.data[pair->hosts[1]].clock, point.at[1])
         - fp_clock_to_reference (&sync->hosts.data[pair->hosts[0]].clock, point.at[0]);
}

gsize
fp_clock_points_find (gconstpointer items, gsize n_items, gsize item_size, FpTime time)
{
  gsize first = 0;

  for (gsize end = n_items; first < end;)
    {
      const gsize middle = first + (end - first) / 2;
      const FpClockPoint *point = (gconstpointer)((const char *)items + middle * item_size);

      if (point->at[0] < time)
        first = middle + 1;
      else
        end = middle;
    }
  return first;
}

/* The other side's time where `line` has `time` on `side`, moved by `shift` and rounded outwards.
 */
static FpTime
follow_line (FpClock line, guint side, FpTime time, double shift, gboolean is_upper)
{
  const FpTime none = is_upper ? FP_TIME_MAX : FP_TIME_MIN;

  if (time == FP_TIME_MIN || time == FP_TIME_MAX || (side == 1 && line.skew <= -1))
    return none;
  if (side == 1)
    line = fp_clock_invert (&line);

  const double drift = line.skew * (double)((__int128)time - line.origin) + shift;
  if (!(fabs (drift) < 0x1p62))
    return none;

  const __int128 result
      = (__int128)time + line.offset + (gint64)(is_upper ? ceil (drift) : floor (drift));
  return result > FP_TIME_MIN / 2 && result < FP_TIME_MAX / 2 ? (FpTime)result : none;
}

/* The edge of all true lines on one hull's side: a limit line, then the hull between the two points
 * where the limits touch it, then the other limit. This returns the piece at `time`. */
static FpClock
find_edge (const FpFit *fit, guint sender, guint side, FpTime time)
{
  const FpClockPoint *vertices = fit->hulls[sender].data;
  gsize first = fit->touches[sender][sender];
  gsize last = fit->touches[!sender][sender];

  if (time <= vertices[first].at[side])
    return fit->limits[sender];
  if (time >= vertices[last].at[side])
    return fit->limits[!sender];
  while (last - first > 1)
    {
      const gsize middle = first + (last - first) / 2;

      if (vertices[middle].at[side] <= time)
        first = middle;
      else
        last = middle;
    }
  return fp_clock_through (vertices[first].at, vertices[last].at);
}

FpRange
fp_fit_get_bounds (const FpFit *fit, guint side, FpTime time)
{
  if (fit->quality == FP_QUALITY_APPROXIMATE)
    return (FpRange){ follow_line (fit->middle, side, time, -fit->margin, FALSE),
                      follow_line (fit->middle, side, time, fit->margin, TRUE) };
  if (fit->quality != FP_QUALITY_ACCURATE || (side == 1 && fit->limits[0].skew <= -1))
    return FP_RANGE_ALL;

  /* A side's own messages arrive after they leave, which bounds the other's time from above. */
  return (FpRange){ follow_line (find_edge (fit, !side, side, time), side, time, 0, FALSE),
                    follow_line (find_edge (fit, side, side, time), side, time, 0, TRUE) };
}

FpRange
fp_sync_get_bounds (const FpSync *sync, guint32 host, FpTime time)
{
  const FpSyncHost *at = &sync->hosts.data[host];
  FpRange bounds = { time, time };

  if (at->status != FP_CLOCK_FITTED && at->status != FP_CLOCK_REFERENCE)
    return FP_RANGE_ALL;
  for (; at->parent != FP_NONE; at = &sync->hosts.data[at->parent])
    {
      const FpHostPair *pair = &sync->pairs.data[at->pair];
      const guint side = pair->hosts[0] == at->parent;

      bounds = (FpRange){ fp_fit_get_bounds (&pair->fit, side, bounds.from).from,
                          fp_fit_get_bounds (&pair->fit, side, bounds.to).to };
    }
  return (FpRange){ follow_line (at->clock, 0, bounds.from, 0, FALSE),
                    follow_line (at->clock, 0, bounds.to, 0, TRUE) };
}

static const char *const quality_names[][2] = {
  [FP_QUALITY_ABSENT] = { "absent", N_ ("Absent") },
  [FP_QUALITY_INCOMPLETE] = { "incomplete", N_ ("Incomplete") },
  [FP_QUALITY_FAIL] = { "fail", N_ ("Failed") },
  [FP_QUALITY_APPROXIMATE] = { "approximate", N_ ("Approximate") },
  [FP_QUALITY_ACCURATE] = { "accurate", N_ ("Accurate") },
};

static const char *const status_names[][2] = {
  [FP_CLOCK_UNCORRECTED] = { "uncorrected", N_ ("Not corrected") },
  [FP_CLOCK_REFERENCE] = { "reference", N_ ("Reference") },
  [FP_CLOCK_FITTED] = { "fitted", N_ ("Corrected") },
  [FP_CLOCK_MANUAL] = { "manual", N_ ("Set by hand") },
  [FP_CLOCK_UNREACHED] = { "unreached", N_ ("Not reached") },
};

const char *
fp_quality_get_nick (FpQuality quality)
{
  return quality_names[quality][0];
}

const char *
fp_quality_get_label (FpQuality quality)
{
  return _ (quality_names[quality][1]);
}

const char *
fp_clock_status_get_nick (FpClockStatus status)
{
  return status_names[status][0];
}

const char *
fp_clock_status_get_label (FpClockStatus status)
{
  return _ (status_names[status][1]);
}
