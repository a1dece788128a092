#include "eventtypes/fp-definitions.h"

#include "eventtypes/fp-formula.h"

#include <glib/gi18n.h>

static void
free_definition (gpointer data)
{
  FpTypeDefinition *definition = data;

  g_free (definition->name);
  g_free (definition->long_name);
  g_free (definition->formula);
  g_free (definition);
}

static FpTypeDefinition *
new_definition (const char *name, const char *long_name, const char *formula)
{
  const FpTypeDefinition definition = { g_strdup (name), g_strdup (long_name), g_strdup (formula) };

  return g_memdup2 (&definition, sizeof definition);
}

static gboolean
has_name (gconstpointer definition, gconstpointer name)
{
  return g_str_equal (((const FpTypeDefinition *)definition)->name, name);
}

GPtrArray *
fp_definitions_new (void)
{
  return g_ptr_array_new_with_free_func (free_definition);
}

void
fp_definitions_put (GPtrArray *list, const char *name, const char *long_name, const char *formula)
{
  FpTypeDefinition *definition = new_definition (name, long_name, formula);
  guint index = list->len;

  if (g_ptr_array_find_with_equal_func (list, name, has_name, &index))
    g_ptr_array_remove_index (list, index);
  g_ptr_array_insert (list, (int)index, definition);
}

gboolean
fp_check_type_name (const char *name, GError **error)
{
  if (fp_formula_is_name (name))
    return TRUE;
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               _ ("“%s” cannot name an event type. Use letters, digits and _, with no digit first"),
               name);
  return FALSE;
}

gboolean
fp_definitions_put_assignment (GPtrArray *list, const char *assignment, GError **error)
{
  g_autofree char *text = g_utf8_make_valid (assignment, -1);
  char *equals = strchr (text, '=');

  if (equals == NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("The definition “%s” is not of the form NAME=FORMULA"), text);
      return FALSE;
    }
  *equals = '\0';
  if (!fp_check_type_name (g_strstrip (text), error))
    return FALSE;
  fp_definitions_put (list, text, "", g_strstrip (equals + 1));
  return TRUE;
}

const FpTypeDefinition *
fp_definitions_find (const GPtrArray *list, const char *name)
{
  guint index;

  return g_ptr_array_find_with_equal_func ((GPtrArray *)list, name, has_name, &index)
             ? list->pdata[index]
             : NULL;
}

GPtrArray *
fp_definitions_without (const GPtrArray *list, const char *name)
{
  GPtrArray *copy = fp_definitions_new ();

  for (guint i = 0; i < list->len; i++)
    {
      const FpTypeDefinition *old = list->pdata[i];
      if (!has_name (old, name))
        g_ptr_array_add (copy, new_definition (old->name, old->long_name, old->formula));
    }
  return copy;
}

GPtrArray *
fp_definitions_with (const GPtrArray *list,
                     const char *name,
                     const char *long_name,
                     const char *formula)
{
  GPtrArray *copy = fp_definitions_without (list, "");

  fp_definitions_put (copy, name, long_name, formula);
  return copy;
}

GPtrArray *
fp_definitions_rename (const GPtrArray *list, const char *from, const char *to)
{
  GPtrArray *copy = fp_definitions_new ();

  for (guint i = 0; i < list->len; i++)
    {
      const FpTypeDefinition *old = list->pdata[i];
      g_autofree char *formula = fp_formula_replace_name (old->formula, from, to);

      g_ptr_array_add (
          copy, new_definition (has_name (old, from) ? to : old->name, old->long_name, formula));
    }
  return copy;
}

static gboolean
is_same (const FpTypeDefinition *a, const FpTypeDefinition *b)
{
  return a != NULL && b != NULL && g_str_equal (a->name, b->name)
         && g_str_equal (a->long_name, b->long_name) && g_str_equal (a->formula, b->formula);
}

gboolean
fp_definitions_equal (const GPtrArray *a, const GPtrArray *b)
{
  for (guint i = 0; i < a->len && a->len == b->len; i++)
    if (!is_same (a->pdata[i], b->pdata[i]))
      return FALSE;
  return a->len == b->len;
}

/* NULL if both changed it, in different ways. */
static const char *
merge_field (const char *base, const char *ours, const char *theirs)
{
  return g_str_equal (ours, base)                                   ? theirs
         : g_str_equal (theirs, base) || g_str_equal (theirs, ours) ? ours
                                                                    : NULL;
}

static gboolean
is_conflict (const FpTypeDefinition *base,
             const FpTypeDefinition *ours,
             const FpTypeDefinition *theirs)
{
  return theirs != NULL
         && (base == NULL
             || merge_field (base->long_name, ours->long_name, theirs->long_name) == NULL
             || merge_field (base->formula, ours->formula, theirs->formula) == NULL);
}

static char *
find_free_name (const char *stem, const GPtrArray *ours, const GPtrArray *theirs)
{
  for (guint n = 2;; n++)
    {
      g_autofree char *name = g_strdup_printf ("%s_%u", stem, n);

      if (fp_definitions_find (ours, name) == NULL && fp_definitions_find (theirs, name) == NULL)
        return g_steal_pointer (&name);
    }
}

static GPtrArray *
rename_conflicts (const GPtrArray *base, const GPtrArray *ours, const GPtrArray *theirs)
{
  GPtrArray *renamed = fp_definitions_without (ours, "");

  for (guint i = 0; i < ours->len; i++)
    {
      const FpTypeDefinition *own = ours->pdata[i];
      const FpTypeDefinition *old = fp_definitions_find (base, own->name);

      if (!is_conflict (old, own, fp_definitions_find (theirs, own->name)))
        continue;

      g_autoptr (GPtrArray) previous = renamed;
      g_autofree char *name = find_free_name (own->name, previous, theirs);

      /* Only our own formulas can have meant a type that we added. */
      if (old == NULL)
        renamed = fp_definitions_rename (previous, own->name, name);
      else
        {
          renamed = fp_definitions_with (previous, old->name, old->long_name, old->formula);
          fp_definitions_put (renamed, name, own->long_name, own->formula);
        }
    }
  return renamed;
}

GPtrArray *
fp_definitions_merge (const GPtrArray *base, const GPtrArray *ours, const GPtrArray *theirs)
{
  g_autoptr (GPtrArray) renamed = rename_conflicts (base, ours, theirs);
  GPtrArray *merged = fp_definitions_new ();

  /* An edit outweighs the other side's removal. */
  for (guint i = 0; i < renamed->len; i++)
    {
      const FpTypeDefinition *own = renamed->pdata[i];
      const FpTypeDefinition *old = fp_definitions_find (base, own->name);
      const FpTypeDefinition *other = fp_definitions_find (theirs, own->name);

      if (old != NULL && other != NULL)
        {
          const char *formula = merge_field (old->formula, own->formula, other->formula);

          fp_definitions_put (merged, own->name,
                              merge_field (old->long_name, own->long_name, other->long_name),
                              formula != NULL ? formula : other->formula);
        }
      else if (!is_same (old, own))
        fp_definitions_put (merged, own->name, own->long_name, own->formula);
    }
  for (guint i = 0; i < theirs->len; i++)
    {
      const FpTypeDefinition *other = theirs->pdata[i];

      if (fp_definitions_find (renamed, other->name) == NULL
          && !is_same (fp_definitions_find (base, other->name), other))
        fp_definitions_put (merged, other->name, other->long_name, other->formula);
    }
  return merged;
}
