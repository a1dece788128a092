/* What a format implements to offer its raw events. Its reader notes the paths with
 * fp_builder_add_origin(), and its FpInputFormat has `open_events`. */
#pragma once

#include "readers/fp-events.h"

/* A query as one host sees it: its own clock, and indices into its capture's threads. */
typedef struct
{
  const FpCapture *capture;
  FpRange range;
  const guint8 *is_chosen; /* for each thread, or NULL for every event */
  gboolean had_problems;   /* the load warned, perhaps of the damage that a source meets again */
  FpProgress *progress;
  GCancellable *cancellable;
} FpEventScope;

typedef struct FpEventSource FpEventSource;

struct FpEventSource
{
  /* The next event in the scope, in the scope's terms, or NULL at the end or once cancelled.
   * An end that comes earlier than it did for the load sets `error`. */
  FpRawEvent *(*next) (FpEventSource *source, GError **error);
  void (*free) (FpEventSource *source);
};

/* `scope` outlives the source. */
typedef FpEventSource *(*FpEventSourceOpen) (const FpEventScope *scope,
                                             const char *const *paths,
                                             GError **error);

/* Besides strings, int64, uint64, double, "av" and "a{sv}", a field's value can be "(vs)", a number
 * with its label, or this. */
#define FP_RAW_HEXADECIMAL "(t)"
