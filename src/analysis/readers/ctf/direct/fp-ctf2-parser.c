/* CTF 2's metadata: a sequence of JSON fragments. The first error sticks, and later look-ups give
 * harmless defaults. */
#include "config.h"

#include "base/fp-json-tree.h"
#include "readers/ctf/direct/fp-ctf-schema.h"

#include <glib/gi18n.h>
#include <string.h>

#define RECORD_SEPARATOR '\x1e'

/* A type takes three levels: its object, its list of members, and a member. */
#define MAX_JSON_DEPTH (3 * FP_CTF_MAX_NESTING + 8)

typedef struct
{
  FpCtfSchema *schema;
  GHashTable *aliases;
  GError *error;
} Parser;

static const FpCtfType no_type = { FP_CTF_TYPE_STRUCT, .alignment = 1, .depth = 1, .n_fields = 1 };
static const FpCtfType byte_type
    = { FP_CTF_TYPE_INTEGER, .alignment = 8, .depth = 1, .n_fields = 1, .size = 8, .base = 16 };
static const FpCtfType character_type
    = { FP_CTF_TYPE_INTEGER, .alignment = 8, .depth = 1,
        .n_fields = 1,       .size = 8,      .is_character = TRUE };

static void
fail_invalid (Parser *self, const char *key)
{
  if (self->error == NULL)
    g_set_error (&self->error, FP_ERROR, FP_ERROR_INPUT, _ ("“%s” is missing or invalid"), key);
}

static void
fail_unsupported (Parser *self, const char *what)
{
  if (self->error == NULL)
    g_set_error (&self->error, FP_ERROR, FP_ERROR_INPUT, _ ("“%s” is not supported"), what);
}

/* NULL if it is absent; of another type, it is an error too. */
static const FpJson *
get (Parser *self, const FpJson *object, const char *key, FpJsonKind kind)
{
  const FpJson *value = fp_json_get (object, key);

  if (value == NULL || value->kind == kind)
    return value;
  fail_invalid (self, key);
  return NULL;
}

static gsize
count (const FpJson *value)
{
  return value != NULL ? value->n_children : 0;
}

static const char *
keep_text (Parser *self, const char *text)
{
  return g_string_chunk_insert (self->schema->texts, text);
}

static const char *
get_text (Parser *self, const FpJson *object, const char *key, const char *fallback)
{
  const FpJson *value = get (self, object, key, FP_JSON_STRING);
  return value != NULL ? g_string_chunk_insert_const (self->schema->texts, value->text) : fallback;
}

/* A negative one comes in two's complement. */
static guint64
to_number (Parser *self, const FpJson *value, const char *key)
{
  const char *digits = fp_json_get_digits (value);
  guint64 number = 0;

  if (digits == NULL
      || !(g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT64, &number, NULL)
           || g_ascii_string_to_signed (digits, 10, G_MININT64, 0, (gint64 *)&number, NULL)))
    fail_invalid (self, key);
  return number;
}

static guint64
get_number (Parser *self, const FpJson *object, const char *key, guint64 fallback)
{
  const FpJson *value = get (self, object, key, FP_JSON_WORD);
  return value != NULL ? to_number (self, value, key) : fallback;
}

static guint32
get_small_number (Parser *self, const FpJson *object, const char *key, guint32 fallback)
{
  const guint64 number = get_number (self, object, key, fallback);
  return MIN (number, G_MAXINT32);
}

static void
add_intervals (Parser *self, const FpJson *list, const char *label, GArray *intervals)
{
  for (gsize i = 0; i < fp_json_get_length (list); i++)
    {
      const FpJson *pair = &list->children[i];

      if (fp_json_get_length (pair) == 2)
        g_array_append_vals (intervals,
                             &(FpCtfInterval){ label, to_number (self, &pair->children[0], label),
                                               to_number (self, &pair->children[1], label) },
                             1);
      else
        fail_invalid (self, label);
    }
}

static const FpCtfInterval *
keep_intervals (Parser *self, const GArray *intervals, guint *n)
{
  *n = intervals->len;
  return fp_ctf_schema_keep (self->schema, intervals->data, *n * sizeof (FpCtfInterval));
}

static FpCtfLocation
parse_location (Parser *self, const FpJson *parent, const char *key)
{
  static const char *const origins[] = { "packet-header",
                                         "packet-context",
                                         "event-record-header",
                                         "event-record-common-context",
                                         "event-record-specific-context",
                                         "event-record-payload",
                                         "" };
  const FpJson *object = get (self, parent, key, FP_JSON_OBJECT);
  const FpJson *path = get (self, object, "path", FP_JSON_ARRAY);
  const char *origin_name = get_text (self, object, "origin", "");
  g_autofree const char **names = g_new0 (const char *, count (path) + 1);
  FpCtfScope origin = 0;

  while (origin < FP_CTF_RELATIVE && !g_str_equal (origins[origin], origin_name))
    origin++;
  if (count (path) == 0 || !g_str_equal (origins[origin], origin_name))
    fail_invalid (self, key);
  for (gsize i = 0; i < count (path); i++)
    names[i] = fp_json_get_string (&path->children[i]) != NULL
                   ? keep_text (self, path->children[i].text)
                   : "..";
  return (FpCtfLocation){ origin, fp_ctf_schema_keep (self->schema, names,
                                                      (count (path) + 1) * sizeof *names) };
}

static FpCtfRole
parse_role (Parser *self, const FpJson *object)
{
  static const char *const names[FP_CTF_N_ROLES] = {
    [FP_CTF_ROLE_MAGIC] = "packet-magic-number",
    [FP_CTF_ROLE_STREAM_CLASS] = "data-stream-class-id",
    [FP_CTF_ROLE_STREAM] = "data-stream-id",
    [FP_CTF_ROLE_PACKET_BITS] = "packet-total-length",
    [FP_CTF_ROLE_CONTENT_BITS] = "packet-content-length",
    [FP_CTF_ROLE_END] = "packet-end-default-clock-timestamp",
    [FP_CTF_ROLE_DISCARDED] = "discarded-event-record-counter-snapshot",
    [FP_CTF_ROLE_SEQUENCE] = "packet-sequence-number",
    [FP_CTF_ROLE_EVENT_CLASS] = "event-record-class-id",
    [FP_CTF_ROLE_TIME] = "default-clock-timestamp",
  };
  const FpJson *roles = get (self, object, "roles", FP_JSON_ARRAY);

  if (count (roles) > 1)
    fail_unsupported (self, "roles");
  for (FpCtfRole role = 0; count (roles) == 1 && role < FP_CTF_N_ROLES; role++)
    if (names[role] != NULL
        && g_strcmp0 (names[role], fp_json_get_string (&roles->children[0])) == 0)
      return role;
  return FP_CTF_ROLE_NONE;
}

static FpCtfType
parse_number (Parser *self, const FpJson *object, const char *kind)
{
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (FpCtfInterval));
  const FpJson *mappings = get (self, object, "mappings", FP_JSON_OBJECT);
  const char *order = get_text (self, object, "byte-order", "");
  const gboolean is_big = g_str_equal (order, "big-endian");
  const char *usual_bits = is_big ? "last-to-first" : "first-to-last";
  FpCtfType type = {
    g_str_equal (kind, "fixed-length-floating-point-number") ? FP_CTF_TYPE_FLOAT
                                                             : FP_CTF_TYPE_INTEGER,
    .alignment = get_small_number (self, object, "alignment", 1),
    .size = get_small_number (self, object, "length", 0),
    .base = get_small_number (self, object, "preferred-display-base", 10),
    .byte_order = is_big ? FP_CTF_BIG_ENDIAN : FP_CTF_LITTLE_ENDIAN,
    .role = parse_role (self, object),
    .is_signed = g_str_equal (kind, "fixed-length-signed-integer"),
  };

  if (!is_big && !g_str_equal (order, "little-endian"))
    fail_invalid (self, "byte-order");
  if (!g_str_equal (get_text (self, object, "bit-order", usual_bits), usual_bits))
    fail_unsupported (self, "bit-order");
  for (gsize i = 0; i < count (mappings); i++)
    add_intervals (self, &mappings->children[i], keep_text (self, mappings->children[i].key),
                   labels);
  type.labels = keep_intervals (self, labels, &type.n_labels);
  return type;
}

static const FpCtfType *parse_type (Parser *self, const FpJson *parent, const char *key);

static FpCtfType
parse_array (Parser *self, const FpJson *object, const char *kind)
{
  const FpCtfMember element = { "", g_str_has_suffix (kind, "-string") ? &character_type
                                    : g_str_has_suffix (kind, "-blob")
                                        ? &byte_type
                                        : parse_type (self, object, "element-field-class") };
  FpCtfType type
      = { FP_CTF_TYPE_ARRAY, .alignment = get_small_number (self, object, "minimum-alignment", 1),
          .members = fp_ctf_schema_keep (self->schema, &element, sizeof element), .n_members = 1 };

  if (g_str_has_prefix (kind, "dynamic-"))
    type.location = parse_location (self, object, "length-field-location");
  else
    type.length = to_number (self, get (self, object, "length", FP_JSON_WORD), "length");
  return type;
}

static FpCtfType
parse_compound (Parser *self, const FpJson *object, FpCtfTypeKind kind)
{
  const FpJson *list = get (self, object, kind == FP_CTF_TYPE_STRUCT ? "member-classes" : "options",
                            FP_JSON_ARRAY);
  g_autofree FpCtfMember *members = g_new0 (FpCtfMember, count (list));
  FpCtfType type = { kind, .alignment = get_small_number (self, object, "minimum-alignment", 1),
                     .n_members = count (list) };

  for (gsize i = 0; i < count (list); i++)
    {
      g_autoptr (GArray) intervals = g_array_new (FALSE, FALSE, sizeof (FpCtfInterval));
      const FpJson *member = &list->children[i];

      members[i].name = get_text (self, member, "name", "");
      members[i].type = parse_type (self, member, "field-class");
      add_intervals (self, get (self, member, "selector-field-ranges", FP_JSON_ARRAY),
                     "selector-field-ranges", intervals);
      members[i].intervals = keep_intervals (self, intervals, &members[i].n_intervals);
    }
  type.members = fp_ctf_schema_keep (self->schema, members, count (list) * sizeof *members);
  if (kind == FP_CTF_TYPE_VARIANT)
    type.location = parse_location (self, object, "selector-field-location");
  return type;
}

static const FpCtfType *
parse_type (Parser *self, const FpJson *parent, const char *key)
{
  const FpJson *object = fp_json_get (parent, key);
  const char *kind = get_text (self, object, "type", "");
  const char *encoding = get_text (self, object, "encoding", "utf-8");
  const FpCtfType *alias = fp_json_get_string (object) != NULL
                               ? g_hash_table_lookup (self->aliases, object->text)
                               : NULL;
  FpCtfType draft = no_type;

  if (alias != NULL)
    return alias;
  if (*kind == '\0')
    fail_invalid (self, key);
  else if (!g_str_equal (encoding, "utf-8"))
    fail_unsupported (self, encoding);
  else if (g_str_has_prefix (kind, "fixed-length-"))
    draft = parse_number (self, object, kind);
  else if (g_str_has_prefix (kind, "static-length-") || g_str_has_prefix (kind, "dynamic-length-"))
    draft = parse_array (self, object, kind);
  else if (g_str_equal (kind, "null-terminated-string"))
    draft = (FpCtfType){ FP_CTF_TYPE_STRING, .alignment = 8 };
  else if (g_str_equal (kind, "structure"))
    draft = parse_compound (self, object, FP_CTF_TYPE_STRUCT);
  else if (g_str_equal (kind, "variant"))
    draft = parse_compound (self, object, FP_CTF_TYPE_VARIANT);
  else
    fail_unsupported (self, kind);

  const FpCtfType *type
      = self->error == NULL ? fp_ctf_schema_add_type (self->schema, draft, &self->error) : NULL;
  return type != NULL ? type : &no_type;
}

static const FpCtfType *
parse_scope (Parser *self, const FpJson *fragment, const char *key)
{
  const FpCtfType *type
      = fp_json_get (fragment, key) != NULL ? parse_type (self, fragment, key) : NULL;

  if (type != NULL && type->kind != FP_CTF_TYPE_STRUCT)
    fail_invalid (self, key);
  return type;
}

static void
parse_preamble (Parser *self, const FpJson *fragment)
{
  if (get_number (self, fragment, "version", 0) != 2)
    fail_invalid (self, "version");
  if (count (get (self, fragment, "extensions", FP_JSON_OBJECT)) > 0)
    fail_unsupported (self, "extensions");
}

static void
parse_trace (Parser *self, const FpJson *fragment)
{
  const FpJson *environment = get (self, fragment, "environment", FP_JSON_OBJECT);

  self->schema->uid = get_text (self, fragment, "uid", NULL);
  self->schema->packet_header = parse_scope (self, fragment, "packet-header-field-class");
  for (gsize i = 0; i < count (environment); i++)
    {
      const FpJson *value = &environment->children[i];

      if (fp_json_get_string (value) != NULL || fp_json_get_digits (value) != NULL)
        g_hash_table_insert (self->schema->environment,
                             (gpointer)keep_text (self, environment->children[i].key),
                             (gpointer)keep_text (self, value->text));
    }
}

static void
parse_clock (Parser *self, const FpJson *fragment)
{
  const FpJson *offset = get (self, fragment, "offset-from-origin", FP_JSON_OBJECT);
  const FpCtfClock clock = {
    .name = get_text (self, fragment, "id", ""),
    .uid = get_text (self, fragment, "uid", NULL),
    .frequency = get_number (self, fragment, "frequency", 0),
    .offset_seconds = (gint64)get_number (self, offset, "seconds", 0),
    .offset_cycles = get_number (self, offset, "cycles", 0),
  };

  g_array_append_val (self->schema->clocks, clock);
}

static void
parse_stream (Parser *self, const FpJson *fragment)
{
  const FpCtfStreamSchema stream = {
    .id = get_number (self, fragment, "id", 0),
    .packet_context = parse_scope (self, fragment, "packet-context-field-class"),
    .event_header = parse_scope (self, fragment, "event-record-header-field-class"),
    .event_context = parse_scope (self, fragment, "event-record-common-context-field-class"),
    .clock = get_text (self, fragment, "default-clock-class-id", NULL),
  };

  g_array_append_val (self->schema->streams, stream);
}

static void
parse_event (Parser *self, const FpJson *fragment)
{
  const FpCtfEventSchema event = {
    .id = get_number (self, fragment, "id", 0),
    .stream_id = get_number (self, fragment, "data-stream-class-id", 0),
    .has_stream_id = TRUE,
    .name = get_text (self, fragment, "name", ""),
    .context = parse_scope (self, fragment, "specific-context-field-class"),
    .payload = parse_scope (self, fragment, "payload-field-class"),
  };

  g_array_append_val (self->schema->events, event);
}

static FpJson *
parse_json (const char *text, GError **error)
{
  FpJsonScanner scanner = { text, text + strlen (text) };
  FpJsonToken value;

  if (fp_json_is_value (fp_json_read_value (&scanner, &value, MAX_JSON_DEPTH))
      && !fp_json_skip_blanks (&scanner))
    return fp_json_new (&value);
  if (value.kind == FP_JSON_TOO_DEEP)
    g_set_error (error, FP_CTF_HOPELESS_ERROR, 0, _ ("types are nested more than %d deep"),
                 FP_CTF_MAX_NESTING);
  else
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("the JSON is broken after %zu bytes"),
                 (gsize)(scanner.at - text));
  return NULL;
}

static void
parse_fragment (Parser *self, const char *text, gboolean is_first)
{
  g_autoptr (FpJson) fragment = parse_json (text, &self->error);

  if (fragment == NULL)
    return;

  const char *kind = get_text (self, fragment, "type", "");

  if (is_first != g_str_equal (kind, "preamble"))
    fail_invalid (self, "preamble");
  else if (is_first)
    parse_preamble (self, fragment);
  else if (g_str_equal (kind, "event-record-class"))
    parse_event (self, fragment);
  else if (g_str_equal (kind, "data-stream-class"))
    parse_stream (self, fragment);
  else if (g_str_equal (kind, "clock-class"))
    parse_clock (self, fragment);
  else if (g_str_equal (kind, "trace-class"))
    parse_trace (self, fragment);
  else if (g_str_equal (kind, "field-class-alias"))
    g_hash_table_insert (self->aliases, (gpointer)get_text (self, fragment, "name", ""),
                         (gpointer)parse_type (self, fragment, "field-class"));
  else
    fail_invalid (self, "type");
}

gboolean
fp_ctf2_parse (FpCtfSchema *schema, char *text, GError **error)
{
  g_autoptr (GHashTable) aliases = g_hash_table_new (g_str_hash, g_str_equal);
  Parser parser = { schema, aliases };
  guint line = 1, n_fragments = 0;

  for (char *fragment;
       (fragment = strsep (&text, (const char[]){ RECORD_SEPARATOR, '\0' })) != NULL;)
    {
      if (fragment[strspn (fragment, " \t\r\n")] != '\0')
        parse_fragment (&parser, fragment, n_fragments++ == 0);
      if (parser.error != NULL)
        {
          g_propagate_prefixed_error (error, parser.error, _ ("fragment %u, from line %u: "),
                                      n_fragments, line);
          return FALSE;
        }
      for (const char *c = fragment; (c = strchr (c, '\n')) != NULL; c++)
        line++;
    }
  return TRUE;
}
