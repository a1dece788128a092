/* perf's samples as raw events. Their stacks are left out. */
#pragma once

#include "readers/fp-event-source.h"

FpEventSource *
fp_perf_script_events_open (const FpEventScope *scope, const char *const *paths, GError **error);
