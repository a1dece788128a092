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

  const FpFit fit = fp_address_group_measure (group, file);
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
  const FpFit fit = fp_address_group_measure (group, file);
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
      is_needed |= group->n_unnamed > 0 && (!is_map || group->kind == FP_GROUP_UNMAPPED);
    }
  if (!is_used && is_needed)
    warn_of_unused (file, functions);
}

static void
apply_best_kernel (FpAddressGroup *group, const GPtrArray *files)
{
  FpSymbolFile *best = NULL;
  guint most = 0;

  for (guint i = 0; i < files->len; i++)
    {
      FpSymbolFile *file = files->pdata[i];
      if (file->kind != FP_SYMBOL_FILE_KERNEL
          && (file->kind != FP_SYMBOL_FILE_ELF || file->is_claimed))
        continue;

      const guint n_covered = fp_address_group_measure (group, file).n_covered;
      if (n_covered > most)
        best = file;
      most = MAX (most, n_covered);
    }
  if (best == NULL)
    return;
  fp_address_group_apply_file (group, best);
  /* A few addresses lie in code that the kernel generates; most would mean another boot. */
  group->has_all_symbols = group->n_unnamed <= group->addresses->len / 2;
  if (best->kind == FP_SYMBOL_FILE_ELF)
    best->kind = FP_SYMBOL_FILE_KERNEL;
}

void
fp_symbol_match_apply_kernels (const GPtrArray *files, const GPtrArray *groups)
{
  for (guint i = 0; i < groups->len; i++)
    if (((FpAddressGroup *)groups->pdata[i])->kind == FP_GROUP_KERNEL)
      apply_best_kernel (groups->pdata[i], files);
}
