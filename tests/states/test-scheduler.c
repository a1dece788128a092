/* Each case is a schedule, and what a thread's states must be by its construction. */
#include "readers/fp-perf.h"
#include "scheduler/fp-scheduler.h"

/* `events` are "TIME CPU VERB ARGUMENT…", between semicolons. Tids from 90 on are ksoftirqd.
 * A state is "TIME WORD[:DETAIL]", where a wait's detail is its waker's tid or its interrupt. A
 * question mark follows a waker that is a guess. */
typedef struct
{
  const char *name;
  const char *events;
  const char *states; /* of the last thread with tid 1 */
  const char *stacks; /* its inferred ones, or NULL not to check */
} Case;

/* Thread 1 sleeps from 10 on CPU 0, while thread 2 runs on CPU 1. */
#define ASLEEP "0 0 switch 0 R 1; 0 1 switch 0 R 2; 10 0 switch 1 S 0; "
/* The same, in a trace that shows its timers. */
#define TICKING ASLEEP "11 1 hrtimer; 11 1 hrtimer-exit; "
#define RESUMES "; 30 0 switch 0 R 1"
#define WAITED(wait) "0 user, 10 " wait ", 20 preempted:0, 30 user"

static const Case cases[] = {
  { "thread", ASLEEP "20 1 waking 1 0" RESUMES, WAITED ("thread:2?") },
  { "cpu-that-it-gets", ASLEEP "20 1 waking 1 1" RESUMES, WAITED ("thread:2?") },
  { "repeated-wake", ASLEEP "20 1 waking 1 0; 22 1 waking 1 0; 25 0 wakeup 1 0" RESUMES,
    WAITED ("thread:2?") },
  { "untraced-cpu", ASLEEP "20 1 waking 1 5; 20000000 0 switch 0 R 1",
    "0 user, 10 thread:2?, 20 unknown, 20000000 user" },
  { "quiet-cpu", ASLEEP "20 1 waking 1 5; 20000000 5 switch 0 R 1",
    "0 user, 10 thread:2?, 20 preempted:5, 20000000 user" },
  { "wakeup-alone", ASLEEP "20 1 wakeup 1 0" RESUMES, WAITED ("thread:2?") },
  { "wakeup-whose-waking-is-missing", ASLEEP "15 1 waking 3 0; 20 1 wakeup 1 0" RESUMES,
    WAITED ("blocked") },
  { "remote-wakeup", ASLEEP "12 1 sys read; 14 1 ret read; 20 1 wakeup 1 1" RESUMES,
    WAITED ("blocked") },
  { "idle-is-no-waker", ASLEEP "20 0 waking 1 0" RESUMES, WAITED ("blocked") },
  { "flags-say-interrupt", ASLEEP "20 1 waking-in-interrupt 1 0" RESUMES, WAITED ("irq") },
  { "no-wake", ASLEEP "30 0 switch 0 R 1", "0 user, 10 blocked, 30 user" },
  { "hrtimer", ASLEEP "18 1 vector local_timer; 19 1 hrtimer; 20 1 waking 1 0" RESUMES,
    WAITED ("timer:hrtimer") },
  { "timer-softirq", ASLEEP "19 1 softirq 1; 20 1 waking 1 0" RESUMES,
    WAITED ("timer:TIMER softirq") },
  { "block-softirq", ASLEEP "19 1 softirq 4; 20 1 waking 1 0" RESUMES,
    WAITED ("disk:BLOCK softirq") },
  { "completion-in-irq", ASLEEP "18 1 irq sata; 19 1 complete; 20 1 waking 1 0" RESUMES,
    WAITED ("disk:sata") },
  { "completion-in-earlier-irq",
    ASLEEP "15 1 irq sata; 16 1 complete; 17 1 irq-exit; 18 1 irq gpu; 20 1 waking 1 0" RESUMES,
    WAITED ("irq:gpu") },
  { "nvme", ASLEEP "18 1 irq nvme0q3; 20 1 waking 1 0" RESUMES, WAITED ("disk:nvme0q3") },
  { "user-input", ASLEEP "18 1 irq i8042; 20 1 waking 1 0" RESUMES, WAITED ("input:i8042") },
  { "ipi", ASLEEP "18 1 vector reschedule; 20 1 wakeup 1 1" RESUMES, WAITED ("ipi:reschedule") },
  { "network",
    ASLEEP "15 1 irq eth0; 16 1 raise 3; 17 1 irq-exit; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "loopback",
    ASLEEP "12 1 irq eth0; 13 1 irq-exit; 16 1 raise 3; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:2") },
  { "loopback-without-raise", TICKING "18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:2?") },
  { "loopback-left-to-ksoftirqd",
    TICKING
    "12 1 raise 3; 13 1 ret write; 15 1 switch 2 S 90; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:2") },
  { "loopback-left-behind-another-thread",
    TICKING
    "12 1 raise 3; 14 1 switch 2 S 3; 15 1 switch 3 S 90; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "loopback-to-itself",
    "0 0 switch 0 R 1; 2 1 hrtimer; 3 1 hrtimer-exit; 5 0 raise 3; 10 0 switch 1 S 90; 18 0 "
    "softirq 3; 20 0 waking 1 0; 30 0 switch 90 S 1",
    WAITED ("network:NET_RX softirq") },
  { "loopback-after-disk",
    TICKING "12 1 irq nvme0q1; 13 1 irq-exit; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:2?") },
  { "loopback-long-after-device",
    TICKING "12 1 irq eth0; 13 1 irq-exit; 14 1 softirq 3; 15 1 softirq-exit; 90000 1 softirq 3; "
            "90001 1 waking 1 0",
    "0 user, 10 network:2?, 90001 preempted:0" },
  { "device-without-raise",
    TICKING "12 1 irq eth0; 13 1 irq-exit; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "device-behind-slow-softirq",
    TICKING "12 1 irq eth0; 13 1 irq-exit; 14 1 softirq 0; 5000000 1 softirq-exit; 5000001 1 "
            "softirq 3; 5000002 1 waking 1 0",
    "0 user, 10 network:NET_RX softirq, 5000002 preempted:0" },
  { "device-in-second-round",
    TICKING "12 1 irq eth0; 13 1 irq-exit; 14 1 softirq 3; 15 1 softirq-exit; 18 1 softirq 3; 20 1 "
            "waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "device-that-is-not-recorded",
    TICKING "12 0 softirq 3; 13 0 softirq-exit; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "packet-of-a-timer",
    TICKING "12 1 softirq 1; 13 1 softirq-exit; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "packet-in-ksoftirqd", TICKING "15 1 switch 2 R 90; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "packet-in-user-mode",
    TICKING "12 1 sys read; 13 1 ret read; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "packet-with-no-interrupt-events", ASLEEP "18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "packet-that-nobody-raised", TICKING "12 1 raise 7; 18 1 softirq 3; 20 1 waking 1 0" RESUMES,
    WAITED ("network:NET_RX softirq") },
  { "thread-among-timers", TICKING "20 1 waking 1 0" RESUMES, WAITED ("thread:2") },
  { "idle-worker", "0 0 switch 0 R 1; 0 1 switch 0 R 2; 10 0 switch 1 W 0; 20 1 waking 1 0" RESUMES,
    WAITED ("thread:2?") },
  { "parked", "0 0 switch 0 R 1; 0 1 switch 0 R 2; 10 0 switch 1 x 0; 20 1 waking 1 0" RESUMES,
    WAITED ("thread:2?") },
  { "parked-to-the-end", "0 0 switch 0 R 1; 10 0 switch 1 x 2; 20 0 switch 2 Z 0",
    "0 user, 10 blocked" },
  { "dead-on-an-old-kernel", "0 0 switch 0 R 1; 10 0 switch 1 x 2; 20 0 switch 2 S 0",
    "0 user, 10 exited" },
  { "ksoftirqd-is-no-waker", ASLEEP "15 1 switch 2 R 90; 18 1 softirq 4; 20 1 waking 1 0" RESUMES,
    WAITED ("disk:BLOCK softirq") },
  { "lost-exit-then-switch", ASLEEP "12 1 hrtimer; 15 1 switch 2 R 3; 20 1 waking 1 0" RESUMES,
    WAITED ("thread:3") },
  { "lost-exit-then-syscall", ASLEEP "12 1 hrtimer; 15 1 sys write; 20 1 waking 1 0" RESUMES,
    WAITED ("thread:2") },
  { "lost-inner-exit",
    ASLEEP "12 1 irq timer; 13 1 hrtimer; 14 1 irq-exit; 20 1 waking 1 0" RESUMES,
    WAITED ("thread:2") },
  { "waker-named-later",
    "0 0 switch 0 R 1; 10 0 switch 1 S 0; 20 1 waking 1 0; 25 1 switch 7 S 0" RESUMES,
    WAITED ("thread:7?") },
  { "interrupted",
    "0 0 switch 0 R 1; 5 0 sys read; 10 0 softirq 9; 12 0 irq gpu; 14 0 irq-exit; 16 0 "
    "softirq-exit; 20 0 ret read",
    "0 user, 5 syscall:read, 10 interrupted:RCU softirq, 12 interrupted:gpu, 14 interrupted:RCU "
    "softirq, 16 syscall:read, 20 user",
    "5 read, 20 -" },
  { "wake-before-switch-out", "0 0 switch 0 R 1; 9 1 waking 1 0; 10 0 switch 1 S 0" RESUMES,
    "0 user, 10 preempted:0, 30 user" },
  { "wake-before-switch-out-confirmed",
    "0 0 switch 0 R 1; 9 1 waking 1 0; 10 0 switch 1 S 0; 12 0 wakeup 1 0" RESUMES,
    "0 user, 10 preempted:0, 30 user" },
  { "wake-of-one-that-never-slept",
    "0 0 switch 0 R 1; 0 1 switch 0 R 2; 5 1 waking 1 0; 10 0 switch 1 S 0; 20 1 waking 1 "
    "0" RESUMES,
    WAITED ("thread:2?") },
  { "blocked-from-the-start", "0 1 switch 0 R 2; 20 1 waking 1 0" RESUMES "; 35 0 ret futex",
    "0 thread:2?, 20 preempted:0, 30 syscall:futex, 35 user", "0 futex, 35 -" },
  { "running-from-the-start", "0 1 switch 0 R 2; 5 0 sys read; 10 0 switch 1 S 0",
    "0 user, 5 syscall:read, 10 blocked", "5 read, 10 -" },
  { "dumped", "0 1 switch 0 R 2; 5 1 dump 1", "0 blocked" },
  { "fork-and-exit",
    "0 0 switch 0 R 2; 5 0 fork 2 1; 6 0 new 1 0; 10 0 switch 2 R 1; 15 0 exit 1; 20 0 switch 1 Z "
    "2",
    "5 preempted:0, 10 user, 20 exited" },
  { "exit-with-unknown-bits", "0 0 switch 0 R 1; 15 0 exit 1; 20 0 switch 1 I 2",
    "0 user, 20 exited" },
  { "reused-tid", "0 0 switch 0 R 1; 10 0 switch 1 X 2; 15 0 fork 2 1; 20 0 switch 2 R 1",
    "15 preempted:0, 20 user" },
  { "reused-tid-without-forks", "0 0 switch 0 R 1; 10 0 switch 1 X 2; 20 0 switch 2 R 1",
    "20 user" },
  { "exec-by-another-thread",
    "0 0 switch 0 R 1; 5 0 switch 1 Z 2; 7 0 sys execve; 10 0 exec 1 2; 12 0 ret execve",
    "10 syscall:execve, 12 user" },
  { "loss-while-running", "0 0 switch 0 R 1; 10 0 lose 20; 30 0 switch 1 S 0",
    "0 user, 10 unknown, 20 user, 30 blocked" },
  { "loss-while-asleep", ASLEEP "12 0 lose 15; 20 1 waking 1 0" RESUMES,
    "0 user, 10 blocked, 12 unknown, 15 thread:2?, 20 preempted:0, 30 user" },
  { "loss-of-the-wake", ASLEEP "12 0 lose 25" RESUMES, "0 user, 10 blocked, 12 unknown, 30 user" },
  { "loss-elsewhere",
    ASLEEP "11 1 hrtimer; 12 1 lose 15; 20 1 waking 1 0; 25 1 switch 3 S 0" RESUMES,
    WAITED ("thread:3") },
  { "unreported-loss", "0 0 switch 0 R 1; 8 0 current 1; 20 0 switch 2 S 0", "0 user, 8 unknown" },
  { "sample-during-switch", ASLEEP "11 0 current 1; 20 1 waking 1 0" RESUMES,
    WAITED ("thread:2?") },
  { "no-switches", "0 0 current 1; 5 0 sys read", "" },
  { "samples",
    "0 0 switch 0 R 1; 2 0 profile a; 8 0 profile b; 10 0 sample wait; 10 0 switch 1 S 0; 20 0 "
    "waking 1 0" RESUMES "; 32 0 profile c; 40 0 switch 1 X 0",
    "0 user, 10 blocked, 20 preempted:0, 30 user, 40 exited", "0 a, 5 b, 10 wait, 30 c, 40 -" },
  { "samples-at-switches-only",
    "0 0 switch 0 R 1; 10 0 sample a; 10 0 switch 1 R 2; 12 0 switch 2 R 1; 30 0 sample b; 30 0 "
    "switch 1 S 0; 40 0 switch 0 R 2",
    "0 user, 10 preempted:0, 12 user, 30 blocked", "10 a, 12 -, 30 b, 40 -" },
  { "system-calls-between-switch-samples",
    "0 0 switch 0 R 1; 4 0 sys read; 10 0 sample wait; 10 0 switch 1 S 0; 20 0 waking 1 0" RESUMES
    "; 32 0 ret read; 40 0 switch 1 X 0",
    "0 user, 4 syscall:read, 10 blocked, 20 preempted:0, 30 syscall:read, 32 user, 40 exited",
    "4 read, 10 wait, 30 read, 32 -" },
  { "samples-of-other-events",
    "0 0 switch 0 R 1; 4 0 sample a; 10 0 sample wait; 10 0 switch 1 S 0; 20 0 waking 1 0" RESUMES
    "; 40 0 switch 1 X 0",
    "0 user, 10 blocked, 20 preempted:0, 30 user, 40 exited", "0 a, 10 wait, 30 a, 40 -" },
};

static const char *const words[FP_N_STATES]
    = { "unknown", "user", "syscall", "interrupted", "preempted", "blocked", "thread",
        "timer",   "disk", "network", "input",       "ipi",       "irq",     "exited" };

static gint64
parse (const char *text)
{
  return g_ascii_strtoll (text, NULL, 10);
}

static FpTask
parse_task (const char *text)
{
  FpTask task = { parse (text), -1 };

  g_strlcpy (task.comm, task.tid >= 90 ? "ksoftirqd/0" : "task", sizeof task.comm);
  return task;
}

static void
add_sample (FpBuilder *builder, guint32 thread, FpTime time, const char *kind, FpNameId function)
{
  const guint16 type = fp_builder_add_type (builder, kind, NULL, FP_UNIT_COUNT);
  const FpFrameId frame = fp_builder_get_named_frame (builder, function, FP_NO_NAME, FP_NO_NAME);

  if (g_str_equal (kind, "profile"))
    fp_builder_set_profile_type (builder, type);
  fp_builder_add_sample (
      builder, thread, time,
      &(FpSample){ 1, fp_builder_push_frame (builder, FP_EMPTY_STACK, frame), type, FP_NO_TYPE });
}

static FpKernelEventKind
parse_kind (const char *verb)
{
  static const struct
  {
    const char *prefix;
    FpKernelEventKind kind;
  } kinds[] = {
    { "switch", FP_KERNEL_SWITCH },
    { "waking", FP_KERNEL_WAKING },
    { "wakeup", FP_KERNEL_WAKEUP },
    { "new", FP_KERNEL_WAKEUP_NEW },
    { "fork", FP_KERNEL_FORK },
    { "exec", FP_KERNEL_EXEC },
    { "exit", FP_KERNEL_EXIT },
    { "dump", FP_KERNEL_LISTING },
    { "current", FP_KERNEL_OTHER },
    { "sys", FP_KERNEL_SYSCALL_ENTRY },
    { "ret", FP_KERNEL_SYSCALL_EXIT },
    { "raise", FP_KERNEL_SOFTIRQ_RAISE },
    { "complete", FP_KERNEL_BLOCK_COMPLETE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_has_prefix (verb, kinds[i].prefix))
      return kinds[i].kind;
  return g_str_has_suffix (verb, "-exit") ? FP_KERNEL_INTERRUPT_EXIT : FP_KERNEL_INTERRUPT_ENTRY;
}

/* `arguments` has at least one. */
static FpKernelEvent
parse_event (FpMoment at, const char *verb, char *const *arguments, FpNameId name)
{
  const FpTask task = parse_task (arguments[0]);
  FpKernelEvent event = { parse_kind (verb), at, .current = { -1, -1 } };

  if (g_str_has_suffix (verb, "-in-interrupt"))
    event.context = FP_CONTEXT_HARDIRQ;
  switch (event.kind)
    {
    case FP_KERNEL_OTHER:
      event.current = task;
      break;
    case FP_KERNEL_SWITCH:
      event.context_switch.prev = task;
      event.context_switch.leave = fp_leave_from_letters (arguments[1], FP_LINUX_UNKNOWN);
      event.context_switch.next = parse_task (arguments[2]);
      break;
    case FP_KERNEL_WAKING:
    case FP_KERNEL_WAKEUP:
    case FP_KERNEL_WAKEUP_NEW:
      event.wake.target = task;
      event.wake.target_cpu = parse (arguments[1]);
      break;
    case FP_KERNEL_FORK:
      event.fork.parent = task;
      event.fork.child = parse_task (arguments[1]);
      break;
    case FP_KERNEL_EXEC:
      event.exec.tid = task.tid;
      event.exec.old_tid = parse (arguments[1]);
      event.exec.filename = "/bin/other";
      break;
    case FP_KERNEL_EXIT:
      event.exit = task;
      break;
    case FP_KERNEL_LISTING:
      event.listing.task = task;
      event.listing.parent_pid = -1;
      event.listing.is_asleep = TRUE;
      break;
    case FP_KERNEL_SYSCALL_ENTRY:
    case FP_KERNEL_SYSCALL_EXIT:
      event.syscall = name;
      break;
    default:
      event.interrupt.kind = g_str_has_prefix (verb, "irq")       ? FP_INTERRUPT_IRQ
                             : g_str_has_prefix (verb, "hrtimer") ? FP_INTERRUPT_HRTIMER
                             : g_str_has_prefix (verb, "vector")  ? FP_INTERRUPT_VECTOR
                                                                  : FP_INTERRUPT_SOFTIRQ;
      event.interrupt.number = event.interrupt.kind == FP_INTERRUPT_SOFTIRQ ? task.tid : 9;
      event.interrupt.name = name;
    }
  return event;
}

static void
play_event (FpBuilder *builder, FpScheduler *scheduler, char **tokens)
{
  const FpMoment at = { parse (tokens[0]), parse (tokens[1]) };
  const char *verb = tokens[2];
  char nothing[] = "";
  char *const none[] = { nothing, nothing, nothing };
  char *const *arguments = tokens[3] != NULL ? tokens + 3 : none;
  const FpNameId name = fp_builder_intern (builder, arguments[0], -1);

  fp_builder_count_events (builder, 1, at.time, at.time);
  if (g_str_equal (verb, "lose"))
    fp_scheduler_lose (scheduler, at, parse (arguments[0]));
  else if (g_str_equal (verb, "sample") || g_str_equal (verb, "profile"))
    add_sample (builder, fp_scheduler_get_current (scheduler, at.cpu), at.time, verb, name);
  else
    {
      const FpKernelEvent event = parse_event (at, verb, arguments, name);
      fp_scheduler_add_event (scheduler, &event);
    }
}

static FpCapture *
play (const char *script)
{
  FpBuilder *builder = fp_builder_new ("box", NULL);
  FpScheduler *scheduler = fp_scheduler_new (builder);
  g_auto (GStrv) events = g_strsplit (script, "; ", -1);

  for (guint i = 0; events[i] != NULL; i++)
    {
      g_auto (GStrv) tokens = g_strsplit (events[i], " ", -1);
      play_event (builder, scheduler, tokens);
    }
  fp_scheduler_finish (scheduler);
  return fp_builder_finish (builder, NULL);
}

static const FpThread *
find_thread (const FpCapture *capture, gint64 tid)
{
  for (gsize i = capture->threads.len; i-- > 0;)
    if (capture->threads.data[i].tid == tid)
      return &capture->threads.data[i];
  g_assert_not_reached ();
}

static void
append_detail (GString *text, const FpCapture *capture, const FpThread *thread, gsize index)
{
  const FpStateChange change = thread->states.changes.data[index];

  if (change.state == FP_STATE_PREEMPTED)
    g_string_append_printf (text, ":%u", change.detail);
  else if (!fp_state_is_blocked (change.state))
    g_string_append_printf (text, ":%s", fp_capture_get_name (capture, change.detail));
  else
    {
      const FpWakeup *wakeup = &thread->wakeups.data[change.detail];

      g_assert_cmpint (wakeup->time, ==, thread->states.times.data[index + 1]);
      if (wakeup->waker != FP_NONE)
        g_string_append_printf (text, ":%d%s", (int)capture->threads.data[wakeup->waker].tid,
                                wakeup->evidence != FP_WAKER_RECORDED ? "?" : "");
      else if (wakeup->source != FP_NO_NAME)
        g_string_append_printf (text, ":%s", fp_capture_get_name (capture, wakeup->source));
    }
}

static void
assert_states (const FpCapture *capture, gint64 tid, const char *expected)
{
  const FpThread *thread = find_thread (capture, tid);
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < thread->states.times.len; i++)
    {
      g_string_append_printf (text, "%s%d %s", i > 0 ? ", " : "", (int)thread->states.times.data[i],
                              words[thread->states.changes.data[i].state]);
      if (thread->states.changes.data[i].detail != FP_NONE)
        append_detail (text, capture, thread, i);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (FpCapture) capture = play (test->events);
  const FpLane *lane = &find_thread (capture, 1)->inferred;
  g_autoptr (GString) stacks = g_string_new (NULL);

  assert_states (capture, 1, test->states);
  for (gsize i = 0; i < lane->steps.len; i++)
    {
      const FpFrameId frame = capture->stacks.data[lane->steps.data[i].stack].frame;

      g_string_append_printf (
          stacks, "%s%d %s", i > 0 ? ", " : "", (int)lane->times.data[i],
          frame != FP_NONE ? fp_capture_get_name (capture, capture->frames.data[frame].name) : "-");
    }
  if (test->stacks != NULL)
    g_assert_cmpstr (stacks->str, ==, test->stacks);
}

static void
test_ksoftirqd (void)
{
  g_autoptr (FpCapture) capture
      = play ("0 0 switch 0 R 90; 5 0 softirq 3; 7 0 irq eth0; 9 0 irq-exit");

  assert_states (capture, 90, "0 user, 7 interrupted:eth0, 9 user");
}

static void
test_lives_and_cpus (void)
{
  g_autoptr (FpCapture) capture = play ("0 0 switch 0 R 2; 5 0 fork 2 1; 10 0 switch 2 S 1; 12 0 "
                                        "exec 1 1; 20 0 switch 1 Z 0; 30 0 switch 0 R 2");
  const FpTime times[] = { 0, 10, 20, 30 };
  const guint32 threads[] = { 0, 1, FP_NONE, 0 };
  const FpCpu *cpu = &capture->cpus.data[0];

  g_assert_cmpuint (capture->threads.len, ==, 2);
  g_assert_cmpuint (find_thread (capture, 1)->creator, ==, 0);
  g_assert_cmpint (find_thread (capture, 1)->life.from, ==, 5);
  g_assert_cmpint (find_thread (capture, 1)->life.to, ==, 20);
  g_assert_cmpmem (cpu->times.data, cpu->times.len * sizeof *times, times, sizeof times);
  g_assert_cmpmem (cpu->threads.data, cpu->threads.len * sizeof *threads, threads, sizeof threads);
}

/* The values are those of include/linux/sched.h in each release. */
static void
test_prev_state (void)
{
  static const struct
  {
    const char *release;
    gint64 bits;
    FpLeave leave;
  } rows[] = {
    { "3.6.11-1-ARCH", 512, FP_LEAVE_RUNNABLE },
    { "3.14.23", 512, FP_LEAVE_BLOCKED },
    { "3.14.23", 1024, FP_LEAVE_RUNNABLE },
    { "3.14.23", 64, FP_LEAVE_DEAD },
    { "3.14.23", 130, FP_LEAVE_BLOCKED },
    { "4.4.3", 2048, FP_LEAVE_RUNNABLE },
    { "4.4.3", 1026, FP_LEAVE_BLOCKED },
    { "4.4.3", 256, FP_LEAVE_RUNNABLE },
    { "4.9.0", 4096, FP_LEAVE_RUNNABLE },
    { "6.1.0", 256, FP_LEAVE_RUNNABLE },
    { "6.1.0", 128, FP_LEAVE_BLOCKED },
    { "6.1.0", 64, FP_LEAVE_BLOCKED },
    { "6.1.0", 4, FP_LEAVE_BLOCKED },
    { "6.1.0", 32, FP_LEAVE_DEAD },
    { NULL, 64, FP_LEAVE_DEAD_OR_PARKED },
    { "what", 0, FP_LEAVE_RUNNABLE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    g_assert_cmpint (fp_leave_from_bits (rows[i].bits, fp_linux_parse_release (rows[i].release)),
                     ==, rows[i].leave);
}

static void
assert_taken (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_perf_names (void)
{
  static const char *const names[][2] = {
    { "cpu-clock", "cpu_clock" },
    { "cycles:u", "cycles_u" },
    { "cpu_core/cycles,period=9/", "cpu_core_cycles" },
    { "cpu/event=0x3c/", "cpu_2" },
    { "cpu/event=0xc0/", "cpu_3" },
    { "cpu/event=0x3c/", "cpu_2" },
  };
  FpBuilder *builder = fp_builder_new ("", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const guint16 type = fp_perf_add_type (builder, names[i][0], TRUE);

      g_assert_cmpstr (fp_builder_get_capture (builder)->types.data[type].name, ==, names[i][1]);
    }
  fp_builder_free (builder);
  assert_taken (fp_get_syscall_name ("x86_64", 202), "futex");
  assert_taken (fp_get_syscall_name ("aarch64", 98), "futex");
  assert_taken (fp_get_syscall_name ("armv7l", 240), "futex");
  assert_taken (fp_get_syscall_name (NULL, 435), "clone3");
  assert_taken (fp_get_syscall_name (NULL, 202), "syscall_202");
}

/* Events in no order that a kernel would give, as in a damaged trace. */
static void
test_nonsense (void)
{
  static const char *const verbs[]
      = { "switch",   "switch", "switch", "waking",  "wakeup",  "new",     "fork",
          "exec",     "exit",   "dump",   "current", "sys",     "ret",     "raise",
          "complete", "lose",   "irq",    "softirq", "hrtimer", "irq-exit" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 300; round++)
    {
      g_autoptr (GString) script = g_string_new ("0 0 switch 0 R 1");

      for (int i = 0; i < 200; i++)
        {
          const char *verb = verbs[g_rand_int_range (random, 0, G_N_ELEMENTS (verbs))];

          g_string_append_printf (
              script, "; %d %d %s %d ", i / 2, g_rand_int_range (random, 0, 3), verb,
              g_rand_int_range (random, 0, 5) + (g_str_equal (verb, "lose") ? i / 2 : 0));
          if (g_str_equal (verb, "switch"))
            g_string_append_printf (script, "%c ", "RSSXx"[g_rand_int_range (random, 0, 5)]);
          g_string_append_printf (script, "%d", g_rand_int_range (random, 0, 5));
        }

      g_autoptr (FpCapture) capture = play (script->str);
      for (gsize t = 0; t < capture->threads.len; t++)
        {
          const FpThread *thread = &capture->threads.data[t];

          for (gsize i = 0; i < thread->states.times.len; i++)
            {
              const FpStateChange change = thread->states.changes.data[i];

              g_assert_true (i == 0
                             || thread->states.times.data[i - 1] < thread->states.times.data[i]);
              g_assert_cmpint (thread->states.times.data[i], <=, capture->range.to);
              if (fp_state_is_blocked (change.state) && change.detail != FP_NONE)
                g_assert_cmpuint (thread->wakeups.data[change.detail].waker, !=, t);
            }
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/scheduler/", cases[i].name, NULL);
      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/scheduler/ksoftirqd", test_ksoftirqd);
  g_test_add_func ("/scheduler/lives-and-cpus", test_lives_and_cpus);
  g_test_add_func ("/scheduler/prev-state", test_prev_state);
  g_test_add_func ("/scheduler/perf-names", test_perf_names);
  g_test_add_func ("/scheduler/nonsense", test_nonsense);
  return g_test_run ();
}
