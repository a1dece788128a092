#include "symbols/fp-short-name.h"

/* The length of "operator<<" or the like at `text`, whose angles are no brackets. */
static gsize
measure_operator (const char *name, const char *text)
{
  const gsize length = strlen ("operator");

  if (strncmp (text, "operator", length) == 0
      && (text == name || !(g_ascii_isalnum (text[-1]) || text[-1] == '_')))
    return length + strspn (text + length, "<>=-");
  return strncmp (text, "->", 2) == 0 ? 2 : 0;
}

char *
fp_shorten_templates (const char *name)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint depth = 0;

  for (const char *at = name; *at != '\0';)
    {
      const gsize length = MAX (measure_operator (name, at), 1);
      /* Python's <module> and Rust's <T as Trait> are names, not arguments. */
      const gboolean opens
          = *at == '<'
            && (depth > 0
                || (at > name && (g_ascii_isalnum (at[-1]) || strchr ("_]", at[-1]) != NULL)));

      if (depth == 0)
        g_string_append_len (text, at, length);
      if (opens)
        depth++;
      else if (*at == '>' && depth > 0 && --depth == 0)
        g_string_append (text, "…>");
      at += length;
    }
  return depth == 0 ? g_string_free (g_steal_pointer (&text), FALSE) : g_strdup (name);
}
