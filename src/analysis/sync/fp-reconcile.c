/* That each hull vertex arrives after it leaves is a linear inequality in two hosts' offsets and
 * skews. The relaxation method solves them all: step past each violated one in turn, until none is.
 */
#include "sync/fp-sync-private.h"

/* Where no solution exists, the search ends after this many looks at an inequality. */
#define MAX_WORK 20000000
#define MAX_SWEEPS 20000
#define OVERSHOOT 1.8

/* A change to a host's clock: `shift` at the middle of its messages, and `tilt` more at their end.
 */
typedef struct
{
  guint32 root;
  gboolean is_free;
  FpRange span;
  double shift;
  double tilt;
} Change;

typedef struct
{
  guint32 hosts[2]; /* the sender and the receiver */
  FpTime times[2];
  double places[2]; /* in each one's span, from -1 to 1 */
  double transit;   /* with no change */
} Constraint;

typedef struct
{
  FpSync *sync;
  FpCapture *const *captures;
  Change *changes;
  FP_COLUMN (Constraint) constraints;
} Problem;

static double
get_half_span (const Change *change)
{
  return fmax (1, (double)(change->span.to - change->span.from) / 2);
}

static double
get_place (const Change *change, FpTime time)
{
  return (double)(time - change->span.from) / get_half_span (change) - 1;
}

static void
add_pair (Problem *problem, const FpHostPair *pair)
{
  const Change *first = &problem->changes[pair->hosts[0]];
  const Change *second = &problem->changes[pair->hosts[1]];

  /* The messages of an approximate or failed pair contradict each other already. */
  if (first->root != second->root || pair->fit.quality == FP_QUALITY_APPROXIMATE
      || pair->fit.quality == FP_QUALITY_FAIL)
    return;
  for (guint sender = 0; sender < 2; sender++)
    for (gsize i = 0; i < pair->fit.hulls[sender].len; i++)
      {
        const FpTime *at = pair->fit.hulls[sender].data[i].at;

        FP_COLUMN_APPEND (problem->constraints,
                          (Constraint){ { pair->hosts[sender], pair->hosts[!sender] },
                                        { at[sender], at[!sender] } });
        for (guint side = 0; side < 2; side++)
          {
            FpRange *span = &problem->changes[pair->hosts[side]].span;
            *span = (FpRange){ MIN (span->from, at[side]), MAX (span->to, at[side]) };
          }
      }
}

static void
state_problem (Problem *problem)
{
  const FpSyncHost *hosts = problem->sync->hosts.data;

  for (guint32 i = 0; i < problem->sync->hosts.len; i++)
    {
      guint32 root = i;

      while (hosts[root].parent != FP_NONE)
        root = hosts[root].parent;
      problem->changes[i] = (Change){ root, root != i, { FP_TIME_MAX, FP_TIME_MIN } };
    }
  for (gsize i = 0; i < problem->sync->pairs.len; i++)
    add_pair (problem, &problem->sync->pairs.data[i]);
  for (gsize i = 0; i < problem->constraints.len; i++)
    {
      Constraint *constraint = &problem->constraints.data[i];
      const FpTime near
          = fp_clock_to_reference (&hosts[constraint->hosts[0]].clock, constraint->times[0]);

      for (guint end = 0; end < 2; end++)
        {
          constraint->places[end]
              = get_place (&problem->changes[constraint->hosts[end]], constraint->times[end]);
          constraint->transit += (end == 0 ? -1 : 1)
                                 * fp_clock_measure (&hosts[constraint->hosts[end]].clock,
                                                     constraint->times[end], near);
        }
    }
}

/* Returns whether it already held. */
static gboolean
enforce (Problem *problem, const Constraint *constraint, double margin)
{
  Change *ends[]
      = { &problem->changes[constraint->hosts[0]], &problem->changes[constraint->hosts[1]] };
  const double *places = constraint->places;
  const double transit = constraint->transit + ends[1]->shift + ends[1]->tilt * places[1]
                         - ends[0]->shift - ends[0]->tilt * places[0];

  if (transit >= margin - 0.05)
    return TRUE;

  const double norm = ends[0]->is_free * (1 + places[0] * places[0])
                      + ends[1]->is_free * (1 + places[1] * places[1]);
  for (guint end = 0; end < 2; end++)
    if (ends[end]->is_free)
      {
        const double step = (end == 0 ? -OVERSHOOT : OVERSHOOT) * (margin - transit) / norm;

        ends[end]->shift += step;
        ends[end]->tilt += step * places[end];
      }
  return FALSE;
}

static gboolean
solve (Problem *problem, double margin)
{
  for (gsize i = 0; i < problem->sync->hosts.len; i++)
    problem->changes[i].shift = problem->changes[i].tilt = 0;
  for (gsize sweep = 0; sweep < MAX_SWEEPS && sweep * problem->constraints.len < MAX_WORK; sweep++)
    {
      gboolean all_held = TRUE;

      for (gsize i = 0; i < problem->constraints.len; i++)
        all_held &= enforce (problem, &problem->constraints.data[i], margin);
      if (all_held)
        return TRUE;
    }
  return FALSE;
}

/* FALSE for a change that is too wild to use on the times in `range`. */
static gboolean
apply_change (FpClock *clock, const Change *change, FpRange range)
{
  if (!change->is_free || change->span.from > change->span.to)
    return TRUE;

  const double shift = change->shift + change->tilt * get_place (change, clock->origin);
  if (!(fabs (shift) < 0x1p61))
    return FALSE;
  clock->offset += llround (shift);
  clock->skew += change->tilt / get_half_span (change);
  return fp_clock_is_sound (clock, range);
}

/* The least transit, with the clocks as they will be used: rounded. */
static gint64
find_least_transit (const Problem *problem, const FpClock *clocks)
{
  gint64 least = G_MAXINT64;

  for (gsize i = 0; i < problem->constraints.len; i++)
    {
      const Constraint *constraint = &problem->constraints.data[i];

      least = MIN (
          least, fp_clock_to_reference (&clocks[constraint->hosts[1]], constraint->times[1])
                     - fp_clock_to_reference (&clocks[constraint->hosts[0]], constraint->times[0]));
    }
  return least;
}

static gboolean
try_margin (Problem *problem, double margin, FpClock *clocks)
{
  FpSyncHost *hosts = problem->sync->hosts.data;

  if (!solve (problem, margin))
    return FALSE;
  for (gsize i = 0; i < problem->sync->hosts.len; i++)
    {
      clocks[i] = hosts[i].clock;
      if (!apply_change (&clocks[i], &problem->changes[i], problem->captures[i]->whole_range))
        return FALSE;
    }
  if (find_least_transit (problem, clocks) < 0)
    return FALSE;
  for (gsize i = 0; i < problem->sync->hosts.len; i++)
    hosts[i].clock = clocks[i];
  return TRUE;
}

void
fp_reconcile_clocks (FpSyncDraft *draft)
{
  /* In nanoseconds. The first outlasts any rounding; the others are for where there is less room.
   */
  static const double margins[] = { 3, 1, 0.5, 0 };
  FpSync *sync = draft->sync;
  g_autofree Change *changes = g_new (Change, sync->hosts.len);
  g_autofree FpClock *clocks = g_new (FpClock, sync->hosts.len);
  Problem problem = { sync, draft->captures, changes };

  state_problem (&problem);
  for (gsize i = 0; i < sync->hosts.len; i++)
    clocks[i] = sync->hosts.data[i].clock;

  gboolean is_solved = find_least_transit (&problem, clocks) > 1;
  for (gsize i = 0;
       !is_solved && i < G_N_ELEMENTS (margins) && !g_cancellable_is_cancelled (draft->cancellable);
       i++)
    is_solved = try_margin (&problem, margins[i], clocks);
  FP_COLUMN_CLEAR (problem.constraints);
}
