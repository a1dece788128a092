/* The fields of a packet's or an event's scopes in the order of the stream, each before its
 * members, with every length and selector tied to the register that will hold it. */
#pragma once

#include "base/fp-column.h"
#include "readers/ctf/direct/fp-ctf-schema.h"

#define FP_CTF_N_REGISTERS 256

typedef struct
{
  const FpCtfType *type;
  const char *name; /* as in the metadata */
  FpCtfScope scope;
  guint parent;         /* or FP_NONE */
  guint end;            /* the field after its last member */
  guint source;         /* the field with its length or selector, or FP_NONE */
  guint target;         /* the register that keeps its value, or 0 */
  gboolean is_repeated; /* it lies in an array */
} FpCtfNode;

typedef struct
{
  const FpCtfSchema *schema;
  FP_COLUMN (FpCtfNode) nodes;
  guint starts[FP_CTF_N_SCOPES + 1]; /* each scope's first field; none if the next starts there */
  FpCtfScope n_scopes;
  guint n_registers;
  guint role_sizes[FP_CTF_N_ROLES]; /* 0 for a role that no field has */
  const char *clock;                /* that a time is mapped to, or NULL */
} FpCtfLayout;

/* Starts with the scopes of `outer`, or with none if that is NULL. */
void fp_ctf_layout_init (FpCtfLayout *layout, const FpCtfSchema *schema, const FpCtfLayout *outer);
void fp_ctf_layout_clear (FpCtfLayout *layout);

/* Adds the next scope, whose `type` may be NULL. */
gboolean fp_ctf_layout_add_scope (FpCtfLayout *layout, const FpCtfType *type, GError **error);

/* Adds the three scopes that follow an event's header. */
gboolean fp_ctf_layout_add_event (FpCtfLayout *layout,
                                  const FpCtfStreamSchema *stream,
                                  guint32 index,
                                  GError **error);

/* Without CTF 1.8's leading underscore. */
const char *fp_ctf_layout_get_name (const FpCtfLayout *layout, guint node);

/* Appends to `intervals` (of FpCtfInterval) the selector's values that choose a variant's option.
 */
void fp_ctf_layout_list_choices (const FpCtfLayout *layout,
                                 guint variant,
                                 const FpCtfMember *option,
                                 GArray *intervals);

gboolean fp_ctf_layout_is_big_endian (const FpCtfLayout *layout, const FpCtfType *type);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpCtfLayout, fp_ctf_layout_clear)
