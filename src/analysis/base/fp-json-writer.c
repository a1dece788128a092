#include "base/fp-json-writer.h"

#include <math.h>

struct FpJsonWriter
{
  GString *output;
  gboolean needs_comma;
};

FpJsonWriter *
fp_json_writer_new (GString *output)
{
  FpJsonWriter *writer = g_new0 (FpJsonWriter, 1);

  writer->output = output;
  return writer;
}

void
fp_json_writer_free (FpJsonWriter *writer)
{
  g_free (writer);
}

static void
append_string (GString *output, const char *text)
{
  static const char specials[] = "\"\\\b\f\n\r\t";
  static const char letters[] = "\"\\bfnrt";

  g_string_append_c (output, '"');
  for (const char *at = text;; text = ++at)
    {
      while ((guchar)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
      g_string_append_len (output, text, at - text);
      if (*at == '\0')
        break;

      const char *special = strchr (specials, *at);
      if (special != NULL)
        g_string_append_len (output, (const char[]){ '\\', letters[special - specials] }, 2);
      else
        g_string_append_printf (output, "\\u%04X", (guint)*at);
    }
  g_string_append_c (output, '"');
}

static GString *
begin_member (FpJsonWriter *writer, const char *key)
{
  if (writer->needs_comma)
    g_string_append_c (writer->output, ',');
  writer->needs_comma = TRUE;
  if (key != NULL)
    {
      append_string (writer->output, key);
      g_string_append_c (writer->output, ':');
    }
  return writer->output;
}

static void
open_bracket (FpJsonWriter *writer, const char *key, char bracket)
{
  GString *output = begin_member (writer, key);

  g_string_append_c (output, bracket);
  writer->needs_comma = FALSE;
}

static void
close_bracket (FpJsonWriter *writer, char bracket)
{
  g_string_append_c (writer->output, bracket);
  writer->needs_comma = TRUE;
}

void
fp_json_begin_object (FpJsonWriter *writer, const char *key)
{
  open_bracket (writer, key, '{');
}

void
fp_json_end_object (FpJsonWriter *writer)
{
  close_bracket (writer, '}');
}

void
fp_json_begin_array (FpJsonWriter *writer, const char *key)
{
  open_bracket (writer, key, '[');
}

void
fp_json_end_array (FpJsonWriter *writer)
{
  close_bracket (writer, ']');
}

void
fp_json_add_string (FpJsonWriter *writer, const char *key, const char *value)
{
  if (value == NULL)
    fp_json_add_digits (writer, key, NULL);
  else
    append_string (begin_member (writer, key), value);
}

void
fp_json_add_int (FpJsonWriter *writer, const char *key, gint64 value)
{
  char digits[sizeof "-9223372036854775808"];

  g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, value);
  fp_json_add_digits (writer, key, digits);
}

void
fp_json_add_double (FpJsonWriter *writer, const char *key, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  fp_json_add_digits (writer, key,
                      isfinite (value) ? g_ascii_dtostr (digits, sizeof digits, value) : NULL);
}

void
fp_json_add_digits (FpJsonWriter *writer, const char *key, const char *digits)
{
  g_string_append (begin_member (writer, key), digits != NULL ? digits : "null");
}

void
fp_json_add_boolean (FpJsonWriter *writer, const char *key, gboolean value)
{
  g_string_append (begin_member (writer, key), value ? "true" : "false");
}
