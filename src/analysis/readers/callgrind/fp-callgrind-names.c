#include "readers/callgrind/fp-callgrind-names.h"

/* Names have quotes of their own: f::'lambda'() in C++, S<'a> in Rust, fold' in Haskell, and
 * <method 'sort' of 'list' objects> in Python. */
gsize
fp_callgrind_measure_name (const char *chain)
{
  for (const char *quote = strchr (chain, '\''); quote != NULL; quote = strchr (quote + 1, '\''))
    {
      if (quote == chain || quote[1] == '\0' || strchr ("' ,>)}", quote[1]) != NULL)
        continue;
      if (quote[-1] == ':' && strchr (quote + 1, '\'') != NULL)
        quote = strchr (quote + 1, '\'');
      else if (strchr ("<&( ,", quote[-1]) == NULL)
        return quote - chain;
    }
  return strlen (chain);
}

FpDecoratedName
fp_callgrind_split_name (const char *text, FpDecoration decoration)
{
  const FpDecoratedName plain = { strlen (text), FALSE, "" };
  const char *quote = decoration == FP_DECORATION_CALLERS ? text + fp_callgrind_measure_name (text)
                                                          : strrchr (text, '\'');

  if (decoration == FP_DECORATION_NONE || quote == NULL || quote == text || *quote == '\0')
    return plain;

  const char *after = quote + 1 + strspn (quote + 1, "0123456789");
  if (after > quote + 1 && (*after == '\0' || *after == '\''))
    return (FpDecoratedName){ quote - text, TRUE, *after != '\0' ? after + 1 : "" };
  return decoration == FP_DECORATION_CALLERS ? (FpDecoratedName){ quote - text, FALSE, quote + 1 }
                                             : plain;
}

FpDecoration
fp_callgrind_guess_decoration (const char *head)
{
  g_autoptr (GRegex) pattern = g_regex_new ("^c?fn=(?:\\(\\d+\\))? *([^\\r\\n]*)",
                                            G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GHashTable) functions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) callers = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (pattern, head, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *text = g_match_info_fetch (match, 1);
      const FpDecoratedName name = fp_callgrind_split_name (text, FP_DECORATION_CALLERS);

      g_hash_table_add (functions, g_strndup (text, name.length));
      if (*name.callers != '\0')
        g_ptr_array_add (callers,
                         g_strndup (name.callers, fp_callgrind_measure_name (name.callers)));
    }
  for (guint i = 0; i < callers->len; i++)
    if (g_hash_table_contains (functions, callers->pdata[i]))
      return FP_DECORATION_CALLERS;
  return FP_DECORATION_LEVELS;
}
