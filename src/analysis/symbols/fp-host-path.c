#include "symbols/fp-host-path.h"

char *
fp_host_path (const char *path)
{
  /* Flatpak puts its runtime in these folders, and the host's own under /run/host. */
  const gboolean is_moved
      = g_getenv ("FLATPAK_ID") != NULL
        && g_regex_match_simple ("^/(usr|s?bin|lib(32|64)?)/", path, G_REGEX_RAW, 0);

  return g_strconcat (is_moved ? "/run/host" : "", path, NULL);
}
