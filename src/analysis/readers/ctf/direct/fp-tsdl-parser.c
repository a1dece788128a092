/* CTF 1.8's metadata. After an error the lexer is at its end and every type is `no_type`, so the
 * descent unwinds with no further checks. */
#include "config.h"

#include "base/fp-column.h"
#include "readers/ctf/direct/fp-ctf-schema.h"
#include "readers/ctf/direct/fp-tsdl-lexer.h"

#include <glib/gi18n.h>

/* What a name meant before a declaration in an inner scope. */
typedef struct
{
  const char *name;
  const FpCtfType *type;
} Shadowed;

typedef struct
{
  FpTsdlLexer lexer;
  FpCtfSchema *schema;
  GHashTable *types; /* by name, which may begin with "struct ", "variant " or "enum " */
  FP_COLUMN (Shadowed) shadowed;
  FP_COLUMN (FpCtfMember) members; /* of every open structure */
  guint depth;
  gboolean has_byte_order;

  /* The attribute that was last read. A number is in both forms. */
  GString *key;
  GString *text;
  guint64 number;
} Parser;

static const FpCtfType no_type = { FP_CTF_TYPE_STRUCT, .alignment = 1, .depth = 1, .n_fields = 1 };

#define ACCEPT(token) fp_tsdl_accept (&self->lexer, token)
#define EXPECT(token) fp_tsdl_expect (&self->lexer, token)
#define IS_AT(token) fp_tsdl_is_at (&self->lexer, token)
#define KEY_IS(name)                                                                               \
  (self->key->len == strlen (name) && memcmp (self->key->str, name, strlen (name)) == 0)

static const FpCtfType *parse_type (Parser *self, gboolean has_declarator);

static const char *
keep_text (Parser *self, const char *text)
{
  return g_string_chunk_insert (self->schema->texts, text);
}

static const FpCtfType *
add_type (Parser *self, FpCtfType draft)
{
  g_autoptr (GError) error = NULL;
  const FpCtfType *type = fp_ctf_schema_add_type (self->schema, draft, &error);

  if (type == NULL)
    fp_tsdl_fail (&self->lexer, "%s", error->message);
  return self->lexer.error == NULL ? type : &no_type;
}

static gboolean
is_block_over (Parser *self)
{
  if (self->lexer.token == FP_TSDL_END)
    fp_tsdl_fail_syntax (&self->lexer);
  return self->lexer.error != NULL || ACCEPT ("}");
}

static void
declare (Parser *self, const char *name, const FpCtfType *type)
{
  FP_COLUMN_APPEND (self->shadowed, (Shadowed){ name, g_hash_table_lookup (self->types, name) });
  g_hash_table_insert (self->types, (gpointer)name, (gpointer)type);
}

static void
leave_scope (Parser *self, gsize n_shadowed)
{
  for (; self->shadowed.len > n_shadowed; self->shadowed.len--)
    g_hash_table_insert (self->types, (gpointer)FP_COLUMN_LAST (self->shadowed).name,
                         (gpointer)FP_COLUMN_LAST (self->shadowed).type);
}

static const FpCtfType *
look_up (Parser *self, const char *name)
{
  const FpCtfType *type = name != NULL ? g_hash_table_lookup (self->types, name) : NULL;

  if (name == NULL || *name == '\0')
    fp_tsdl_fail_syntax (&self->lexer);
  else if (type == NULL)
    fp_tsdl_fail (&self->lexer, _ ("the type “%s” is not declared"), name);
  return type != NULL ? type : &no_type;
}

static void
take_dotted (Parser *self, GString *text)
{
  g_string_truncate (text, 0);
  fp_tsdl_take_text (&self->lexer, text);
  while (ACCEPT ("."))
    fp_tsdl_take_text (&self->lexer, g_string_append_c (text, '.'));
}

static const char *
take_name (Parser *self, const char *prefix)
{
  fp_tsdl_take_text (&self->lexer, g_string_assign (self->text, prefix));
  return keep_text (self, self->text->str);
}

/* A name such as `unsigned long`. With a declarator, the last word is left for that. */
static const char *
take_alias (Parser *self, gboolean has_declarator)
{
  g_string_truncate (self->text, 0);
  while (self->lexer.token == FP_TSDL_WORD)
    {
      FpTsdlLexer ahead = self->lexer;

      fp_tsdl_advance (&ahead);
      if (has_declarator && ahead.token != FP_TSDL_WORD)
        break;
      if (ACCEPT ("const"))
        continue;
      if (self->text->len > 0)
        g_string_append_c (self->text, ' ');
      fp_tsdl_take_text (&self->lexer, self->text);
    }
  return self->text->str;
}

/* What follows an attribute's name. */
static void
take_value (Parser *self)
{
  EXPECT ("=");
  if (self->lexer.token == FP_TSDL_WORD || self->lexer.token == FP_TSDL_STRING)
    {
      take_dotted (self, self->text);
      self->number = g_ascii_strcasecmp (self->text->str, "true") == 0;
    }
  else
    {
      g_string_assign (self->text, IS_AT ("-") ? "-" : "");
      self->number = fp_tsdl_take_number (&self->lexer);
    }
  EXPECT (";");
}

static gboolean
value_is (const Parser *self, const char *word)
{
  return g_ascii_strcasecmp (self->text->str, word) == 0;
}

static guint32
get_small_number (const Parser *self)
{
  return MIN (self->number, G_MAXINT32);
}

static FpCtfByteOrder
get_byte_order (Parser *self)
{
  if (value_is (self, "le"))
    return FP_CTF_LITTLE_ENDIAN;
  if (value_is (self, "be") || value_is (self, "network"))
    return FP_CTF_BIG_ENDIAN;
  if (!value_is (self, "native"))
    fp_tsdl_fail (&self->lexer, _ ("“%s” is not a byte order"), self->text->str);
  return FP_CTF_TRACE_ORDER;
}

static void
set_scalar_attribute (Parser *self, FpCtfType *type)
{
  const char *text = self->text->str;

  if (KEY_IS ("size") || KEY_IS ("exp_dig") || KEY_IS ("mant_dig"))
    type->size += get_small_number (self);
  else if (KEY_IS ("align"))
    type->alignment = get_small_number (self);
  else if (KEY_IS ("signed"))
    type->is_signed = self->number != 0;
  else if (KEY_IS ("encoding"))
    type->is_character = type->kind == FP_CTF_TYPE_INTEGER && !value_is (self, "none");
  else if (KEY_IS ("base"))
    type->base = self->number == 16 || (*text != '\0' && strchr ("hxXp", *text) != NULL) ? 16 : 10;
  else if (KEY_IS ("byte_order"))
    type->byte_order = get_byte_order (self);
  else if (KEY_IS ("map") && g_str_has_prefix (text, "clock."))
    {
      text += strlen ("clock.");
      type->clock
          = g_string_chunk_insert_len (self->schema->texts, text, (gssize)strcspn (text, "."));
    }
}

static const FpCtfType *
parse_scalar (Parser *self, FpCtfTypeKind kind)
{
  FpCtfType type = { kind };

  if (kind != FP_CTF_TYPE_STRING || IS_AT ("{"))
    for (EXPECT ("{"); !is_block_over (self);)
      {
        take_dotted (self, self->key);
        take_value (self);
        set_scalar_attribute (self, &type);
      }
  if (type.alignment == 0 || kind == FP_CTF_TYPE_STRING)
    type.alignment = kind == FP_CTF_TYPE_STRING || type.size % 8 == 0 ? 8 : 1;
  return add_type (self, type);
}

static FpCtfLocation
parse_location (Parser *self)
{
  static const char *const origins[]
      = { "trace.packet.header.",  "stream.packet.context.", "stream.event.header.",
          "stream.event.context.", "event.context.",         "event.fields." };
  FpCtfScope origin = 0;

  take_dotted (self, self->text);
  while (origin < FP_CTF_N_SCOPES && !g_str_has_prefix (self->text->str, origins[origin]))
    origin++;

  g_auto (GStrv) words = g_strsplit (
      self->text->str + (origin < FP_CTF_N_SCOPES ? strlen (origins[origin]) : 0), ".", -1);
  const char **names
      = fp_ctf_schema_keep (self->schema, words, (g_strv_length (words) + 1) * sizeof *words);
  for (guint i = 0; names[i] != NULL; i++)
    names[i] = keep_text (self, names[i]);
  return (FpCtfLocation){ origin, names };
}

/* In `a[2][3]`, the first length is the outermost. */
static const FpCtfType *
parse_lengths (Parser *self, const FpCtfType *element)
{
  FpCtfType arrays[FP_CTF_MAX_NESTING];
  guint n = 0;

  for (; n < G_N_ELEMENTS (arrays) && ACCEPT ("["); n++)
    {
      arrays[n] = (FpCtfType){ FP_CTF_TYPE_ARRAY, .alignment = 1, .n_members = 1 };
      if (self->lexer.token == FP_TSDL_NUMBER)
        arrays[n].length = fp_tsdl_take_number (&self->lexer);
      else if (IS_AT ("env"))
        fp_tsdl_fail (&self->lexer, _ ("a length from the environment is not supported"));
      else
        arrays[n].location = parse_location (self);
      EXPECT ("]");
    }
  while (n-- > 0)
    {
      arrays[n].members
          = fp_ctf_schema_keep (self->schema, &(FpCtfMember){ "", element }, sizeof (FpCtfMember));
      element = add_type (self, arrays[n]);
    }
  return element;
}

static gboolean
parse_alias (Parser *self)
{
  if (ACCEPT ("typealias"))
    {
      const FpCtfType *type = parse_lengths (self, parse_type (self, FALSE));

      EXPECT (":=");
      declare (self, keep_text (self, take_alias (self, FALSE)), type);
    }
  else if (ACCEPT ("typedef"))
    {
      const FpCtfType *type = parse_type (self, TRUE);

      do
        {
          const char *name = take_name (self, "");
          declare (self, name, parse_lengths (self, type));
        }
      while (ACCEPT (","));
    }
  else
    return FALSE;
  EXPECT (";");
  return TRUE;
}

static void
parse_members (Parser *self, FpCtfType *parent)
{
  const gsize first = self->members.len;
  const gsize n_shadowed = self->shadowed.len;

  while (!is_block_over (self))
    {
      if (parse_alias (self))
        continue;

      const FpCtfType *type = parse_type (self, TRUE);
      for (gboolean has_more = !IS_AT (";"); has_more; has_more = ACCEPT (","))
        {
          FpCtfMember member = { take_name (self, "") };

          member.type = parse_lengths (self, type);
          FP_COLUMN_APPEND (self->members, member);
        }
      EXPECT (";");
    }
  parent->n_members = self->members.len - first;
  if (parent->n_members > 0)
    parent->members = fp_ctf_schema_keep (self->schema, self->members.data + first,
                                          parent->n_members * sizeof (FpCtfMember));
  self->members.len = first;
  leave_scope (self, n_shadowed);
}

static const FpCtfType *
parse_compound (Parser *self, FpCtfTypeKind kind, const char *prefix)
{
  const char *name = self->lexer.token == FP_TSDL_WORD ? take_name (self, prefix) : NULL;
  FpCtfType draft = { kind, .alignment = 1 };
  FpCtfLocation selector = { 0 };

  if (kind == FP_CTF_TYPE_VARIANT && ACCEPT ("<"))
    {
      selector = parse_location (self);
      EXPECT (">");
    }

  const gboolean has_body = ACCEPT ("{");
  if (has_body)
    parse_members (self, &draft);
  else
    draft = *look_up (self, name);
  if (selector.names != NULL)
    draft.location = selector;
  if (kind == FP_CTF_TYPE_STRUCT && has_body && ACCEPT ("align"))
    {
      EXPECT ("(");
      self->number = fp_tsdl_take_number (&self->lexer);
      draft.alignment = get_small_number (self);
      EXPECT (")");
    }

  const FpCtfType *type = add_type (self, draft);
  if (has_body && name != NULL)
    declare (self, name, type);
  return type;
}

static const FpCtfType *
parse_enumeration (Parser *self)
{
  const char *name = self->lexer.token == FP_TSDL_WORD ? take_name (self, "enum ") : NULL;

  if (!IS_AT (":") && !IS_AT ("{"))
    return look_up (self, name);

  FpCtfType draft = ACCEPT (":") ? *parse_type (self, FALSE) : *look_up (self, "int");
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (FpCtfInterval));
  guint64 next = 0;

  if (draft.kind != FP_CTF_TYPE_INTEGER)
    fp_tsdl_fail_syntax (&self->lexer);
  for (EXPECT ("{"); !is_block_over (self);)
    {
      FpCtfInterval label = { take_name (self, "") };

      label.low = ACCEPT ("=") ? fp_tsdl_take_number (&self->lexer) : next;
      label.high = ACCEPT ("...") ? fp_tsdl_take_number (&self->lexer) : label.low;
      next = label.high + 1;
      g_array_append_val (labels, label);
      if (!IS_AT ("}"))
        EXPECT (",");
    }
  draft.is_character = FALSE;
  draft.n_labels = labels->len;
  draft.labels
      = fp_ctf_schema_keep (self->schema, labels->data, labels->len * sizeof (FpCtfInterval));

  const FpCtfType *type = add_type (self, draft);
  if (name != NULL)
    declare (self, name, type);
  return type;
}

static const FpCtfType *
parse_type (Parser *self, gboolean has_declarator)
{
  const FpCtfType *type = &no_type;

  ACCEPT ("const");
  if (++self->depth > FP_CTF_MAX_NESTING && self->lexer.error == NULL)
    {
      fp_tsdl_fail (&self->lexer, _ ("types are nested more than %d deep"), FP_CTF_MAX_NESTING);
      self->lexer.error->domain = FP_CTF_HOPELESS_ERROR;
    }
  else if (ACCEPT ("integer"))
    type = parse_scalar (self, FP_CTF_TYPE_INTEGER);
  else if (ACCEPT ("floating_point"))
    type = parse_scalar (self, FP_CTF_TYPE_FLOAT);
  else if (ACCEPT ("string"))
    type = parse_scalar (self, FP_CTF_TYPE_STRING);
  else if (ACCEPT ("struct"))
    type = parse_compound (self, FP_CTF_TYPE_STRUCT, "struct ");
  else if (ACCEPT ("variant"))
    type = parse_compound (self, FP_CTF_TYPE_VARIANT, "variant ");
  else if (ACCEPT ("enum"))
    type = parse_enumeration (self);
  else
    type = look_up (self, take_alias (self, has_declarator));
  self->depth--;
  return type;
}

/* `scope` is the type after `:=`, or NULL for an attribute with a value. */
typedef void (*AttributeFunc) (Parser *self, const FpCtfType *scope, gpointer block);

static const char *
keep_uuid (Parser *self)
{
  return keep_text (self, g_string_ascii_down (self->text)->str);
}

static void
set_trace_attribute (Parser *self, const FpCtfType *scope, gpointer block)
{
  if (KEY_IS ("packet.header"))
    self->schema->packet_header = scope;
  else if (KEY_IS ("uuid"))
    self->schema->uid = keep_uuid (self);
  else if (KEY_IS ("byte_order"))
    {
      self->has_byte_order = TRUE;
      self->schema->is_big_endian = get_byte_order (self) == FP_CTF_BIG_ENDIAN;
    }
}

static void
set_environment_entry (Parser *self, const FpCtfType *scope, gpointer block)
{
  if (self->number != 0 && (value_is (self, "") || value_is (self, "-")))
    g_string_printf (self->text, "%" G_GINT64_FORMAT, (gint64)self->number);
  g_hash_table_insert (self->schema->environment, (gpointer)keep_text (self, self->key->str),
                       (gpointer)keep_text (self, self->text->str));
}

static void
set_clock_attribute (Parser *self, const FpCtfType *scope, gpointer block)
{
  FpCtfClock *clock = block;

  if (KEY_IS ("name"))
    clock->name = keep_text (self, self->text->str);
  else if (KEY_IS ("uuid"))
    clock->uid = keep_uuid (self);
  else if (KEY_IS ("freq"))
    clock->frequency = self->number;
  else if (KEY_IS ("offset_s"))
    clock->offset_seconds = (gint64)self->number;
  else if (KEY_IS ("offset"))
    clock->offset_cycles = value_is (self, "-") ? -(__int128)-self->number : (__int128)self->number;
}

static void
set_stream_attribute (Parser *self, const FpCtfType *scope, gpointer block)
{
  FpCtfStreamSchema *stream = block;

  if (KEY_IS ("id"))
    stream->id = self->number;
  else if (KEY_IS ("packet.context"))
    stream->packet_context = scope;
  else if (KEY_IS ("event.header"))
    stream->event_header = scope;
  else if (KEY_IS ("event.context"))
    stream->event_context = scope;
}

static void
set_event_attribute (Parser *self, const FpCtfType *scope, gpointer block)
{
  FpCtfEventSchema *event = block;

  if (KEY_IS ("name"))
    event->name = keep_text (self, self->text->str);
  else if (KEY_IS ("id"))
    event->id = self->number;
  else if (KEY_IS ("stream_id"))
    {
      event->stream_id = self->number;
      event->has_stream_id = TRUE;
    }
  else if (KEY_IS ("context"))
    event->context = scope;
  else if (KEY_IS ("fields"))
    event->payload = scope;
}

/* Fills `block`, and appends it to `list`. Both may be NULL, and so may `func`. */
static void
parse_block (Parser *self, AttributeFunc func, gpointer block, GArray *list)
{
  const gsize n_shadowed = self->shadowed.len;

  for (EXPECT ("{"); !is_block_over (self);)
    {
      const FpCtfType *scope = NULL;

      if (parse_alias (self))
        continue;
      take_dotted (self, self->key);
      if (ACCEPT (":="))
        {
          g_autofree char *key = g_strdup (self->key->str);

          scope = parse_type (self, FALSE);
          if (scope->kind != FP_CTF_TYPE_STRUCT)
            fp_tsdl_fail (&self->lexer, _ ("“%s” is not a structure"), key);
          g_string_assign (self->key, key);
          EXPECT (";");
        }
      else
        take_value (self);
      if (func != NULL)
        func (self, scope, block);
    }
  leave_scope (self, n_shadowed);
  if (list != NULL)
    g_array_append_vals (list, block, 1);
}

static void
parse_declaration (Parser *self)
{
  if (parse_alias (self))
    return;
  if (ACCEPT ("event"))
    parse_block (self, set_event_attribute, &(FpCtfEventSchema){ .name = "" },
                 self->schema->events);
  else if (ACCEPT ("stream"))
    parse_block (self, set_stream_attribute, &(FpCtfStreamSchema){ 0 }, self->schema->streams);
  else if (ACCEPT ("clock"))
    parse_block (self, set_clock_attribute, &(FpCtfClock){ "", .frequency = 1000000000 },
                 self->schema->clocks);
  else if (ACCEPT ("trace"))
    parse_block (self, set_trace_attribute, NULL, NULL);
  else if (ACCEPT ("env"))
    parse_block (self, set_environment_entry, NULL, NULL);
  else if (ACCEPT ("callsite"))
    parse_block (self, NULL, NULL, NULL);
  else
    parse_type (self, FALSE);
  EXPECT (";");
}

gboolean
fp_tsdl_parse (FpCtfSchema *schema, const char *text, GError **error)
{
  g_autoptr (GHashTable) types = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GString) value = g_string_new (NULL);
  Parser parser = { { text, .start = text }, schema, types, .key = key, .text = value };

  for (fp_tsdl_advance (&parser.lexer); parser.lexer.token != FP_TSDL_END;)
    parse_declaration (&parser);
  if (!parser.has_byte_order)
    fp_tsdl_fail (&parser.lexer, _ ("no “trace” block gives the byte order"));
  FP_COLUMN_CLEAR (parser.shadowed);
  FP_COLUMN_CLEAR (parser.members);
  if (parser.lexer.error != NULL)
    g_propagate_error (error, parser.lexer.error);
  return parser.lexer.error == NULL;
}
