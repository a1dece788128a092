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
