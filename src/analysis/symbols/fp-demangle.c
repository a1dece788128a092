#include "symbols/fp-demangle.h"

#include <stdlib.h>

/* Without this, libiberty declares a basename() that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

static char *
demangle (const char *symbol, int options)
{
  if (!g_str_has_prefix (symbol, "_Z") && !g_str_has_prefix (symbol, "_R"))
    return NULL;

  const gsize length = strcspn (symbol, "@"); /* "@plt" is no part of the mangling */
  g_autofree char *mangled = g_strndup (symbol, length);
  char *plain = cplus_demangle (mangled, DMGL_AUTO | options);
  char *name = plain != NULL ? g_strconcat (plain, symbol + length, NULL) : NULL;

  free (plain);
  return name;
}

char *
fp_demangle (const char *symbol)
{
  return demangle (symbol, DMGL_PARAMS | DMGL_ANSI);
}

char *
fp_demangle_briefly (const char *symbol)
{
  return demangle (symbol, DMGL_NO_OPTS);
}
