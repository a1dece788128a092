/* Raw events with all their fields. A recording keeps none: each query reads the trace again, and
 * so blocks. The window runs it on a worker. */
#pragma once

#include "base/fp-json-writer.h"
#include "base/fp-progress.h"
#include "model/fp-recording.h"

typedef struct
{
  /* A kernel event belongs to the thread on its CPU and to the threads that it names. With no
   * threads, every event matches. */
  const FpThreadId *threads;
  gsize n_threads;
  FpRange range;    /* on the reference clock, or FP_RANGE_ALL */
  const char *text; /* to be found in the name or the formatted fields, in any case; or NULL */
} FpEventQuery;

typedef struct
{
  FpTime time; /* on the reference clock */
  guint32 host;
  FpThreadId thread; /* the one that was running, or FP_NONE */
  guint32 cpu;       /* or FP_NONE */
  char *name;        /* sanitised */
  GVariant *fields;  /* "a{sv}": the payload's in order, then the contexts as "context.NAME" */
} FpRawEvent;

FpRawEvent *fp_raw_event_copy (const FpRawEvent *event);
void fp_raw_event_free (FpRawEvent *event);

/* One sanitised line: `fd=3, buf=0x7ffc10, comm="worker"`. */
char *fp_raw_event_format_fields (const FpRawEvent *event);

/* Adds the fields as an object. */
void fp_raw_event_write_fields (const FpRawEvent *event, FpJsonWriter *writer, const char *key);

/* Whether any of the recording's inputs has raw events. */
gboolean fp_events_are_available (const FpRecording *recording);

/* `event` lasts only for the call. Return FALSE to stop, which is no error. */
typedef gboolean (*FpRawEventFunc) (const FpRawEvent *event, gpointer user_data);

/* In order of time, across hosts too. */
gboolean fp_events_foreach (const FpRecording *recording,
                            const FpEventQuery *query,
                            FpRawEventFunc func,
                            gpointer user_data,
                            FpProgress *progress,
                            GCancellable *cancellable,
                            GError **error);

/* The first `limit` matches, as an array of FpRawEvent that owns them. `has_more` may be NULL. */
GPtrArray *fp_events_list (const FpRecording *recording,
                           const FpEventQuery *query,
                           guint limit,
                           gboolean *has_more,
                           FpProgress *progress,
                           GCancellable *cancellable,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpRawEvent, fp_raw_event_free)
