#include "config.h"

#include "symbols/fp-symbol-match.h"

#include "base/fp-text.h"

#include <glib/gi18n-lib.h>

/* Every binary's addresses start near zero, so lying inside a symbol proves nothing. Calls that
 * land on the very starts of symbols do. A binary whose names are known proves it best. */
static guint64
rate_binary (const FpAddressGroup *group, const FpSymbolFile *file)
{
  if (file->elf != NULL && group->binary.build_id != NULL)
    return 0;

  const FpSymbolFit fit = fp_address_group_measure (group, file);
  if (fit.n_conflicting > fit.n_agreeing)
    return 0;
  if (fit.n_entries > 0 && fit.n_entries_exact <= fit.n_entries / 2)
    return 0;
  return ((guint64)fit.n_agreeing << 32) + fit.n_entries_exact;
}

/* The binary that `file` describes better than any other does, or NULL. */
static FpAddressGroup *
find_owner (const FpSymbolFile *file, const GPtrArray *groups)
{
  FpAddressGroup *owner = NULL;
  guint64 best = 0;

  for (guint i = 0; i < groups->len; i++)
    {
      FpAddressGroup *group = groups->pdata[i];
      const guint64 rating = group->kind == FP_GROUP_BINARY ? rate_binary (group, file) : 0;
      if (rating >= best)
        owner = rating > best ? group : NULL;
      best = MAX (best, rating);
    }
  return owner;
}

/* These addresses are the process's own, and some may belong to libraries. */
static gboolean
fits_unmapped (const FpAddressGroup *group, const FpSymbolFile *file)
{
  const FpSymbolFit fit = fp_address_group_measure (group, file);
  return fit.n_entries_inside == 0 || fit.n_entries_exact > fit.n_entries_inside / 2;
}

static void
warn_of_unused (const FpSymbolFile *file, FpFunctions *functions)
{
  g_autofree char *path = fp_text_sanitize (file->path, -1);

  if (file->kind == FP_SYMBOL_FILE_NM)
    fp_functions_warn (
        functions,
        _ ("%s was not used, because its addresses do not single out a binary of the trace. If it "
           "is from the traced build, name it after the binary, as in “libfoo.so.nm”."),
        path);
  else
    fp_functions_warn (
        functions, _ ("%s was not used, because it describes no process or binary of the trace."),
        path);
}

void
fp_symbol_match_apply (const FpSymbolFile *file, const GPtrArray *groups, FpFunctions *functions)
{
  const gboolean is_map = file->kind == FP_SYMBOL_FILE_PERF_MAP;
  const FpAddressGroup *owner = is_map || file->is_claimed ? NULL : find_owner (file, groups);
  gboolean is_used = file->is_claimed || owner != NULL;
  gboolean is_needed = FALSE;

  for (guint i = 0; i < groups->len; i++)
    {
      FpAddressGroup *group = groups->pdata[i];
      if (group->kind == FP_GROUP_KERNEL)
        continue;
      if (is_map || group == owner
          || (group->kind == FP_GROUP_UNMAPPED && fits_unmapped (group, file)))
        is_used |= fp_address_group_apply_file (group, file) > 0;
      is_needed
          |= group->n_unnamed > 0 && (!is_map || group->is_jit || group->kind == FP_GROUP_UNMAPPED);
    }
  if (!is_used && is_needed)
    warn_of_unused (file, functions);
}

static gboolean
may_be_kernel (const FpSymbolFile *file)
{
  return file->kind == FP_SYMBOL_FILE_KERNEL
         || (file->kind == FP_SYMBOL_FILE_ELF && !file->is_claimed);
}

static gboolean
is_in_folder (const FpSymbolFile *file, const char *name)
{
  g_auto (GStrv) parts = g_strsplit (file->path, "/", -1);

  return *name != '\0' && g_strv_contains ((const char *const *)parts, name);
}

/* Kernels that are not placed at random all begin at one address, so each one's symbols cover the
 * others' code. Then only the folder tells whose they are. */
static guint64
rate_kernel (const FpAddressGroup *group, const FpSymbolFile *file, const char *host)
{
  const guint64 n_covered
      = may_be_kernel (file) ? fp_address_group_measure (group, file).n_covered : 0;

  return n_covered > 0 ? 2 * n_covered + is_in_folder (file, host) : 0;
}

static void
warn_of_unlisted (const FpAddressGroup *group, const FpSymbolFile *file, FpFunctions *functions)
{
  g_autofree char *path = fp_text_sanitize (file->path, -1);

  fp_functions_warn (
      functions,
      ngettext ("%u kernel address is in no function that %s lists. It may be in generated code, "
                "such as BPF, or in a module that was loaded later.",
                "%u kernel addresses are in no function that %s lists. They may be in generated "
                "code, such as BPF, or in a module that was loaded later.",
                group->n_unnamed),
      group->n_unnamed, path);
}

static void
warn_of_rival (const FpAddressGroup *group,
               const FpSymbolFile *used,
               const FpSymbolFile *rival,
               const char *host,
               FpFunctions *functions)
{
  const FpSymbolFit fit = fp_address_group_measure (group, rival);
  g_autofree char *used_path = fp_text_sanitize (used->path, -1);
  g_autofree char *rival_path = fp_text_sanitize (rival->path, -1);

  if (fit.n_conflicting > fit.n_agreeing)
    fp_functions_warn (
        functions,
        _ ("The kernel’s names on %s are from %s, but %s fits as well and gives other names. Put "
           "the right file in a folder that is named after the host."),
        host, used_path, rival_path);
}

static void
apply_best_kernel (FpAddressGroup *group,
                   const GPtrArray *files,
                   FpCapture *const *captures,
                   FpFunctions *functions)
{
  const char *host = captures[g_array_index (group->addresses, FpAddress, 0).capture]->host;
  g_autofree guint64 *ratings = g_new (guint64, files->len);
  FpSymbolFile *best = NULL;
  guint64 most = 0;

  for (guint i = 0; i < files->len; i++)
    {
      ratings[i] = rate_kernel (group, files->pdata[i], host);
      if (ratings[i] > most)
        best = files->pdata[i];
      most = MAX (most, ratings[i]);
    }
  if (best == NULL)
    return;
  fp_address_group_apply_file (group, best);
  for (guint i = 0; i < files->len; i++)
    if (ratings[i] == most && files->pdata[i] != best)
      warn_of_rival (group, best, files->pdata[i], host, functions);
  /* A few addresses lie in code that the kernel generates; most would mean another boot. */
  group->has_all_symbols = group->n_unnamed <= group->addresses->len / 2;
  if (group->has_all_symbols && group->n_unnamed > 0)
    warn_of_unlisted (group, best, functions);
  if (best->kind == FP_SYMBOL_FILE_ELF)
    best->kind = FP_SYMBOL_FILE_KERNEL;
}

void
fp_symbol_match_apply_kernels (const GPtrArray *files,
                               const GPtrArray *groups,
                               FpCapture *const *captures,
                               FpFunctions *functions)
{
  for (guint i = 0; i < groups->len; i++)
    if (((FpAddressGroup *)groups->pdata[i])->kind == FP_GROUP_KERNEL)
      apply_best_kernel (groups->pdata[i], files, captures, functions);
}
