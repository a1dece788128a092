#include "readers/ctf/direct/fp-ctf-plan.h"

#include "readers/ctf/fp-ctf-record.h"

/* A longer array is a step of its own, so that offsets within a run stay small. */
#define MAX_RUN_BITS (1u << 24)

typedef struct
{
  FpCtfPlan *plan;
  GArray *bindings; /* of FpCtfBinding, whose `field` is a node */
} Compiler;

static FpCtfStep *
get_step (const Compiler *self)
{
  return &FP_COLUMN_LAST (self->plan->steps);
}

/* Ends the current step with `action`, and returns its index. */
static guint
end_step (const Compiler *self, FpCtfAction action)
{
  const guint index = self->plan->steps.len - 1;

  get_step (self)->action = action;
  get_step (self)->next = index + 1;
  FP_COLUMN_APPEND (self->plan->steps, (FpCtfStep){ 0 });
  return index;
}

/* Padding is known in advance only if the run itself is aligned at least as strictly. */
static void
align (const Compiler *self, guint64 alignment)
{
  const guint64 mask = alignment - 1;

  if (get_step (self)->n_bits > MAX_RUN_BITS
      || (get_step (self)->n_bits > 0 && mask > get_step (self)->alignment_mask))
    end_step (self, FP_CTF_GO_ON);

  FpCtfStep *step = get_step (self);
  step->alignment_mask |= mask;
  step->n_bits = (step->n_bits + mask) & ~mask;
}

FpCtfLoad
fp_ctf_load_for_number (const FpCtfLayout *layout, const FpCtfType *type)
{
  return (FpCtfLoad){ .mask = G_MAXUINT64 >> (64 - type->size),
                      .sign = type->is_signed ? (guint64)1 << (type->size - 1) : 0,
                      .size = type->size,
                      .is_big_endian = fp_ctf_layout_is_big_endian (layout, type) };
}

/* The next binding of the node from `*position` on, or NULL. */
static const FpCtfBinding *
next_binding (const Compiler *self, guint node, guint *position)
{
  while (self->bindings != NULL && *position < self->bindings->len)
    {
      const FpCtfBinding *binding = &g_array_index (self->bindings, FpCtfBinding, (*position)++);
      if (binding->field == node)
        return binding;
    }
  return NULL;
}

static void
compile_number (const Compiler *self, guint index)
{
  const FpCtfNode *node = &self->plan->layout.nodes.data[index];
  FpCtfLoad load = fp_ctf_load_for_number (&self->plan->layout, node->type);
  const FpCtfBinding *binding;

  if (node->target == FP_CTF_ROLE_TIME && get_step (self)->clock_mask != 0)
    end_step (self, FP_CTF_GO_ON);

  FpCtfStep *step = get_step (self);
  load.offset = step->n_bits;
  step->n_bits += load.size;
  load.target = node->target;
  if (node->target != 0)
    FP_COLUMN_APPEND (step->registers, load);
  if (node->target == FP_CTF_ROLE_TIME)
    step->clock_mask = load.mask;
  for (guint i = 0; (binding = next_binding (self, index, &i)) != NULL;)
    {
      load.target = binding->word;
      step->has_odd_values |= load.is_big_endian || load.offset % 8 != 0;
      FP_COLUMN_APPEND (step->values, load);
    }
}

/* Ends the step with a string or an array. */
static FpCtfStep *
end_step_with (const Compiler *self, FpCtfAction action, guint index)
{
  const FpCtfNode *nodes = self->plan->layout.nodes.data;
  const guint ended = end_step (self, action);
  FpCtfStep *step = &self->plan->steps.data[ended];
  const FpCtfBinding *binding;

  step->source = nodes[index].source != FP_NONE ? nodes[nodes[index].source].target : 0;
  step->length = nodes[index].type->length;
  for (guint i = 0; (binding = next_binding (self, index, &i)) != NULL;)
    FP_COLUMN_APPEND (step->bindings, *binding);
  return step;
}

static void
compile_numbers (const Compiler *self, guint index)
{
  const FpCtfNode *node = &self->plan->layout.nodes.data[index];
  const FpCtfType *element = node[1].type;
  const guint64 length = node->type->length;
  const guint64 stride = (element->size + element->alignment - 1) & ~(element->alignment - 1);
  gboolean is_fixed = node->source == FP_NONE && length <= MAX_RUN_BITS / stride;
  const FpCtfBinding *binding;

  for (guint i = 0; (binding = next_binding (self, index, &i)) != NULL;)
    is_fixed &= binding->type == FP_CTF_COMM && length >= FP_CTF_COMM_SIZE;
  if (!is_fixed)
    {
      FpCtfStep *step = end_step_with (self, FP_CTF_PASS_NUMBERS, index);

      step->element = fp_ctf_load_for_number (&self->plan->layout, element);
      step->stride = stride;
      return;
    }

  FpCtfStep *step = get_step (self);
  for (guint i = 0; (binding = next_binding (self, index, &i)) != NULL;)
    FP_COLUMN_APPEND (step->comms, (FpCtfLoad){ .offset = step->n_bits, .target = binding->word });
  if (length > 0)
    step->n_bits += (length - 1) * stride + element->size;
}

static void compile_node (const Compiler *self, guint index);

static void
compile_loop (const Compiler *self, guint index)
{
  const guint loop = self->plan->steps.len - 1;

  end_step_with (self, FP_CTF_REPEAT, index);
  compile_node (self, index + 1);
  end_step (self, FP_CTF_STOP);
  self->plan->steps.data[loop].next = self->plan->steps.len - 1;
}

static void
compile_variant (const Compiler *self, guint index)
{
  FpCtfPlan *plan = self->plan;
  const FpCtfNode *nodes = plan->layout.nodes.data;
  const guint select = plan->steps.len - 1;
  g_autoptr (GArray) intervals = g_array_new (FALSE, FALSE, sizeof (FpCtfInterval));
  g_autofree guint *last_steps = g_new (guint, nodes[index].type->n_members);

  end_step_with (self, FP_CTF_SELECT, index);
  for (guint i = 0, option = index + 1; i < nodes[index].type->n_members;
       i++, option = nodes[option].end)
    {
      fp_ctf_layout_list_choices (&plan->layout, index, &nodes[index].type->members[i],
                                  g_array_set_size (intervals, 0));
      for (guint j = 0; j < intervals->len; j++)
        {
          const FpCtfInterval *interval = &g_array_index (intervals, FpCtfInterval, j);
          FP_COLUMN_APPEND (
              plan->steps.data[select].choices,
              (FpCtfChoice){ interval->low, interval->high - interval->low, plan->steps.len - 1 });
        }
      compile_node (self, option);
      last_steps[i] = end_step (self, FP_CTF_GO_ON);
    }
  for (guint i = 0; i < nodes[index].type->n_members; i++)
    plan->steps.data[last_steps[i]].next = plan->steps.len - 1;
}

static gboolean
is_number (const FpCtfType *type)
{
  return type->kind == FP_CTF_TYPE_INTEGER || type->kind == FP_CTF_TYPE_FLOAT;
}

static void
compile_node (const Compiler *self, guint index)
{
  const FpCtfNode *nodes = self->plan->layout.nodes.data;
  const FpCtfType *type = nodes[index].type;

  align (self, type->alignment);
  if (is_number (type))
    compile_number (self, index);
  else if (type->kind == FP_CTF_TYPE_STRING)
    end_step_with (self, FP_CTF_PASS_STRING, index);
  else if (type->kind == FP_CTF_TYPE_VARIANT)
    compile_variant (self, index);
  else if (type->kind == FP_CTF_TYPE_STRUCT)
    for (guint member = index + 1; member < nodes[index].end; member = nodes[member].end)
      compile_node (self, member);
  else if (is_number (type->members[0].type))
    compile_numbers (self, index);
  else
    compile_loop (self, index);
}

static void
compile (const Compiler *self, FpCtfScope first_scope)
{
  FpCtfPlan *plan = self->plan;

  FP_COLUMN_APPEND (plan->steps, (FpCtfStep){ 0 });
  for (guint node = plan->layout.starts[first_scope]; node < plan->layout.nodes.len;
       node = plan->layout.nodes.data[node].end)
    compile_node (self, node);

  /* A step that only leads to the end is the end. */
  for (gsize i = plan->steps.len; i-- > 0;)
    {
      FpCtfStep *step = &plan->steps.data[i];
      const FpCtfStep *next = &plan->steps.data[step->next];

      if (step->action == FP_CTF_GO_ON && next->action == FP_CTF_STOP && next->n_bits == 0
          && next->alignment_mask == 0)
        step->action = FP_CTF_STOP;
    }
}

FpCtfPlan *
fp_ctf_plan_new_for_scope (const FpCtfSchema *schema,
                           const FpCtfPlan *outer,
                           const FpCtfType *type,
                           GError **error)
{
  g_autoptr (FpCtfPlan) plan = g_new0 (FpCtfPlan, 1);

  fp_ctf_layout_init (&plan->layout, schema, outer != NULL ? &outer->layout : NULL);
  if (!fp_ctf_layout_add_scope (&plan->layout, type, error))
    return NULL;
  compile (&(Compiler){ plan }, plan->layout.n_scopes - 1);
  return g_steal_pointer (&plan);
}

static gboolean
get_value_type (const FpCtfNode *node, FpCtfValueType *value_type)
{
  const FpCtfType *type = node->type;

  if (node->is_repeated || node->scope == FP_CTF_PACKET_HEADER
      || node->scope == FP_CTF_EVENT_HEADER)
    return FALSE;
  *value_type = fp_ctf_type_is_text (type)        ? FP_CTF_TEXT
                : type->kind == FP_CTF_TYPE_ARRAY ? FP_CTF_INTEGERS
                                                  : FP_CTF_INTEGER;
  if (*value_type != FP_CTF_INTEGER && node->scope == FP_CTF_PACKET_CONTEXT)
    return FALSE;
  return *value_type == FP_CTF_TEXT
         || (*value_type == FP_CTF_INTEGERS ? node[1].type : type)->kind == FP_CTF_TYPE_INTEGER;
}

static void
append_path (const FpCtfLayout *layout, guint index, GString *path)
{
  const FpCtfNode *node = &layout->nodes.data[index];

  if (node->parent == FP_NONE)
    g_string_append (path, node->scope == FP_CTF_PACKET_CONTEXT ? "packet"
                           : node->scope == FP_CTF_PAYLOAD      ? "payload"
                                                                : "context");
  else
    {
      append_path (layout, node->parent, path);
      g_string_append (g_string_append_c (path, '.'), fp_ctf_layout_get_name (layout, index));
    }
}

/* Asks the table, and returns its bindings by node. */
static GArray *
bind_fields (FpCtfPlan *plan, const char *name)
{
  const FpCtfLayout *layout = &plan->layout;
  g_autofree FpCtfField *fields = g_new (FpCtfField, layout->nodes.len);
  g_autofree guint *nodes = g_new (guint, layout->nodes.len);
  g_autoptr (GStringChunk) paths = g_string_chunk_new (1024);
  g_autoptr (GString) path = g_string_new (NULL);
  guint n_fields = 0;

  for (guint i = 0; i < layout->nodes.len; i++)
    if (get_value_type (&layout->nodes.data[i], &fields[n_fields].type))
      {
        append_path (layout, i, g_string_truncate (path, 0));
        fields[n_fields].path = g_string_chunk_insert (paths, path->str);
        nodes[n_fields++] = i;
      }
  plan->event_class = fp_ctf_event_class_new (name, fields, n_fields);

  GArray *bindings = g_array_copy (plan->event_class->bindings);
  for (guint i = 0; i < bindings->len; i++)
    {
      FpCtfBinding *binding = &g_array_index (bindings, FpCtfBinding, i);
      const FpCtfNode *node = &layout->nodes.data[binding->field = nodes[binding->field]];

      if (node->scope == FP_CTF_PACKET_CONTEXT)
        FP_COLUMN_APPEND (plan->copies, (FpCtfBinding){ node->target, binding->word });
    }
  return bindings;
}

FpCtfPlan *
fp_ctf_plan_new_for_event (const FpCtfPlan *outer,
                           const FpCtfStreamSchema *stream,
                           guint32 index,
                           GError **error)
{
  const FpCtfEventSchema *event = &stream->events[index];
  g_autoptr (FpCtfPlan) plan = g_new0 (FpCtfPlan, 1);

  fp_ctf_layout_init (&plan->layout, outer->layout.schema, &outer->layout);
  if (!fp_ctf_layout_add_event (&plan->layout, stream, index, error))
    return NULL;

  g_autoptr (GArray) bindings = bind_fields (plan, event->name);
  compile (&(Compiler){ plan, bindings }, FP_CTF_COMMON_CONTEXT);

  const FpCtfStep *first = plan->steps.data;
  plan->index = index;
  plan->is_one_run
      = first->action == FP_CTF_STOP && !first->has_odd_values && plan->copies.len == 0;
  return g_steal_pointer (&plan);
}

void
fp_ctf_plan_free (FpCtfPlan *plan)
{
  for (gsize i = 0; i < plan->steps.len; i++)
    {
      FpCtfStep *step = &plan->steps.data[i];

      FP_COLUMN_CLEAR (step->values);
      FP_COLUMN_CLEAR (step->comms);
      FP_COLUMN_CLEAR (step->registers);
      FP_COLUMN_CLEAR (step->bindings);
      FP_COLUMN_CLEAR (step->choices);
    }
  FP_COLUMN_CLEAR (plan->steps);
  FP_COLUMN_CLEAR (plan->copies);
  fp_ctf_layout_clear (&plan->layout);
  g_clear_pointer (&plan->event_class, fp_ctf_event_class_free);
  g_free (plan);
}
