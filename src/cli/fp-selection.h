/* What a command works on: a recording, with a choice of its range, its threads and an event type.
 */
#pragma once

#include "cli/reports/fp-destination.h"
#include "critpath/fp-critical-path.h"
#include "eventtypes/fp-event-types.h"
#include "readers/fp-read-options.h"
#include "sync/fp-synchronize.h"

/* What was asked for. A list or a text is NULL if it was not given. */
typedef struct
{
  GStrv paths;
  GStrv sysroots;
  GStrv symbol_files;
  FpReadOptions read;
  FpSyncOptions sync;

  GStrv thread_patterns;
  char *from;
  char *to;
  char *metric_name;
  GPtrArray *definitions; /* those of --define; never NULL */
} FpSelectionOptions;

typedef struct
{
  FpRecording *recording;
  GArray *threads; /* of FpThreadId; NULL for all */
  FpRange range;   /* FP_TIME_MIN or FP_TIME_MAX for an end that was not given */
  FpMetric *metric;
  FpEventTypes *types; /* after fp_selection_load_types() */
} FpSelection;

/* Also prints the recording's warnings. Fails if `output` would replace one of its files. */
gboolean fp_selection_load (FpSelection *selection,
                            const FpSelectionOptions *options,
                            const FpDestination *output,
                            GError **error);
void fp_selection_clear (FpSelection *selection);

/* The rest of fp_selection_load(), for a `recording` that is already there. */
gboolean
fp_selection_choose (FpSelection *selection, const FpSelectionOptions *options, GError **error);

/* Reads the user's saved types, once. Fails for a mistake in a --define. */
gboolean
fp_selection_load_types (FpSelection *selection, const FpSelectionOptions *options, GError **error);

/* The real or derived type of that name. Also warns of the names in it that count as zero. */
FpMetric *fp_selection_find_metric (FpSelection *selection,
                                    const FpSelectionOptions *options,
                                    const char *name,
                                    GError **error);

/* The chosen threads and range. */
FpTreeQuery fp_selection_get_query (const FpSelection *selection);

/* The path of the one thread that matches, over the chosen range. */
FpCriticalPath *
fp_selection_find_path (const FpSelection *selection, const char *pattern, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpSelection, fp_selection_clear)
