#include "config.h"

#include "readers/ctf/fp-ctf-user.h"

#include "base/fp-index.h"
#include "base/fp-text.h"
#include "model/fp-roles.h"
#include "readers/ctf/fp-ctf-counters.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct
{
  char bytes[FP_CTF_COMM_SIZE];
} Comm;

#define N_RECENT_THREADS 64

typedef struct
{
  gint64 pid;
  gint64 tid;
  guint32 thread;
} RecentThread;

struct FpCtfUser
{
  FpBuilder *builder;
  FpCtfThreads *threads;
  FpIndex name_by_class;
  FP_COLUMN (Comm) comms; /* the last procname of each thread */
  FpCtfCounters counters;
  RecentThread recent[N_RECENT_THREADS]; /* by tid; an unused one has pid 0 */
  gboolean has_library_events;
  gboolean has_calls_without_clock;
  guint64 n_calls_without_thread;
  guint n_dumps_without_process;
};

FpCtfUser *
fp_ctf_user_new (FpBuilder *builder, FpCtfThreads *threads)
{
  FpCtfUser *self = g_new0 (FpCtfUser, 1);

  self->builder = builder;
  self->threads = threads;
  return self;
}

static inline gint64
get_pid (const FpCtfEvent *event)
{
  return fp_ctf_event_get_integer (event, FP_CTF_SLOT_PID, event->stream->pid);
}

static guint32
get_process (FpCtfUser *self, const FpCtfEvent *event)
{
  const gint64 tid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_TID, -1);

  if (self->threads == NULL || tid < 0)
    return fp_builder_get_process (self->builder, get_pid (event), event->time);

  const guint32 thread = fp_ctf_threads_resolve (self->threads, event, get_pid (event), tid);
  return fp_builder_get_capture (self->builder)->threads.data[thread].process;
}

static void
name_process (FpCtfUser *self, const FpCtfEvent *event, const char *name)
{
  if (get_pid (event) >= 0)
    fp_builder_name_process (self->builder, get_process (self, event),
                             fp_builder_intern (self->builder, name, -1));
}

static void
meet_thread (FpCtfUser *self, const FpCtfEvent *event, guint32 thread)
{
  while (self->comms.len <= thread)
    FP_COLUMN_APPEND (self->comms, (Comm){ 0 });
  if (event->stream->process_name != NULL
      && fp_ctf_event_get_comm (event, FP_CTF_SLOT_PROCNAME) == NULL)
    name_process (self, event, event->stream->process_name);
}

/* With no kernel trace to tell of births, a pid and a tid always mean the same thread. */
static inline guint32
get_thread_by_ids (FpCtfUser *self, gint64 pid, gint64 tid, FpTime time)
{
  RecentThread *recent = &self->recent[(guint64)tid % N_RECENT_THREADS];

  if (G_UNLIKELY (recent->tid != tid || recent->pid != pid || pid <= 0))
    *recent = (RecentThread){ pid, tid, fp_builder_get_thread (self->builder, pid, tid, time) };
  return recent->thread;
}

/* FP_NONE if the event does not say. */
static guint32
get_thread (FpCtfUser *self, const FpCtfEvent *event)
{
  const gint64 tid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_TID, -1);

  if (G_UNLIKELY (tid < 0))
    return FP_NONE;

  const guint32 thread = self->threads != NULL
                             ? fp_ctf_threads_resolve (self->threads, event, get_pid (event), tid)
                             : get_thread_by_ids (self, get_pid (event), tid, event->time);
  const char *comm = fp_ctf_event_get_comm (event, FP_CTF_SLOT_PROCNAME);
  if (G_UNLIKELY (thread >= self->comms.len))
    meet_thread (self, event, thread);
  if (comm != NULL && G_UNLIKELY (memcmp (comm, &self->comms.data[thread], sizeof (Comm)) != 0))
    {
      memcpy (&self->comms.data[thread], comm, sizeof (Comm));
      fp_builder_name_thread (
          self->builder, thread,
          fp_builder_intern (self->builder, comm, (gssize)strnlen (comm, sizeof (Comm))));
    }
  return thread;
}

static inline void
add_call_event (FpCtfUser *self, const FpCtfEvent *event, gboolean is_entry)
{
  const guint32 thread = get_thread (self, event);
  const FpCallEvent call = {
    .time = event->time,
    .address = fp_ctf_event_get_integer (event, FP_CTF_SLOT_ADDRESS, 0),
    .call_site = fp_ctf_event_get_integer (event, FP_CTF_SLOT_CALL_SITE, 0),
    .counters = fp_ctf_event_has_counters (event)
                    ? fp_ctf_counters_read (&self->counters, self->builder, event)
                    : NULL,
  };

  self->has_calls_without_clock |= !event->stream->has_clock;
  if (G_UNLIKELY (thread == FP_NONE))
    self->n_calls_without_thread += is_entry;
  else if (is_entry)
    fp_builder_enter (self->builder, thread, &call);
  else
    fp_builder_exit (self->builder, thread, &call);
}

void
fp_ctf_user_add_calls (FpCtfUser *user,
                       const FpCtfEvent *event,
                       const FpBareCall *calls,
                       guint n_calls)
{
  const guint32 thread = get_thread (user, event);

  if (thread != FP_NONE)
    fp_builder_add_calls (user->builder, thread, calls, n_calls, event->time);
  else
    for (guint i = 0; i < n_calls; i++)
      user->n_calls_without_thread += calls[i].is_entry;
}

static void
add_mapping (FpCtfUser *self, const FpCtfEvent *event, guint32 process, guint64 base)
{
  const FpMapping mapping = {
    .path = fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME),
    .base = base,
    .size = fp_ctf_event_get_integer (event, FP_CTF_SLOT_SIZE, 0),
    .is_pic = fp_ctf_event_get_integer (event, FP_CTF_SLOT_IS_PIC, TRUE) != 0,
  };

  if (mapping.size > 0)
    fp_builder_map (self->builder, process, &mapping, event->time);
  if (g_str_has_suffix (event->event_class->name, ":bin_info") && fp_path_is_program (mapping.path))
    fp_builder_set_executable (self->builder, process, mapping.path);
}

static void
add_build_id (FpCtfUser *self, const FpCtfEvent *event, guint32 process, guint64 base)
{
  gsize length;
  const gint64 *values = fp_ctf_event_get_integers (event, FP_CTF_SLOT_BUILD_ID, &length);
  g_autofree guint8 *bytes = g_malloc (length);

  for (gsize i = 0; i < length; i++)
    bytes[i] = values[i];
  if (length > 0)
    fp_builder_set_build_id (self->builder, process, base, bytes, length);
}

static void
add_mapping_event (FpCtfUser *self, const FpCtfEvent *event)
{
  const guint32 process = get_process (self, event);
  const guint64 base = fp_ctf_event_get_integer (event, FP_CTF_SLOT_ADDRESS, 0);

  switch (event->event_class->kind)
    {
    case FP_CTF_DUMP_BEGIN:
      self->n_dumps_without_process += get_pid (event) < 0;
      fp_builder_begin_mapping_dump (self->builder, process, event->time);
      break;
    case FP_CTF_DUMP_END:
      fp_builder_end_mapping_dump (self->builder, process, event->time);
      break;
    case FP_CTF_LIBRARY_LOAD:
      self->has_library_events = TRUE;
      G_GNUC_FALLTHROUGH;
    case FP_CTF_MAP:
      add_mapping (self, event, process, base);
      break;
    case FP_CTF_DLCLOSE:
      /* It precedes the library's destructors, and may only drop a reference. */
      if (self->has_library_events)
        break;
      G_GNUC_FALLTHROUGH;
    case FP_CTF_LIBRARY_UNLOAD:
      fp_builder_unmap (self->builder, process, base, event->time);
      break;
    case FP_CTF_BUILD_ID:
      add_build_id (self, event, process, base);
      break;
    case FP_CTF_DEBUG_LINK:
      fp_builder_set_debug_link (self->builder, process, base,
                                 fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME));
      break;
    default:
      g_assert_not_reached ();
    }
}

static void
add_instant (FpCtfUser *self, const FpCtfEvent *event)
{
  guint32 thread = get_thread (self, event);

  if (thread == FP_NONE && self->threads != NULL)
    thread = fp_ctf_threads_get_current (self->threads, event->cpu);
  if (thread == FP_NONE)
    return;

  FpNameId name = fp_index_lookup (&self->name_by_class, (guintptr)event->event_class, 0);
  if (name == FP_NONE)
    {
      name = fp_builder_intern (self->builder, event->event_class->name, -1);
      fp_index_insert (&self->name_by_class, (guintptr)event->event_class, 0, name);
    }

  fp_builder_add_instant (self->builder, thread, event->time, name);
}

void
fp_ctf_user_add_event (FpCtfUser *user, const FpCtfEvent *event)
{
  const FpCtfKind kind = event->event_class->kind;

  if (G_LIKELY (kind == FP_CTF_CALL_ENTRY || kind == FP_CTF_CALL_EXIT))
    add_call_event (user, event, kind == FP_CTF_CALL_ENTRY);
  else if (kind == FP_CTF_PROCESS_NAME)
    name_process (user, event, fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME));
  else if (kind >= FP_CTF_DUMP_BEGIN && kind <= FP_CTF_DEBUG_LINK)
    add_mapping_event (user, event);
  else if (kind == FP_CTF_TRACER)
    get_thread (user, event);
  else
    add_instant (user, event);
}

void
fp_ctf_user_finish (FpCtfUser *user)
{
  if (user->n_calls_without_thread > 0)
    {
      g_autofree char *count = fp_format_count ((gint64)user->n_calls_without_thread);
      fp_builder_warn (user->builder,
                       ngettext ("%s call is left out because it has no thread id. Record again "
                                 "after “lttng add-context -u -t vpid -t vtid -t procname”.",
                                 "%s calls are left out because they have no thread id. Record "
                                 "again after “lttng add-context -u -t vpid -t vtid -t procname”.",
                                 user->n_calls_without_thread),
                       count);
    }
  if (user->n_dumps_without_process > 1)
    fp_builder_warn (user->builder,
                     _ ("Events have no process id, so one program’s functions may get another’s "
                        "names. Record again after “lttng add-context -u -t vpid”."));
  if (user->has_calls_without_clock)
    fp_builder_warn (user->builder, _ ("The trace has no clock, so its calls have no duration."));
  FP_COLUMN_CLEAR (user->comms);
  fp_index_clear (&user->name_by_class);
  g_free (user);
}
