/* The fields of a tracepoint, from its binary record or from the text that the kernel, perf or
 * trace-cmd prints for it. */
#pragma once

#include "readers/text/fp-slice.h"

#define FP_MAX_PAYLOAD_FIELDS 32

typedef enum
{
  FP_FIELD_PRINTED, /* a text that may spell a number */
  FP_FIELD_STRING,
  FP_FIELD_NUMBER,
  FP_FIELD_BITS, /* a number that reads best in hexadecimal */
} FpFieldKind;

typedef struct
{
  FpSlice key;
  FpSlice value; /* empty for a number */
  FpFieldKind kind;
  gint64 number;
} FpField;

typedef struct
{
  FpField fields[FP_MAX_PAYLOAD_FIELDS]; /* the last takes whatever is left */
  guint n_fields;
} FpPayload;

/* `event` is a name without its system: "sched_switch". The compact forms of perf and trace-cmd
 * get the kernel's keys, and text that belongs to no key has the key "text". */
void fp_payload_parse (FpPayload *payload, FpSlice event, FpSlice text);

/* Empty if there is no such field. */
FpSlice fp_payload_get (const FpPayload *payload, const char *key);

/* In decimal, or in hexadecimal after "0x". */
gint64 fp_payload_get_integer (const FpPayload *payload, const char *key, gint64 fallback);
