/* A layout compiled into steps. Each passes a run of fields of fixed size at once, loads the few
 * that are wanted, and then deals with one field whose size varies. */
#pragma once

#include "readers/ctf/direct/fp-ctf-layout.h"
#include "readers/ctf/fp-ctf-table.h"

typedef struct
{
  guint64 mask;
  guint64 sign;   /* its highest bit, if it is signed */
  guint32 offset; /* in bits, from the start of the run */
  guint16 target; /* a word among the record's values, or a register */
  guint8 size;    /* in bits; for a thread's name, in bytes */
  guint8 is_big_endian;
} FpCtfLoad;

typedef enum
{
  FP_CTF_STOP,
  FP_CTF_GO_ON,
  FP_CTF_PASS_STRING,
  FP_CTF_PASS_NUMBERS, /* an array of them, or of characters */
  FP_CTF_REPEAT,       /* the steps from the following one, for each element */
  FP_CTF_SELECT,
} FpCtfAction;

typedef struct
{
  guint64 low;
  guint64 span;
  guint step;
} FpCtfChoice;

typedef struct
{
  guint64 alignment_mask;
  guint64 n_bits;
  FP_COLUMN (FpCtfLoad) values;
  FP_COLUMN (FpCtfLoad) comms;
  FP_COLUMN (FpCtfLoad) registers;
  gboolean has_odd_values; /* some are big-endian, or begin inside a byte */
  guint64 clock_mask;      /* the bits of the clock that the run gives, if any */

  FpCtfAction action;
  guint next;
  guint source; /* the register with the length or selector; if 0, `length` applies */
  guint64 length;
  FpCtfLoad element;
  guint64 stride;
  FP_COLUMN (FpCtfBinding) bindings; /* of the string or array */
  FP_COLUMN (FpCtfChoice) choices;
} FpCtfStep;

typedef struct
{
  FpCtfLayout layout;
  FP_COLUMN (FpCtfStep) steps;

  /* For an event. */
  FpCtfEventClass *event_class;
  guint32 index;                   /* among its stream's classes */
  FP_COLUMN (FpCtfBinding) copies; /* of the packet's fields; `field` is a register */
  gboolean is_one_run;             /* of plain values, which fills all of them */
} FpCtfPlan;

/* These plan what follows `outer`, which is NULL for a packet's header. */
FpCtfPlan *fp_ctf_plan_new_for_scope (const FpCtfSchema *schema,
                                      const FpCtfPlan *outer,
                                      const FpCtfType *type,
                                      GError **error);
FpCtfPlan *fp_ctf_plan_new_for_event (const FpCtfPlan *outer,
                                      const FpCtfStreamSchema *stream,
                                      guint32 index,
                                      GError **error);
void fp_ctf_plan_free (FpCtfPlan *plan);

FpCtfLoad fp_ctf_load_for_number (const FpCtfLayout *layout, const FpCtfType *type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfPlan, fp_ctf_plan_free)
