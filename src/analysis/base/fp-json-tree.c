/* FP_JSON_MAX_DEPTH bounds the recursion. */
#include "base/fp-json-tree.h"

#include "base/fp-column.h"

static char *
copy_text (const FpJsonToken *token, GString *scratch)
{
  fp_json_unescape (token, g_string_truncate (scratch, 0), FP_JSON_ALL_OR_NONE);
  return g_utf8_make_valid (scratch->str, (gssize)scratch->len);
}

static FpJson
build (FpJsonScanner *scanner, const FpJsonToken *first, GString *scratch)
{
  FP_COLUMN (FpJson) children = { 0 };
  FpJsonToken token;

  if (first->kind != FP_JSON_OBJECT && first->kind != FP_JSON_ARRAY)
    return (FpJson){ first->kind, .text = copy_text (first, scratch) };
  while (fp_json_read_token (scanner, &token) <= FP_JSON_KEY)
    {
      char *key = token.kind == FP_JSON_KEY ? copy_text (&token, scratch) : NULL;

      if (key != NULL)
        fp_json_read_token (scanner, &token);
      FP_COLUMN_APPEND (children, build (scanner, &token, scratch));
      FP_COLUMN_LAST (children).key = key;
    }
  return (FpJson){ first->kind, children.len, children.data };
}

FpJson *
fp_json_new (const FpJsonToken *value)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  FpJsonScanner contents = { value->start + 1, value->end };
  const FpJson json = build (&contents, value, scratch);

  return g_memdup2 (&json, sizeof json);
}

static void
clear (FpJson *json)
{
  for (guint i = 0; i < json->n_children; i++)
    clear (&json->children[i]);
  g_free (json->children);
  g_free (json->key);
  g_free (json->text);
}

void
fp_json_free (FpJson *json)
{
  clear (json);
  g_free (json);
}

const FpJson *
fp_json_get (const FpJson *object, const char *key)
{
  for (guint i = 0; object != NULL && i < object->n_children; i++)
    if (g_strcmp0 (object->children[i].key, key) == 0)
      return &object->children[i];
  return NULL;
}

const char *
fp_json_get_string (const FpJson *json)
{
  return json != NULL && json->kind == FP_JSON_STRING ? json->text : NULL;
}

const char *
fp_json_get_digits (const FpJson *json)
{
  return json != NULL && json->kind == FP_JSON_WORD
                 && g_ascii_isdigit (json->text[*json->text == '-'])
             ? json->text
             : NULL;
}

guint
fp_json_get_length (const FpJson *array)
{
  return array != NULL && array->kind == FP_JSON_ARRAY ? array->n_children : 0;
}
