/* One way to look at the selected function, below the table. A tab's work runs on the worker, and
 * only while it is on screen. */
#pragma once

#include "app/state/fp-view-state.h"
#include "calltree/fp-profile.h"

#include <adwaita.h>

/* Immutable and reference-counted. */
typedef struct
{
  FpProfile *profile;
  FpFunctionId function; /* which has a row in the profile */
  FpMetric *metric;
  GArray *threads;
  FpTreeQuery query; /* the profile's */
  gboolean shortens_templates;
} FpChoice;

FpChoice *fp_choice_new (FpViewState *state, FpProfile *profile, gboolean shortens_templates);
FpChoice *fp_choice_ref (FpChoice *choice);
void fp_choice_unref (FpChoice *choice);
FpRecording *fp_choice_get_recording (const FpChoice *choice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpChoice, fp_choice_unref)

#define FP_TYPE_FUNCTION_TAB (fp_function_tab_get_type ())
G_DECLARE_DERIVABLE_TYPE (FpFunctionTab, fp_function_tab, FP, FUNCTION_TAB, AdwBin)

struct _FpFunctionTabClass
{
  AdwBinClass parent_class;

  /* With NULL, which comes even while it is hidden: cancel jobs and let go of the recording. */
  void (*show) (FpFunctionTab *self, FpChoice *choice);
};

/* `choice` may be NULL. */
void fp_function_tab_set_choice (FpFunctionTab *self, FpChoice *choice);
FpChoice *fp_function_tab_get_choice (FpFunctionTab *self);

/* For subclasses: their widgets, and a message to show in their place, or NULL. */
void fp_function_tab_set_content (FpFunctionTab *self, GtkWidget *content);
void fp_function_tab_set_message (FpFunctionTab *self, const char *message);

/* Two equal halves with a line between them. */
GtkWidget *fp_function_tab_make_halves (GtkWidget *start, GtkWidget *end);

FpFunctionTab *fp_neighbors_tab_new (FpViewState *state);
FpFunctionTab *fp_graphs_tab_new (FpViewState *state);
FpFunctionTab *fp_durations_tab_new (FpViewState *state);
FpFunctionTab *fp_source_tab_new (FpViewState *state);
