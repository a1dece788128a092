/* Each command parses its own arguments, and has a row in main.c. */
#pragma once

#include "cli/fp-invocation.h"

gboolean fp_info_command (FpInvocation *call, GError **error);
gboolean fp_event_types_command (FpInvocation *call, GError **error);
gboolean fp_flame_command (FpInvocation *call, GError **error);
gboolean fp_critical_path_command (FpInvocation *call, GError **error);
gboolean fp_events_command (FpInvocation *call, GError **error);
gboolean fp_functions_command (FpInvocation *call, GError **error);
gboolean fp_timeline_command (FpInvocation *call, GError **error);
gboolean fp_record_command (FpInvocation *call, GError **error);
gboolean fp_sync_command (FpInvocation *call, GError **error);
