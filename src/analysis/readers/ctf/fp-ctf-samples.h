/* Gives a builder the stacks that come with kernel events: LTTng's contexts and perf's samples. */
#pragma once

#include "model/fp-builder.h"
#include "readers/ctf/fp-ctf-stream.h"

typedef struct FpCtfSamples FpCtfSamples;

FpCtfSamples *fp_ctf_samples_new (FpBuilder *builder);
void fp_ctf_samples_add_event (FpCtfSamples *samples, const FpCtfEvent *event, guint32 thread);

/* Settles the default event type, and frees `samples`. */
void fp_ctf_samples_finish (FpCtfSamples *samples);

static inline gboolean
fp_ctf_event_has_stack (const FpCtfEvent *event)
{
  const guint8 *words = event->event_class->words;

  return (words[FP_CTF_SLOT_KERNEL_STACK] & words[FP_CTF_SLOT_USER_STACK] & words[FP_CTF_SLOT_IP])
         != FP_CTF_NO_WORD;
}
