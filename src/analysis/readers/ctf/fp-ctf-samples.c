#include "config.h"

#include "readers/ctf/fp-ctf-samples.h"

#include "base/fp-index.h"
#include "readers/fp-perf.h"

#include <glib/gi18n.h>

/* Where x86-64 loads modules, with and without address randomisation. */
#define RANDOMISED_MODULES G_GUINT64_CONSTANT (0xffffffffc0000000)
#define FIXED_MODULES G_GUINT64_CONSTANT (0xffffffffa0000000)

struct FpCtfSamples
{
  FpBuilder *builder;
  FpIndex type_by_class;
  guint16 profile_type; /* of perf's first event that is no tracepoint */
  guint16 count_type;
};

FpCtfSamples *
fp_ctf_samples_new (FpBuilder *builder)
{
  FpCtfSamples *self = g_new (FpCtfSamples, 1);

  *self = (FpCtfSamples){ builder, .profile_type = FP_NO_TYPE, .count_type = FP_NO_TYPE };
  return self;
}

static guint16
get_count_type (FpCtfSamples *self)
{
  if (self->count_type == FP_NO_TYPE)
    self->count_type
        = fp_builder_add_type (self->builder, FP_TYPE_SAMPLES, N_ ("Samples"), FP_UNIT_COUNT);
  return self->count_type;
}

/* LTTng walks the stack from inside its own modules. */
static gsize
count_tracer_frames (const gint64 *addresses, gsize length)
{
  const guint64 modules = length > 0 && (guint64)addresses[0] >= RANDOMISED_MODULES
                              ? RANDOMISED_MODULES
                              : FIXED_MODULES;
  gsize n = 0;

  while (n < length && (guint64)addresses[n] >= modules)
    n++;
  return n < length ? n : 0;
}

static FpStackId
push_context (FpCtfSamples *self, const FpCtfEvent *event, FpStackId stack, guint32 process)
{
  const gboolean in_kernel = process == FP_NONE;
  gsize length;
  const gint64 *addresses = fp_ctf_event_get_integers (
      event, in_kernel ? FP_CTF_SLOT_KERNEL_STACK : FP_CTF_SLOT_USER_STACK, &length);
  const gsize first = in_kernel ? count_tracer_frames (addresses, length) : 0;

  /* All ones marks the end of a stack, or that it was cut short. */
  for (gsize i = length; i-- > first;)
    if (addresses[i] != 0 && addresses[i] != -1 && addresses[i] != G_MAXUINT32)
      stack = fp_builder_push_frame (
          self->builder, stack,
          fp_builder_get_address_frame (self->builder, process, addresses[i], i > 0, event->time));
  return stack;
}

static gboolean
is_tracepoint (const FpCtfEvent *event)
{
  return event->event_class->words[FP_CTF_SLOT_FLAGS] != FP_CTF_NO_WORD;
}

static guint16
get_perf_type (FpCtfSamples *self, const FpCtfEvent *event)
{
  const guint32 known = fp_index_lookup (&self->type_by_class, (guintptr)event->event_class, 0);

  if (G_LIKELY (known != FP_NONE))
    return known;

  const gboolean has_period = event->event_class->words[FP_CTF_SLOT_PERIOD] != FP_CTF_NO_WORD;
  const guint16 type = fp_perf_add_type (self->builder, event->event_class->name, has_period);

  if (self->profile_type == FP_NO_TYPE && !is_tracepoint (event))
    self->profile_type = type;
  fp_index_insert (&self->type_by_class, (guintptr)event->event_class, 0, type);
  return type;
}

static FpSample
get_perf_sample (FpCtfSamples *self, const FpCtfEvent *event, guint32 process)
{
  const gint64 ip = fp_ctf_event_get_integer (event, FP_CTF_SLOT_IP, 0);
  gsize length;
  const gint64 *chain = fp_ctf_event_get_integers (event, FP_CTF_SLOT_KERNEL_STACK, &length);

  /* A tracepoint's own address says nothing new. */
  if (length == 0 && is_tracepoint (event))
    return (FpSample){ 0 };

  const guint16 type = get_perf_type (self, event);
  return (FpSample){
    .weight = fp_ctf_event_get_integer (event, FP_CTF_SLOT_PERIOD, 1),
    .stack = fp_perf_add_callchain (self->builder, process, length > 0 ? chain : &ip,
                                    MAX (length, 1), event->time),
    .type = type,
    .count_type = type == self->profile_type ? get_count_type (self) : FP_NO_TYPE,
  };
}

void
fp_ctf_samples_add_event (FpCtfSamples *samples, const FpCtfEvent *event, guint32 thread)
{
  const guint32 process = fp_builder_get_capture (samples->builder)->threads.data[thread].process;
  FpSample sample = { .weight = 1, .count_type = FP_NO_TYPE };

  if (event->event_class->words[FP_CTF_SLOT_IP] != FP_CTF_NO_WORD)
    sample = get_perf_sample (samples, event, process);
  else
    {
      sample.stack = push_context (samples, event, FP_EMPTY_STACK, process);
      sample.stack = push_context (samples, event, sample.stack, FP_NONE);
      sample.type = get_count_type (samples);
    }
  if (sample.stack != FP_EMPTY_STACK && sample.type != FP_NO_TYPE)
    fp_builder_add_sample (samples->builder, thread, event->time, &sample);
}

void
fp_ctf_samples_finish (FpCtfSamples *samples)
{
  if (samples->profile_type != FP_NO_TYPE)
    fp_builder_set_profile_type (samples->builder, samples->profile_type);
  fp_index_clear (&samples->type_by_class);
  g_free (samples);
}
