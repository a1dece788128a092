#include "symbols/fp-symbols.h"

#include "base/fp-text.h"
#include "symbols/fp-demangle.h"
#include "symbols/fp-host-path.h"
#include "symbols/fp-missing-names.h"
#include "symbols/fp-symbol-match.h"

typedef struct
{
  FpCapture *const *captures;
  guint n_captures;
  const FpSymbolOptions *options;
  GCancellable *cancellable;
  FpFunctions *functions;
  GPtrArray *files;  /* FpSymbolFile: those of one process first */
  GPtrArray *groups; /* FpAddressGroup */
} Resolver;

static gboolean
has_process (const Resolver *resolver, gint64 pid)
{
  for (guint c = 0; c < resolver->n_captures; c++)
    for (gsize i = 0; i < resolver->captures[c]->processes.len; i++)
      if (resolver->captures[c]->processes.data[i].pid == pid)
        return TRUE;
  return FALSE;
}

/* The number in "NAME-PID.EXT", unless it is more likely a version or a date. */
static gint64
find_pid_in_name (const Resolver *resolver, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_auto (GStrv) parts
      = g_regex_split_simple ("-([0-9]{1,10})(?:\\.(?!so\\b)[[:alpha:]]+)+$", name, 0, 0);
  if (g_strv_length (parts) < 2)
    return -1;

  const gint64 pid = g_ascii_strtoll (parts[1], NULL, 10);
  return g_str_equal (parts[0], "perf") || has_process (resolver, pid) ? pid : -1;
}

static gboolean
load_symbol_files (Resolver *resolver, GError **error)
{
  const char *const *paths = resolver->options->symbol_files;
  int n_for_one_process = 0;

  for (gsize i = 0; paths != NULL && paths[i] != NULL; i++)
    {
      FpSymbolFile *file
          = fp_symbol_file_load (paths[i], resolver->functions, resolver->cancellable, error);
      if (file == NULL)
        return FALSE;
      if (file->kind == FP_SYMBOL_FILE_NM || file->kind == FP_SYMBOL_FILE_PERF_MAP)
        file->pid = find_pid_in_name (resolver, file->path);
      g_ptr_array_insert (resolver->files, file->pid >= 0 ? n_for_one_process++ : -1, file);
    }
  return TRUE;
}

static gboolean
load_found_files (Resolver *resolver, GError **error)
{
  const char *const *paths = resolver->options->found_files;

  for (gsize i = 0; paths != NULL && paths[i] != NULL; i++)
    {
      g_autoptr (GError) problem = NULL;
      FpSymbolFile *file
          = fp_symbol_file_load (paths[i], resolver->functions, resolver->cancellable, &problem);

      if (file != NULL)
        g_ptr_array_add (resolver->files, file);
      else
        fp_functions_warn (resolver->functions, "%s", problem->message);
    }
  return !g_cancellable_set_error_if_cancelled (resolver->cancellable, error);
}

static void
bind_named_frames (const Resolver *resolver, guint index)
{
  const FpCapture *capture = resolver->captures[index];

  for (FpFrameId id = 0; id < capture->frames.len; id++)
    {
      const FpFrame *frame = &capture->frames.data[id];
      if (fp_frame_is_address (frame))
        continue;

      const char *name = fp_capture_get_name (capture, frame->name);
      g_autofree char *demangled = fp_demangle (name);
      g_autofree char *clean = demangled != NULL ? fp_text_sanitize (demangled, -1) : NULL;
      g_autofree char *binary = fp_text_sanitize (
          frame->binary != FP_NONE ? capture->binaries.data[frame->binary].path : "", -1);
      const FpFunction function = { .name = clean != NULL ? clean : name,
                                    .is_per_file = TRUE,
                                    .binary = binary,
                                    .file = fp_capture_get_name (capture, frame->file) };
      fp_functions_bind (resolver->functions, index, id, &function);
    }
}

/* Text has no build id, but calls that land inside its functions give another build away. */
static void
apply_own_nm (FpAddressGroup *group, const FpSymbolFile *file)
{
  const FpSymbolFit fit = fp_address_group_measure (group, file);

  if (fit.n_entries_inside == 0 || fit.n_entries_exact * 2 >= fit.n_entries_inside
      || fit.n_agreeing > 0)
    fp_address_group_apply_file (group, file);
  else if (group->search.other_build == NULL)
    group->search.other_build = g_strdup (file->path);
}

static void
apply_files_named_after (const Resolver *resolver, FpAddressGroup *group)
{
  for (guint i = 0; i < resolver->files->len; i++)
    {
      FpSymbolFile *file = resolver->files->pdata[i];
      if (file->kind == FP_SYMBOL_FILE_NM
          && fp_symbol_file_is_named_after (file, group->binary.path))
        {
          file->is_claimed = TRUE;
          apply_own_nm (group, file);
        }
    }
}

static void
apply_listing_in_sysroot (const Resolver *resolver, FpAddressGroup *group)
{
  g_autofree char *path = fp_binary_search_find_listing (&group->binary, group->is_jit ? "" : ".nm",
                                                         resolver->options->sysroots);
  if (path == NULL || group->n_unnamed == 0)
    return;

  g_autoptr (GError) error = NULL;
  g_autoptr (FpSymbolFile) file
      = fp_symbol_file_load (path, resolver->functions, resolver->cancellable, &error);
  if (file != NULL)
    apply_own_nm (group, file);
  else
    fp_functions_warn (resolver->functions, "%s.", error->message);
}

static void
apply_found_binary (FpAddressGroup *group)
{
  if (group->search.best != NULL)
    fp_address_group_apply_elf (group, group->search.best);
}

static void
resolve_binary (const Resolver *resolver, FpAddressGroup *group)
{
  FpBinarySearch *search = &group->search;
  g_autofree char *recorded = fp_host_path (group->binary.path);

  /* The text of `perf script` has no build ids, and is what people bring from other machines. */
  fp_binary_search_run (search, &group->binary,
                        !group->has_offsets || group->binary.build_id != NULL,
                        resolver->options->sysroots, resolver->files);
  if (search->best != NULL)
    fp_functions_add_input (resolver->functions, fp_elf_get_path (search->best));
  if (search->code != NULL)
    fp_functions_add_input (resolver->functions, fp_elf_get_path (search->code));
  if (group->has_offsets)
    fp_address_group_locate (group, search->code);

  /* What lies at the recorded path now may have been rebuilt, unless a build id says otherwise. */
  const gboolean is_doubtful = group->binary.build_id == NULL && search->best != NULL
                               && g_str_equal (fp_elf_get_path (search->best), recorded);
  if (!is_doubtful)
    apply_found_binary (group);
  apply_files_named_after (resolver, group);
  apply_listing_in_sysroot (resolver, group);
  if (is_doubtful)
    apply_found_binary (group);
  if (search->code != NULL)
    fp_address_group_find_starts (group, search->code);

  /* A debug file alone cannot place an offset. */
  const FpElf *found = group->has_offsets && search->code == NULL ? NULL : search->best;

  /* "[vdso]" and its like are no files, so there is nothing to ask for. */
  group->has_all_symbols
      = group->binary.path[0] == '[' || (found != NULL && !fp_elf_is_stripped (found));
  group->reason = found != NULL                 ? FP_MISSING_STRIPPED
                  : search->other_build != NULL ? FP_MISSING_OTHER_BUILD
                                                : FP_MISSING_NOT_FOUND;
  /* A trace can name more files than may be open. */
  g_clear_pointer (&search->best, fp_elf_unref);
  g_clear_pointer (&search->code, fp_elf_unref);
}

/* The name of the map tells the process. */
static void
resolve_jit (const Resolver *resolver, FpAddressGroup *group)
{
  const gint64 pid = find_pid_in_name (resolver, group->binary.path);

  for (guint i = 0; i < group->addresses->len; i++)
    g_array_index (group->addresses, FpAddress, i).pid = pid;
  for (guint i = 0; i < resolver->files->len; i++)
    {
      FpSymbolFile *file = resolver->files->pdata[i];
      if (file->kind == FP_SYMBOL_FILE_PERF_MAP)
        file->is_claimed |= fp_address_group_apply_file (group, file) > 0;
    }
  apply_listing_in_sysroot (resolver, group);
  group->reason = FP_MISSING_NOT_FOUND;
}

static gboolean
name_addresses (const Resolver *resolver, GError **error)
{
  for (guint i = 0; i < resolver->groups->len; i++)
    {
      FpAddressGroup *group = resolver->groups->pdata[i];
      if (g_cancellable_set_error_if_cancelled (resolver->cancellable, error))
        return FALSE;
      if (group->is_jit)
        resolve_jit (resolver, group);
      else if (group->kind == FP_GROUP_BINARY)
        resolve_binary (resolver, group);
    }

  fp_symbol_match_apply_kernels (resolver->files, resolver->groups, resolver->captures,
                                 resolver->functions);
  for (guint i = 0; i < resolver->files->len; i++)
    {
      const FpSymbolFile *file = resolver->files->pdata[i];
      if (file->kind != FP_SYMBOL_FILE_KERNEL)
        fp_symbol_match_apply (file, resolver->groups, resolver->functions);
    }
  return !g_cancellable_set_error_if_cancelled (resolver->cancellable, error);
}

FpFunctions *
fp_symbols_resolve (FpCapture *const *captures,
                    guint n_captures,
                    const FpSymbolOptions *options,
                    GCancellable *cancellable,
                    GError **error)
{
  static const FpSymbolOptions no_options;
  g_autoptr (FpFunctions) functions = fp_functions_new (captures, n_captures);
  g_autoptr (GPtrArray) files
      = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_symbol_file_free);
  g_autoptr (GPtrArray) groups = fp_address_groups_collect (captures, n_captures);
  Resolver resolver
      = { captures, n_captures, options != NULL ? options : &no_options, cancellable, functions,
          files,    groups };

  if (!load_symbol_files (&resolver, error) || !load_found_files (&resolver, error)
      || !name_addresses (&resolver, error))
    return NULL;

  for (guint i = 0; i < n_captures; i++)
    bind_named_frames (&resolver, i);
  for (guint i = 0; i < groups->len; i++)
    fp_address_group_bind (groups->pdata[i], captures, functions);
  fp_missing_names_report (groups, captures, n_captures, functions);
  return g_steal_pointer (&functions);
}
