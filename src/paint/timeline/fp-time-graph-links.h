/* What passes between a time graph's tracks, and is drawn as arrows: messages and flows. */
#pragma once

#include "paint/timeline/fp-time-graph-model.h"

typedef struct
{
  FpTime time;   /* on the reference clock */
  guint32 track; /* a thread's, or the host's where the thread is not known */
  guint32 depth; /* of the call in the first lane that it belongs to, or 0 */
} FpLinkEnd;

typedef struct
{
  FpLinkEnd ends[2]; /* from, to */
  const char *name;  /* of a flow; NULL for a message */
  guint32 length;    /* of a message's payload, or FP_NONE */
} FpLink;

/* The links that touch a track, by the time at which they do. */
typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (guint32) links;
} FpLinkList;

typedef struct
{
  FP_COLUMN (FpLink) all;
  /* For each track, its own; and then, for a host, those of all its tracks. */
  FpLinkList (*lists)[2];
  gsize n_tracks;
  gboolean has_messages;
  gboolean has_flows;
} FpTimeLinks;

/* The model has its tracks. A link to a thread that it leaves out is left out too. */
void fp_time_links_init (FpTimeLinks *links, const FpTimeModel *model, GCancellable *cancellable);
void fp_time_links_clear (FpTimeLinks *links);
