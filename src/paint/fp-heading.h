/* The line above a picture, which tells someone who has only the picture what it shows. */
#pragma once

#include "critpath/fp-critical-path.h"
#include "eventtypes/fp-event-types.h"

typedef struct
{
  const char *name;
  const FpRecording *recording;
  FpRange range;              /* not mentioned if it covers the recording */
  const FpCriticalPath *path; /* this and the rest may be NULL */
  const FpMetric *metric;
  const char *baseline; /* "Baseline: …" */
} FpHeading;

char *fp_heading_format (const FpHeading *heading);

/* `name` is NULL for a baseline in the recording that is shown: a range, or else its first column.
 */
char *fp_heading_describe_baseline (const char *name, const FpRecording *recording, FpRange range);

/* The last part of a path, even of ".". */
char *fp_heading_name_file (const char *path);
