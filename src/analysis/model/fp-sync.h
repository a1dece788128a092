/* What the packets tell of a recording's hosts: messages, clock corrections and how good they are.
 * The `sync` folder makes it. Immutable and reference-counted. Hosts are numbered as in the
 * recording, and threads as in their captures. */
#pragma once

#include "model/fp-capture.h"
#include "model/fp-clock.h"

typedef enum
{
  FP_SYNC_CONVEX_HULL,
  FP_SYNC_REGRESSION
} FpSyncAnalysis;

typedef enum
{
  FP_QUALITY_ABSENT,      /* no messages, or only one way */
  FP_QUALITY_INCOMPLETE,  /* too few to bound the drift */
  FP_QUALITY_FAIL,        /* they allow no clock that runs forwards */
  FP_QUALITY_APPROXIMATE, /* an estimate, with no sure bounds */
  FP_QUALITY_ACCURATE,    /* the true clock lies within the bounds */
} FpQuality;

/* A pair's first and second host are its sides, 0 and 1. at[side] is on that side's own clock. */
typedef struct
{
  FpTime at[2];
} FpClockPoint;

typedef FP_COLUMN (FpClockPoint) FpClockPoints;

typedef struct
{
  FpClockPoint point;
  guint32 sender;   /* the thread, or FP_NONE */
  guint32 receiver; /* the thread that it woke, or FP_NONE */
  guint32 flow;     /* in the sender's capture */
  guint32 length;   /* of the payload, or FP_NONE */
} FpMessage;

/* In order of point.at[0]. */
typedef FP_COLUMN (FpMessage) FpMessages;

/* A message and its acknowledgement. */
typedef struct
{
  FpClockPoint data;
  FpClockPoint reply;
} FpExchange;

typedef FP_COLUMN (FpExchange) FpExchanges;

/* The second host's clock as a function of the first's. Each line is an FpClock that takes at[0] to
 * at[1]. */
typedef struct
{
  FpQuality quality;
  /* By sender: the lower hull of side 0's messages, which lie above any true line, and the upper
   * hull of side 1's. */
  FpClockPoints hulls[2];
  /* The lines of least and of greatest slope, and where each touches the hulls. */
  gboolean has_limit[2];
  FpClock limits[2];
  gsize touches[2][2]; /* [limit][sender] */
  FpClock middle;      /* the result, if fp_fit_is_usable() */
  gboolean runs_backwards;
  /* If approximate, in nanoseconds: the hull vertices' summed violation, or the regression's
   * standard error; and how far from `middle` the true clock may be. */
  double error;
  double margin;
} FpFit;

/* FP_BINS_PER_DECADE logarithmic bins for each decade from 100 ns to 100 s. The outer two also hold
 * what lies beyond. */
#define FP_BINS_PER_DECADE 20
#define FP_FIRST_DECADE 2
#define FP_N_BINS (9 * FP_BINS_PER_DECADE)

typedef struct
{
  guint32 counts[FP_N_BINS];
} FpHistogram;

/* Of nanoseconds. The rest is 0 if `count` is. */
typedef struct
{
  guint64 count;
  double least;
  double greatest;
  double mean;
  double deviation; /* of the population */
} FpSpread;

typedef struct
{
  FpSpread transit;
  guint64 n_inversions; /* received before they were sent */
  guint64 n_too_fast;   /* in less than half the known round trip, inversions included */
} FpTransits;

typedef enum
{
  FP_BEFORE,
  FP_AFTER
} FpStage;

/* What one side of a pair sent. */
typedef struct
{
  FpMessages messages;
  FpExchanges exchanges;  /* that it began */
  FpTransits transits[2]; /* by FpStage */
  FpHistogram histogram;  /* of corrected transit times that are not negative */
  guint64 n_without_round_trip;
  gint64 known_round_trip; /* the least that the user gave for its messages, or -1 */
} FpDirection;

typedef struct
{
  guint32 hosts[2];          /* the lesser first */
  FpDirection directions[2]; /* by sender */
  FpFit fit;
  double accuracy;  /* half the widest gap between the bounds while both were traced, if usable */
  gboolean is_used; /* whether one host's correction goes through the other's */
  FpSpread round_trips; /* of the exchanges, less the time to reply */
  FpHistogram half_round_trips;
  FpClockPoints broadcasts;     /* that both received, in order of at[0] */
  FpSpread broadcast_delays[2]; /* the second host's time less the first's, by FpStage */
} FpHostPair;

typedef enum
{
  FP_CLOCK_UNCORRECTED, /* correction is off */
  FP_CLOCK_REFERENCE,
  FP_CLOCK_FITTED,    /* to the reference, through `parent` */
  FP_CLOCK_MANUAL,    /* the user's offset, or fitted to a host that has one */
  FP_CLOCK_UNREACHED, /* no usable pairs lead to the reference. It may be fitted to a `parent` */
} FpClockStatus;

/* Where a packet that woke a thread came from. */
typedef struct
{
  guint32 packet; /* the reception */
  guint32 host;
  guint32 thread;
  FpTime time; /* when the thread sent it, on that host's own clock */
} FpDelivery;

typedef struct
{
  char *name; /* its capture's, with "#2" after the second of that name */
  FpClock clock;
  FpClockStatus status;
  char *reason;   /* why it is unreached, as a translated sentence; or NULL */
  guint32 parent; /* the host that it was fitted to, or FP_NONE */
  guint32 pair;   /* with the parent */
  /* The most that its corrected times can be off, in nanoseconds. NAN where unknown. */
  double accuracy;
  gboolean is_bounded;               /* whether that is sure, and no estimate */
  FpMessages loopback;               /* to itself, sent at[0] and received at[1] */
  FP_COLUMN (FpDelivery) deliveries; /* in order of `packet` */
} FpSyncHost;

/* What a matcher counted. */
typedef struct
{
  const char *key;   /* for machine formats */
  const char *label; /* translated */
  guint64 value;
} FpSyncCount;

typedef struct
{
  FpSyncAnalysis analysis;
  guint32 reference;
  FP_COLUMN (FpSyncHost) hosts;
  FP_COLUMN (FpHostPair) pairs; /* those with messages or broadcasts, in order of their hosts */
  FP_COLUMN (FpSyncCount) counts;
  gboolean has_round_trips; /* whether the user gave any */
  guint64 n_broadcasts;     /* datagrams that several hosts received */
  /* Each of those datagrams' deviation of reception times, by FpStage. */
  FpSpread broadcast_deviations[2];
  GPtrArray *warnings;
} FpSync;

FpSync *fp_sync_new (void);
FpSync *fp_sync_ref (FpSync *sync);
void fp_sync_unref (FpSync *sync);

/* FP_NONE if there is none. */
guint32 fp_sync_find_host (const FpSync *sync, const char *name);

/* In either order. NULL if there is none. */
const FpHostPair *fp_sync_find_pair (const FpSync *sync, guint32 host, guint32 other);

/* NULL where the sender is not known. */
const FpDelivery *fp_sync_find_delivery (const FpSync *sync, guint32 host, guint32 packet);
int fp_delivery_compare (const void *a, const void *b);

/* The earliest and the latest that a host's own `time` can be on the reference clock. FP_TIME_MIN
 * and FP_TIME_MAX stand for no bound. */
FpRange fp_sync_get_bounds (const FpSync *sync, guint32 host, FpTime time);

/* The corrected time of a point's second side less that of its first. */
gint64 fp_sync_get_delay (const FpSync *sync, const FpHostPair *pair, FpClockPoint point);

static inline gsize
fp_host_pair_count_messages (const FpHostPair *pair)
{
  return pair->directions[0].messages.len + pair->directions[1].messages.len;
}

static inline guint64
fp_host_pair_count_inversions (const FpHostPair *pair, FpStage stage)
{
  return pair->directions[0].transits[stage].n_inversions
         + pair->directions[1].transits[stage].n_inversions;
}

static inline gboolean
fp_fit_is_usable (const FpFit *fit)
{
  return fit->quality >= FP_QUALITY_APPROXIMATE;
}

/* The earliest and the latest that `time` on one side's clock can be on the other's. */
FpRange fp_fit_get_bounds (const FpFit *fit, guint side, FpTime time);
void fp_fit_clear (FpFit *fit);

/* The index of the first item whose at[0] is not before `time`. Items start with an FpClockPoint.
 */
gsize fp_clock_points_find (gconstpointer items, gsize n_items, gsize item_size, FpTime time);

/* The word in machine formats, and a translated one. */
const char *fp_quality_get_nick (FpQuality quality);
const char *fp_quality_get_label (FpQuality quality);
const char *fp_clock_status_get_nick (FpClockStatus status);
const char *fp_clock_status_get_label (FpClockStatus status);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpSync, fp_sync_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpFit, fp_fit_clear)
