#include "readers/fp-events.h"

#include "readers/fp-input-format.h"

#include <glib/gi18n.h>
#include <string.h>

/* One origin of one host, read one event ahead. */
typedef struct
{
  const FpRecording *recording;
  guint32 host;
  FpEventScope scope;
  guint8 *is_chosen;
  FpEventSource *source;
  FpRawEvent *event;
} Feed;

static void
feed_free (gpointer data)
{
  Feed *feed = data;

  if (feed->source != NULL)
    feed->source->free (feed->source);
  g_clear_pointer (&feed->event, fp_raw_event_free);
  g_free (feed->is_chosen);
  g_free (feed);
}

static gboolean
feed_advance (Feed *feed, GError **error)
{
  GError *failure = NULL;
  const FpHost *host = &feed->recording->hosts.data[feed->host];

  g_clear_pointer (&feed->event, fp_raw_event_free);
  feed->event = feed->source->next (feed->source, &failure);
  if (failure != NULL)
    g_propagate_prefixed_error (error, failure, "%s ",
                                _ ("The rest of the events cannot be read."));
  if (feed->event == NULL)
    return failure == NULL;
  feed->event->host = feed->host;
  feed->event->time = fp_clock_to_reference (&host->clock, feed->event->time);
  if (feed->event->thread != FP_NONE)
    feed->event->thread += host->first_thread;
  return TRUE;
}

/* The first own time that is not before `time` on the reference clock. */
static FpTime
to_own_time (const FpClock *clock, FpTime time)
{
  return time == FP_TIME_MIN || time == FP_TIME_MAX ? time
                                                    : fp_clock_from_reference (clock, time - 1) + 1;
}

/* NULL if none of the query's threads is on that host. */
static Feed *
feed_new (const FpRecording *recording, guint32 index, const FpEventQuery *query)
{
  const FpHost *host = &recording->hosts.data[index];
  guint8 *is_chosen = NULL;

  for (gsize i = 0; i < query->n_threads; i++)
    if (recording->threads.data[query->threads[i]].host == index)
      {
        if (is_chosen == NULL)
          is_chosen = g_malloc0 (host->capture->threads.len);
        is_chosen[query->threads[i] - host->first_thread] = TRUE;
      }
  if (query->n_threads > 0 && is_chosen == NULL)
    return NULL;

  const FpRange range = { to_own_time (&host->clock, query->range.from),
                          to_own_time (&host->clock, query->range.to) };
  const Feed feed = { recording, index, { host->capture, range, is_chosen }, is_chosen };
  return g_memdup2 (&feed, sizeof feed);
}

gboolean
fp_events_are_available (const FpRecording *recording)
{
  for (gsize i = 0; i < recording->hosts.len; i++)
    if (recording->hosts.data[i].capture->origins.len > 0)
      return TRUE;
  return FALSE;
}

static GPtrArray *
open_feeds (const FpRecording *recording,
            const FpEventQuery *query,
            FpProgress *progress,
            GCancellable *cancellable,
            GError **error)
{
  g_autoptr (GPtrArray) feeds = g_ptr_array_new_with_free_func (feed_free);

  for (guint32 host = 0; host < recording->hosts.len; host++)
    for (gsize i = 0; i < recording->hosts.data[host].capture->origins.len; i++)
      {
        const FpCapture *capture = recording->hosts.data[host].capture;
        const char *const *paths = (const char *const *)capture->origins.data[i].paths;
        Feed *feed = feed_new (recording, host, query);

        if (feed == NULL)
          continue;
        g_ptr_array_add (feeds, feed);
        feed->scope.had_problems
            = recording->load_warnings != NULL && recording->load_warnings->len > 0;
        feed->scope.progress = progress;
        feed->scope.cancellable = cancellable;
        feed->source = capture->format->open_events (&feed->scope, paths, error);
        if (feed->source == NULL || !feed_advance (feed, error))
          return NULL;
      }
  return g_steal_pointer (&feeds);
}

static Feed *
find_earliest (const GPtrArray *feeds)
{
  Feed *earliest = NULL;

  for (guint i = 0; i < feeds->len; i++)
    {
      Feed *feed = feeds->pdata[i];

      if (feed->event != NULL && (earliest == NULL || feed->event->time < earliest->event->time))
        earliest = feed;
    }
  return earliest;
}

static gboolean
contains (const FpRawEvent *event, const char *folded_text)
{
  g_autofree char *fields = fp_raw_event_format_fields (event);
  g_autofree char *line = g_strjoin (" ", event->name, fields, NULL);
  g_autofree char *folded
      = g_str_is_ascii (line) ? g_ascii_strdown (line, -1) : g_utf8_casefold (line, -1);

  return strstr (folded, folded_text) != NULL;
}

gboolean
fp_events_foreach (const FpRecording *recording,
                   const FpEventQuery *query,
                   FpRawEventFunc func,
                   gpointer user_data,
                   FpProgress *progress,
                   GCancellable *cancellable,
                   GError **error)
{
  if (!fp_events_are_available (recording))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("Only traces of LTTng, perf and ftrace have raw events, and only in "
                              "a file that can be read again"));
      return FALSE;
    }

  g_autofree char *valid = g_utf8_make_valid (query->text != NULL ? query->text : "", -1);
  g_autofree char *text = g_utf8_casefold (valid, -1);
  g_autoptr (GPtrArray) feeds = open_feeds (recording, query, progress, cancellable, error);
  if (feeds == NULL)
    return FALSE;

  for (Feed *feed;
       (feed = find_earliest (feeds)) != NULL && !g_cancellable_is_cancelled (cancellable);)
    {
      if ((*text == '\0' || contains (feed->event, text)) && !func (feed->event, user_data))
        break;
      if (!feed_advance (feed, error))
        return FALSE;
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

typedef struct
{
  GPtrArray *events;
  guint limit;
  gboolean has_more;
} Listing;

static gboolean
collect (const FpRawEvent *event, gpointer user_data)
{
  Listing *listing = user_data;

  listing->has_more = listing->events->len == listing->limit;
  if (!listing->has_more)
    g_ptr_array_add (listing->events, fp_raw_event_copy (event));
  return !listing->has_more;
}

GPtrArray *
fp_events_list (const FpRecording *recording,
                const FpEventQuery *query,
                guint limit,
                gboolean *has_more,
                FpProgress *progress,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_raw_event_free);
  Listing listing = { events, limit };

  if (!fp_events_foreach (recording, query, collect, &listing, progress, cancellable, error))
    return NULL;
  if (has_more != NULL)
    *has_more = listing.has_more;
  return g_steal_pointer (&events);
}
