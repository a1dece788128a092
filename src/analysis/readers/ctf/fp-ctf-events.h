/* Reads a host's CTF traces again, for their raw events. */
#pragma once

#include "readers/fp-event-source.h"

/* `paths` are the folders of traces, among which may be other hosts'. */
FpEventSource *
fp_ctf_events_open (const FpEventScope *scope, const char *const *paths, GError **error);
