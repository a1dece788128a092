/* Every field of an event, for a reader that asks for them: a run of tokens in the record's tail,
 * which the record's last word locates. A token is its type's byte, a name that ends in NUL, and a
 * value. A long event's tokens are cut off anywhere. */
#pragma once

#include "readers/ctf/fp-ctf-record.h"

typedef enum
{
  FP_CTF_TOKEN_SIGNED = 1, /* these four have eight bytes */
  FP_CTF_TOKEN_UNSIGNED,
  FP_CTF_TOKEN_HEXADECIMAL,
  FP_CTF_TOKEN_REAL,
  FP_CTF_TOKEN_TEXT,      /* these two have text that ends in NUL */
  FP_CTF_TOKEN_LABEL,     /* of the integer that follows */
  FP_CTF_TOKEN_STRUCTURE, /* these have no value */
  FP_CTF_TOKEN_ARRAY,
  FP_CTF_TOKEN_END,
} FpCtfTokenType;

/* As in FpRawEvent. The result is not floating. */
GVariant *fp_ctf_event_parse_fields (const FpCtfEvent *event);

typedef gboolean (*FpCtfIntegerFunc) (const char *name, gint64 value, gpointer user_data);

/* Whether `func` accepts any integer outside structures and arrays. */
gboolean
fp_ctf_event_has_integer (const FpCtfEvent *event, FpCtfIntegerFunc func, gpointer user_data);
