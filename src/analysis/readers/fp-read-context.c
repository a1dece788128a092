#include "readers/fp-read-context.h"

#include "base/fp-text.h"
#include "readers/fp-input-format.h"

static FpBuilder *
add_builder (FpReadContext *context, const char *name, const char *boot_id)
{
  FpBuilder *builder = fp_builder_new (name, boot_id);

  fp_builder_set_format (builder, context->format,
                         (context->format->gives & FP_GIVES_PACKETS) != 0);
  g_ptr_array_add (context->builders, builder);
  return builder;
}

FpBuilder *
fp_read_context_add_builder (FpReadContext *context, const char *host)
{
  g_autofree char *name = fp_text_sanitize (host != NULL ? host : "", -1);
  g_autofree char *boot_id = g_strdup_printf ("input-%u", context->builders->len);

  return add_builder (context, name, boot_id);
}

FpBuilder *
fp_read_context_get_builder (FpReadContext *context, const char *host, const char *boot_id)
{
  g_autofree char *name = fp_text_sanitize (host != NULL ? host : "", -1);

  for (guint i = 0; i < context->builders->len; i++)
    {
      const FpCapture *capture = fp_builder_get_capture (context->builders->pdata[i]);

      if (g_str_equal (capture->host, name) && g_strcmp0 (capture->boot_id, boot_id) == 0)
        return context->builders->pdata[i];
    }

  return add_builder (context, name, boot_id);
}

FpBuilder *
fp_read_context_get_untimed_builder (FpReadContext *context)
{
  /* No trace has this boot id. */
  FpBuilder *builder = fp_read_context_get_builder (context, NULL, "untimed");

  fp_builder_set_timed (builder, FALSE);
  return builder;
}

void
fp_read_context_warn (FpReadContext *context, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  fp_warnings_add_valist (context->warnings, format, args);
  va_end (args);
}
