/* One raw event, as text and as JSON. Formats bound the nesting of values, so these recurse. */
#include "readers/fp-event-source.h"

FpRawEvent *
fp_raw_event_copy (const FpRawEvent *event)
{
  FpRawEvent *copy = g_memdup2 (event, sizeof *event);

  copy->name = g_strdup (event->name);
  g_variant_ref (copy->fields);
  return copy;
}

void
fp_raw_event_free (FpRawEvent *event)
{
  g_free (event->name);
  g_variant_unref (event->fields);
  g_free (event);
}

/* An item of an "av" or an "a{sv}". `name` is NULL for the first. */
static GVariant *
get_item (GVariant *container, gsize index, const char **name)
{
  GVariant *value;

  *name = NULL;
  if (g_variant_is_of_type (container, G_VARIANT_TYPE_VARDICT))
    g_variant_get_child (container, index, "{&sv}", name, &value);
  else
    g_variant_get_child (container, index, "v", &value);
  return value;
}

static void append_value (GString *text, GVariant *value);

static void
append_items (GString *text, GVariant *container)
{
  for (gsize i = 0; i < g_variant_n_children (container); i++)
    {
      const char *name;
      g_autoptr (GVariant) value = get_item (container, i, &name);

      if (i > 0)
        g_string_append (text, ", ");
      if (name != NULL)
        g_string_append_c (g_string_append (text, name), '=');
      append_value (text, value);
    }
}

static void
append_tuple (GString *text, GVariant *value)
{
  g_autoptr (GVariant) number = NULL;
  const char *label;
  guint64 bits;

  if (g_variant_is_of_type (value, G_VARIANT_TYPE (FP_RAW_HEXADECIMAL)))
    {
      g_variant_get (value, FP_RAW_HEXADECIMAL, &bits);
      g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", bits);
      return;
    }
  g_variant_get (value, "(v&s)", &number, &label);
  append_value (text, number);
  g_string_append_printf (text, " (%s)", label);
}

static void
append_value (GString *text, GVariant *value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  const gboolean is_structure = g_variant_is_of_type (value, G_VARIANT_TYPE_VARDICT);

  switch (g_variant_classify (value))
    {
    case G_VARIANT_CLASS_INT64:
      g_string_append_printf (text, "%" G_GINT64_FORMAT, g_variant_get_int64 (value));
      break;
    case G_VARIANT_CLASS_UINT64:
      g_string_append_printf (text, "%" G_GUINT64_FORMAT, g_variant_get_uint64 (value));
      break;
    case G_VARIANT_CLASS_DOUBLE:
      g_string_append (
          text, g_ascii_formatd (digits, sizeof digits, "%.15g", g_variant_get_double (value)));
      break;
    case G_VARIANT_CLASS_STRING:
      g_string_append_printf (text, "\"%s\"", g_variant_get_string (value, NULL));
      break;
    case G_VARIANT_CLASS_TUPLE:
      append_tuple (text, value);
      break;
    default:
      g_string_append_c (text, is_structure ? '{' : '[');
      append_items (text, value);
      g_string_append_c (text, is_structure ? '}' : ']');
    }
}

char *
fp_raw_event_format_fields (const FpRawEvent *event)
{
  GString *text = g_string_new (NULL);

  append_items (text, event->fields);
  return g_string_free (text, FALSE);
}

static char *
format_value (GVariant *value)
{
  GString *text = g_string_new (NULL);

  append_value (text, value);
  return g_string_free (text, FALSE);
}

static void write_value (FpJsonWriter *writer, const char *key, GVariant *value);

static void
write_container (FpJsonWriter *writer, const char *key, GVariant *container)
{
  const gboolean is_structure = g_variant_is_of_type (container, G_VARIANT_TYPE_VARDICT);

  (is_structure ? fp_json_begin_object : fp_json_begin_array) (writer, key);
  for (gsize i = 0; i < g_variant_n_children (container); i++)
    {
      const char *name;
      g_autoptr (GVariant) value = get_item (container, i, &name);

      write_value (writer, name, value);
    }
  (is_structure ? fp_json_end_object : fp_json_end_array) (writer);
}

static void
write_value (FpJsonWriter *writer, const char *key, GVariant *value)
{
  g_autoptr (GVariant) number = NULL;
  g_autofree char *digits = NULL;

  switch (g_variant_classify (value))
    {
    case G_VARIANT_CLASS_INT64:
    case G_VARIANT_CLASS_UINT64:
      digits = format_value (value);
      fp_json_add_digits (writer, key, digits);
      break;
    case G_VARIANT_CLASS_DOUBLE:
      fp_json_add_double (writer, key, g_variant_get_double (value));
      break;
    case G_VARIANT_CLASS_STRING:
      fp_json_add_string (writer, key, g_variant_get_string (value, NULL));
      break;
    case G_VARIANT_CLASS_TUPLE:
    case G_VARIANT_CLASS_VARIANT:
      number = g_variant_get_child_value (value, 0);
      write_value (writer, key, number);
      break;
    default:
      write_container (writer, key, value);
    }
}

void
fp_raw_event_write_fields (const FpRawEvent *event, FpJsonWriter *writer, const char *key)
{
  write_container (writer, key, event->fields);
}
