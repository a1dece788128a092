/* ftrace's lines as raw events. */
#pragma once

#include "readers/fp-event-source.h"

FpEventSource *
fp_ftrace_events_open (const FpEventScope *scope, const char *const *paths, GError **error);
