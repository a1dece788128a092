#include "sync/fp-round-trips.h"

#include "base/fp-time-parse.h"

#include <glib/gi18n.h>

#define MILLISECOND_SCALE 6

struct FpRoundTrips
{
  FpIndex ends;  /* an address -> a number after those of the hosts */
  FpIndex trips; /* two ends -> an index into `times` */
  FP_COLUMN (gint64) times;
};

void
fp_round_trips_free (FpRoundTrips *round_trips)
{
  fp_index_clear (&round_trips->ends);
  fp_index_clear (&round_trips->trips);
  FP_COLUMN_CLEAR (round_trips->times);
  g_free (round_trips);
}

static guint32
add_end (FpRoundTrips *self, const FpSync *sync, const char *word)
{
  FpIpAddress address;

  if (!fp_ip_address_parse (word, &address))
    return fp_sync_find_host (sync, word);
  if (fp_index_lookup (&self->ends, address.high, address.low) == FP_NONE)
    fp_index_insert (&self->ends, address.high, address.low, sync->hosts.len + self->ends.len);
  return fp_index_lookup (&self->ends, address.high, address.low);
}

static gboolean
add_line (FpRoundTrips *self, const FpSync *sync, char *line)
{
  const char *words[4] = { NULL };
  char *rest = NULL;
  gint64 time;

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    {
      const char *word = strtok_r (i == 0 ? line : NULL, " \t\r", &rest);

      if (word == NULL || *word == '#')
        break;
      words[i] = word;
    }
  if (words[0] == NULL)
    return TRUE;
  if (words[2] == NULL || words[3] != NULL)
    return FALSE;

  const char *end = words[2] + strlen (words[2]);
  const guint32 source = add_end (self, sync, words[0]);
  const guint32 destination = add_end (self, sync, words[1]);
  if (source == FP_NONE || destination == FP_NONE
      || fp_parse_decimal (words[2], end, MILLISECOND_SCALE, &time) != end || time < 0)
    return FALSE;
  fp_index_insert (&self->trips, source, destination, self->times.len);
  FP_COLUMN_APPEND (self->times, time);
  return TRUE;
}

FpRoundTrips *
fp_round_trips_load (const char *path, const FpSync *sync, GError **error)
{
  g_autoptr (FpRoundTrips) self = g_new0 (FpRoundTrips, 1);
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, error))
    return NULL;

  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    if (!add_line (self, sync, lines[i]))
      {
        g_autofree char *name = g_filename_display_name (path);

        g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                     _ ("%s, line %u: expected two addresses or names of traced hosts, and a round "
                        "trip in milliseconds"),
                     name, i + 1);
        return NULL;
      }
  return g_steal_pointer (&self);
}

static guint32
find_end (const FpRoundTrips *self, const FpPacketFlow *flow, FpIpAddress address)
{
  return flow->ends == FP_ENDS_ADDRESSES ? fp_index_lookup (&self->ends, address.high, address.low)
                                         : FP_NONE;
}

gint64
fp_round_trips_find (const FpRoundTrips *round_trips,
                     const FpPacketFlow *flow,
                     guint32 sender,
                     guint32 receiver)
{
  const guint32 sources[] = { find_end (round_trips, flow, flow->source), sender };
  const guint32 destinations[] = { find_end (round_trips, flow, flow->destination), receiver };
  guint32 trip = FP_NONE;

  /* A line may name either end either way, and an address says more than a host. */
  for (guint i = 0; i < 4 && trip == FP_NONE; i++)
    trip = fp_index_lookup (&round_trips->trips, sources[i / 2], destinations[i % 2]);
  return trip != FP_NONE ? round_trips->times.data[trip] : -1;
}
