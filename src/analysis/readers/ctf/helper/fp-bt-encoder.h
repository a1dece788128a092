/* Turns libbabeltrace2's messages, from one stream, into records. */
#pragma once

#include "base/fp-column.h"
#include "readers/ctf/fp-ctf-record.h"

#include <babeltrace2/babeltrace.h>

typedef struct
{
  FP_COLUMN (gint64) words;
  gboolean with_all_fields;
  gsize n_input_bytes;
  GPtrArray *new_classes; /* of GVariant: those that `words` is the first to use */

  GHashTable *plans; /* by bt_event_class */
  GString *tokens;
  gboolean has_clock;
} FpBtEncoder;

void fp_bt_encoder_init (FpBtEncoder *encoder);
void fp_bt_encoder_clear (FpBtEncoder *encoder);
void fp_bt_encoder_begin_batch (FpBtEncoder *encoder);
void fp_bt_encoder_add (FpBtEncoder *encoder, const bt_message *message);

/* Or FP_NONE. */
guint32 fp_bt_packet_get_cpu (const bt_packet *packet);
