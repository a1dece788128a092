/* A small piece of JSON as a tree, for looking members up by name. */
#pragma once

#include "base/fp-json-scanner.h"

typedef struct FpJson FpJson;

struct FpJson
{
  FpJsonKind kind;
  guint n_children;
  FpJson *children;
  char *key;  /* in an object */
  char *text; /* of a string or a word. Like the key, it is UTF-8 */
};

/* `value` is one that fp_json_read_value() accepted. */
FpJson *fp_json_new (const FpJsonToken *value);
void fp_json_free (FpJson *json);

/* These take NULL, and give NULL or 0 for what is absent or of another kind. */
const FpJson *fp_json_get (const FpJson *object, const char *key);
const char *fp_json_get_string (const FpJson *json);
const char *fp_json_get_digits (const FpJson *json);
guint fp_json_get_length (const FpJson *array);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpJson, fp_json_free)
