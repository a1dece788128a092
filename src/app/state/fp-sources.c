#include "config.h"

#include "app/state/fp-sources.h"

#include "base/fp-text.h"

#include <glib/gi18n.h>

static GStrv
copy_list (const char *const *list)
{
  return list != NULL ? g_strdupv ((GStrv)list) : g_new0 (char *, 1);
}

FpSources *
fp_sources_new (const FpLoadOptions *options)
{
  const FpSources sources = { copy_list (options->paths), copy_list (options->symbols.sysroots),
                              copy_list (options->symbols.symbol_files), options->read };
  return g_memdup2 (&sources, sizeof sources);
}

void
fp_sources_free (FpSources *sources)
{
  g_strfreev (sources->paths);
  g_strfreev (sources->sysroots);
  g_strfreev (sources->symbol_files);
  g_free (sources);
}

FpLoadOptions
fp_sources_get_options (const FpSources *sources)
{
  return (FpLoadOptions){
    .paths = (const char *const *)sources->paths,
    .symbols.sysroots = (const char *const *)sources->sysroots,
    .symbols.symbol_files = (const char *const *)sources->symbol_files,
    .read = sources->read,
  };
}

char *
fp_name_paths (const char *const *paths)
{
  const guint n_others = g_strv_length ((GStrv)paths) - 1;
  g_autofree char *base = g_path_get_basename (paths[0]);
  g_autofree char *folder = g_path_get_dirname (paths[0]);
  g_autofree char *folder_name = g_path_get_basename (folder);
  /* Every CTF trace has a file of that name. */
  g_autofree char *name
      = fp_text_sanitize (g_str_equal (base, "metadata") ? folder_name : base, -1);

  if (n_others == 0)
    return g_steal_pointer (&name);
  return g_strdup_printf (ngettext ("%s and %u other", "%s and %u others", n_others), name,
                          n_others);
}

char *
fp_sources_get_name (const FpSources *sources)
{
  const FpReadOptions *read = &sources->read;
  g_autofree char *name = fp_name_paths ((const char *const *)sources->paths);
  g_autofree char *from = fp_format_duration ((double)read->from.time);
  g_autofree char *to = fp_format_duration ((double)read->to.time);

  if (read->from.kind != FP_BOUND_NONE && read->to.kind != FP_BOUND_NONE)
    /* Translators: the name of a trace and two times */
    return g_strdup_printf (_ ("%s, %s to %s"), name, from, to);
  if (read->from.kind != FP_BOUND_NONE)
    /* Translators: the name of a trace and a time */
    return g_strdup_printf (_ ("%s, from %s"), name, from);
  if (read->to.kind != FP_BOUND_NONE)
    /* Translators: the name of a trace and a time */
    return g_strdup_printf (_ ("%s, up to %s"), name, to);
  return g_steal_pointer (&name);
}
