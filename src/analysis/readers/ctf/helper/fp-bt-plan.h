/* How to load the wanted fields of one event class from libbabeltrace2's events. */
#pragma once

#include "readers/ctf/fp-ctf-table.h"

#include <babeltrace2/babeltrace.h>

#define FP_BT_MAX_NESTING 16

typedef enum
{
  FP_BT_PACKET,
  FP_BT_COMMON_CONTEXT,
  FP_BT_SPECIFIC_CONTEXT,
  FP_BT_PAYLOAD,
  FP_BT_N_SCOPES
} FpBtScope;

typedef struct
{
  enum
  {
    FP_BT_MEMBER,
    FP_BT_VARIANT,
    FP_BT_OPTION
  } into;
  guint index;
} FpBtStep;

/* The way to a field. */
typedef struct
{
  FpBtScope scope;
  guint n_steps;
  FpBtStep steps[FP_BT_MAX_NESTING];
  bt_field_class_type type;
} FpBtRoute;

typedef struct
{
  guint32 id;
  FpCtfEventClass *event_class;
  GArray *routes;        /* of FpBtRoute, for each field */
  GVariant *description; /* as FP_CTF_WIRE_CLASS_TYPE */
  gsize typical_size;    /* in the trace, in bytes: libbabeltrace2 does not tell its position */
} FpBtPlan;

FpBtPlan *fp_bt_plan_new (const bt_event_class *event_class, guint32 id);
void fp_bt_plan_free (FpBtPlan *plan);

/* The bits of an integer, an enumeration or a boolean. */
gint64 fp_bt_field_get_integer (const bt_field *field, bt_field_class_type type);

/* NULL if the event took another option of a variant. */
const bt_field *fp_bt_route_follow (const FpBtRoute *route, const bt_event *event);
