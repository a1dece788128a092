/* A critical path's summary: the largest contributors, the notes and the three sets.
 *
 * Signals:
 *   activated (const FpPortion *, const FpContributor *)  the second is NULL for other rows
 */
#pragma once

#include "critpath/fp-path-summary.h"

#include <adwaita.h>

#define FP_TYPE_PATH_PANEL (fp_path_panel_get_type ())
G_DECLARE_FINAL_TYPE (FpPathPanel, fp_path_panel, FP, PATH_PANEL, AdwBin)

/* It copies what it shows. NULL empties it. */
void fp_path_panel_show (FpPathPanel *self, const FpPathSummary *summary);
