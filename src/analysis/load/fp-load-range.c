#include "load/fp-load-range.h"

struct FpOutline
{
  FpReadContext context;
  GPtrArray *captures;
  FpSync *sync;
  FpTime start;
};

FpOutline *
fp_outline_new (const FpReadContext *context)
{
  FpOutline *self = g_new0 (FpOutline, 1);

  /* Whatever is wrong with a trace is reported when it is read. */
  self->context = (FpReadContext){
    context->cancellable,
    .builders = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_builder_free),
    .warnings = g_ptr_array_new_with_free_func (g_free), .options = context->options
  };
  self->captures = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_capture_unref);
  for (guint i = 0; context->builders != NULL && i < context->builders->len; i++)
    {
      const FpCapture *read = fp_builder_get_capture (context->builders->pdata[i]);
      FpBuilder *builder = fp_builder_new (read->host, read->boot_id);

      fp_builder_set_timed (builder, read->timed);
      fp_builder_count_events (builder, read->n_events, read->range.from, read->range.to);
      g_ptr_array_add (self->context.builders, builder);
    }
  return self;
}

void
fp_outline_free (FpOutline *outline)
{
  g_ptr_array_unref (outline->context.builders);
  g_ptr_array_unref (outline->context.warnings);
  g_ptr_array_unref (outline->captures);
  g_clear_pointer (&outline->sync, fp_sync_unref);
  g_free (outline);
}

gsize
fp_outline_add_folders (FpOutline *outline,
                        const FpInputFormat *format,
                        const GPtrArray *folders,
                        gboolean needs_end)
{
  outline->context.format = format;
  return format->outline (&outline->context, folders, needs_end);
}

gboolean
fp_outline_finish (FpOutline *outline, const FpSyncOptions *options, FpRange *range, GError **error)
{
  GPtrArray *builders = outline->context.builders;

  while (builders->len > 0)
    {
      FpCapture *capture = fp_builder_finish (g_ptr_array_steal_index (builders, 0), error);

      if (capture == NULL)
        return FALSE;
      g_ptr_array_add (outline->captures, capture);
    }
  outline->sync = fp_synchronize ((FpCapture **)outline->captures->pdata, outline->captures->len,
                                  options, outline->context.cancellable, error);
  if (outline->sync == NULL)
    return FALSE;

  *range = (FpRange){ FP_TIME_MAX, FP_TIME_MIN };
  for (guint i = 0; i < outline->captures->len; i++)
    {
      const FpCapture *capture = outline->captures->pdata[i];
      const FpClock *clock = &outline->sync->hosts.data[i].clock;

      if (capture->timed)
        *range
            = (FpRange){ MIN (range->from,
                              fp_clock_to_reference (clock, capture->whole_range.from)),
                         MAX (range->to, fp_clock_to_reference (clock, capture->whole_range.to)) };
    }
  outline->start = range->from;
  return TRUE;
}

/* The host's first time that is not before the bound. */
static FpTime
resolve (const FpOutline *outline, const FpClock *clock, FpLoadBound bound, FpTime fallback)
{
  const __int128 time
      = (__int128)bound.time + (bound.kind == FP_BOUND_FROM_START ? outline->start : 0);

  if (bound.kind == FP_BOUND_NONE)
    return fallback;
  return fp_clock_from_reference (clock, (FpTime)CLAMP (time, -FP_TIME_LIMIT, FP_TIME_LIMIT) - 1)
         + 1;
}

void
fp_outline_apply (const FpOutline *outline, FpReadContext *context)
{
  const guint n_read = context->builders->len;

  for (guint i = 0; i < outline->captures->len; i++)
    {
      const FpCapture *capture = outline->captures->pdata[i];
      const FpClock *clock = &outline->sync->hosts.data[i].clock;
      const FpTime from = resolve (outline, clock, context->options.from, FP_TIME_MIN);
      const FpTime to = resolve (outline, clock, context->options.to, FP_TIME_MAX);

      context->format = capture->format;
      if (capture->timed)
        fp_builder_keep_only (
            i < n_read ? context->builders->pdata[i]
                       : fp_read_context_get_builder (context, capture->host, capture->boot_id),
            (FpRange){ from, MAX (from, to) });
    }
}
