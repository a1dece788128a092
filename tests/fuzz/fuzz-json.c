/* A value reads the same from any longer text, and again after it is written. */
#include "base/fp-json-tree.h"
#include "base/fp-json-writer.h"
#include "fp-fuzz.h"

static void
write_tree (FpJsonWriter *writer, const FpJson *json)
{
  if (json->text != NULL)
    {
      fp_json_add_string (writer, json->key, json->text);
      return;
    }
  (json->kind == FP_JSON_OBJECT ? fp_json_begin_object : fp_json_begin_array) (writer, json->key);
  for (guint i = 0; i < json->n_children; i++)
    write_tree (writer, &json->children[i]);
  (json->kind == FP_JSON_OBJECT ? fp_json_end_object : fp_json_end_array) (writer);
}

static void
assert_same (const FpJson *a, const FpJson *b)
{
  g_assert_cmpstr (a->key, ==, b->key);
  g_assert_cmpstr (a->text, ==, b->text);
  g_assert_cmpuint (a->n_children, ==, b->n_children);
  for (guint i = 0; i < a->n_children; i++)
    assert_same (&a->children[i], &b->children[i]);
}

static void
check_round_trip (const FpJsonToken *value)
{
  g_autoptr (FpJson) tree = fp_json_new (value);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (FpJsonWriter) writer = fp_json_writer_new (text);
  FpJsonToken written;

  write_tree (writer, tree);

  FpJsonScanner scanner = { text->str, text->str + text->len };
  g_assert_true (fp_json_is_value (fp_json_read_value (&scanner, &written, FP_JSON_MAX_DEPTH)));

  g_autoptr (FpJson) copy = fp_json_new (&written);
  assert_same (tree, copy);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  const char *text = (const char *)data;
  FpJsonScanner whole = { text, text + size };
  FpJsonScanner start = { text, text + size - size / 4, .has_more = TRUE };
  FpJsonToken value, early;

  fp_json_read_value (&whole, &value, FP_JSON_MAX_DEPTH);
  if (fp_json_read_value (&start, &early, FP_JSON_MAX_DEPTH) != FP_JSON_CUT)
    {
      g_assert_cmpint (early.kind, ==, value.kind);
      g_assert_true (early.start == value.start && early.end == value.end);
    }
  if (fp_json_is_value (value.kind))
    check_round_trip (&value);
  return 0;
}
