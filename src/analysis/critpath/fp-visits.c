#include "critpath/fp-visits.h"

FpVisits
fp_visits_begin (gsize n_threads)
{
  FpVisits visits = { .depths = g_new (guint32, n_threads) };

  for (gsize i = 0; i < n_threads; i++)
    visits.depths[i] = FP_NONE;
  return visits;
}

void
fp_visits_clear (FpVisits *visits)
{
  FP_COLUMN_CLEAR (visits->stack);
  FP_COLUMN_CLEAR (visits->bounds);
  g_clear_pointer (&visits->depths, g_free);
}

static gboolean
comes_first (FpVisitBound a, FpVisitBound b)
{
  return a.time != b.time ? a.time > b.time : a.depth < b.depth;
}

void
fp_visits_set_bound (FpVisits *visits, guint32 depth, FpTime bound)
{
  const FpVisitBound added = { bound, depth };
  gsize hole = visits->bounds.len;

  visits->stack.data[depth].bound = bound;
  FP_COLUMN_APPEND (visits->bounds, added);
  for (; hole > 0 && comes_first (added, visits->bounds.data[(hole - 1) / 2]);
       hole = (hole - 1) / 2)
    visits->bounds.data[hole] = visits->bounds.data[(hole - 1) / 2];
  visits->bounds.data[hole] = added;
}

static void
drop_first_bound (FpVisits *visits)
{
  FpVisitBound *heap = visits->bounds.data;
  const gsize n = --visits->bounds.len;
  gsize hole = 0;

  for (gsize child = 1; child < n; hole = child, child = 2 * child + 1)
    {
      child += child + 1 < n && comes_first (heap[child + 1], heap[child]);
      if (!comes_first (heap[child], heap[n]))
        break;
      heap[hole] = heap[child];
    }
  heap[hole] = heap[n];
}

FpVisitBound
fp_visits_get_bound (FpVisits *visits)
{
  const FpVisitBound *first = visits->bounds.data;

  while (first->depth >= visits->stack.len || visits->stack.data[first->depth].bound != first->time)
    drop_first_bound (visits);
  return *first;
}

void
fp_visits_push (FpVisits *visits, const FpVisit *visit)
{
  const guint32 depth = visits->stack.len;

  FP_COLUMN_APPEND (visits->stack, *visit);
  visits->depths[visit->thread] = depth;
  visits->n_guesses[visit->guess]++;
  fp_visits_set_bound (visits, depth, visit->bound);
}

void
fp_visits_cut (FpVisits *visits, guint32 depth)
{
  for (; visits->stack.len > depth; visits->stack.len--)
    {
      visits->depths[FP_COLUMN_LAST (visits->stack).thread] = FP_NONE;
      visits->n_guesses[FP_COLUMN_LAST (visits->stack).guess]--;
    }
}

void
fp_visits_set_guess (FpVisits *visits, guint32 depth, FpGuess guess)
{
  FpVisit *visit = &visits->stack.data[depth];

  visits->n_guesses[visit->guess]--;
  visits->n_guesses[guess]++;
  visit->guess = guess;
}

FpGuess
fp_visits_get_guess (const FpVisits *visits)
{
  for (FpGuess guess = FP_GUESS_NONE + 1; guess < FP_N_GUESSES; guess++)
    if (visits->n_guesses[guess] > 0)
      return guess;
  return FP_GUESS_NONE;
}
