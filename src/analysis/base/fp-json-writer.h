/* JSON output, one call for each member. `key` is NULL inside an array and at the top. */
#pragma once

#include "base/fp-base.h"

typedef struct FpJsonWriter FpJsonWriter;

/* Appends to `output`, which the caller may drain at any time. */
FpJsonWriter *fp_json_writer_new (GString *output);
void fp_json_writer_free (FpJsonWriter *writer);

void fp_json_begin_object (FpJsonWriter *writer, const char *key);
void fp_json_end_object (FpJsonWriter *writer);
void fp_json_begin_array (FpJsonWriter *writer, const char *key);
void fp_json_end_array (FpJsonWriter *writer);

/* NULL, and a number that is not finite, are written as null. */
void fp_json_add_string (FpJsonWriter *writer, const char *key, const char *value);
void fp_json_add_int (FpJsonWriter *writer, const char *key, gint64 value);
void fp_json_add_double (FpJsonWriter *writer, const char *key, double value);
void fp_json_add_digits (FpJsonWriter *writer, const char *key, const char *digits);
void fp_json_add_boolean (FpJsonWriter *writer, const char *key, gboolean value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpJsonWriter, fp_json_writer_free)
