#include "readers/ctf/helper/fp-bt-plan.h"

#include "readers/ctf/fp-ctf-wire.h"

#define TYPICAL_HEADER_SIZE 6
#define TYPICAL_ARRAY_SIZE 16

typedef struct
{
  FpBtPlan *plan;
  GArray *fields;
  GStringChunk *paths;
} Survey;

static gboolean
is_integer (bt_field_class_type type)
{
  return bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_INTEGER)
         || type == BT_FIELD_CLASS_TYPE_BOOL;
}

static gboolean
is_integer_array (const bt_field_class *field_class)
{
  const bt_field_class_type type = bt_field_class_get_type (field_class);
#if FP_BT_MIP_VERSION >= 1
  if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_BLOB))
    return TRUE;
#endif
  return bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_ARRAY)
         && is_integer (bt_field_class_get_type (
             bt_field_class_array_borrow_element_field_class_const (field_class)));
}

static void
survey_leaf (Survey *survey, const bt_field_class *field_class, const char *path, FpBtRoute route)
{
  FpCtfField field = { g_string_chunk_insert (survey->paths, path) };

  route.type = bt_field_class_get_type (field_class);
  if (route.scope != FP_BT_PACKET)
    survey->plan->typical_size
        += bt_field_class_type_is (route.type, BT_FIELD_CLASS_TYPE_INTEGER)
               ? bt_field_class_integer_get_field_value_range (field_class) / 8
               : TYPICAL_ARRAY_SIZE;

  if (is_integer (route.type))
    field.type = FP_CTF_INTEGER;
  else if (route.type == BT_FIELD_CLASS_TYPE_STRING)
    field.type = FP_CTF_TEXT;
  else if (is_integer_array (field_class))
    field.type = FP_CTF_INTEGERS;
  else
    return;
  g_array_append_val (survey->fields, field);
  g_array_append_val (survey->plan->routes, route);
}

static void
survey_field (Survey *survey, const bt_field_class *field_class, const char *path, FpBtRoute route);

static void
survey_child (Survey *survey,
              const bt_field_class *child,
              const char *parent_path,
              const char *name,
              FpBtRoute route,
              FpBtStep step)
{
  g_autofree char *path = g_strjoin (".", parent_path, name, NULL);

  if (route.n_steps == FP_BT_MAX_NESTING)
    return;
  route.steps[route.n_steps++] = step;
  survey_field (survey, child, path, route);
}

static void
survey_field (Survey *survey, const bt_field_class *field_class, const char *path, FpBtRoute route)
{
  const bt_field_class_type type = bt_field_class_get_type (field_class);

  if (type == BT_FIELD_CLASS_TYPE_STRUCTURE)
    for (guint i = 0; i < bt_field_class_structure_get_member_count (field_class); i++)
      {
        const bt_field_class_structure_member *member
            = bt_field_class_structure_borrow_member_by_index_const (field_class, i);
        survey_child (survey, bt_field_class_structure_member_borrow_field_class_const (member),
                      path, bt_field_class_structure_member_get_name (member), route,
                      (FpBtStep){ FP_BT_MEMBER, i });
      }
  else if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_VARIANT))
    for (guint i = 0; i < bt_field_class_variant_get_option_count (field_class); i++)
      {
        const bt_field_class_variant_option *option
            = bt_field_class_variant_borrow_option_by_index_const (field_class, i);
        survey_child (survey, bt_field_class_variant_option_borrow_field_class_const (option), path,
                      bt_field_class_variant_option_get_name (option), route,
                      (FpBtStep){ FP_BT_VARIANT, i });
      }
  else if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_OPTION))
    survey_child (survey, bt_field_class_option_borrow_field_class_const (field_class), path, NULL,
                  route, (FpBtStep){ FP_BT_OPTION, 0 });
  else
    survey_leaf (survey, field_class, path, route);
}

static GVariant *
describe_class (const char *name, const GArray *fields)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(ayu)"));
  for (guint i = 0; i < fields->len; i++)
    {
      const FpCtfField *field = &g_array_index (fields, FpCtfField, i);
      g_variant_builder_add (&builder, "(^ayu)", field->path, field->type);
    }
  return g_variant_ref_sink (g_variant_new (FP_CTF_WIRE_CLASS_FORMAT, name, &builder));
}

FpBtPlan *
fp_bt_plan_new (const bt_event_class *event_class, guint32 id)
{
  static const char *const scope_names[] = { "packet", "context", "context", "payload" };
  const bt_stream_class *stream_class = bt_event_class_borrow_stream_class_const (event_class);
  const bt_field_class *const scopes[] = {
    bt_stream_class_borrow_packet_context_field_class_const (stream_class),
    bt_stream_class_borrow_event_common_context_field_class_const (stream_class),
    bt_event_class_borrow_specific_context_field_class_const (event_class),
    bt_event_class_borrow_payload_field_class_const (event_class),
  };
  const char *name = bt_event_class_get_name (event_class);
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (FpCtfField));
  g_autoptr (GStringChunk) paths = g_string_chunk_new (256);
  FpBtPlan *plan = g_new0 (FpBtPlan, 1);
  Survey survey = { plan, fields, paths };

  plan->id = id;
  plan->typical_size = TYPICAL_HEADER_SIZE;
  plan->routes = g_array_new (FALSE, FALSE, sizeof (FpBtRoute));
  for (FpBtScope scope = 0; scope < FP_BT_N_SCOPES; scope++)
    if (scopes[scope] != NULL)
      survey_field (&survey, scopes[scope], scope_names[scope], (FpBtRoute){ scope });

  if (name == NULL)
    name = "";
  plan->event_class = fp_ctf_event_class_new (name, (const FpCtfField *)fields->data, fields->len);
  plan->description = describe_class (name, fields);
  return plan;
}

void
fp_bt_plan_free (FpBtPlan *plan)
{
  fp_ctf_event_class_free (plan->event_class);
  g_array_unref (plan->routes);
  g_variant_unref (plan->description);
  g_free (plan);
}

gint64
fp_bt_field_get_integer (const bt_field *field, bt_field_class_type type)
{
  if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
    return (gint64)bt_field_integer_unsigned_get_value (field);
  if (bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
    return bt_field_integer_signed_get_value (field);
  return type == BT_FIELD_CLASS_TYPE_BOOL && bt_field_bool_get_value (field);
}

static const bt_field *
get_scope (const bt_event *event, FpBtScope scope)
{
  switch (scope)
    {
    case FP_BT_PACKET:
      return bt_packet_borrow_context_field_const (bt_event_borrow_packet_const (event));
    case FP_BT_COMMON_CONTEXT:
      return bt_event_borrow_common_context_field_const (event);
    case FP_BT_SPECIFIC_CONTEXT:
      return bt_event_borrow_specific_context_field_const (event);
    default:
      return bt_event_borrow_payload_field_const (event);
    }
}

const bt_field *
fp_bt_route_follow (const FpBtRoute *route, const bt_event *event)
{
  const bt_field *field = get_scope (event, route->scope);

  for (guint i = 0; i < route->n_steps && field != NULL; i++)
    {
      const FpBtStep *step = &route->steps[i];

      if (step->into == FP_BT_MEMBER)
        field = bt_field_structure_borrow_member_field_by_index_const (field, step->index);
      else if (step->into == FP_BT_OPTION)
        field = bt_field_option_borrow_field_const (field);
      else if (bt_field_variant_get_selected_option_index (field) == step->index)
        field = bt_field_variant_borrow_selected_option_field_const (field);
      else
        field = NULL;
    }
  return field;
}
