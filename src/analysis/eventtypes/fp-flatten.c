#include "eventtypes/fp-flatten.h"

#include "eventtypes/fp-known-types.h"
#include "eventtypes/fp-linear.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpRecording *recording;
  GHashTable *by_name;
  GHashTable *linears; /* from each FpEventType that is done to its FpLinear */
  GArray *path;        /* of Step: the types that wait for one another, outermost first */
} Flattener;

typedef struct
{
  FpEventType *type;
  FpTextSpan use; /* of the next type on the path */
} Step;

/* What a formula or a term comes to. */
typedef struct
{
  FpLinear linear;
  GString *text; /* normalised; empty if nothing survives */
} Part;

static void
clear_part (Part *part)
{
  fp_linear_clear (&part->linear);
  g_string_free (part->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Part, clear_part)

/* The first problem stands. */
static gboolean
reject (FpEventType *type, FpTypeStatus status, FpTextSpan span, const char *problem)
{
  if (type->problem == NULL)
    {
      type->status = status;
      type->mistake = span;
      type->problem = g_strdup (problem);
    }
  return FALSE;
}

static gboolean
reject_overflow (FpEventType *type, FpTextSpan span)
{
  return reject (type, FP_STATUS_MISTAKEN, span,
                 _ ("The factors overflow 64 bits when they are multiplied out"));
}

static void
note_absent (FpEventType *type, const char *name)
{
  if (!(type->origin == FP_ORIGIN_KNOWN && fp_known_types_is_optional (name))
      && !g_ptr_array_find_with_equal_func (type->absent, name, g_str_equal, NULL))
    g_ptr_array_add (type->absent, g_strdup (name));
}

static gboolean
add_linear (FpLinear *sum, const FpLinear *addend, FpDecimal factor)
{
  return fp_coefficients_add (&sum->above, &addend->above, factor)
         && fp_coefficients_add (&sum->below, &addend->below, FP_DECIMAL_ONE);
}

static gboolean
flatten_name (const Flattener *self, FpEventType *type, const FpFormulaTerm *term, Part *part)
{
  const FpEventType *used = g_hash_table_lookup (self->by_name, term->name);

  if (used != NULL && used->status == FP_STATUS_MISTAKEN)
    {
      g_autofree char *problem
          = g_strdup_printf (_ ("It uses “%s”, which has a mistake"), used->name);
      return reject (type, FP_STATUS_MISTAKEN, term->span, problem);
    }
  if (used == NULL || used->status != FP_STATUS_AVAILABLE)
    {
      note_absent (type, term->name);
      return TRUE;
    }
  for (guint i = 0; i < used->absent->len; i++)
    note_absent (type, used->absent->pdata[i]);
  g_string_assign (part->text, term->name);
  return add_linear (&part->linear, g_hash_table_lookup (self->linears, used), FP_DECIMAL_ONE);
}

static gboolean
flatten_formula (const Flattener *self, FpEventType *type, const FpFormula *formula, Part *part);

static gboolean
add_term (const Flattener *self,
          FpEventType *type,
          const FpFormulaTerm *term,
          gboolean may_be_ratio,
          Part *sum)
{
  g_auto (Part) operand = { .text = g_string_new (NULL) };

  if ((term->name != NULL && !flatten_name (self, type, term, &operand))
      || (term->group != NULL && !flatten_formula (self, type, term->group, &operand)))
    return FALSE;
  if (operand.linear.below.len > 0 && !may_be_ratio)
    return reject (type, FP_STATUS_MISTAKEN, term->span,
                   _ ("This is a ratio, which cannot be part of a sum or of another ratio"));
  if (!add_linear (&sum->linear, &operand.linear, term->factor))
    return reject_overflow (type, term->span);
  if (operand.text->len == 0 || term->factor.mantissa == 0)
    return TRUE;

  fp_print_sign (sum->text, term->factor, sum->text->len == 0);
  if (ABS (term->factor.mantissa) != 1 || term->factor.scale != 0)
    {
      fp_decimal_print_magnitude (term->factor, sum->text);
      g_string_append_c (sum->text, ' ');
    }
  g_string_append_printf (sum->text, term->group != NULL ? "(%s)" : "%s", operand.text->str);
  return TRUE;
}

static gboolean
is_zero (const FpCoefficients *sum)
{
  for (gsize i = 0; i < sum->len; i++)
    if (sum->data[i].factor.mantissa != 0)
      return FALSE;
  return TRUE;
}

static gboolean
divide (const Flattener *self, FpEventType *type, const FpFormulaTerm *term, Part *part)
{
  g_auto (Part) divisor = { .text = g_string_new (NULL) };

  if (!add_term (self, type, term, FALSE, &divisor))
    return FALSE;
  if (is_zero (&divisor.linear.above))
    return type->absent->len > 0
               ? reject (type, FP_STATUS_UNAVAILABLE, term->span,
                         _ ("This recording lacks what the formula divides by"))
               : reject (type, FP_STATUS_MISTAKEN, term->span, _ ("The divisor is always zero"));
  g_string_append_printf (part->text, "%s / %s", part->text->len > 0 ? "" : "0", divisor.text->str);
  return fp_coefficients_add (&part->linear.below, &divisor.linear.above, FP_DECIMAL_ONE);
}

static gboolean
flatten_formula (const Flattener *self, FpEventType *type, const FpFormula *formula, Part *part)
{
  const FpFormulaTerm *terms = (const FpFormulaTerm *)formula->terms->data;

  if (formula->is_ratio)
    return add_term (self, type, &terms[0], FALSE, part) && divide (self, type, &terms[1], part);
  for (guint i = 0; i < formula->terms->len; i++)
    if (!add_term (self, type, &terms[i], formula->terms->len == 1, part))
      return FALSE;
  return TRUE;
}

static void
give_meaning (const Flattener *self, FpEventType *type, FpLinear *linear)
{
  const FpTextSpan whole = { 0, strlen (type->formula) };
  g_auto (Part) part = { .text = g_string_new (NULL) };
  g_autoptr (GError) error = NULL;
  FpTextSpan mistake;
  g_autoptr (FpFormula) formula = fp_formula_parse (type->formula, &mistake, &error);

  if (formula == NULL)
    reject (type, FP_STATUS_MISTAKEN, mistake, error->message);
  else if (flatten_formula (self, type, formula, &part) && type->absent->len > 0
           && part.linear.above.len + part.linear.below.len == 0)
    reject (type, FP_STATUS_UNAVAILABLE, whole,
            _ ("This recording has none of the event types in the formula"));
  if (type->problem != NULL)
    return;

  type->metric = fp_linear_to_metric (&part.linear, self->recording, type->name, type->long_name);
  if (type->metric == NULL)
    {
      reject_overflow (type, whole);
      return;
    }
  type->normalized = g_strdup (part.text->len > 0 ? part.text->str : "0");
  type->expanded = fp_linear_format (&part.linear, self->recording);
  *linear = part.linear;
  part.linear = (FpLinear){ 0 };
}

/* If `used` is on the path, each type from there on is told the cycle, starting with itself. */
static gboolean
reject_cycle (const Flattener *self, const FpEventType *used)
{
  const Step *steps = (const Step *)self->path->data;
  guint first = 0;

  while (first < self->path->len && steps[first].type != used)
    first++;

  const guint length = self->path->len - first;
  for (guint i = 0; i < length; i++)
    if (steps[first + i].type->problem == NULL)
      {
        g_autoptr (GString) cycle = g_string_new (steps[first + i].type->name);

        for (guint j = 1; j <= length; j++)
          g_string_append_printf (cycle, " → %s", steps[first + (i + j) % length].type->name);

        g_autofree char *problem
            = g_strdup_printf (_ ("The definition is circular: %s"), cycle->str);
        reject (steps[first + i].type, FP_STATUS_MISTAKEN, steps[first + i].use, problem);
      }
  return length > 0;
}

/* It recurses no deeper than FP_MAX_DERIVED_TYPES. */
static void
resolve (const Flattener *self, FpEventType *type)
{
  const Step step = { type };
  FpLinear *linear = g_new0 (FpLinear, 1);

  g_array_append_val (self->path, step);
  for (FpToken token = fp_formula_next_token (type->formula, 0);
       token.kind != FP_TOKEN_END && type->problem == NULL;
       token = fp_formula_next_token (type->formula, token.span.end))
    {
      g_autofree char *name
          = g_strndup (type->formula + token.span.start, token.span.end - token.span.start);
      FpEventType *used
          = token.kind == FP_TOKEN_NAME ? g_hash_table_lookup (self->by_name, name) : NULL;

      g_array_index (self->path, Step, self->path->len - 1).use = token.span;
      if (used != NULL && !g_hash_table_contains (self->linears, used)
          && !reject_cycle (self, used))
        resolve (self, used);
    }
  g_array_set_size (self->path, self->path->len - 1);
  if (type->problem == NULL)
    give_meaning (self, type, linear);
  g_hash_table_insert (self->linears, type, linear);
}

static void
resolve_real (const Flattener *self, FpEventType *type, guint32 index)
{
  FpLinear *linear = g_new0 (FpLinear, 1);

  FP_COLUMN_APPEND (linear->above, (FpCoefficient){ index, FP_DECIMAL_ONE });
  type->metric = fp_linear_to_metric (linear, self->recording, type->name, type->long_name);
  g_hash_table_insert (self->linears, type, linear);
}

static void
free_linear (gpointer linear)
{
  fp_linear_clear (linear);
  g_free (linear);
}

void
fp_flatten_types (const FpRecording *recording, GPtrArray *types, GHashTable *by_name)
{
  g_autoptr (GHashTable) linears = g_hash_table_new_full (NULL, NULL, NULL, free_linear);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (Step));
  const Flattener self = { recording, by_name, linears, path };

  for (guint i = 0; i < types->len; i++)
    if (i < recording->types.len)
      resolve_real (&self, types->pdata[i], i);
    else if (!g_hash_table_contains (linears, types->pdata[i]))
      resolve (&self, types->pdata[i]);
}
