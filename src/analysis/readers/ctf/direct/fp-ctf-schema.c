#include "config.h"

#include "readers/ctf/direct/fp-ctf-schema.h"

#include <glib/gi18n.h>
#include <string.h>

G_DEFINE_QUARK (fp_ctf_hopeless_error, fp_ctf_hopeless_error)

void *
fp_ctf_schema_keep (FpCtfSchema *schema, const void *data, gsize size)
{
  void *copy = g_memdup2 (data, size);

  g_ptr_array_add (schema->allocations, copy);
  return copy;
}

const FpCtfType *
fp_ctf_schema_add_type (FpCtfSchema *schema, FpCtfType type, GError **error)
{
  const gboolean is_number = type.kind == FP_CTF_TYPE_INTEGER || type.kind == FP_CTF_TYPE_FLOAT;
  guint64 n_fields = 1;

  type.depth = 1;
  for (guint i = 0; i < type.n_members; i++)
    {
      const FpCtfType *member = type.members[i].type;

      n_fields += member->n_fields;
      type.depth = MAX (type.depth, member->depth + 1);
      if (type.kind != FP_CTF_TYPE_VARIANT)
        type.alignment = MAX (type.alignment, member->alignment);
    }
  type.n_fields = n_fields;

  if (type.depth > FP_CTF_MAX_NESTING)
    g_set_error (error, FP_CTF_HOPELESS_ERROR, 0, _ ("types are nested more than %d deep"),
                 FP_CTF_MAX_NESTING);
  else if (n_fields > FP_CTF_MAX_FIELDS)
    g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("a type has more than %d fields"),
                 FP_CTF_MAX_FIELDS);
  else if (is_number && (type.size == 0 || type.size > 64))
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                         _ ("a number must have from 1 to 64 bits"));
  else if (type.alignment == 0 || type.alignment > FP_CTF_MAX_ALIGNMENT
           || (type.alignment & (type.alignment - 1)) != 0)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                         _ ("an alignment must be a small power of two"));
  else
    return fp_ctf_schema_keep (schema, &type, sizeof type);
  return NULL;
}

const char *
fp_ctf_schema_get_environment (const FpCtfSchema *schema, const char *name)
{
  return g_hash_table_lookup (schema->environment, name);
}

void
fp_ctf_schema_free (FpCtfSchema *schema)
{
  g_hash_table_unref (schema->environment);
  g_array_unref (schema->clocks);
  g_array_unref (schema->streams);
  g_array_unref (schema->events);
  g_ptr_array_unref (schema->allocations);
  g_string_chunk_free (schema->texts);
  g_free (schema);
}
