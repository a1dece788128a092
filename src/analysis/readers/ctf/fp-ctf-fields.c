#include "readers/ctf/fp-ctf-fields.h"

#include "base/fp-text.h"
#include "readers/fp-event-source.h"

#include <string.h>

typedef struct
{
  const char *next;
  const char *end;

  FpCtfTokenType type;
  const char *name;
  const char *text;
  union
  {
    gint64 integer;
    double real;
  } number;
} Tokens;

static Tokens
get_tokens (const FpCtfEvent *event)
{
  const FpCtfRecord *record = (const FpCtfRecord *)event->values - 1;
  const gint64 place = ((const gint64 *)fp_ctf_record_next (record))[-1];
  const char *start = (const char *)(event->values + (place & G_MAXUINT16));

  return (Tokens){ start, start + (place >> 16) };
}

static const char *
read_text (Tokens *tokens)
{
  const char *text = tokens->next;
  const char *nul = memchr (text, '\0', tokens->end - text);

  tokens->next = nul != NULL ? nul + 1 : tokens->end;
  return nul != NULL ? text : NULL;
}

static gboolean
read_token (Tokens *tokens)
{
  if (tokens->next == tokens->end)
    return FALSE;
  tokens->type = (guint8)*tokens->next++;
  tokens->name = read_text (tokens);
  if (tokens->name == NULL || tokens->type >= FP_CTF_TOKEN_STRUCTURE)
    return tokens->name != NULL;
  if (tokens->type >= FP_CTF_TOKEN_TEXT)
    {
      tokens->text = read_text (tokens);
      return tokens->text != NULL;
    }
  if ((gsize)(tokens->end - tokens->next) < sizeof tokens->number)
    {
      tokens->next = tokens->end;
      return FALSE;
    }
  memcpy (&tokens->number, tokens->next, sizeof tokens->number);
  tokens->next += sizeof tokens->number;
  return TRUE;
}

static GVariant *
new_text (const char *text)
{
  return g_variant_new_take_string (fp_text_sanitize (text, -1));
}

static GVariant *parse_items (Tokens *tokens, gboolean is_structure);

static GVariant *
parse_value (Tokens *tokens)
{
  switch (tokens->type)
    {
    case FP_CTF_TOKEN_SIGNED:
      return g_variant_new_int64 (tokens->number.integer);
    case FP_CTF_TOKEN_UNSIGNED:
      return g_variant_new_uint64 (tokens->number.integer);
    case FP_CTF_TOKEN_HEXADECIMAL:
      return g_variant_new (FP_RAW_HEXADECIMAL, (guint64)tokens->number.integer);
    case FP_CTF_TOKEN_REAL:
      return g_variant_new_double (tokens->number.real);
    case FP_CTF_TOKEN_TEXT:
      return new_text (tokens->text);
    case FP_CTF_TOKEN_LABEL:
      {
        GVariant *label = new_text (tokens->text);
        return read_token (tokens) ? g_variant_new ("(v@s)", parse_value (tokens), label) : label;
      }
    default:
      return parse_items (tokens, tokens->type == FP_CTF_TOKEN_STRUCTURE);
    }
}

static GVariant *
parse_items (Tokens *tokens, gboolean is_structure)
{
  GVariantBuilder items;

  g_variant_builder_init (&items, G_VARIANT_TYPE (is_structure ? "a{sv}" : "av"));
  while (read_token (tokens) && tokens->type != FP_CTF_TOKEN_END)
    {
      const char *name = tokens->name;
      GVariant *value = g_variant_new_variant (parse_value (tokens));

      g_variant_builder_add_value (
          &items, is_structure ? g_variant_new_dict_entry (new_text (name), value) : value);
    }
  return g_variant_builder_end (&items);
}

GVariant *
fp_ctf_event_parse_fields (const FpCtfEvent *event)
{
  Tokens tokens = get_tokens (event);
  return g_variant_ref_sink (parse_items (&tokens, TRUE));
}

gboolean
fp_ctf_event_has_integer (const FpCtfEvent *event, FpCtfIntegerFunc func, gpointer user_data)
{
  guint depth = 0;

  for (Tokens tokens = get_tokens (event); read_token (&tokens);)
    if (tokens.type >= FP_CTF_TOKEN_STRUCTURE)
      depth = tokens.type == FP_CTF_TOKEN_END ? depth - 1 : depth + 1;
    else if (depth == 0 && tokens.type <= FP_CTF_TOKEN_UNSIGNED
             && func (tokens.name, tokens.number.integer, user_data))
      return TRUE;
  return FALSE;
}
