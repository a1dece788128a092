#include "base/fp-json-writer.h"

#include <math.h>
#include <yajl/yajl_gen.h>

struct FpJsonWriter
{
  yajl_gen generator;
};

static void
append (void *output, const char *text, size_t length)
{
  g_string_append_len (output, text, length);
}

FpJsonWriter *
fp_json_writer_new (GString *output)
{
  FpJsonWriter *writer = g_new0 (FpJsonWriter, 1);

  writer->generator = yajl_gen_alloc (NULL);
  yajl_gen_config (writer->generator, yajl_gen_print_callback, append, output);
  return writer;
}

void
fp_json_writer_free (FpJsonWriter *writer)
{
  yajl_gen_free (writer->generator);
  g_free (writer);
}

static yajl_gen
begin_member (FpJsonWriter *writer, const char *key)
{
  if (key != NULL)
    yajl_gen_string (writer->generator, (const guchar *)key, strlen (key));
  return writer->generator;
}

void
fp_json_begin_object (FpJsonWriter *writer, const char *key)
{
  yajl_gen_map_open (begin_member (writer, key));
}

void
fp_json_end_object (FpJsonWriter *writer)
{
  yajl_gen_map_close (writer->generator);
}

void
fp_json_begin_array (FpJsonWriter *writer, const char *key)
{
  yajl_gen_array_open (begin_member (writer, key));
}

void
fp_json_end_array (FpJsonWriter *writer)
{
  yajl_gen_array_close (writer->generator);
}

void
fp_json_add_string (FpJsonWriter *writer, const char *key, const char *value)
{
  if (value == NULL)
    yajl_gen_null (begin_member (writer, key));
  else
    yajl_gen_string (begin_member (writer, key), (const guchar *)value, strlen (value));
}

void
fp_json_add_int (FpJsonWriter *writer, const char *key, gint64 value)
{
  yajl_gen_integer (begin_member (writer, key), value);
}

void
fp_json_add_double (FpJsonWriter *writer, const char *key, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  /* yajl's own conversion follows the locale. */
  fp_json_add_digits (writer, key,
                      isfinite (value) ? g_ascii_dtostr (digits, sizeof digits, value) : NULL);
}

void
fp_json_add_digits (FpJsonWriter *writer, const char *key, const char *digits)
{
  if (digits == NULL)
    yajl_gen_null (begin_member (writer, key));
  else
    yajl_gen_number (begin_member (writer, key), digits, strlen (digits));
}

void
fp_json_add_boolean (FpJsonWriter *writer, const char *key, gboolean value)
{
  yajl_gen_bool (begin_member (writer, key), value);
}
