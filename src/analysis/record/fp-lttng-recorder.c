#include "base/fp-memory.h"
#include "load/fp-load.h"
#include "record/fp-tracers.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#define DAEMON_TRIES 600
#define DAEMON_POLL_MICROSECONDS 50000

#define KERNEL_EVENTS                                                                              \
  "sched_switch,sched_waking,sched_wakeup,sched_wakeup_new,sched_process_fork,sched_process_exec," \
  "sched_process_exit,sched_process_free,irq_handler_entry,irq_handler_exit,irq_softirq_entry,"    \
  "irq_softirq_exit,irq_softirq_raise,timer_hrtimer_expire_entry,timer_hrtimer_expire_exit,"       \
  "block_rq_complete,net_dev_queue,net_if_receive_skb,lttng_statedump_*"

#define PRELOADS "liblttng-ust-cyg-profile.so.1:liblttng-ust-dl.so.1:liblttng-ust-fork.so.1"

typedef struct
{
  FpRecorder *recorder;
  char *name;
  char *option;        /* --session=NAME */
  GSubprocess *daemon; /* if it was started for this session */
} Session;

#define LTTNG(session, error, ...)                                                                 \
  fp_run_tool ((session)->recorder,                                                                \
               (const char *[]){ "lttng", "--no-sessiond", __VA_ARGS__, NULL }, NULL, error)

static gboolean
start_daemon (Session *session, GError **error)
{
  const char *const argv[]
      = { "lttng-sessiond", "--quiet",
          session->recorder->request->with_kernel ? NULL : "--no-kernel", NULL };

  if (session->recorder->script != NULL)
    {
      fp_add_to_script (session->recorder, argv, " --daemonize  # unless one is running\n");
      return TRUE;
    }
  if (LTTNG (session, NULL, "list"))
    return TRUE;

  session->daemon = fp_start_tool (argv, G_SUBPROCESS_FLAGS_NONE, error);
  if (session->daemon == NULL)
    return FALSE;
  for (int i = 0; i < DAEMON_TRIES && g_subprocess_get_identifier (session->daemon) != NULL; i++)
    {
      if (LTTNG (session, NULL, "list"))
        return TRUE;
      g_usleep (DAEMON_POLL_MICROSECONDS);
    }
  return LTTNG (session, error, "list");
}

static void
stop_daemon (Session *session)
{
  if (session->daemon == NULL)
    return;
  g_subprocess_send_signal (session->daemon, SIGTERM);
  g_subprocess_wait (session->daemon, NULL, NULL);
  g_clear_object (&session->daemon);
}

static gboolean
enable_kernel (const Session *session, GError **error)
{
  static const char events[] = KERNEL_EVENTS;

  if (LTTNG (session, error, "enable-channel", session->option, "--kernel", "--subbuf-size=4M",
             "--num-subbuf=8", "kernel")
      && LTTNG (session, error, "enable-event", session->option, "--kernel", "--channel=kernel",
                events)
      && LTTNG (session, error, "enable-event", session->option, "--kernel", "--channel=kernel",
                "--syscall", "--all"))
    return TRUE;
  g_prefix_error (
      error, "%s\n",
      _ ("Kernel events need LTTng's kernel modules (lttng-modules-dkms), and root, or the group "
         "“tracing” with a session daemon that runs as root. “--perf --kernel” needs no modules."));
  return FALSE;
}

/* A blocking channel makes the program wait for the disk rather than lose events. */
static gboolean
enable_user_space (const Session *session, GError **error)
{
  g_autofree char *pid = g_strdup_printf ("--vpid=%d", session->recorder->request->pid);

  return LTTNG (session, error, "enable-channel", session->option, "--userspace",
                "--blocking-timeout=inf", "--subbuf-size=2M", "--num-subbuf=8", "user")
         && LTTNG (session, error, "add-context", session->option, "--userspace", "--channel=user",
                   "--type=vpid", "--type=vtid", "--type=procname")
         && LTTNG (session, error, "enable-event", session->option, "--userspace", "--channel=user",
                   "--all")
         && (session->recorder->request->pid == 0
             || LTTNG (session, error, "track", session->option, "--userspace", pid));
}

static gboolean
run_program (FpRecorder *recorder, GError **error)
{
  const char *others = g_getenv ("LD_PRELOAD");
  g_autofree char *preload
      = g_strconcat ("LD_PRELOAD=" PRELOADS, others != NULL ? ":" : NULL, others, NULL);
  const char *const settings[]
      = { "LTTNG_UST_ALLOW_BLOCKING=1", "LTTNG_UST_REGISTER_TIMEOUT=60000", preload, NULL };
  gboolean succeeded;

  if (!fp_run_in_foreground (recorder, settings, (const char *const *)recorder->request->program,
                             &succeeded, error))
    return FALSE;
  if (!succeeded)
    fp_recorder_warn (recorder, _ ("The program failed. What it did until then is recorded."));
  return TRUE;
}

static gboolean
trace (const Session *session, GError **error)
{
  FpRecorder *recorder = session->recorder;
  const FpRecordRequest *request = recorder->request;

  if ((request->with_kernel && !enable_kernel (session, error))
      || !enable_user_space (session, error) || !LTTNG (session, error, "start", session->name))
    return FALSE;
  if (request->program != NULL)
    return run_program (recorder, error);
  fp_wait_for_duration (recorder);
  return TRUE;
}

static gboolean
run_session (const Session *session, GError **error)
{
  g_autofree char *output
      = g_strconcat ("--output=", session->recorder->request->folder, "/trace", NULL);

  if (!LTTNG (session, error, "create", session->name, output))
    return FALSE;

  const gboolean has_traced = trace (session, error);
  return LTTNG (session, has_traced ? error : NULL, "destroy", session->name) && has_traced;
}

/* Of a trace too large for memory, a range still has the binaries of the whole. */
static FpRecording *
load_what_fits (const FpRecorder *recorder, GError **error)
{
  FpLoadOptions options = { .paths = (const char *[]){ recorder->request->folder, NULL } };
  g_autoptr (GError) failure = NULL;
  FpRecording *recording = fp_load (&options, NULL, recorder->cancellable, &failure);

  if (g_error_matches (failure, FP_MEMORY_ERROR, FP_MEMORY_ERROR_TOO_LARGE))
    {
      options.read.to = (FpLoadBound){ FP_BOUND_FROM_START, 1 };
      return fp_load (&options, NULL, recorder->cancellable, error);
    }
  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return recording;
}

static gboolean
list_binaries (FpRecorder *recorder, GPtrArray *binaries, GError **error)
{
  g_autoptr (FpRecording) recording = load_what_fits (recorder, error);

  if (recording == NULL)
    {
      if (!g_cancellable_is_cancelled (recorder->cancellable))
        g_prefix_error (error, "%s\n",
                        _ ("Nothing usable was recorded. LTTng needs a dynamically linked program "
                           "and liblttng-ust1; --perf records any program."));
      return FALSE;
    }
  for (guint i = 0; i < recording->warnings->len; i++)
    fp_recorder_warn (recorder, recording->warnings->pdata[i]);
  if (!recording->has_calls)
    fp_recorder_warn (recorder, _ ("No function calls were recorded. Build the program with "
                                   "-finstrument-functions, or record it as it is with --perf."));

  for (gsize host = 0; host < recording->hosts.len; host++)
    {
      const FpCapture *capture = recording->hosts.data[host].capture;

      for (gsize i = 0; i < capture->binaries.len; i++)
        g_ptr_array_add (binaries, g_strdup (capture->binaries.data[i].path));
    }
  return TRUE;
}

gboolean
fp_record_with_lttng (FpRecorder *recorder, GPtrArray *binaries, GError **error)
{
  g_autofree char *name = g_strdup_printf ("flamepath-%d", (int)getpid ());
  g_autofree char *option = g_strconcat ("--session=", name, NULL);
  Session session = { recorder, name, option };
  const gboolean has_recorded = fp_require_tool (recorder, "lttng", "lttng-tools", error)
                                && start_daemon (&session, error) && run_session (&session, error);

  stop_daemon (&session);
  return has_recorded && (recorder->script != NULL || list_binaries (recorder, binaries, error));
}
