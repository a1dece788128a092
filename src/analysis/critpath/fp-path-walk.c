/* The walk goes back in time, and keeps a stack of threads. At a wait it visits the waker, at first
 * only for that wait. When it comes to the wait's start, it asks how much further the waker's chain
 * explains (fp-contact.h), and otherwise returns to the waiter. It never goes over a time twice. */
#include "critpath/fp-path-walk.h"

#include "critpath/fp-event-loop.h"
#include "critpath/fp-path-end.h"
#include "critpath/fp-polling.h"
#include "critpath/fp-visits.h"

typedef struct
{
  FpCriticalPath *path;
  FpTime cursor; /* all after it is explained */
  FpTime bound;  /* the top thread may explain the time from here to the cursor */
  FpVisits visits;
  FpContactSearch search;
  FpPathEnd end;
  FpExits exits;
} Walk;

/* The visited thread, with its host. */
typedef struct
{
  FpVisit *visit;
  const FpThreadInfo *info;
  const FpHost *host;
} Place;

static const FpGuess guesses[] = {
  [FP_WAKER_RECORDED] = FP_GUESS_NONE,
  [FP_WAKER_GUESSED_LOOPBACK] = FP_GUESS_LOOPBACK,
  [FP_WAKER_GUESSED_UNINTERRUPTED] = FP_GUESS_INTERRUPT,
};

static const FpSpanCause no_cause = { .cpu = FP_NONE, .client = FP_NONE };

static FpTime
to_reference (const Place *place, FpTime time)
{
  return fp_clock_to_reference (&place->host->clock, time);
}

/* Explains the time from `from` to the cursor. */
static void
add_span (Walk *walk, FpThreadId thread, FpTime from, FpState state, FpSpanCause cause)
{
  FpCriticalPath *path = walk->path;
  const FpRange range = { MAX (from, walk->bound), MIN (walk->cursor, path->range.to) };

  walk->cursor = range.from;
  if (range.from >= range.to)
    return;
  if (cause.guess == FP_GUESS_NONE)
    cause.guess = fp_visits_get_guess (&walk->visits);
  if (path->spans.len > 0 && FP_COLUMN_LAST (path->spans).thread == thread
      && FP_COLUMN_LAST (path->spans).state == state
      && memcmp (&FP_COLUMN_LAST (path->causes), &cause, sizeof cause) == 0)
    FP_COLUMN_LAST (path->spans).range.from = range.from;
  else
    {
      FP_COLUMN_APPEND (path->spans,
                        (FpSpan){ range, thread, state, cause.guess != FP_GUESS_NONE });
      FP_COLUMN_APPEND (path->causes, cause);
    }
}

/* For a state of the visited thread. */
static void
add_own_span (Walk *walk, const FpVisit *visit, FpTime from, FpState state, FpSpanCause cause)
{
  if (visit->client != FP_NONE && walk->cursor > visit->for_client.to)
    from = MAX (from, visit->for_client.to);
  else if (visit->client != FP_NONE && walk->cursor > visit->for_client.from)
    {
      from = MAX (from, visit->for_client.from);
      cause.client = visit->client;
    }
  if (visit->has_open_search && cause.guess == FP_GUESS_NONE)
    cause.guess = FP_GUESS_CONTACT;
  add_span (walk, visit->thread, from, state, cause);
}

static void
add_gap (Walk *walk, const Place *place, FpTime from, FpState state, FpGap gap)
{
  FpSpanCause cause = no_cause;

  cause.gap = gap;
  add_span (walk, place->visit->thread, from, state, cause);
}

/* Another process may have set the thread to work before the wait began, and be waiting too. */
static void
find_client (const Walk *walk, FpVisit *visit)
{
  const FpRecording *recording = walk->path->recording;
  const FpThreadInfo *threads = recording->threads.data;
  const FpDependency request
      = fp_dependency_find_before (recording, visit->thread, visit->wait.range.from);

  if (request.source == FP_NONE || request.sent == FP_TIME_MIN
      || walk->visits.depths[request.source] != FP_NONE
      || threads[request.source].process == threads[visit->thread].process)
    return;
  visit->for_client
      = (FpRange){ request.arrived, fp_find_answer (recording, &request, visit->thread) };
  if (visit->for_client.to != FP_TIME_MAX && visit->for_client.to > visit->wait.range.from)
    visit->client = request.source;
}

static void
push (Walk *walk, FpVisit *visit)
{
  const FpRecording *recording = walk->path->recording;
  const FpThreadInfo *info = &recording->threads.data[visit->thread];

  visit->n_begun = fp_times_find_from (info->data->states.times.data, info->data->states.times.len,
                                       &recording->hosts.data[info->host].clock, walk->cursor);
  fp_visits_push (&walk->visits, visit);
}

/* Goes on with the source of a dependency. One that the walk is already explaining is returned to,
 * unless by the events it was asleep: then this fails. */
static gboolean
follow (Walk *walk, const FpDependency *cause, const FpWait *wait, FpGuess guess)
{
  const guint32 depth = walk->visits.depths[cause->source];

  if (depth != FP_NONE)
    {
      if (depth + 1 == walk->visits.stack.len
          || walk->cursor > walk->visits.stack.data[depth + 1].wait.range.from)
        return FALSE;
      fp_visits_cut (&walk->visits, depth + 1);
      return TRUE;
    }

  const gboolean is_birth = wait->range.from == wait->range.to;
  FpVisit visit = {
    .thread = cause->source,
    .wait = *wait,
    .waits_from = wait->range.from,
    .bound = is_birth ? FP_TIME_MIN : wait->range.from,
    .stage = is_birth ? FP_STAGE_DONE : FP_STAGE_WAIT,
    .is_wait_only
    = walk->end.is_wait_only && walk->visits.stack.len == 1 && wait->range.to == walk->end.time,
    .guess = guess != FP_GUESS_NONE ? guess : guesses[cause->evidence],
    .client = FP_NONE,
  };
  if (!is_birth)
    find_client (walk, &visit);
  push (walk, &visit);
  return TRUE;
}

/* Before its first state a thread was waiting to be created. */
static void
explain_start (Walk *walk, const Place *place)
{
  const FpDependency birth = fp_dependency_of_birth (walk->path->recording, place->visit->thread);
  const FpTime trace_start = to_reference (place, place->host->capture->range.from);
  const FpWait unborn = { .range = { FP_TIME_MIN, FP_TIME_MIN } };

  if (walk->cursor <= trace_start)
    add_gap (walk, place, FP_TIME_MIN, FP_STATE_UNKNOWN, FP_GAP_NOT_TRACED);
  else if (birth.source == FP_NONE)
    add_gap (walk, place, trace_start, FP_STATE_UNKNOWN, FP_GAP_NO_STATE);
  else if (walk->cursor > birth.arrived)
    add_gap (walk, place, birth.arrived, FP_STATE_UNKNOWN, FP_GAP_NO_STATE);
  else if (!follow (walk, &birth, &unborn, FP_GUESS_NONE))
    add_gap (walk, place, FP_TIME_MIN, FP_STATE_UNKNOWN, FP_GAP_CYCLE);
}

/* The transit is the sender's, and before it the sender's own path. */
static void
follow_packet (Walk *walk, const FpWait *wait, const FpDependency *packet, FpGuess guess)
{
  FpSpanCause transit = no_cause;

  transit.guess = guess;
  if (packet->sent == FP_TIME_MIN)
    transit.gap = FP_GAP_CLOCKS;
  if (packet->sent < walk->cursor)
    add_span (walk, packet->source, MAX (packet->sent, wait->range.from), FP_STATE_WAIT_NETWORK,
              transit);
  if (walk->cursor > MAX (wait->range.from, walk->bound) && !follow (walk, packet, wait, guess))
    add_span (walk, packet->source, wait->range.from, FP_STATE_WAIT_NETWORK, transit);
}

static void
follow_dependency (
    Walk *walk, const Place *place, const FpWait *wait, const FpDependency *cause, FpGuess guess)
{
  place->visit->has_open_search = FALSE;
  if (cause->is_packet)
    follow_packet (walk, wait, cause, guess);
  else if (!follow (walk, cause, wait, guess))
    add_gap (walk, place, wait->range.from, FP_STATE_BLOCKED, FP_GAP_CYCLE);
}

/* For a wait of a thread that someone waits for, and that a newcomer to the walk ended. */
static void
explain_servers_wait (Walk *walk, const Place *place, const FpWait *wait, const FpDependency *cause)
{
  FpVisit *visit = place->visit;

  if (fp_timer_run_absorb (&visit->timer, wait, cause))
    {
      FpSpanCause guessed = no_cause;

      guessed.guess = FP_GUESS_TIMER;
      add_own_span (walk, visit, wait->range.from, FP_STATE_WAIT_TIMER, guessed);
      return;
    }
  visit->timer.range = (FpRange){ 0, 0 };

  const FpCaller caller = fp_judge_caller (wait, cause, visit->wait.range);
  if (caller == FP_CALLER_INVOLVED)
    {
      follow_dependency (walk, place, wait, cause, FP_GUESS_NONE);
      return;
    }

  FpWait next = *wait;
  const FpTime awake_until = fp_wait_advance (&next) ? next.range.from : FP_TIME_MAX;
  const FpDependency reply = { fp_find_unseen_replier (wait, visit->wait.range.from,
                                                       MIN (awake_until, visit->wait.range.to)),
                               wait->range.to, wait->range.to };
  if (reply.source != FP_NONE && reply.source != cause->source
      && walk->visits.depths[reply.source] == FP_NONE)
    follow_dependency (walk, place, wait, &reply, FP_GUESS_REPLY);
  else if (caller == FP_CALLER_UNASKED)
    follow_dependency (walk, place, wait, cause, FP_GUESS_CALLER);
  else
    add_gap (walk, place, wait->range.from, FP_STATE_BLOCKED, FP_GAP_OTHER_CLIENTS);
}

static void
explain_sleep (Walk *walk, const Place *place, const FpWait *sleep)
{
  const FpDependency child = fp_exits_find_awaited (&walk->exits, sleep);

  if (child.source == FP_NONE)
    {
      fp_timer_run_add (&place->visit->timer, sleep);
      add_own_span (walk, place->visit, sleep->range.from, sleep->state, no_cause);
    }
  else if (walk->cursor > child.sent)
    add_own_span (walk, place->visit, child.sent, sleep->state, no_cause);
  else
    follow_dependency (walk, place, sleep, &child, FP_GUESS_POLL);
}

/* Where the kernel's trace ends before the program's, a last, unknown state follows. */
static gboolean
is_last_known (const FpStates *states, gsize n_begun)
{
  return n_begun == states->times.len
         || (n_begun + 1 == states->times.len
             && states->changes.data[n_begun].state == FP_STATE_UNKNOWN);
}

static void
explain_wait (Walk *walk, const Place *place)
{
  FpVisit *visit = place->visit;
  const FpThread *thread = place->info->data;
  const FpWait wait = fp_wait_get (walk->path->recording, visit->thread, visit->n_begun - 1);
  const FpDependency dependency = fp_wait_get_dependency (&wait);
  const gboolean is_waited_for = visit->wait.range.from < visit->wait.range.to;
  FpSpanCause cause = no_cause;

  if (dependency.source != FP_NONE && is_waited_for
      && walk->visits.depths[dependency.source] == FP_NONE)
    explain_servers_wait (walk, place, &wait, &dependency);
  else if (dependency.source != FP_NONE)
    follow_dependency (walk, place, &wait, &dependency, FP_GUESS_NONE);
  else if (wait.state == FP_STATE_WAIT_TIMER && wait.range.to != FP_TIME_MAX)
    explain_sleep (walk, place, &wait);
  else if (wait.state != FP_STATE_BLOCKED && wait.state != FP_STATE_WAIT_THREAD)
    {
      if (wait.state == FP_STATE_WAIT_IRQ && wait.wakeup != FP_NONE)
        cause.interrupt = thread->wakeups.data[wait.wakeup].source;
      add_own_span (walk, visit, wait.range.from, wait.state, cause);
    }
  else if (wait.wakeup != FP_NONE)
    add_gap (walk, place, wait.range.from, FP_STATE_BLOCKED, FP_GAP_NO_WAKER);
  else
    add_gap (walk, place, wait.range.from, FP_STATE_BLOCKED,
             is_last_known (&thread->states, visit->n_begun) ? FP_GAP_NEVER_WOKEN
                                                             : FP_GAP_NO_WAKEUP);
}

static gboolean
is_running_at (const FpStates *states, gsize position)
{
  return fp_state_is_running (states->changes.data[position].state);
}

static void
explain_state (Walk *walk, const Place *place)
{
  FpVisit *visit = place->visit;
  const FpStates *states = &place->info->data->states;
  gsize first = visit->n_begun - 1;
  const FpStateChange change = states->changes.data[first];
  FpSpanCause cause = no_cause;

  if (fp_state_is_blocked (change.state))
    {
      explain_wait (walk, place);
      return;
    }

  /* System calls and the time between them are one span. */
  while (first > 0 && is_running_at (states, first) && is_running_at (states, first - 1)
         && to_reference (place, states->times.data[first]) > walk->bound)
    first--;

  const FpTime from = to_reference (place, states->times.data[first]);
  if (change.state == FP_STATE_PREEMPTED)
    cause.cpu = change.detail;
  if (change.state == FP_STATE_UNKNOWN || change.state == FP_STATE_EXITED)
    add_gap (walk, place, from, FP_STATE_UNKNOWN,
             change.state == FP_STATE_EXITED ? FP_GAP_NOT_ALIVE : FP_GAP_NO_STATE);
  else
    add_own_span (walk, visit, from,
                  fp_state_is_running (change.state) ? FP_STATE_USER : change.state, cause);
}

static void
extend_over_resumed_waits (Walk *walk, guint32 depth)
{
  FpVisit *visit = &walk->visits.stack.data[depth];
  gboolean is_guess = FALSE;

  visit->waits_from = fp_wait_find_start (&visit->wait, walk->path->range.from, &is_guess);
  visit->stage = visit->is_wait_only ? FP_STAGE_DONE : FP_STAGE_CONTACT;
  if (is_guess)
    fp_visits_set_guess (&walk->visits, depth, FP_GUESS_RESUMED);
  if (visit->waits_from < visit->bound)
    fp_visits_set_bound (&walk->visits, depth, visit->waits_from);
}

/* The stage stays as it is after a find: should the walk come to the contact by another way than
 * the search did, and so not meet the waiter there, the search goes on from where the walk is. */
static void
extend_to_contact (Walk *walk, guint32 depth)
{
  FpVisit *visit = &walk->visits.stack.data[depth];
  const FpContact contact
      = fp_contact_find (&walk->search, &visit->wait, visit->thread, visit->waits_from,
                         FP_COLUMN_LAST (walk->visits.stack).thread, walk->cursor);
  FpWait earlier;

  if (contact.kind >= FP_CONTACT_FOUND && contact.time < walk->path->range.from)
    {
      /* The range takes what came before it as given, so work that the waiter did in it is its own.
       */
      visit->stage = FP_STAGE_DONE;
      fp_visits_set_bound (
          &walk->visits, depth,
          MIN (fp_contact_find_idle_start (&walk->search, &visit->wait, walk->path->range.from),
               visit->bound));
    }
  else if (contact.kind == FP_CONTACT_SAME_CHAIN
           && fp_wait_find (&earlier, walk->path->recording, visit->wait.thread, contact.time)
           && earlier.range.from < walk->cursor && earlier.wakeup != FP_NONE)
    {
      visit->wait = earlier;
      visit->stage = FP_STAGE_WAIT;
      fp_visits_set_bound (&walk->visits, depth, earlier.range.from);
    }
  else if (contact.kind >= FP_CONTACT_FOUND && contact.time < walk->cursor)
    fp_visits_set_bound (&walk->visits, depth, contact.time);
  else
    {
      visit->stage = FP_STAGE_DONE;
      walk->visits.stack.data[depth - 1].has_open_search = contact.kind == FP_CONTACT_GAVE_UP;
    }
}

/* Moves the cursor back, or changes the stack. */
static void
step (Walk *walk)
{
  const FpRecording *recording = walk->path->recording;
  const FpVisitBound bound = fp_visits_get_bound (&walk->visits);

  walk->bound = bound.time;
  if (walk->cursor <= bound.time)
    {
      const FpVisitStage stage = walk->visits.stack.data[bound.depth].stage;

      if (stage == FP_STAGE_WAIT)
        extend_over_resumed_waits (walk, bound.depth);
      else if (stage == FP_STAGE_CONTACT)
        extend_to_contact (walk, bound.depth);
      else
        fp_visits_cut (&walk->visits, bound.depth);
      return;
    }

  FpVisit *visit = &FP_COLUMN_LAST (walk->visits.stack);
  const FpThreadInfo *info = &recording->threads.data[visit->thread];
  const Place place = { visit, info, &recording->hosts.data[info->host] };
  const FpCapture *capture = place.host->capture;
  /* On its way to the end of the path's range, the walk may pass states beyond a loaded one. */
  const FpTime trace_end = walk->cursor > walk->path->range.to
                               ? to_reference (&place, capture->whole_range.to)
                               : to_reference (&place, capture->range.to);

  while (visit->n_begun > 0
         && to_reference (&place, info->data->states.times.data[visit->n_begun - 1])
                >= walk->cursor)
    visit->n_begun--;

  if (walk->cursor > trace_end)
    add_gap (walk, &place, trace_end, FP_STATE_UNKNOWN, FP_GAP_NOT_TRACED);
  else if (visit->n_begun == 0 || (capture->is_partial && walk->cursor <= recording->range.from))
    explain_start (walk, &place);
  else
    explain_state (walk, &place);
}

void
fp_path_walk (FpCriticalPath *path, GCancellable *cancellable)
{
  Walk walk = { path, .visits = fp_visits_begin (path->recording->threads.len) };

  walk.exits = fp_exits_list (path->recording);
  walk.search = fp_contact_search_begin (path->recording, walk.visits.depths);

  const gint64 budget = walk.search.budget;
  walk.end = fp_path_end_find (&walk.search, path->thread, path->range);
  walk.search.budget = budget;
  walk.cursor = walk.end.time;
  push (&walk, &(FpVisit){ .thread = path->thread,
                           .bound = path->range.from,
                           .stage = FP_STAGE_DONE,
                           .client = FP_NONE });
  for (gsize i = 0; walk.cursor > path->range.from && !fp_poll_cancelled (i, cancellable, NULL);
       i++)
    step (&walk);
  fp_visits_clear (&walk.visits);
  FP_COLUMN_CLEAR (walk.exits);
}
