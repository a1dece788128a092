#include "app/state/fp-recent.h"

#include "app/state/fp-settings.h"

#include <gtk/gtk.h>

#define MAX_RECENT 8

static gboolean
is_history_on (void)
{
  gboolean is_on;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &is_on, NULL);
  return is_on;
}

static GStrv
read_paths (GVariant *entry, const char *key)
{
  GStrv paths;

  return g_variant_lookup (entry, key, "^aay", &paths) ? paths : g_new0 (char *, 1);
}

static void
write_paths (GVariantDict *entry, const char *key, const char *const *paths)
{
  if (paths != NULL && paths[0] != NULL)
    g_variant_dict_insert (entry, key, "^aay", paths);
}

/* Stored as (whether it counts from the first event, nanoseconds). */
static FpLoadBound
read_bound (GVariant *entry, const char *key)
{
  gboolean is_from_start;
  FpTime time;

  if (!g_variant_lookup (entry, key, "(bx)", &is_from_start, &time))
    return (FpLoadBound){ FP_BOUND_NONE };
  return (FpLoadBound){ is_from_start ? FP_BOUND_FROM_START : FP_BOUND_ABSOLUTE, time };
}

static void
write_bound (GVariantDict *entry, const char *key, FpLoadBound bound)
{
  if (bound.kind != FP_BOUND_NONE)
    g_variant_dict_insert (entry, key, "(bx)", bound.kind == FP_BOUND_FROM_START, bound.time);
}

static void
recent_free (gpointer data)
{
  g_autofree FpRecent *recent = data;

  fp_sources_free (recent->sources);
}

GPtrArray *
fp_recent_list (void)
{
  g_autoptr (GVariant) entries = g_settings_get_value (fp_settings_get (), FP_RECENT_KEY);
  const gsize n_entries = is_history_on () ? g_variant_n_children (entries) : 0;
  GPtrArray *list = g_ptr_array_new_with_free_func (recent_free);

  for (gsize i = 0; i < MIN (n_entries, MAX_RECENT); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (entries, i);
      FpRecent *recent = g_new0 (FpRecent, 1);

      recent->sources = g_new (FpSources, 1);
      *recent->sources = (FpSources){ read_paths (entry, "paths"),
                                      read_paths (entry, "sysroots"),
                                      read_paths (entry, "symbol-files"),
                                      { .from = read_bound (entry, "load-from"),
                                        .to = read_bound (entry, "load-to") } };
      g_variant_lookup (entry, "folded-counts", "u", &recent->sources->read.n_folded_counts);
      if (recent->sources->paths[0] != NULL)
        g_ptr_array_add (list, recent);
      else
        recent_free (recent);
    }
  return list;
}

static gboolean
is_same_bound (FpLoadBound a, FpLoadBound b)
{
  return a.kind == b.kind && (a.kind == FP_BOUND_NONE || a.time == b.time);
}

/* A stretch of a trace is listed beside the whole. */
static gboolean
is_entry_of (GVariant *entry, const FpLoadOptions *options)
{
  g_auto (GStrv) paths = read_paths (entry, "paths");

  return g_strv_equal (options->paths, (const char *const *)paths)
         && is_same_bound (options->read.from, read_bound (entry, "load-from"))
         && is_same_bound (options->read.to, read_bound (entry, "load-to"));
}

/* The other entries are copied whole, so that what another release put in them stays. */
static void
replace (const FpLoadOptions *options, GVariant *newest)
{
  g_autoptr (GVariant) entries = g_settings_get_value (fp_settings_get (), FP_RECENT_KEY);
  GVariantBuilder kept = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  guint n_kept = newest != NULL;

  if (newest != NULL)
    g_variant_builder_add_value (&kept, newest);
  for (gsize i = 0; i < g_variant_n_children (entries) && n_kept < MAX_RECENT; i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (entries, i);

      if (!is_entry_of (entry, options))
        {
          g_variant_builder_add_value (&kept, entry);
          n_kept++;
        }
    }
  g_settings_set_value (fp_settings_get (), FP_RECENT_KEY, g_variant_builder_end (&kept));
}

void
fp_recent_add (const FpLoadOptions *options)
{
  g_auto (GVariantDict) entry = G_VARIANT_DICT_INIT (NULL);

  if (!is_history_on ())
    return;
  write_paths (&entry, "paths", options->paths);
  write_paths (&entry, "sysroots", options->symbols.sysroots);
  write_paths (&entry, "symbol-files", options->symbols.symbol_files);
  write_bound (&entry, "load-from", options->read.from);
  write_bound (&entry, "load-to", options->read.to);
  if (options->read.n_folded_counts != 0)
    g_variant_dict_insert (&entry, "folded-counts", "u", options->read.n_folded_counts);
  replace (options, g_variant_dict_end (&entry));
}

void
fp_recent_remove (const FpLoadOptions *options)
{
  replace (options, NULL);
}

static void
drop_missing (GStrv paths)
{
  char **end = paths;

  for (char **path = paths; *path != NULL; path++)
    if (g_file_test (*path, G_FILE_TEST_EXISTS))
      *end++ = *path;
    else
      g_free (*path);
  *end = NULL;
}

void
fp_recent_check (FpRecent *recent)
{
  for (char **path = recent->sources->paths; *path != NULL; path++)
    recent->is_missing |= !g_file_test (*path, G_FILE_TEST_EXISTS);
  drop_missing (recent->sources->sysroots);
  drop_missing (recent->sources->symbol_files);
}
