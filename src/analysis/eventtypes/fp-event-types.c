#include "eventtypes/fp-event-types.h"

#include "base/fp-text.h"
#include "eventtypes/fp-flatten.h"
#include "eventtypes/fp-known-types.h"

#include <glib/gi18n.h>

struct FpEventTypes
{
  GPtrArray *types;
  GHashTable *by_name;
  guint n_derived;
};

static void
free_type (gpointer data)
{
  FpEventType *type = data;

  g_free (type->name);
  g_free (type->long_name);
  g_free (type->formula);
  g_clear_pointer (&type->metric, fp_metric_unref);
  g_free (type->normalized);
  g_free (type->expanded);
  g_free (type->problem);
  g_ptr_array_unref (type->absent);
  g_free (type);
}

static void
set_long_name (FpEventType *type, const char *long_name)
{
  g_free (type->long_name);
  type->long_name
      = fp_text_sanitize (long_name != NULL && *long_name != '\0' ? long_name : type->name, -1);
}

/* NULL for one that is left out. The user's own are kept, so that they can be told and mended. */
static FpEventType *
add_type (FpEventTypes *self,
          FpTypeOrigin origin,
          const char *name,
          const char *long_name,
          const char *formula)
{
  const gboolean is_shadowed = g_hash_table_contains (self->by_name, name);

  if ((is_shadowed && (origin == FP_ORIGIN_KNOWN || origin == FP_ORIGIN_PROFILE))
      || (origin == FP_ORIGIN_PROFILE && self->n_derived > FP_MAX_DERIVED_TYPES))
    return NULL;

  FpEventType *type = g_new (FpEventType, 1);
  *type = (FpEventType){ .name = g_strdup (name),
                         .formula = formula != NULL ? g_utf8_make_valid (formula, -1) : NULL,
                         .origin = origin,
                         .is_offered = TRUE,
                         .absent = g_ptr_array_new_with_free_func (g_free) };
  set_long_name (type, long_name);
  g_ptr_array_add (self->types, type);
  if (is_shadowed)
    {
      type->status = FP_STATUS_SHADOWED;
      type->problem = g_strdup (_ ("Another event type has that name here"));
      return type;
    }
  if (origin != FP_ORIGIN_REAL && origin != FP_ORIGIN_KNOWN
      && ++self->n_derived > FP_MAX_DERIVED_TYPES)
    {
      type->status = FP_STATUS_MISTAKEN;
      type->problem
          = g_strdup_printf (_ ("At most %d event types can be defined"), FP_MAX_DERIVED_TYPES);
    }
  g_hash_table_insert (self->by_name, type->name, type);
  return type;
}

static void
add_real_types (FpEventTypes *self, const FpRecording *recording)
{
  for (gsize i = 0; i < recording->types.len; i++)
    {
      const FpRealType *real = &recording->types.data[i];
      g_autofree char *long_name = fp_known_types_describe (recording, i);

      add_type (self, FP_ORIGIN_REAL, real->name, long_name, NULL);
    }
}

static void
add_definitions (FpEventTypes *self, FpTypeOrigin origin, const GPtrArray *list)
{
  for (guint i = 0; list != NULL && i < list->len; i++)
    {
      const FpTypeDefinition *definition = list->pdata[i];
      add_type (self, origin, definition->name, definition->long_name, definition->formula);
    }
}

static void
add_profile_type (FpEventTypes *self, const FpTypeDefinition *definition)
{
  if (definition->formula != NULL)
    add_type (self, FP_ORIGIN_PROFILE, definition->name, definition->long_name,
              definition->formula);
}

static void
use_profile_long_name (FpEventTypes *self, const FpTypeDefinition *definition)
{
  FpEventType *type = g_hash_table_lookup (self->by_name, definition->name);

  if (type != NULL && definition->long_name != NULL && type->origin != FP_ORIGIN_USER
      && type->origin != FP_ORIGIN_OPTION)
    set_long_name (type, definition->long_name);
}

static void
foreach_profile_definition (FpEventTypes *self,
                            const FpRecording *recording,
                            void (*func) (FpEventTypes *, const FpTypeDefinition *))
{
  for (gsize host = 0; host < recording->hosts.len; host++)
    {
      const FpCapture *capture = recording->hosts.data[host].capture;

      for (gsize i = 0; i < capture->definitions.len; i++)
        func (self, &capture->definitions.data[i]);
    }
}

static void
add_known_type (const char *name,
                const char *long_name,
                const char *formula,
                gboolean is_offered,
                gpointer self)
{
  FpEventType *type = add_type (self, FP_ORIGIN_KNOWN, name, long_name, formula);

  if (type != NULL)
    type->is_offered = is_offered;
}

FpEventTypes *
fp_event_types_new (const FpRecording *recording, const GPtrArray *saved, const GPtrArray *options)
{
  FpEventTypes *self = g_atomic_rc_box_new0 (FpEventTypes);

  self->types = g_ptr_array_new_with_free_func (free_type);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  add_real_types (self, recording);
  add_definitions (self, FP_ORIGIN_OPTION, options);
  foreach_profile_definition (self, recording, add_profile_type);
  add_definitions (self, FP_ORIGIN_USER, saved);
  fp_known_types_foreach (recording, add_known_type, self);
  foreach_profile_definition (self, recording, use_profile_long_name);
  fp_flatten_types (recording, self->types, self->by_name);
  return self;
}

static void
clear_types (gpointer data)
{
  FpEventTypes *self = data;

  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->types);
}

FpEventTypes *
fp_event_types_ref (FpEventTypes *types)
{
  return g_atomic_rc_box_acquire (types);
}

void
fp_event_types_unref (FpEventTypes *types)
{
  g_atomic_rc_box_release_full (types, clear_types);
}

guint
fp_event_types_get_count (const FpEventTypes *types)
{
  return types->types->len;
}

const FpEventType *
fp_event_types_get (const FpEventTypes *types, guint index)
{
  return types->types->pdata[index];
}

const FpEventType *
fp_event_types_find (const FpEventTypes *types, const char *name)
{
  return g_hash_table_lookup (types->by_name, name);
}

GPtrArray *
fp_event_types_list_metrics (const FpEventTypes *types)
{
  GPtrArray *metrics = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_metric_unref);

  for (guint i = 0; i < types->types->len; i++)
    {
      const FpEventType *type = types->types->pdata[i];
      if (type->metric != NULL && type->is_offered)
        g_ptr_array_add (metrics, fp_metric_ref (type->metric));
    }
  return metrics;
}

gboolean
fp_event_type_check (const FpEventType *type, GError **error)
{
  if (type->status == FP_STATUS_MISTAKEN && strlen (type->formula) > FP_FORMULA_MAX_LENGTH)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE, "%s: %s", type->name, type->problem);
  else if (type->status == FP_STATUS_MISTAKEN)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                 _ ("The event type “%s” has a mistake at character %ld of “%s”. %s"), type->name,
                 g_utf8_strlen (type->formula, type->mistake.start) + 1, type->formula,
                 type->problem);
  else if (type->status != FP_STATUS_AVAILABLE)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                 _ ("The event type “%s”, defined as “%s”, is unavailable. %s"), type->name,
                 type->formula, type->problem);
  return type->status == FP_STATUS_AVAILABLE;
}

char *
fp_event_type_describe_absent (const FpEventType *type)
{
  g_autoptr (GString) names = g_string_new (NULL);

  if (type->metric == NULL || type->absent->len == 0)
    return NULL;
  for (guint i = 0; i < type->absent->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", (const char *)type->absent->pdata[i]);
  return g_strdup_printf (ngettext ("This recording lacks %s, which counts as zero in “%s”.",
                                    "This recording lacks %s, which count as zero in “%s”.",
                                    type->absent->len),
                          names->str, type->name);
}
