/* The walk's stack of threads. Each visit but the first explains a wait of the one below it. */
#pragma once

#include "critpath/fp-critical-path.h"
#include "critpath/fp-wait.h"

/* What to try when the walk comes to a visit's bound. */
typedef enum
{
  FP_STAGE_WAIT,    /* whether the wait resumes an earlier one */
  FP_STAGE_CONTACT, /* whether the chain had contact with the waiter before it */
  FP_STAGE_DONE,
} FpVisitStage;

typedef struct
{
  FpThreadId thread;
  gsize n_begun; /* how many of its states may have begun before the walk's time */

  FpWait wait;       /* of the thread below; its range is empty before a birth */
  FpTime waits_from; /* the start of that wait, or of the first one that it resumes */
  FpTime bound;      /* how far back the visit is known to explain */
  FpVisitStage stage;
  gboolean is_wait_only;
  FpGuess guess; /* on which it rests */
  /* The search for the last waker's contact was given up, so its time since its wait before may be
   * that waker's. */
  gboolean has_open_search;

  FpThreadId client; /* for which it worked, or FP_NONE */
  FpRange for_client;
  FpWait timer; /* its latest run of waits on a timer; the range is empty if there is none */
} FpVisit;

typedef struct
{
  FpTime time;
  guint32 depth;
} FpVisitBound;

typedef struct
{
  FP_COLUMN (FpVisit) stack;
  guint32 *depths;                 /* by thread: its place in the stack, or FP_NONE */
  FP_COLUMN (FpVisitBound) bounds; /* a heap, the latest first. Some are out of date */
  guint32 n_guesses[FP_N_GUESSES];
} FpVisits;

FpVisits fp_visits_begin (gsize n_threads);
void fp_visits_clear (FpVisits *visits);

void fp_visits_push (FpVisits *visits, const FpVisit *visit);

/* Ends the visit at `depth`, and all above it. */
void fp_visits_cut (FpVisits *visits, guint32 depth);

void fp_visits_set_bound (FpVisits *visits, guint32 depth, FpTime bound);
void fp_visits_set_guess (FpVisits *visits, guint32 depth, FpGuess guess);

/* The latest bound of any visit. Of equal ones, it is the lowest visit's. */
FpVisitBound fp_visits_get_bound (FpVisits *visits);

/* A guess on which one of the visits rests, or FP_GUESS_NONE. */
FpGuess fp_visits_get_guess (const FpVisits *visits);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpVisits, fp_visits_clear)
