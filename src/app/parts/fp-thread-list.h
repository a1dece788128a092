/* The sidebar: what is open, and a tick for each host, process and thread. */
#pragma once

#include "app/state/fp-view-state.h"

#include <adwaita.h>

#define FP_TYPE_THREAD_LIST (fp_thread_list_get_type ())
G_DECLARE_FINAL_TYPE (FpThreadList, fp_thread_list, FP, THREAD_LIST, GtkBox)

void fp_thread_list_attach (FpThreadList *self, FpViewState *state);
void fp_thread_list_set_title (FpThreadList *self, const char *title);
