/* What a trace's metadata says, whether it was CTF 1.8 or CTF 2. */
#pragma once

#include "base/fp-base.h"

#define FP_CTF_MAX_NESTING 32
#define FP_CTF_MAX_FIELDS 16384 /* in one type, once its aliases are expanded */
#define FP_CTF_MAX_METADATA_BYTES (64 << 20)
#define FP_CTF_MAX_ALIGNMENT 4096 /* bits */

typedef enum
{
  FP_CTF_PACKET_HEADER,
  FP_CTF_PACKET_CONTEXT,
  FP_CTF_EVENT_HEADER,
  FP_CTF_COMMON_CONTEXT,
  FP_CTF_SPECIFIC_CONTEXT,
  FP_CTF_PAYLOAD,
  FP_CTF_N_SCOPES,
  FP_CTF_RELATIVE = FP_CTF_N_SCOPES
} FpCtfScope;

/* What an integer means to the decoder. Each is also the number of the register that holds it. */
typedef enum
{
  FP_CTF_ROLE_NONE,
  FP_CTF_ROLE_MAGIC,
  FP_CTF_ROLE_STREAM_CLASS,
  FP_CTF_ROLE_STREAM,
  FP_CTF_ROLE_PACKET_BITS,
  FP_CTF_ROLE_CONTENT_BITS,
  FP_CTF_ROLE_BEGIN,
  FP_CTF_ROLE_END,
  FP_CTF_ROLE_DISCARDED,
  FP_CTF_ROLE_SEQUENCE,
  FP_CTF_ROLE_CPU,
  FP_CTF_ROLE_EVENT_CLASS,
  FP_CTF_ROLE_TIME,
  FP_CTF_N_ROLES
} FpCtfRole;

typedef enum
{
  FP_CTF_TYPE_INTEGER,
  FP_CTF_TYPE_FLOAT,
  FP_CTF_TYPE_STRING, /* ends at a NUL */
  FP_CTF_TYPE_ARRAY,
  FP_CTF_TYPE_STRUCT,
  FP_CTF_TYPE_VARIANT,
} FpCtfTypeKind;

typedef enum
{
  FP_CTF_TRACE_ORDER,
  FP_CTF_LITTLE_ENDIAN,
  FP_CTF_BIG_ENDIAN
} FpCtfByteOrder;

/* The bits of signed or unsigned bounds, both included. */
typedef struct
{
  const char *label; /* in an enumeration */
  guint64 low;
  guint64 high;
} FpCtfInterval;

/* Where an array's length or a variant's selector is. */
typedef struct
{
  FpCtfScope origin;
  const char *const *names; /* NULL-terminated; NULL if there is no such field */
} FpCtfLocation;

typedef struct FpCtfType FpCtfType;

typedef struct
{
  const char *name;
  const FpCtfType *type;
  const FpCtfInterval *intervals; /* that select an option in CTF 2 */
  guint n_intervals;
} FpCtfMember;

struct FpCtfType
{
  FpCtfTypeKind kind;
  guint32 alignment; /* in bits, like every size here */
  guint depth;
  guint n_fields;

  guint size;
  guint base;
  FpCtfByteOrder byte_order;
  FpCtfRole role; /* in CTF 2; CTF 1.8 goes by the field's name */
  gboolean is_signed;
  gboolean is_character;
  const char *clock;
  const FpCtfInterval *labels;
  guint n_labels;

  guint n_members;
  const FpCtfMember *members; /* an array has one, with no name */
  guint64 length;
  FpCtfLocation location;
};

typedef struct
{
  const char *name;
  const char *uid; /* or NULL */
  guint64 frequency;
  gint64 offset_seconds;
  __int128 offset_cycles;
} FpCtfClock;

typedef struct
{
  guint64 id;
  guint64 stream_id;
  gboolean has_stream_id;
  const char *name;
  const FpCtfType *context; /* any scope may be NULL */
  const FpCtfType *payload;
} FpCtfEventSchema;

typedef struct
{
  guint64 id;
  const FpCtfType *packet_context;
  const FpCtfType *event_header;
  const FpCtfType *event_context;
  const char *clock;              /* in CTF 2 */
  const FpCtfEventSchema *events; /* by id */
  guint n_events;
} FpCtfStreamSchema;

typedef struct
{
  gboolean is_ctf2;
  gboolean is_big_endian;
  const char *uid; /* or NULL */
  const FpCtfType *packet_header;
  GHashTable *environment; /* text to text */
  GArray *clocks;          /* of FpCtfClock */
  GArray *streams;         /* of FpCtfStreamSchema, by id */
  GArray *events;          /* of FpCtfEventSchema */
  GPtrArray *allocations;
  GStringChunk *texts;
} FpCtfSchema;

/* Metadata that libbabeltrace2 must not be given either: it never returns from a packet that is cut
 * short, and has no words for a nesting that it cannot follow. */
#define FP_CTF_HOPELESS_ERROR (fp_ctf_hopeless_error_quark ())
GQuark fp_ctf_hopeless_error_quark (void);

/* Parses a `metadata` file's bytes. An error says where in them, but not which file. */
FpCtfSchema *fp_ctf_schema_parse (const void *bytes, gsize size, GError **error);
void fp_ctf_schema_free (FpCtfSchema *schema);

/* NULL if there is no such entry. */
const char *fp_ctf_schema_get_environment (const FpCtfSchema *schema, const char *name);

/* For the parsers. What these return lasts as long as the schema. */

void *fp_ctf_schema_keep (FpCtfSchema *schema, const void *data, gsize size);

/* Works out the type's alignment and measures. Fails past a limit, or if it cannot be decoded. */
const FpCtfType *fp_ctf_schema_add_type (FpCtfSchema *schema, FpCtfType type, GError **error);

gboolean fp_tsdl_parse (FpCtfSchema *schema, const char *text, GError **error);
gboolean fp_ctf2_parse (FpCtfSchema *schema, char *text, GError **error);

static inline gboolean
fp_ctf_type_is_text (const FpCtfType *type)
{
  const FpCtfType *element = type->kind == FP_CTF_TYPE_ARRAY ? type->members[0].type : NULL;
  return type->kind == FP_CTF_TYPE_STRING
         || (element != NULL && element->is_character && element->size == 8
             && element->alignment == 8);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfSchema, fp_ctf_schema_free)
