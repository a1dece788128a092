/* What a page has to export. The page sets what it shows, with references of its own, and the
 * formats follow from that. Once filled, it belongs to a worker. */
#pragma once

#include "calltree/fp-function-table.h"
#include "calltree/fp-profile-changes.h"
#include "critpath/fp-critical-path.h"
#include "critpath/fp-path-summary.h"
#include "paint/clocks/fp-clock-picture.h"
#include "paint/flame/fp-flame-picture.h"
#include "paint/timeline/fp-time-graph-picture.h"

typedef enum
{
  FP_EXPORT_SVG = FP_PICTURE_SVG,
  FP_EXPORT_PNG = FP_PICTURE_PNG,
  FP_EXPORT_PDF = FP_PICTURE_PDF,
  FP_EXPORT_CSV,
  FP_EXPORT_FOLDED,
  FP_EXPORT_CALLGRIND,
  FP_EXPORT_CHROME,
} FpExportFormat;

typedef struct
{
  FpExportFormat format;
  char *title;
  char *heading; /* of a picture */
  FpMetric *metric;

  /* A picture: the first of the clocks, the time graph and the flame graph that is there. */
  FpRecording *clocks;
  FpClockPicture clock_picture;
  FpTimeModel *time_model;
  FpTimePicture time_picture;
  FpFlameLayout *layout;
  FpFlamePicture flame_picture;
  char *search;
  gboolean search_is_regex;

  /* A table: one of these. */
  FpTableSpec *functions;
  FpProfileChanges *changes;
  FpPathSummary *path_summary;

  FpCallTree *tree; /* as stacks */

  /* A timeline, if there is a recording. */
  FpRecording *recording;
  FpRange range;
  GArray *threads;      /* NULL for just those of the path */
  FpCriticalPath *path; /* or NULL */
  gboolean draws_path;  /* whether the picture shows it */
} FpExport;

void fp_export_free (FpExport *export);
gboolean fp_export_offers (const FpExport *export, FpExportFormat format);

/* An FpWriteFunc. */
gboolean
fp_export_write (GOutputStream *stream, gpointer export, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpExport, fp_export_free)
