/* The set of a recording's event types, real and derived, each flattened to a metric. Immutable and
 * reference-counted; an edit makes a new one, which costs nothing that grows with the trace. */
#pragma once

#include "eventtypes/fp-definitions.h"
#include "eventtypes/fp-formula.h"
#include "eventtypes/fp-metric.h"

#define FP_MAX_DERIVED_TYPES 1000

/* Where two have one name, the earlier origin wins. */
typedef enum
{
  FP_ORIGIN_REAL,
  FP_ORIGIN_OPTION, /* the command line */
  FP_ORIGIN_PROFILE,
  FP_ORIGIN_USER,
  FP_ORIGIN_KNOWN,
} FpTypeOrigin;

typedef enum
{
  FP_STATUS_AVAILABLE,
  FP_STATUS_UNAVAILABLE, /* sound, but not in this recording */
  FP_STATUS_SHADOWED,    /* another type has its name */
  FP_STATUS_MISTAKEN,
} FpTypeStatus;

typedef struct
{
  char *name;
  char *long_name;
  char *formula; /* as written; NULL for a real type */
  FpTypeOrigin origin;
  gboolean is_offered; /* FALSE for a known type that only repeats another */
  FpTypeStatus status;

  /* If it is available. The two forms are NULL for a real type. */
  FpMetric *metric;
  char *normalized;
  char *expanded;

  /* Otherwise. */
  char *problem;
  FpTextSpan mistake;

  /* The names that count as zero, here or in a type that it uses. */
  GPtrArray *absent;
} FpEventType;

typedef struct FpEventTypes FpEventTypes;

/* `saved` and `options` are lists of definitions, or NULL. */
FpEventTypes *
fp_event_types_new (const FpRecording *recording, const GPtrArray *saved, const GPtrArray *options);
FpEventTypes *fp_event_types_ref (FpEventTypes *types);
void fp_event_types_unref (FpEventTypes *types);

/* In order of origin, so a real type's index is the one that it has in the recording. */
guint fp_event_types_get_count (const FpEventTypes *types);
const FpEventType *fp_event_types_get (const FpEventTypes *types, guint index);

/* The type that the name means in a formula, or NULL. */
const FpEventType *fp_event_types_find (const FpEventTypes *types, const char *name);

/* The FpMetric of each type that is available and offered, ratios included. */
GPtrArray *fp_event_types_list_metrics (const FpEventTypes *types);

/* Fails unless it is available, with a message that names it and the place of a mistake. */
gboolean fp_event_type_check (const FpEventType *type, GError **error);

/* A sentence about the names that count as zero, or NULL. */
char *fp_event_type_describe_absent (const FpEventType *type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpEventTypes, fp_event_types_unref)
