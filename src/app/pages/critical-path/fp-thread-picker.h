/* A button that chooses the view state's path thread from a searchable list. */
#pragma once

#include "app/state/fp-view-state.h"

#include <adwaita.h>

#define FP_TYPE_THREAD_PICKER (fp_thread_picker_get_type ())
G_DECLARE_FINAL_TYPE (FpThreadPicker, fp_thread_picker, FP, THREAD_PICKER, AdwBin)

void fp_thread_picker_attach (FpThreadPicker *self, FpViewState *state);
