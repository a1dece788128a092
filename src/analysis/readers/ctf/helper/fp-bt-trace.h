/* One trace in libbabeltrace2, whose streams are read one by one from their own ports. */
#pragma once

#include "readers/ctf/fp-ctf-wire.h"
#include "readers/ctf/helper/fp-bt-encoder.h"

typedef struct FpBtTrace FpBtTrace;

/* Takes the NULL-terminated `folders`, which are parts of one trace. They are opened on demand. */
FpBtTrace *fp_bt_trace_new (GStrv folders);
void fp_bt_trace_free (FpBtTrace *trace);

/* An "aa{sv}" that describes each port. */
GVariant *fp_bt_trace_list (FpBtTrace *trace, GError **error);

/* The encoder holds the batch, which is empty at the stream's end. */
const FpBtEncoder *
fp_bt_trace_read (FpBtTrace *trace, guint port, const FpCtfWireRead *request, GError **error);
