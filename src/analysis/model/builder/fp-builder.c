/* What every part of the builder uses: names, warnings, failure, counts and event types. */
#include "base/fp-text.h"
#include "model/builder/fp-builder-private.h"
#include "model/fp-builder-edit.h"

#include <glib/gi18n.h>

#define MAX_TYPES 1000

FpBuilder *
fp_builder_new (const char *host, const char *boot_id)
{
  FpBuilder *builder = g_new0 (FpBuilder, 1);

  builder->capture = fp_capture_new (host, boot_id);
  builder->profile_type = FP_NO_TYPE;
  builder->call_loss_end = FP_TIME_MIN;
  builder->kept = FP_RANGE_ALL;
  builder->calls_complete_from = FP_TIME_MIN;
  return builder;
}

const FpCapture *
fp_builder_get_capture (const FpBuilder *builder)
{
  return builder->capture;
}

FpCapture *
fp_builder_edit_capture (FpBuilder *builder)
{
  return builder->capture;
}

FpNameId
fp_builder_intern (FpBuilder *builder, const char *text, gssize length)
{
  return fp_names_intern (builder->capture->names, text, length);
}

void
fp_builder_warn (FpBuilder *builder, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  fp_warnings_add_valist (builder->capture->warnings, format, args);
  va_end (args);
}

void
fp_builder_fail (FpBuilder *builder, const char *format, ...)
{
  va_list args;

  if (builder->error != NULL)
    return;
  va_start (args, format);
  builder->error = g_error_new_valist (FP_ERROR, FP_ERROR_LIMIT, format, args);
  va_end (args);
}

gboolean
fp_builder_has_failed (const FpBuilder *builder)
{
  return builder->error != NULL;
}

void
fp_builder_add_origin (FpBuilder *builder, const char *const *paths)
{
  g_autoptr (GStrvBuilder) absolute = g_strv_builder_new ();

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *directory
          = g_path_is_absolute (paths[i]) ? g_strdup ("") : g_get_current_dir ();
      g_autofree char *path = g_build_filename (directory, paths[i], NULL);

      g_strv_builder_add (absolute, path);
    }
  FP_COLUMN_APPEND (builder->capture->origins, (FpOrigin){ g_strv_builder_end (absolute) });
}

void
fp_builder_count_events (FpBuilder *builder, guint64 n_events, FpTime first, FpTime last)
{
  FpCapture *capture = builder->capture;

  capture->n_events += n_events;
  capture->range.from = MIN (capture->range.from, first);
  capture->range.to = MAX (capture->range.to, last);
}

guint16
fp_builder_add_type (FpBuilder *builder, const char *name, const char *long_name, FpUnit unit)
{
  FpCapture *capture = builder->capture;

  for (gsize i = 0; i < capture->types.len; i++)
    if (g_str_equal (capture->types.data[i].name, name))
      return i;
  if (capture->types.len >= MAX_TYPES)
    {
      fp_builder_fail (builder, _ ("The input has more than %d event types"), MAX_TYPES);
      return FP_NO_TYPE;
    }
  FP_COLUMN_APPEND (capture->types,
                    (FpRealType){ fp_text_sanitize (name, -1),
                                  fp_text_sanitize (long_name != NULL ? long_name : name, -1),
                                  unit });
  return capture->types.len - 1;
}

void
fp_builder_set_profile_type (FpBuilder *builder, guint16 type)
{
  builder->profile_type = type;
}

void
fp_builder_put_type_first (FpBuilder *builder, guint16 type)
{
  FpRealType *types = builder->capture->types.data;
  const FpRealType first = types[type];

  memmove (types + 1, types, type * sizeof *types);
  types[0] = first;
}
