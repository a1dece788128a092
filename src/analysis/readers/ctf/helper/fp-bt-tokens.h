/* Writes every field of an event as the tokens of fp-ctf-fields.h. */
#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

/* Replaces the content of `tokens`. */
void fp_bt_write_tokens (GString *tokens, const bt_event *event);
