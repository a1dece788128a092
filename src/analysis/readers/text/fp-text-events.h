/* Raw events from a text that has an event a line. */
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
  /* Optional: fails if whatever wrote the input did. */
  gboolean (*finish) (gpointer state, GError **error);
} FpEventLines;

FpEventSource *fp_text_events_new (const FpEventScope *scope, const FpEventLines *lines);

/* Opens the file again, with its progress and its name in any error. */
FpInput *fp_text_events_open_file (const FpEventScope *scope, const char *path, GError **error);
