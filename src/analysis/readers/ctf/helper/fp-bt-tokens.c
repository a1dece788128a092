#include "readers/ctf/helper/fp-bt-tokens.h"

#include "readers/ctf/fp-ctf-fields.h"
#include "readers/ctf/helper/fp-bt-plan.h"

#define MAX_BYTES (FP_CTF_MAX_RECORD_WORDS * sizeof (gint64))

static void
add_text (GString *tokens, const char *text)
{
  g_string_append_c (g_string_append (tokens, text), '\0');
}

static void
add_token (GString *tokens, FpCtfTokenType type, const char *name)
{
  add_text (g_string_append_c (tokens, (char)type), name);
}

static void
add_integer (GString *tokens, FpCtfTokenType type, const char *name, gint64 value)
{
  add_token (tokens, type, name);
  g_string_append_len (tokens, (const char *)&value, sizeof value);
}

static void
add_real (GString *tokens, const char *name, double value)
{
  add_token (tokens, FP_CTF_TOKEN_REAL, name);
  g_string_append_len (tokens, (const char *)&value, sizeof value);
}

static void
add_integer_field (GString *tokens,
                   const char *name,
                   const bt_field *field,
                   bt_field_class_type type)
{
  const gboolean is_signed = bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER);
  const gboolean is_hexadecimal
      = bt_field_class_integer_get_preferred_display_base (bt_field_borrow_class_const (field))
        == BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL;
  bt_field_class_enumeration_mapping_label_array labels = NULL;
  uint64_t n_labels = 0;

  if (type == BT_FIELD_CLASS_TYPE_SIGNED_ENUMERATION)
    bt_field_enumeration_signed_get_mapping_labels (field, &labels, &n_labels);
  else if (type == BT_FIELD_CLASS_TYPE_UNSIGNED_ENUMERATION)
    bt_field_enumeration_unsigned_get_mapping_labels (field, &labels, &n_labels);
  if (n_labels > 0)
    {
      add_token (tokens, FP_CTF_TOKEN_LABEL, name);
      add_text (tokens, labels[0]);
    }
  add_integer (tokens,
               is_hexadecimal ? FP_CTF_TOKEN_HEXADECIMAL
               : is_signed    ? FP_CTF_TOKEN_SIGNED
                              : FP_CTF_TOKEN_UNSIGNED,
               name, fp_bt_field_get_integer (field, type));
}

static void add_field (GString *tokens, const char *name, const bt_field *field, guint depth);

static void
add_members (GString *tokens, const char *prefix, const bt_field *structure, guint depth)
{
  const bt_field_class *field_class
      = structure != NULL ? bt_field_borrow_class_const (structure) : NULL;

  for (guint64 i = 0;
       field_class != NULL && i < bt_field_class_structure_get_member_count (field_class); i++)
    {
      const char *name = bt_field_class_structure_member_get_name (
          bt_field_class_structure_borrow_member_by_index_const (field_class, i));
      char prefixed[128];

      /* The tracer's own, for the array that follows. */
      if (name[0] == '_' && g_str_has_suffix (name, "_length"))
        continue;
      if (prefix != NULL)
        {
          g_strlcpy (prefixed, prefix, sizeof prefixed);
          g_strlcat (prefixed, name, sizeof prefixed);
        }
      add_field (tokens, prefix != NULL ? prefixed : name,
                 bt_field_structure_borrow_member_field_by_index_const (structure, i), depth);
    }
}

static void
add_container (GString *tokens, const char *name, const bt_field *field, guint depth)
{
  const bt_field_class_type type = bt_field_get_class_type (field);

  add_token (tokens,
             type == BT_FIELD_CLASS_TYPE_STRUCTURE ? FP_CTF_TOKEN_STRUCTURE : FP_CTF_TOKEN_ARRAY,
             name);
  if (type == BT_FIELD_CLASS_TYPE_STRUCTURE)
    add_members (tokens, NULL, field, depth + 1);
  else if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_ARRAY))
    for (guint64 i = 0; i < bt_field_array_get_length (field) && tokens->len < MAX_BYTES; i++)
      add_field (tokens, "", bt_field_array_borrow_element_field_by_index_const (field, i),
                 depth + 1);
#if FP_BT_MIP_VERSION >= 1
  else if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_BLOB))
    for (guint64 i = 0; i < bt_field_blob_get_length (field) && tokens->len < MAX_BYTES; i++)
      add_integer (tokens, FP_CTF_TOKEN_HEXADECIMAL, "", bt_field_blob_get_data_const (field)[i]);
#endif
  add_token (tokens, FP_CTF_TOKEN_END, "");
}

static void
add_field (GString *tokens, const char *name, const bt_field *field, guint depth)
{
  if (field == NULL || depth >= FP_BT_MAX_NESTING)
    return;

  const bt_field_class_type type = bt_field_get_class_type (field);
  if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_INTEGER))
    add_integer_field (tokens, name, field, type);
  else if (type == BT_FIELD_CLASS_TYPE_STRING)
    {
      add_token (tokens, FP_CTF_TOKEN_TEXT, name);
      add_text (tokens,
                bt_field_string_get_length (field) > 0 ? bt_field_string_get_value (field) : "");
    }
  else if (type == BT_FIELD_CLASS_TYPE_BOOL)
    add_integer (tokens, FP_CTF_TOKEN_UNSIGNED, name, bt_field_bool_get_value (field));
  else if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_BIT_ARRAY))
    add_integer (tokens, FP_CTF_TOKEN_HEXADECIMAL, name,
                 (gint64)bt_field_bit_array_get_value_as_integer (field));
  else if (type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)
    add_real (tokens, name, bt_field_real_single_precision_get_value (field));
  else if (type == BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL)
    add_real (tokens, name, bt_field_real_double_precision_get_value (field));
  else if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_VARIANT))
    add_field (tokens, name, bt_field_variant_borrow_selected_option_field_const (field),
               depth + 1);
  else if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_OPTION))
    add_field (tokens, name, bt_field_option_borrow_field_const (field), depth + 1);
  else
    add_container (tokens, name, field, depth);
}

void
fp_bt_write_tokens (GString *tokens, const bt_event *event)
{
  g_string_truncate (tokens, 0);
  add_members (tokens, NULL, bt_event_borrow_payload_field_const (event), 0);
  add_members (tokens, "context.", bt_event_borrow_common_context_field_const (event), 0);
  add_members (tokens, "context.", bt_event_borrow_specific_context_field_const (event), 0);
}
