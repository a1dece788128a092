/* Raw events from a text that has an event a line, or from records with the same contents. */
#pragma once

#include "readers/fp-event-source.h"
#include "readers/text/fp-tracepoints.h"

/* Notes where the builder's events can be read again, if they have times and are in a file. */
void fp_text_events_offer (FpBuilder *builder, const FpInput *input);

typedef struct
{
  FpInput *input;
  /* Whether the line is an event. */
  gboolean (*parse) (gpointer state, FpSlice line, FpTextEvent *event);
  gpointer state;
  GDestroyNotify free; /* of `state`, which owns `input` */
  /* For binary records, in place of `input` and `parse`. FALSE at the end. */
  gboolean (*read) (gpointer state, FpTextEvent *event);
} FpEventLines;

FpEventSource *fp_text_events_new (const FpEventScope *scope, const FpEventLines *lines);

/* Opens the file again, with its progress and its name in any error. */
FpInput *fp_text_events_open_file (const FpEventScope *scope, const char *path, GError **error);
