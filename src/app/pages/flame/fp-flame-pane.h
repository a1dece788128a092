/* A flame graph with its options, filters and details, for any page that has a query or a path. It
 * works only when its page calls it or the user changes an option, so a hidden one is idle. */
#pragma once

#include "app/pages/fp-export.h"
#include "app/state/fp-view-state.h"
#include "widgets/flame/fp-flame-view.h"

#define FP_TYPE_FLAME_PANE (fp_flame_pane_get_type ())
G_DECLARE_FINAL_TYPE (FpFlamePane, fp_flame_pane, FP, FLAME_PANE, GtkBox)

FpFlamePane *fp_flame_pane_new (FpViewState *state);

/* Each shows its subject grouped as the user has chosen, and compared with `baseline` unless that
 * is NULL. */
void fp_flame_pane_set_tree (FpFlamePane *self, FpSharedTree *tree, FpSharedTree *baseline);
void fp_flame_pane_set_path (FpFlamePane *self, FpCriticalPath *path, FpCriticalPath *baseline);

/* Pass on the calls of these names that the page gets. */
void fp_flame_pane_update (FpFlamePane *self, FpViewChange changes);
void fp_flame_pane_clear (FpFlamePane *self);
void fp_flame_pane_offer (FpFlamePane *self, FpExport *export);

/* For a new recording: groups by process, or not at all, if its threads would be too narrow. */
void fp_flame_pane_suit_threads (FpFlamePane *self, guint n_threads);

/* For its selection and its context menu. */
FpFlameView *fp_flame_pane_get_view (FpFlamePane *self);
gboolean fp_flame_pane_is_inverted (FpFlamePane *self);
