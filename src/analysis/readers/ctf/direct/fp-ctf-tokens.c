/* Every field of an event, for raw events. The event's plan has already found it within bounds. */
#include "readers/ctf/direct/fp-ctf-cursor.h"
#include "readers/ctf/fp-ctf-fields.h"

typedef struct
{
  FpCtfCursor *cursor;
  const FpCtfLayout *layout;
  guint64 position;
  GString *tokens;
} Walk;

static void walk_field (Walk *self, guint index, const char *prefix, const char *name);

static void
add_text (GString *tokens, const char *text, gsize length)
{
  g_string_append_c (g_string_append_len (tokens, text, (gssize)length), '\0');
}

static void
add_token (const Walk *self, FpCtfTokenType type, const char *prefix, const char *name)
{
  add_text (g_string_append (g_string_append_c (self->tokens, (char)type), prefix), name,
            strlen (name));
}

static gboolean
contains (const FpCtfInterval *interval, guint64 value)
{
  return value - interval->low <= interval->high - interval->low;
}

static void
walk_number (Walk *self, const FpCtfNode *node, const char *prefix, const char *name)
{
  const FpCtfType *type = node->type;
  const FpCtfLoad load = fp_ctf_load_for_number (self->layout, type);
  FpCtfTokenType token = type->base == 16  ? FP_CTF_TOKEN_HEXADECIMAL
                         : type->is_signed ? FP_CTF_TOKEN_SIGNED
                                           : FP_CTF_TOKEN_UNSIGNED;
  union
  {
    guint64 bits;
    double real;
  } value = { fp_ctf_load (&load, self->cursor->bytes, self->position) };

  self->position += type->size;
  self->cursor->registers[node->target] = value.bits;
  for (guint i = 0; i < type->n_labels; i++)
    if (contains (&type->labels[i], value.bits))
      {
        add_token (self, FP_CTF_TOKEN_LABEL, prefix, name);
        add_text (self->tokens, type->labels[i].label, strlen (type->labels[i].label));
        break;
      }
  if (type->kind == FP_CTF_TYPE_FLOAT)
    {
      const union
      {
        guint32 bits;
        float real;
      } single = { value.bits };

      token = type->size == 32 || type->size == 64 ? FP_CTF_TOKEN_REAL : FP_CTF_TOKEN_HEXADECIMAL;
      if (type->size == 32)
        value.real = single.real;
    }
  add_token (self, token, prefix, name);
  g_string_append_len (self->tokens, (const char *)&value, sizeof value);
}

static guint64
get_length (const Walk *self, const FpCtfNode *node)
{
  return node->source != FP_NONE
             ? self->cursor->registers[self->layout->nodes.data[node->source].target]
             : node->type->length;
}

static void
walk_text (Walk *self, const FpCtfNode *node)
{
  const char *text = (const char *)self->cursor->bytes + self->position / 8;
  const guint64 size
      = node->type->kind == FP_CTF_TYPE_STRING ? strlen (text) + 1 : get_length (self, node);

  add_text (self->tokens, text, strnlen (text, size));
  self->position += 8 * size;
}

static void
walk_members (Walk *self, guint index, const char *prefix)
{
  const FpCtfNode *nodes = self->layout->nodes.data;

  for (guint member = index + 1; member < nodes[index].end; member = nodes[member].end)
    {
      const char *name = fp_ctf_layout_get_name (self->layout, member);
      const gsize length = self->tokens->len;

      walk_field (self, member, prefix, name);
      /* The tracer's own, for the array that follows. */
      if (name[0] == '_' && g_str_has_suffix (name, "_length"))
        g_string_truncate (self->tokens, length);
    }
}

static void
walk_elements (Walk *self, guint index)
{
  guint64 before = G_MAXUINT64;

  for (guint64 n = get_length (self, &self->layout->nodes.data[index]);
       n > 0 && self->position != before; n--)
    {
      const gsize length = self->tokens->len;

      before = self->position;
      walk_field (self, index + 1, "", "");
      if (length > FP_CTF_MAX_RECORD_WORDS * sizeof (gint64))
        g_string_truncate (self->tokens, length);
    }
}

static guint
find_option (const Walk *self, guint index)
{
  const FpCtfNode *nodes = self->layout->nodes.data;
  g_autoptr (GArray) intervals = g_array_new (FALSE, FALSE, sizeof (FpCtfInterval));

  for (guint i = 0, option = index + 1; option < nodes[index].end; i++, option = nodes[option].end)
    {
      fp_ctf_layout_list_choices (self->layout, index, &nodes[index].type->members[i],
                                  g_array_set_size (intervals, 0));
      for (guint j = 0; j < intervals->len; j++)
        if (contains (&g_array_index (intervals, FpCtfInterval, j),
                      get_length (self, &nodes[index])))
          return option;
    }
  g_assert_not_reached ();
}

static void
align (Walk *self, guint index)
{
  const guint64 mask = self->layout->nodes.data[index].type->alignment - 1;
  self->position = (self->position + mask) & ~mask;
}

static void
walk_field (Walk *self, guint index, const char *prefix, const char *name)
{
  const FpCtfNode *node = &self->layout->nodes.data[index];
  const FpCtfTypeKind kind = node->type->kind;

  align (self, index);
  if (fp_ctf_type_is_text (node->type))
    {
      add_token (self, FP_CTF_TOKEN_TEXT, prefix, name);
      walk_text (self, node);
    }
  else if (kind == FP_CTF_TYPE_VARIANT)
    walk_field (self, find_option (self, index), prefix, name);
  else if (kind == FP_CTF_TYPE_INTEGER || kind == FP_CTF_TYPE_FLOAT)
    walk_number (self, node, prefix, name);
  else
    {
      add_token (self, kind == FP_CTF_TYPE_ARRAY ? FP_CTF_TOKEN_ARRAY : FP_CTF_TOKEN_STRUCTURE,
                 prefix, name);
      if (kind == FP_CTF_TYPE_ARRAY)
        walk_elements (self, index);
      else
        walk_members (self, index, "");
      add_token (self, FP_CTF_TOKEN_END, "", "");
    }
}

void
fp_ctf_cursor_add_tokens (FpCtfCursor *cursor, const FpCtfPlan *plan, guint64 start)
{
  g_autoptr (GString) tokens = g_string_sized_new (256);
  g_autoptr (GString) contexts = g_string_sized_new (128);
  const guint *starts = plan->layout.starts;
  Walk walk = { cursor, &plan->layout, start };

  for (FpCtfScope scope = FP_CTF_COMMON_CONTEXT; scope < FP_CTF_N_SCOPES; scope++)
    if (starts[scope] < starts[scope + 1])
      {
        walk.tokens = scope == FP_CTF_PAYLOAD ? tokens : contexts;
        align (&walk, starts[scope]);
        walk_members (&walk, starts[scope], scope == FP_CTF_PAYLOAD ? "" : "context.");
      }
  g_string_append_len (tokens, contexts->str, (gssize)contexts->len);

  const gsize tail = cursor->words->len - cursor->values;
  const gsize length = MIN (tokens->len, fp_ctf_cursor_get_room (cursor) * sizeof (gint64));
  const gsize n_words = (length + sizeof (gint64) - 1) / sizeof (gint64);
  gint64 *words = fp_ctf_words_add (cursor->words, n_words + 1);

  words[MAX (n_words, 1) - 1] = 0;
  memcpy (words, tokens->str, length);
  words[n_words] = fp_ctf_locate_tail (tail, length);
}
