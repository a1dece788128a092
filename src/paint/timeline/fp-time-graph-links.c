#include "paint/timeline/fp-time-graph-tracks.h"

typedef struct
{
  FpTimeLinks *links;
  const FpTimeModel *model;
  guint32 *host_tracks;
} Build;

typedef struct
{
  FpTime time;
  guint32 link;
  guint32 track;
} Touch;

static FpLinkEnd
find_end (const Build *build, guint32 host, guint32 thread, FpTime time)
{
  const FpHost *data = &build->model->recording->hosts.data[host];

  return (FpLinkEnd){ fp_clock_to_reference (&data->clock, time),
                      thread != FP_NONE ? build->model->thread_tracks[data->first_thread + thread]
                                        : build->host_tracks[host] };
}

static gboolean
add_link (const Build *build, const FpLink *link)
{
  const FpRange loaded = build->model->recording->range;

  /* A partial recording has the messages of the whole trace. */
  if (MAX (link->ends[0].time, link->ends[1].time) < loaded.from
      || MIN (link->ends[0].time, link->ends[1].time) > loaded.to || link->ends[0].track == FP_NONE
      || link->ends[1].track == FP_NONE || build->links->all.len >= G_MAXUINT32)
    return FALSE;
  FP_COLUMN_APPEND (build->links->all, *link);
  return TRUE;
}

/* Bare acknowledgements would double the arrows, and say nothing about the program. */
static void
add_messages (const Build *build, const FpMessages *messages, const guint32 hosts[2], guint sender)
{
  for (gsize i = 0; i < messages->len; i++)
    {
      const FpMessage *message = &messages->data[i];

      if (message->length != 0 || message->receiver != FP_NONE)
        build->links->has_messages |= add_link (
            build,
            &(FpLink){
                { find_end (build, hosts[sender], message->sender, message->point.at[sender]),
                  find_end (build, hosts[!sender], message->receiver, message->point.at[!sender]) },
                NULL,
                message->length });
    }
}

static FpLinkEnd
find_flow_end (const Build *build, guint32 host, guint32 thread, FpTime time)
{
  FpLinkEnd end = find_end (build, host, thread, time);
  const FpThreadDigest *digest
      = end.track != FP_NONE ? build->model->tracks.data[end.track].thread : NULL;

  if (digest != NULL && digest->lanes.len > 0)
    end.depth = digest->lanes.data[0]
                    .stacks[fp_lane_get_stack_at (digest->lanes.data[0].lane, time)]
                    .depth;
  return end;
}

static void
add_host (const Build *build, guint32 host)
{
  const FpRecording *recording = build->model->recording;
  const FpCapture *capture = recording->hosts.data[host].capture;

  if (recording->sync != NULL)
    add_messages (build, &recording->sync->hosts.data[host].loopback, (guint32[]){ host, host }, 0);
  for (gsize i = 0; i < capture->flows.len; i++)
    {
      const FpFlow *flow = &capture->flows.data[i];

      build->links->has_flows |= add_link (
          build, &(FpLink){ { find_flow_end (build, host, flow->from_thread, flow->range.from),
                              find_flow_end (build, host, flow->to_thread, flow->range.to) },
                            fp_capture_get_name (capture, flow->name),
                            FP_NONE });
    }
}

static int
compare_touches (const void *a, const void *b)
{
  const FpTime time_a = ((const Touch *)a)->time;
  const FpTime time_b = ((const Touch *)b)->time;

  return (time_a > time_b) - (time_a < time_b);
}

static void
append (FpLinkList *list, const Touch *touch)
{
  FP_COLUMN_APPEND (list->times, touch->time);
  FP_COLUMN_APPEND (list->links, touch->link);
}

static void
make_lists (const Build *build)
{
  FpTimeLinks *links = build->links;
  const gsize n = 2 * links->all.len;
  g_autofree Touch *touches = g_new (Touch, n);

  for (gsize i = 0; i < n; i++)
    {
      const FpLinkEnd *end = &links->all.data[i / 2].ends[i % 2];
      touches[i] = (Touch){ end->time, i / 2, end->track };
    }
  qsort (touches, n, sizeof *touches, compare_touches);
  links->n_tracks = build->model->tracks.len;
  links->lists = g_malloc0_n (links->n_tracks, sizeof *links->lists);
  for (gsize i = 0; i < n; i++)
    {
      const guint32 host = build->model->tracks.data[touches[i].track].host;

      append (&links->lists[touches[i].track][0], &touches[i]);
      append (&links->lists[build->host_tracks[host]][1], &touches[i]);
    }
}

void
fp_time_links_init (FpTimeLinks *links, const FpTimeModel *model, GCancellable *cancellable)
{
  const FpRecording *recording = model->recording;
  const FpSync *sync = recording->sync;
  g_autofree guint32 *host_tracks = g_new (guint32, recording->hosts.len);
  const Build build = { links, model, host_tracks };

  for (gsize i = 0; i < recording->hosts.len; i++)
    host_tracks[i] = FP_NONE;
  for (guint32 i = 0; i < model->tracks.len; i++)
    if (model->tracks.data[i].kind == FP_TRACK_HOST)
      host_tracks[model->tracks.data[i].host] = i;
  for (guint32 i = 0; i < recording->hosts.len; i++)
    add_host (&build, i);
  for (gsize i = 0; sync != NULL && i < sync->pairs.len; i++)
    for (guint sender = 0; sender < 2 && !g_cancellable_is_cancelled (cancellable); sender++)
      add_messages (&build, &sync->pairs.data[i].directions[sender].messages,
                    sync->pairs.data[i].hosts, sender);
  if (links->all.len > 0 && !g_cancellable_is_cancelled (cancellable))
    make_lists (&build);
}

void
fp_time_links_clear (FpTimeLinks *links)
{
  for (gsize track = 0; track < links->n_tracks; track++)
    for (guint i = 0; i < 2; i++)
      {
        FP_COLUMN_CLEAR (links->lists[track][i].times);
        FP_COLUMN_CLEAR (links->lists[track][i].links);
      }
  g_free (links->lists);
  FP_COLUMN_CLEAR (links->all);
}
