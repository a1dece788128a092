/* A search goes back along two things at once, in order of time: the chain, and the waiter's own
 * wake-ups. */
#include "critpath/fp-contact.h"

/* A waiter that waited for under a fiftieth of the time since a contact ran neck and neck with the
 * chain, or only bumped into it at a lock. Its own time is then as good an answer. */
#define MAX_TIME_PER_WAIT 50

#define BUDGET_PER_WAKEUP 8
#define BUDGET_PER_SEARCH 64
#define MAX_STEPS_TO_MERGE 32
#define MAX_STEPS_IN_NO_TIME 64
#define N_RECENT_WAKEUPS 64

/* The stretch of a chain from one wake-up of `thread` to where the chain left it. */
typedef struct
{
  const FpRecording *recording;
  FpThreadId thread;
  FpTime to;
  gsize n_wakeups;    /* of the thread, up to that one */
  FpDependency start; /* that wake-up, or the birth. It arrives at FP_TIME_MIN if there is none */
  guint n_steps_in_no_time;
} Chain;

static void
load_start (Chain *chain)
{
  chain->start = chain->n_wakeups > 0 ? fp_dependency_of_wakeup (chain->recording, chain->thread,
                                                                 chain->n_wakeups - 1)
                                      : fp_dependency_of_birth (chain->recording, chain->thread);
}

static Chain
begin_chain (const FpRecording *recording, FpThreadId thread, FpTime time)
{
  Chain chain = { recording, thread, time, fp_count_wakeups (recording, thread, time) };

  load_start (&chain);
  return chain;
}

static gboolean
has_ended (const Chain *chain)
{
  return chain->start.arrived == FP_TIME_MIN;
}

/* Threads that wake each other within one tick of the clock would make a circle. */
static void
step_back (Chain *chain)
{
  const FpDependency start = chain->start;
  const guint n_steps = start.arrived >= chain->to ? chain->n_steps_in_no_time + 1 : 0;

  if (start.sent == FP_TIME_MIN || n_steps > MAX_STEPS_IN_NO_TIME)
    chain->start = (FpDependency){ FP_NONE, FP_TIME_MIN, FP_TIME_MIN };
  else if (start.source != FP_NONE)
    *chain = begin_chain (chain->recording, start.source,
                          MIN (MIN (start.sent, start.arrived), chain->to));
  else
    {
      chain->to = start.arrived;
      chain->n_wakeups--;
      load_start (chain);
    }
  chain->n_steps_in_no_time = n_steps;
}

typedef struct
{
  FpContactSearch *search;
  const FpWait *wait;
  FpThreadId waker;
  Chain chain;
  gsize n_wakeups;    /* of the waiter, that the search has not yet passed */
  gint64 waited;      /* since the search's time, in the same call as `wait` */
  gboolean has_slept; /* whether the waiter slept on a timer of its own meanwhile */
  FpTime limit;       /* no contact before this counts */
} Search;

static void
add_waiting (Search *self, gint64 time)
{
  const FpTime end = self->wait->range.to;

  self->waited += time;
  self->limit = (FpTime)MAX (end - (__int128)self->waited * MAX_TIME_PER_WAIT, -FP_TIME_LIMIT);
}

static void
pass_wakeup (Search *self, FpTime time)
{
  FpWait earlier;

  self->n_wakeups--;
  if (!fp_wait_find (&earlier, self->search->recording, self->wait->thread, time)
      || earlier.wakeup != self->n_wakeups)
    return;

  const FpPlaceMatch match = fp_wait_compare_places (&earlier, self->wait);
  const gboolean is_timer = earlier.state == FP_STATE_WAIT_TIMER;
  if (match == FP_PLACE_UNTOLD ? !is_timer : match != FP_PLACE_OTHER)
    add_waiting (self, time - earlier.range.from);
  else
    self->has_slept |= is_timer;
}

/* When the waiter last woke or created `thread`, if that is between `limit` and `time`. */
static FpContact
find_request (Search *self, FpThreadId thread, FpTime limit, FpTime time, gint64 max_steps)
{
  const FpRecording *recording = self->search->recording;

  for (Chain own = begin_chain (recording, thread, time);
       own.start.arrived >= limit && !has_ended (&own) && max_steps-- > 0; self->search->budget--)
    {
      if (own.start.source == self->wait->thread && own.start.sent != FP_TIME_MIN)
        return (FpContact){ FP_CONTACT_FOUND, own.start.sent };
      if (own.n_wakeups == 0)
        break;
      own.n_wakeups--;
      load_start (&own);
    }
  return (FpContact){ FP_CONTACT_NONE };
}

static gboolean
is_over_socket (const FpWait *wait)
{
  return wait->state == FP_STATE_WAIT_NETWORK || fp_wait_get_dependency (wait).is_packet;
}

/* Any thread of a server may answer over a socket. */
static gboolean
is_earlier_answer (const Search *self, const FpDependency *wakeup)
{
  const FpThreadInfo *threads = self->search->recording->threads.data;

  return wakeup->source == self->waker
         || (wakeup->source != FP_NONE
             && threads[wakeup->source].process == threads[self->waker].process
             && is_over_socket (self->wait));
}

/* A request to a server that is awake leaves no wake-up, and the server then looks like a producer
 * that has worked for the waiter ever since its last answer. It is taken for a server if the waiter
 * had other things to do, and either talks to it over a socket or pauses between its requests. */
static gboolean
may_be_client (Search *self, FpTime since)
{
  const FpWait *wait = self->wait;

  if (fp_is_brief (wait->range.to - since - self->waited, self->waited))
    return FALSE;
  return is_over_socket (wait)
         || (self->has_slept && fp_count_wakeups (wait->recording, self->waker, since) > 0
             && find_request (self, self->waker, fp_find_birth (wait->recording, self->waker) + 1,
                              since, N_RECENT_WAKEUPS)
                        .kind
                    == FP_CONTACT_FOUND);
}

/* For a contact in which the waiter asked for nothing. */
static FpContact
accept_unless_client (Search *self, FpContactKind kind, FpTime time)
{
  return (FpContact){ may_be_client (self, time) ? FP_CONTACT_NONE : kind, time };
}

/* Whether an earlier wake-up goes back to the same work as the chain, with the waiter taking no
 * part. So it is at the end of a pipeline whose first stage is the slowest. */
static gboolean
has_same_origin (const Search *self, const FpDependency *earlier)
{
  Chain chains[] = { self->chain, begin_chain (self->search->recording, earlier->source,
                                               MIN (earlier->sent, earlier->arrived)) };

  for (int i = 0; i < MAX_STEPS_TO_MERGE; i++)
    {
      Chain *later = &chains[chains[1].start.arrived > chains[0].start.arrived];

      if (chains[0].thread == self->wait->thread || chains[1].thread == self->wait->thread)
        return FALSE;
      if (chains[0].thread == chains[1].thread && chains[0].n_wakeups == chains[1].n_wakeups)
        return TRUE;
      if (has_ended (later))
        return FALSE;
      step_back (later);
    }
  return FALSE;
}

/* The waiter's latest wake-up that the search has not passed, or else its birth. */
static FpDependency
get_own_start (const Search *self)
{
  return self->n_wakeups > 0 ? fp_dependency_of_wakeup (self->search->recording, self->wait->thread,
                                                        self->n_wakeups - 1)
                             : fp_dependency_of_birth (self->search->recording, self->wait->thread);
}

static gboolean
is_on_chain (const Chain *chain, const FpDependency *dependency)
{
  return dependency->source == chain->thread && dependency->sent <= chain->to
         && dependency->sent >= chain->start.arrived;
}

static FpContact
follow_chain (Search *self)
{
  const guint32 *depths = self->search->depths;
  const FpThreadId waiter = self->wait->thread;
  Chain *chain = &self->chain;
  FpDependency own = get_own_start (self);

  for (; self->search->budget > 0; self->search->budget--)
    {
      if (MAX (own.arrived, chain->start.arrived) < self->limit)
        return (FpContact){ FP_CONTACT_NONE };
      if (own.arrived > chain->start.arrived
          || (own.arrived == chain->start.arrived && chain->start.source != waiter))
        {
          if (is_on_chain (chain, &own))
            return accept_unless_client (self, FP_CONTACT_FOUND, own.arrived);
          if (self->n_wakeups > 0 && is_earlier_answer (self, &own))
            {
              self->limit = own.arrived;
              return own.sent != FP_TIME_MIN && has_same_origin (self, &own)
                         ? accept_unless_client (self, FP_CONTACT_SAME_CHAIN, own.arrived)
                         : (FpContact){ FP_CONTACT_NONE };
            }
          if (self->n_wakeups > 0)
            {
              pass_wakeup (self, own.arrived);
              own = get_own_start (self);
            }
          else
            own = (FpDependency){ FP_NONE, FP_TIME_MIN, FP_TIME_MIN };
          continue;
        }

      step_back (chain);
      if (chain->thread == waiter)
        return (FpContact){ FP_CONTACT_FOUND, chain->to };
      /* A thread that waits for the waiter set both to work. */
      if (depths[chain->thread] < depths[waiter] && depths[waiter] != FP_NONE)
        return accept_unless_client (self, FP_CONTACT_FOUND, chain->to);
      if (depths[waiter] == 0 && chain->to < fp_find_birth (self->search->recording, waiter))
        return (FpContact){ FP_CONTACT_NONE };
    }
  return (FpContact){ FP_CONTACT_GAVE_UP };
}

FpContactSearch
fp_contact_search_begin (const FpRecording *recording, const guint32 *depths)
{
  FpContactSearch search = { recording, depths };

  for (gsize i = 0; i < recording->threads.len; i++)
    search.budget += BUDGET_PER_WAKEUP * (gint64)(recording->threads.data[i].data->wakeups.len + 1);
  return search;
}

FpContact
fp_contact_find (FpContactSearch *search,
                 const FpWait *wait,
                 FpThreadId waker,
                 FpTime explained_from,
                 FpThreadId thread,
                 FpTime time)
{
  Search self = { search, wait, waker, begin_chain (search->recording, thread, time),
                  explained_from == wait->range.from && wait->wakeup != FP_NONE
                      ? wait->wakeup
                      : fp_count_wakeups (search->recording, wait->thread, explained_from) };

  search->budget = MAX (search->budget, 0) + BUDGET_PER_SEARCH;
  add_waiting (&self, wait->range.to - explained_from);

  const FpContact contact = follow_chain (&self);
  if (contact.kind != FP_CONTACT_NONE)
    return contact;

  /* The chain may have strayed to a thread that was only in the waker's way. */
  FpContact request = find_request (&self, self.waker, self.limit, time, search->budget);
  if (request.kind == FP_CONTACT_NONE && thread != self.waker)
    request = find_request (&self, thread, self.limit, time, search->budget);
  return request.kind == FP_CONTACT_NONE && search->budget <= 0 ? (FpContact){ FP_CONTACT_GAVE_UP }
                                                                : request;
}

FpTime
fp_contact_find_idle_start (FpContactSearch *search, const FpWait *wait, FpTime limit)
{
  const FpRecording *recording = search->recording;
  FpTime start = wait->range.from;
  gint64 asleep = 0;

  for (gsize n = fp_count_wakeups (recording, wait->thread, start); n > 0 && search->budget > 0;
       n--, search->budget--)
    {
      const FpTime woken = fp_dependency_of_wakeup (recording, wait->thread, n - 1).arrived;
      const gint64 awake = wait->range.from - woken - asleep;
      FpWait earlier;

      if (woken <= limit)
        break;
      if (!fp_wait_find (&earlier, recording, wait->thread, woken) || earlier.wakeup != n - 1)
        continue;
      asleep += woken - MAX (earlier.range.from, limit);
      if (fp_is_brief (awake, asleep) || fp_wait_compare_places (&earlier, wait) == FP_PLACE_SAME)
        start = MAX (earlier.range.from, limit);
    }
  return start;
}
