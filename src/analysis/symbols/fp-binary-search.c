#include "symbols/fp-binary-search.h"

#include "symbols/fp-host-path.h"

#define DEBUG_ROOT "/usr/lib/debug"

/* Paths to try, each once. */
typedef struct
{
  GPtrArray *paths;
  guint n_tried;
} Places;

static void
add_place (Places *places, char *path)
{
  if (g_ptr_array_find_with_equal_func (places->paths, path, g_str_equal, NULL))
    g_free (path);
  else
    g_ptr_array_add (places->paths, path);
}

static void
add_sysroot_places (Places *places, const char *const *sysroots, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);

  for (gsize i = 0; sysroots != NULL && sysroots[i] != NULL; i++)
    {
      add_place (places, g_build_filename (sysroots[i], path, NULL));
      add_place (places, g_build_filename (sysroots[i], name, NULL));
    }
}

static void
add_places (Places *places, const char *const *sysroots, const char *path)
{
  add_sysroot_places (places, sysroots, path);
  if (g_path_is_absolute (path))
    add_place (places, fp_host_path (path));
}

char *
fp_binary_search_get_cached_path (const char *build_id, const char *name)
{
  g_autofree char *folder = g_strdup_printf ("%.2s/%s", build_id, build_id + 2);

  return g_build_filename (g_get_home_dir (), ".debug", ".build-id", folder, name, NULL);
}

static void
add_build_id_places (Places *places, const char *const *sysroots, const char *build_id)
{
  if (strlen (build_id) < 3)
    return;

  g_autofree char *relative = g_strdup_printf (".build-id/%.2s/%s.debug", build_id, build_id + 2);
  g_autofree char *path = g_build_filename (DEBUG_ROOT, relative, NULL);
  add_sysroot_places (places, sysroots, relative);
  add_places (places, sysroots, path);

  /* Before Linux 4.8, the entry was the binary itself. */
  static const char *const cached[] = { "elf", "debug", "vdso", NULL };
  for (gsize i = 0; i < G_N_ELEMENTS (cached); i++)
    add_place (places, fp_binary_search_get_cached_path (build_id, cached[i]));
}

/* Where gdb looks for a debug link. */
static void
add_link_places (Places *places,
                 const char *const *sysroots,
                 const char *binary_path,
                 const char *link)
{
  g_autofree char *folder = g_path_get_dirname (binary_path);
  g_autofree char *beside = g_build_filename (folder, link, NULL);
  g_autofree char *hidden = g_build_filename (folder, ".debug", link, NULL);
  g_autofree char *global = g_build_filename (DEBUG_ROOT, folder, link, NULL);

  add_places (places, sysroots, beside);
  add_places (places, sysroots, hidden);
  add_places (places, sysroots, global);
}

static gboolean
is_complete (const FpElf *elf)
{
  return elf != NULL && !fp_elf_is_stripped (elf) && fp_elf_has_debug_info (elf);
}

static const char *
get_build_id (const FpBinarySearch *search, const FpBinary *binary)
{
  return binary->build_id != NULL || search->best == NULL ? binary->build_id
                                                          : fp_elf_get_build_id (search->best);
}

/* Where the trace has no build id, the first file that is found sets the standard. */
static gboolean
is_same_build (const FpBinarySearch *search, const FpBinary *binary, const FpElf *elf)
{
  const char *build_id = get_build_id (search, binary);

  if (build_id != NULL)
    return fp_elf_has_build_id (elf, build_id);
  return search->best == NULL || fp_elf_links_to (search->best, elf);
}

static void
consider (FpBinarySearch *search, const FpBinary *binary, FpElf *elf)
{
  if (!is_same_build (search, binary, elf))
    {
      if (search->other_build == NULL
          && (search->best == NULL || fp_elf_is_stripped (search->best)))
        search->other_build = g_strdup (fp_elf_get_path (elf));
      return;
    }
  if (search->code == NULL && fp_elf_has_code (elf))
    search->code = fp_elf_ref (elf);
  if (search->best == NULL || (is_complete (elf) && !is_complete (search->best))
      || (fp_elf_is_stripped (search->best) && !fp_elf_is_stripped (elf)))
    {
      g_clear_pointer (&search->best, fp_elf_unref);
      search->best = fp_elf_ref (elf);
    }
}

static void
try_places (FpBinarySearch *search, const FpBinary *binary, Places *places)
{
  while (places->n_tried < places->paths->len
         && (!is_complete (search->best) || search->code == NULL))
    {
      const char *path = places->paths->pdata[places->n_tried++];
      g_autoptr (GError) error = NULL;
      g_autoptr (FpElf) elf = fp_elf_open (path, &error);

      if (elf != NULL)
        consider (search, binary, elf);
      else if (search->unreadable == NULL
               && !g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        {
          search->unreadable = g_strdup (path);
          search->read_error = g_steal_pointer (&error);
        }
    }
}

static void
try_files (FpBinarySearch *search, const FpBinary *binary, const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    {
      FpSymbolFile *file = files->pdata[i];
      if (file->elf != NULL
          && (fp_symbol_file_is_named_after (file, binary->path)
              || (binary->build_id != NULL && fp_elf_has_build_id (file->elf, binary->build_id))))
        {
          file->is_claimed = TRUE;
          consider (search, binary, file->elf);
        }
    }
}

void
fp_binary_search_run (FpBinarySearch *search,
                      const FpBinary *binary,
                      gboolean may_be_local,
                      const char *const *sysroots,
                      const GPtrArray *files)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  Places places = { paths, 0 };

  try_files (search, binary, files);
  (may_be_local ? add_places : add_sysroot_places) (&places, sysroots, binary->path);
  try_places (search, binary, &places);

  const char *build_id = get_build_id (search, binary);
  const char *link = search->best != NULL ? fp_elf_get_debug_link (search->best) : NULL;
  if (link == NULL)
    link = binary->debug_link;
  if (build_id != NULL)
    add_build_id_places (&places, sysroots, build_id);
  if (link != NULL)
    add_link_places (&places, sysroots, binary->path, link);
  if (link != NULL && search->best != NULL)
    add_link_places (&places, NULL, fp_elf_get_path (search->best), link);
  try_places (search, binary, &places);
}

void
fp_binary_search_clear (FpBinarySearch *search)
{
  g_clear_pointer (&search->best, fp_elf_unref);
  g_clear_pointer (&search->code, fp_elf_unref);
  g_clear_pointer (&search->other_build, g_free);
  g_clear_pointer (&search->unreadable, g_free);
  g_clear_error (&search->read_error);
}

char *
fp_binary_search_find_listing (const FpBinary *binary,
                               const char *suffix,
                               const char *const *sysroots)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *wanted = g_strconcat (binary->path, suffix, NULL);

  add_sysroot_places (&(Places){ paths, 0 }, sysroots, wanted);
  for (guint i = 0; i < paths->len; i++)
    if (g_file_test (paths->pdata[i], G_FILE_TEST_IS_REGULAR))
      return g_strdup (paths->pdata[i]);
  return NULL;
}
