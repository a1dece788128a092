#include "readers/callgrind/fp-callgrind-names.h"

/* Names have quotes of their own: f::'lambda'() in C++, S<'a> in Rust, and fold' in Haskell. */
gsize
fp_callgrind_measure_name (const char *chain)
{
  for (const char *quote = strchr (chain, '\''); quote != NULL; quote = strchr (quote + 1, '\''))
    {
      if (quote == chain || quote[1] == '\0' || quote[1] == '\'')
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
