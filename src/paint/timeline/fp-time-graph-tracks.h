/* The inside of FpTimeModel, for the code that lays it out and draws it. */
#pragma once

#include "paint/timeline/fp-time-graph-links.h"
#include "timeline/fp-time-digest.h"

/* What a track's `id` is. */
typedef enum
{
  FP_TRACK_HOST,
  FP_TRACK_PROCESS, /* an FpProcessId */
  FP_TRACK_THREAD,  /* an FpThreadId */
  FP_TRACK_CPUS,
  FP_TRACK_CPU,    /* its number */
  FP_TRACK_OTHERS, /* holds the processes that are not the traced program */
  FP_TRACK_GAUGES,
  FP_TRACK_GAUGE, /* its index in the capture */
} FpTrackKind;

/* One thread's part of the path, on the reference clock. */
typedef struct
{
  FpStates states;
  FpStateSummary summary;
  gint64 time;
  FP_COLUMN (FpTime) guess_edges; /* the start and the end of each stretch that is a guess */
} FpPathPart;

typedef struct
{
  FpTrackKind kind;
  guint32 host;
  guint32 id;
  guint32 parent; /* or FP_NONE */
  guint32 level;
  gboolean starts_folded;
  char *label;
  const char *name;             /* the label, without a host that a row above it names */
  char *note;                   /* a count or a share, or NULL */
  const FpThreadDigest *thread; /* of a thread */
  const FpPathPart *path;       /* of a thread on the path */
} FpTrack;

struct FpTimeModel
{
  FpRecording *recording;
  FpTimeDigest *digest;
  const guint8 *const *stack_tints; /* by host and stack, of the innermost frame */
  FpRange range;
  FP_COLUMN (FpTrack) tracks; /* from top to bottom, each followed by its descendants */
  guint32 *thread_tracks;     /* by FpThreadId; FP_NONE for a thread that is left out */
  FpTimeLinks links;

  gboolean path_only;
  gint64 path_time;                    /* 0 without a path */
  FpPathPart **path_parts;             /* by FpThreadId */
  FP_COLUMN (FpThreadId) path_threads; /* the path passes from [i] to [i + 1] at hand_overs[i] */
  FP_COLUMN (FpTime) hand_overs;

  /* For the legend. */
  guint32 states_shown; /* a bit for each FpState */
  gboolean has_guesses;
  gboolean has_instants;
  gboolean has_losses;
};

/* What a track's first row shows, which holds until `end` on `clock`. */
typedef struct
{
  const FpStateSummary *summary;
  const FpClock *clock;
  FpTime end;
} FpTrackStates;

/* Its `summary` is NULL if the track has none. */
FpTrackStates fp_time_model_get_states (const FpTimeModel *model, const FpTrack *track);

static inline const FpHost *
fp_time_model_get_host (const FpTimeModel *model, const FpTrack *track)
{
  return &model->recording->hosts.data[track->host];
}

static inline const FpThread *
fp_time_model_get_thread (const FpTimeModel *model, const FpTrack *track)
{
  return model->recording->threads.data[track->id].data;
}

static inline const FpGaugeSummary *
fp_time_model_get_gauge (const FpTimeModel *model, const FpTrack *track)
{
  return &model->digest->hosts[track->host].gauges[track->id];
}

static inline gboolean
fp_track_is_group (const FpTrack *track)
{
  return track->kind != FP_TRACK_THREAD && track->kind != FP_TRACK_CPU
         && track->kind != FP_TRACK_GAUGE;
}
