#include "readers/ctf/fp-ctf-threads.h"

#include "base/fp-index.h"

#include <string.h>

typedef struct
{
  gint64 vtid; /* 0 until known */
  gint64 pid_ns;
  gint64 level;
  gboolean has_events;
} Identity;

struct FpCtfThreads
{
  FpBuilder *builder;
  FpScheduler *scheduler;
  const FpCapture *capture;
  FP_COLUMN (Identity) identities;
  FpIndex contained; /* (vtid, namespace or 0) -> the latest thread whose tid is another */
};

FpCtfThreads *
fp_ctf_threads_new (FpBuilder *builder, FpScheduler *scheduler)
{
  FpCtfThreads *self = g_new (FpCtfThreads, 1);

  *self = (FpCtfThreads){ builder, scheduler, fp_builder_get_capture (builder) };
  return self;
}

void
fp_ctf_threads_free (FpCtfThreads *threads)
{
  FP_COLUMN_CLEAR (threads->identities);
  fp_index_clear (&threads->contained);
  g_free (threads);
}

static inline Identity *
get_identity (FpCtfThreads *self, guint32 thread)
{
  while (G_UNLIKELY (self->identities.len <= thread))
    FP_COLUMN_APPEND (self->identities, (Identity){ 0 });
  return &self->identities.data[thread];
}

void
fp_ctf_threads_add_vtid (
    FpCtfThreads *threads, guint32 thread, gint64 vtid, gint64 pid_ns, gint64 level)
{
  if (thread == FP_NONE || vtid <= 0 || level < get_identity (threads, thread)->level)
    return;

  Identity *identity = get_identity (threads, thread);
  *identity = (Identity){ vtid, pid_ns, level, identity->has_events };
  fp_builder_set_vtid (threads->builder, thread, vtid);
  if (vtid != threads->capture->threads.data[thread].tid)
    {
      fp_index_insert (&threads->contained, vtid, pid_ns, thread);
      fp_index_insert (&threads->contained, vtid, 0, thread);
    }
}

/* Whether nothing that the kernel said speaks against it. */
static gboolean
may_be (FpCtfThreads *self, guint32 thread, gint64 vtid, gint64 pid_ns)
{
  if (thread == FP_NONE)
    return FALSE;

  const Identity *identity = get_identity (self, thread);
  return (identity->vtid == 0 || identity->vtid == vtid)
         && (identity->pid_ns == 0 || pid_ns == 0 || identity->pid_ns == pid_ns);
}

static gboolean
has_name (const FpCtfThreads *self, guint32 thread, const FpCtfEvent *event)
{
  const char *comm = fp_ctf_event_get_comm (event, FP_CTF_SLOT_PROCNAME);
  const char *name = fp_capture_get_name (self->capture, self->capture->threads.data[thread].name);

  return comm == NULL || strncmp (comm, name, FP_CTF_COMM_SIZE) == 0;
}

/* The event's CPU is not proof: a thread can move between choosing a buffer and writing to it. */
static guint32
find_thread (
    FpCtfThreads *self, const FpCtfEvent *event, guint32 current, gint64 vtid, gint64 pid_ns)
{
  guint32 namesake = fp_scheduler_find_thread (self->scheduler, vtid);
  guint32 contained = fp_index_lookup (&self->contained, vtid, pid_ns);

  if (contained == FP_NONE)
    contained = fp_index_lookup (&self->contained, vtid, 0);
  if (!may_be (self, namesake, vtid, pid_ns))
    namesake = FP_NONE;
  if (!may_be (self, contained, vtid, pid_ns))
    contained = FP_NONE;

  if (may_be (self, current, vtid, pid_ns)
      && (current == namesake || get_identity (self, current)->vtid == vtid))
    return current;
  if (fp_scheduler_is_on_cpu (self->scheduler, contained))
    return contained;
  if (fp_scheduler_is_on_cpu (self->scheduler, namesake))
    return namesake;
  if (may_be (self, current, vtid, pid_ns) && has_name (self, current, event)
      && (namesake == FP_NONE || !get_identity (self, namesake)->has_events))
    return current;
  return contained != FP_NONE && (namesake == FP_NONE || !get_identity (self, namesake)->has_events)
             ? contained
             : namesake;
}

/* The kernel's pid of the process that calls itself `vpid`, or -1. */
static gint64
find_pid (const FpCtfThreads *self, guint32 thread, gint64 vpid, gint64 vtid, gint64 pid_ns)
{
  const gint64 tid = self->capture->threads.data[thread].tid;

  if (tid == vtid)
    return vpid;

  const guint32 leader = vpid == vtid ? thread : fp_index_lookup (&self->contained, vpid, pid_ns);
  return leader != FP_NONE ? self->capture->threads.data[leader].tid : -1;
}

static G_GNUC_NO_INLINE guint32
resolve_slowly (
    FpCtfThreads *self, const FpCtfEvent *event, guint32 current, gint64 vpid, gint64 vtid)
{
  const gint64 pid_ns = fp_ctf_event_get_integer (event, FP_CTF_SLOT_PID_NS, 0);
  const guint32 thread = find_thread (self, event, current, vtid, pid_ns);

  if (thread == FP_NONE)
    return fp_builder_get_thread (self->builder, vpid, vtid, event->time);

  Identity *identity = get_identity (self, thread);
  if (!identity->has_events)
    {
      const FpTask task = { self->capture->threads.data[thread].tid,
                            find_pid (self, thread, vpid, vtid, pid_ns) };

      identity->has_events = TRUE;
      if (identity->vtid == 0)
        fp_ctf_threads_add_vtid (self, thread, vtid, pid_ns, 0);
      fp_scheduler_get_thread (self->scheduler, &task, event->time);
    }
  return thread;
}

guint32
fp_ctf_threads_resolve (FpCtfThreads *threads, const FpCtfEvent *event, gint64 vpid, gint64 vtid)
{
  const guint32 current = fp_scheduler_get_current (threads->scheduler, event->cpu);

  if (G_LIKELY (current < threads->identities.len && threads->identities.data[current].has_events
                && threads->identities.data[current].vtid == vtid))
    return current;
  return resolve_slowly (threads, event, current, vpid, vtid);
}

FpScheduler *
fp_ctf_threads_get_scheduler (const FpCtfThreads *threads)
{
  return threads->scheduler;
}

guint32
fp_ctf_threads_get_current (const FpCtfThreads *threads, guint32 cpu)
{
  return fp_scheduler_get_current (threads->scheduler, cpu);
}
