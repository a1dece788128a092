/* What every part of Flamepath shares: time, the absent index and errors. */
#pragma once

#include <gio/gio.h>

/* Nanoseconds. Subtract an origin before one passes through a double. */
typedef gint64 FpTime;

#define FP_TIME_MIN G_MININT64
#define FP_TIME_MAX G_MAXINT64

/* No event is further than this from zero, 146 years, so that any two times can be subtracted. */
#define FP_TIME_LIMIT (FP_TIME_MAX / 2)

/* The half-open interval [from, to). */
typedef struct
{
  FpTime from;
  FpTime to;
} FpRange;

#define FP_RANGE_ALL ((FpRange){ FP_TIME_MIN, FP_TIME_MAX })

/* An index that refers to nothing. */
#define FP_NONE G_MAXUINT32

/* An address or an offset in a binary that is not known. */
#define FP_NO_ADDRESS G_MAXUINT64

/* For sorting: -1, 0 or 1. */
#define FP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define FP_ERROR (fp_error_quark ())

typedef enum
{
  FP_ERROR_INPUT, /* the input cannot be used */
  FP_ERROR_USAGE, /* the request is wrong, whatever the input */
  FP_ERROR_LIMIT, /* the input is past a limit in docs/limits.md */
} FpError;

GQuark fp_error_quark (void);

/* For long loops: whether to stop, looked at on one round in thousands. */
static inline gboolean
fp_poll_cancelled (gsize round, GCancellable *cancellable, GError **error)
{
  return round % 4096 == 0 && g_cancellable_set_error_if_cancelled (cancellable, error);
}

/* The first index whose time is later than `time`, or `n` if there is none. */
gsize fp_times_find_after (const FpTime *times, gsize n, FpTime time);

/* How many times are before `time`, given that `n_known` are. Quickest when that is nearly all. */
static inline gsize
fp_times_gallop (const FpTime *times, gsize n, gsize n_known, FpTime time)
{
  gsize stride = 1;

  for (; n_known + stride <= n && times[n_known + stride - 1] < time; stride *= 4)
    n_known += stride;
  for (stride /= 2; stride > 0; stride /= 2)
    if (n_known + stride <= n && times[n_known + stride - 1] < time)
      n_known += stride;
  return n_known;
}
