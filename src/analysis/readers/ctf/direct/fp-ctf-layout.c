#include "config.h"

#include "readers/ctf/direct/fp-ctf-layout.h"

#include <glib/gi18n.h>
#include <string.h>

static const struct
{
  FpCtfScope scope;
  const char *name;
} role_names[FP_CTF_N_ROLES] = {
  [FP_CTF_ROLE_MAGIC] = { FP_CTF_PACKET_HEADER, "magic" },
  [FP_CTF_ROLE_STREAM_CLASS] = { FP_CTF_PACKET_HEADER, "stream_id" },
  [FP_CTF_ROLE_STREAM] = { FP_CTF_PACKET_HEADER, "stream_instance_id" },
  [FP_CTF_ROLE_PACKET_BITS] = { FP_CTF_PACKET_CONTEXT, "packet_size" },
  [FP_CTF_ROLE_CONTENT_BITS] = { FP_CTF_PACKET_CONTEXT, "content_size" },
  [FP_CTF_ROLE_BEGIN] = { FP_CTF_PACKET_CONTEXT, "timestamp_begin" },
  [FP_CTF_ROLE_END] = { FP_CTF_PACKET_CONTEXT, "timestamp_end" },
  [FP_CTF_ROLE_DISCARDED] = { FP_CTF_PACKET_CONTEXT, "events_discarded" },
  [FP_CTF_ROLE_SEQUENCE] = { FP_CTF_PACKET_CONTEXT, "packet_seq_num" },
  [FP_CTF_ROLE_CPU] = { FP_CTF_PACKET_CONTEXT, "cpu_id" },
  [FP_CTF_ROLE_EVENT_CLASS] = { FP_CTF_EVENT_HEADER, "id" },
  [FP_CTF_ROLE_TIME] = { FP_CTF_EVENT_HEADER, "timestamp" },
};

void
fp_ctf_layout_init (FpCtfLayout *layout, const FpCtfSchema *schema, const FpCtfLayout *outer)
{
  *layout = outer != NULL ? *outer : (FpCtfLayout){ schema, .n_registers = FP_CTF_N_ROLES };
  layout->nodes.capacity = layout->nodes.len;
  layout->nodes.data = g_memdup2 (layout->nodes.data, layout->nodes.len * sizeof (FpCtfNode));
}

void
fp_ctf_layout_clear (FpCtfLayout *layout)
{
  FP_COLUMN_CLEAR (layout->nodes);
}

static const char *
strip (const FpCtfLayout *self, const char *name)
{
  return name + (!self->schema->is_ctf2 && *name == '_');
}

const char *
fp_ctf_layout_get_name (const FpCtfLayout *layout, guint node)
{
  return strip (layout, layout->nodes.data[node].name);
}

gboolean
fp_ctf_layout_is_big_endian (const FpCtfLayout *layout, const FpCtfType *type)
{
  return type->byte_order == FP_CTF_TRACE_ORDER ? layout->schema->is_big_endian
                                                : type->byte_order == FP_CTF_BIG_ENDIAN;
}

static FpCtfRole
find_role (const FpCtfLayout *self, const FpCtfNode *node)
{
  const FpCtfType *type = node->type;

  if (type->role == FP_CTF_ROLE_TIME && node->scope == FP_CTF_PACKET_CONTEXT)
    return FP_CTF_ROLE_BEGIN;
  if (type->role != FP_CTF_ROLE_NONE)
    return role_names[type->role].scope == node->scope ? type->role : FP_CTF_ROLE_NONE;
  if (type->clock != NULL && node->scope == FP_CTF_EVENT_HEADER)
    return FP_CTF_ROLE_TIME;
  for (FpCtfRole role = FP_CTF_ROLE_MAGIC; role < FP_CTF_N_ROLES; role++)
    if (role_names[role].scope == node->scope && (!self->schema->is_ctf2 || role == FP_CTF_ROLE_CPU)
        && g_str_equal (role_names[role].name, strip (self, node->name)))
      return role;
  return FP_CTF_ROLE_NONE;
}

static void
add_node (
    FpCtfLayout *self, const FpCtfType *type, const char *name, guint parent, gboolean is_repeated)
{
  const guint index = self->nodes.len;
  FpCtfNode node
      = { type, name, self->n_scopes, parent, .source = FP_NONE, .is_repeated = is_repeated };

  /* Outer scopes are compiled before it is known which of their fields an event refers to. */
  if (type->kind == FP_CTF_TYPE_INTEGER && node.scope <= FP_CTF_EVENT_HEADER && !is_repeated)
    {
      const FpCtfRole role = find_role (self, &node);

      node.target = role != FP_CTF_ROLE_NONE ? role : self->n_registers++;
      self->role_sizes[role] = type->size;
      if (type->clock != NULL)
        self->clock = type->clock;
    }
  FP_COLUMN_APPEND (self->nodes, node);
  for (guint i = 0; i < type->n_members; i++)
    add_node (self, type->members[i].type, type->members[i].name, index,
              is_repeated || type->kind == FP_CTF_TYPE_ARRAY);
  self->nodes.data[index].end = self->nodes.len;
}

static guint
find_enclosing_struct (const FpCtfLayout *self, guint node)
{
  do
    node = self->nodes.data[node].parent;
  while (node != FP_NONE && self->nodes.data[node].type->kind != FP_CTF_TYPE_STRUCT);
  return node;
}

/* The member of `parent` that is decoded before `user`. A name need not mention the arrays and
 * options that `user` itself lies in. */
static guint
find_member (const FpCtfLayout *self, guint parent, const char *name, guint user)
{
  const FpCtfNode *nodes = self->nodes.data;
  const gboolean is_struct = nodes[parent].type->kind == FP_CTF_TYPE_STRUCT;
  guint similar = FP_NONE;

  for (guint i = parent + 1; i < nodes[parent].end && i < user; i = nodes[i].end)
    if (!is_struct && user >= nodes[i].end)
      continue;
    else if (g_str_equal (nodes[i].name, name))
      return i;
    else if (!is_struct)
      return find_member (self, i, name, user);
    else if (g_str_equal (strip (self, nodes[i].name), strip (self, name)))
      similar = i;
  return similar;
}

static guint
follow (const FpCtfLayout *self, guint node, const char *const *names, guint user)
{
  for (; *names != NULL && node != FP_NONE; names++)
    node = g_str_equal (*names, "..") ? find_enclosing_struct (self, node)
                                      : find_member (self, node, *names, user);
  return node != FP_NONE && self->nodes.data[node].type->kind == FP_CTF_TYPE_INTEGER ? node
                                                                                     : FP_NONE;
}

static guint
follow_from_scope (const FpCtfLayout *self, FpCtfScope scope, const char *const *names, guint user)
{
  return scope < self->n_scopes && self->starts[scope] < self->starts[scope + 1]
             ? follow (self, self->starts[scope], names, user)
             : FP_NONE;
}

static guint
locate (const FpCtfLayout *self, guint user)
{
  const FpCtfLocation *location = &self->nodes.data[user].type->location;
  guint found = FP_NONE;

  if (location->names == NULL)
    return FP_NONE;
  if (location->origin != FP_CTF_RELATIVE)
    return follow_from_scope (self, location->origin, location->names, user);
  for (guint outer = user;
       found == FP_NONE && (outer = find_enclosing_struct (self, outer)) != FP_NONE;)
    found = follow (self, outer, location->names, user);
  for (guint scope = self->nodes.data[user].scope; found == FP_NONE && scope-- > 0;)
    found = follow_from_scope (self, scope, location->names, user);
  return found;
}

gboolean
fp_ctf_layout_add_scope (FpCtfLayout *layout, const FpCtfType *type, GError **error)
{
  const guint first = layout->nodes.len;

  if (type != NULL)
    add_node (layout, type, "", FP_NONE, FALSE);
  layout->starts[++layout->n_scopes] = layout->nodes.len;

  for (guint i = first; i < layout->nodes.len; i++)
    {
      FpCtfNode *node = &layout->nodes.data[i];

      if (node->type->kind != FP_CTF_TYPE_VARIANT && node->type->location.names == NULL)
        continue;
      if ((node->source = locate (layout, i)) == FP_NONE)
        {
          g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                       _ ("the length or selector of the field “%s” is not declared"), node->name);
          return FALSE;
        }
      if (layout->nodes.data[node->source].target == 0)
        layout->nodes.data[node->source].target = layout->n_registers++;
    }
  if (layout->n_registers > FP_CTF_N_REGISTERS)
    g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
                 _ ("an event has more than %d header fields, lengths and selectors"),
                 FP_CTF_N_REGISTERS - FP_CTF_N_ROLES);
  return layout->n_registers <= FP_CTF_N_REGISTERS;
}

gboolean
fp_ctf_layout_add_event (FpCtfLayout *layout,
                         const FpCtfStreamSchema *stream,
                         guint32 index,
                         GError **error)
{
  return fp_ctf_layout_add_scope (layout, stream->event_context, error)
         && fp_ctf_layout_add_scope (layout, stream->events[index].context, error)
         && fp_ctf_layout_add_scope (layout, stream->events[index].payload, error);
}

void
fp_ctf_layout_list_choices (const FpCtfLayout *layout,
                            guint variant,
                            const FpCtfMember *option,
                            GArray *intervals)
{
  const FpCtfType *selector = layout->nodes.data[layout->nodes.data[variant].source].type;
  const guint n_before = intervals->len;

  if (layout->schema->is_ctf2)
    {
      g_array_append_vals (intervals, option->intervals, option->n_intervals);
      return;
    }
  /* Tracers disagree on whether a label has its option's underscore. */
  for (guint pass = 0; pass < 2 && intervals->len == n_before; pass++)
    for (guint i = 0; i < selector->n_labels; i++)
      if (g_str_equal (selector->labels[i].label,
                       pass == 0 ? option->name : strip (layout, option->name)))
        g_array_append_val (intervals, selector->labels[i]);
}
