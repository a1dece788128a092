#include "critpath/fp-path-notes.h"

#include "base/fp-text.h"
#include "critpath/fp-path-words.h"

#include <glib/gi18n.h>

#define MAX_PREEMPTION_NOTES 3
#define MAX_HOLDERS 3

/* Every hand-over waits a moment for a CPU, which is not worth a note. */
#define MIN_PREEMPTED_SHARE 0.01

typedef struct
{
  const char *key;
  const char *reason;
  const char *remedy;
} Caveat;

static const Caveat gaps[FP_N_GAPS] = {
  [FP_GAP_NONE] = { NULL },
  [FP_GAP_NOT_ALIVE]
  = { "not-alive", N_ ("The thread had ended."), N_ ("Choose a range within its life.") },
  [FP_GAP_NOT_TRACED] = { "not-traced", N_ ("The time lies outside the trace."),
                          N_ ("Choose a range within it, or record for longer.") },
  [FP_GAP_CLOCKS] = { "clocks",
                      N_ ("The clocks have a packet arriving before it was sent, so the whole wait "
                          "for it counts as transit."),
                      N_ ("Have the clocks corrected, or set the host’s offset.") },
  [FP_GAP_NO_STATE] = { "no-state", N_ ("No event tells what the thread was doing."),
                        N_ ("Record sched_switch, sched_process_fork and "
                            "lttng_statedump_process_state, from before the program starts.") },
  [FP_GAP_LOST_EVENTS] = { "lost-events", N_ ("The tracer discarded events there."),
                           N_ ("Record with larger buffers (--subbuf-size), or fewer events.") },
  [FP_GAP_NEVER_WOKEN] = { "never-woken", N_ ("The thread was still asleep when the trace ended."),
                           N_ ("Record until it wakes.") },
  [FP_GAP_NO_WAKEUP] = { "no-wakeup", N_ ("The trace lacks the wake-up that ended the wait."),
                         N_ ("Record sched_waking and sched_wakeup_new on every CPU.") },
  [FP_GAP_NO_WAKER] = { "no-waker", N_ ("The wake-up came from no known thread or device."),
                        N_ ("Record sched_waking with irq_handler_*, irq_softirq_*, "
                            "timer_hrtimer_expire_* and block_rq_complete.") },
  [FP_GAP_CYCLE] = { "cycle", N_ ("The events have threads waking each other while both slept."),
                     N_ ("Record the scheduler’s events on every CPU, with no filter.") },
  [FP_GAP_OTHER_CLIENTS]
  = { "other-clients",
      N_ ("Only other clients woke the server, and no event tells what the request waited for."),
      N_ ("Record it with no other clients.") },
};

static const Caveat guesses[FP_N_GUESSES] = {
  [FP_GUESS_NONE] = { NULL },
  [FP_GUESS_LOOPBACK]
  = { "loopback",
      N_ ("A packet ended the wait. Its sender is taken to be the thread that was on that CPU."),
      N_ ("Record softirq_raise to be sure.") },
  [FP_GUESS_INTERRUPT]
  = { "interrupt",
      N_ ("The thread that seems to have ended the wait may only have been interrupted."),
      N_ ("Record irq_handler_*, softirq_* and hrtimer_expire_* to be sure.") },
  [FP_GUESS_RESUMED]
  = { "resumed",
      N_ ("A timer ended a wait, and the next began at once. They are taken as one wait."),
      N_ ("Record stacks at sched_switch, or system calls, to be sure.") },
  [FP_GUESS_TIMER] = { "timer",
                       N_ ("An event loop served other clients and then answered after a timer, so "
                           "all of its waiting is put down to that timer."),
                       N_ ("Record it with no other clients to be sure.") },
  [FP_GUESS_REPLY] = { "reply",
                       N_ ("The server had set this thread to work, and was awake for another "
                           "client when it finished, so no wake-up ties the two."),
                       N_ ("Record it with no other clients to be sure.") },
  [FP_GUESS_CALLER]
  = { "caller",
      N_ ("This thread called the server unasked before the answer came, which may be chance."),
      N_ ("Record it with no other clients to be sure.") },
  [FP_GUESS_POLL] = { "poll",
                      N_ ("Its parent slept in a loop, and stopped once this thread had ended, so "
                          "it seems to have been checking for that."),
                      N_ ("Have the parent wait with no timeout to be sure.") },
  [FP_GUESS_CONTACT]
  = { "contact", N_ ("The search for what started a waker’s work was too long, and was given up."),
      N_ ("Choose a range that starts where the job does.") },
};

const char *
fp_guess_get_key (FpGuess guess)
{
  return guesses[guess].key;
}

const char *
fp_gap_get_key (FpGap gap)
{
  return gaps[gap].key;
}

static char *
describe_holders (const FpPreemption *preemption, const FpRecording *recording)
{
  g_autoptr (GString) list = g_string_new (NULL);

  if (preemption->holders.list.len == 0)
    return g_strdup (_ ("The trace does not tell who had it."));
  for (gsize i = 0; i < MIN (preemption->holders.list.len, MAX_HOLDERS); i++)
    {
      const FpCpuHolder *holder = &preemption->holders.list.data[i];
      g_autofree char *share = fp_format_rough_share (holder->time, preemption->portion.time);

      g_string_append_printf (list, "%s%s %s", i > 0 ? ", " : "",
                              holder->thread != FP_NONE
                                  ? recording->threads.data[holder->thread].label
                                  : _ ("nobody (waking from idle)"),
                              share);
    }
  if (preemption->holders.list.len <= MAX_HOLDERS)
    /* Translators: "it" is the CPU, and %s lists threads with their shares */
    return g_strdup_printf (_ ("Who had it: %s."), list->str);

  const gulong n_others = preemption->holders.list.len - MAX_HOLDERS;
  return g_strdup_printf (
      ngettext ("Who had it: %s, and %'lu other.", "Who had it: %s, and %'lu others.", n_others),
      list->str, n_others);
}

static FpPathNote
describe_preemption (const FpPreemption *preemption, const FpRecording *recording)
{
  g_autofree char *time = fp_format_duration ((double)preemption->portion.time);

  return (FpPathNote){ preemption->portion,
                       /* Translators: a thread and a duration */
                       g_strdup_printf (_ ("%s waited %s for a CPU."),
                                        recording->threads.data[preemption->portion.thread].label,
                                        time),
                       describe_holders (preemption, recording) };
}

/* What is missing may have been recorded, and only not loaded. */
static char *
explain_gap (FpGap gap, const FpCapture *capture)
{
  const char *reason = _ (gaps[gap].reason);
  const char *remedy = _ (gaps[gap].remedy);
  const gboolean has_switches = capture->cpus.len > 0;

  if (capture->is_partial && gap == FP_GAP_NOT_TRACED)
    {
      reason = _ ("The time lies outside the loaded range.");
      remedy = _ ("Load a wider range.");
    }
  else if (gap == FP_GAP_NO_STATE && has_switches)
    remedy = _ (
        "Start recording before the program starts, on every CPU, and include sched_process_fork.");
  return g_strjoin (" ", reason, remedy, NULL);
}

static FpPathNote
describe_unexplained (const FpUnexplained *unexplained, const FpRecording *recording)
{
  g_autofree char *time = fp_format_duration ((double)unexplained->portion.time);
  const FpThreadInfo *thread = &recording->threads.data[unexplained->portion.thread];

  return (FpPathNote){
    unexplained->portion,
    /* Translators: a duration and a thread */
    g_strdup_printf (_ ("%s is unexplained, with the longest stretch in %s."), time, thread->label),
    explain_gap (unexplained->gap, recording->hosts.data[thread->host].capture)
  };
}

static FpPathNote
describe_guessed (const FpGuessed *guessed, const FpRecording *recording)
{
  g_autofree char *time = fp_format_duration ((double)guessed->portion.time);

  return (FpPathNote){ guessed->portion,
                       /* Translators: a duration and a thread */
                       g_strdup_printf (_ ("%s is a guess, with the longest stretch in %s."), time,
                                        recording->threads.data[guessed->portion.thread].label),
                       g_strjoin (" ", _ (guesses[guessed->guess].reason),
                                  _ (guesses[guessed->guess].remedy), NULL) };
}

static void
clear_note (gpointer data)
{
  FpPathNote *note = data;

  g_free (note->text);
  g_free (note->detail);
}

GArray *
fp_path_summary_list_notes (const FpPathSummary *summary)
{
  const FpCriticalPath *path = summary->path;
  const double least = MIN_PREEMPTED_SHARE * (double)fp_critical_path_get_length (path);
  GArray *notes = g_array_new (FALSE, FALSE, sizeof (FpPathNote));

  g_array_set_clear_func (notes, clear_note);
  for (gsize i = 0; i < MIN (summary->preemptions.len, MAX_PREEMPTION_NOTES)
                    && (double)summary->preemptions.data[i].portion.time >= least;
       i++)
    {
      const FpPathNote note = describe_preemption (&summary->preemptions.data[i], path->recording);
      g_array_append_val (notes, note);
    }
  for (gsize i = 0; i < summary->unexplained.len; i++)
    {
      const FpPathNote note = describe_unexplained (&summary->unexplained.data[i], path->recording);
      g_array_append_val (notes, note);
    }
  for (gsize i = 0; i < summary->guessed.len; i++)
    {
      const FpPathNote note = describe_guessed (&summary->guessed.data[i], path->recording);
      g_array_append_val (notes, note);
    }
  return notes;
}
