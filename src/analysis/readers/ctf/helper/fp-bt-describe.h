#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

/* A floating dictionary of what FpCtfStream tells of a stream. `cpu` may be FP_NONE. */
GVariant *fp_bt_describe_stream (const bt_stream *stream, guint32 cpu);
