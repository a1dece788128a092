/* More tables as CSV, in the manner of fp-csv.h. */
#pragma once

#include "calltree/fp-profile-changes.h"
#include "critpath/fp-path-summary.h"

gboolean fp_export_changes_csv (GOutputStream *stream,
                                const FpProfileChanges *changes,
                                GCancellable *cancellable,
                                GError **error);
gboolean fp_export_contributors_csv (GOutputStream *stream,
                                     const FpPathSummary *summary,
                                     GCancellable *cancellable,
                                     GError **error);
