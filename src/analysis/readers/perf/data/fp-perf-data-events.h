/* The samples and switches of a perf.data as raw events. Their stacks are left out. */
#pragma once

#include "readers/fp-event-source.h"

FpEventSource *
fp_perf_data_events_open (const FpEventScope *scope, const char *const *paths, GError **error);
