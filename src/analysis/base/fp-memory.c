#include "config.h"

#include "base/fp-memory.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/resource.h>

/* The less room there is, the sooner the next look: a byte of input can take many of memory. */
#define MIN_BYTES_BETWEEN_CHECKS (2 << 20)
#define MAX_BYTES_BETWEEN_CHECKS (16 << 20)
#define ROOM_PER_BYTE 64

#define RESERVE (48 << 20)

/* Before this much is used, fixed costs would skew the forecast. */
#define MIN_BYTES_FOR_FORECAST (256 << 20)

G_DEFINE_QUARK (fp_memory_error, fp_memory_error)

static const char *input_name; /* or NULL */
static int n_loads_advising_range;

/* The number after `key` in a file, or G_MAXSIZE. */
static gsize
read_number (const char *folder, const char *name, const char *key)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, key) : NULL;
  char *end = NULL;

  if (found == NULL)
    return G_MAXSIZE;

  const gsize number = g_ascii_strtoull (found + strlen (key), &end, 10);
  if (end == found + strlen (key))
    return G_MAXSIZE;
  return g_str_has_prefix (end, " kB") ? number * 1024 : number;
}

static gsize
subtract (gsize a, gsize b)
{
  return a - MIN (a, b);
}

/* A group's use includes cached files, such as the trace, which the kernel drops when it must. */
static gsize
get_group_room (const char *folder, gboolean is_v1)
{
  const gsize limit = is_v1 ? read_number (folder, "memory.limit_in_bytes", "")
                            : MIN (read_number (folder, "memory.max", ""),
                                   read_number (folder, "memory.high", ""));
  const gsize used = limit != G_MAXSIZE
                         ? read_number (folder, "memory.stat", is_v1 ? "total_rss " : "anon ")
                         : 0;

  return used != G_MAXSIZE ? subtract (limit, used) : limit;
}

gsize
fp_memory_get_available (const char *root)
{
  g_autofree char *list_path = g_build_filename (root, "proc/self/cgroup", NULL);
  g_autofree char *list = NULL;
  g_auto (GStrv) lines
      = g_strsplit (g_file_get_contents (list_path, &list, NULL, NULL) ? list : "", "\n", -1);
  gsize room = read_number (root, "proc/meminfo", "MemAvailable:");

  for (guint i = 0; lines[i] != NULL; i++)
    {
      const gboolean is_v1 = strstr (lines[i], ":memory:") != NULL;
      char *group = is_v1 || g_str_has_prefix (lines[i], "0::") ? strchr (lines[i], '/') : NULL;

      for (char *slash = group != NULL ? strchr (group, '\0') : NULL; slash != NULL;
           slash = strrchr (group, '/'))
        {
          *slash = '\0';
          g_autofree char *folder
              = g_build_filename (root, "sys/fs/cgroup", is_v1 ? "memory" : "", group, NULL);
          const gsize of_group = get_group_room (folder, is_v1);
          room = MIN (room, of_group);
        }
    }
  return room;
}

static gsize
get_own_use (const char *key)
{
  const gsize use = read_number ("/proc/self", "status", key);
  return use != G_MAXSIZE ? use : 0;
}

static gsize
get_limit_room (int resource, const char *key)
{
  struct rlimit limit;

  if (getrlimit (resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return G_MAXSIZE;
  return subtract (limit.rlim_cur, get_own_use (key));
}

static gsize
get_address_room (void)
{
  const gsize addresses = get_limit_room (RLIMIT_AS, "VmSize:");
  const gsize data = get_limit_room (RLIMIT_DATA, "VmData:");

  return MIN (addresses, data);
}

gsize
fp_memory_get_room (void)
{
  const gsize available = fp_memory_get_available ("/");
  const gsize addresses = get_address_room ();

  return subtract (MIN (available, addresses), RESERVE);
}

void
fp_memory_set_input (const char *name)
{
  input_name = g_intern_string (name);
}

void
fp_memory_begin_advising_range (void)
{
  g_atomic_int_inc (&n_loads_advising_range);
}

void
fp_memory_end_advising_range (void)
{
  g_atomic_int_add (&n_loads_advising_range, -1);
}

static GError *
new_error (FpMemoryError code)
{
  const gsize available = fp_memory_get_available ("/");
  const gsize addresses = get_address_room ();
  g_autofree char *size = g_format_size_full (get_own_use ("RssAnon:") + MIN (available, addresses),
                                              G_FORMAT_SIZE_IEC_UNITS);

  GError *error = g_error_new (
      FP_MEMORY_ERROR, (int)code,
      code == FP_MEMORY_ERROR_TOO_LARGE
          ? _ ("The trace does not fit in the %s of memory that can be had. Open a range of it "
               "instead: on the command line, with --load-from and --load-to.")
          : _ ("The trace does not fit in the %s of memory that can be had. Record less, or free "
               "some memory."),
      size);
  if (input_name != NULL)
    g_prefix_error (&error, "%s: ", input_name);
  return error;
}

GError *
fp_memory_error_new (void)
{
  return new_error (g_atomic_int_get (&n_loads_advising_range) > 0 ? FP_MEMORY_ERROR_TOO_LARGE
                                                                   : FP_MEMORY_ERROR_EXHAUSTED);
}

void
fp_memory_guard_init (FpMemoryGuard *guard, const FpProgress *progress)
{
  *guard = (FpMemoryGuard){ progress, get_own_use ("RssAnon:"), MIN_BYTES_BETWEEN_CHECKS };
}

static gboolean
check (FpMemoryGuard *self)
{
  const gsize used = subtract (get_own_use ("RssAnon:"), self->resident_at_start);
  const gsize available = fp_memory_get_available ("/");
  const gsize addresses = get_address_room ();
  const double fraction = self->progress != NULL ? fp_progress_get_fraction (self->progress) : 0;
  const double still_needed = used >= MIN_BYTES_FOR_FORECAST && fraction > 0
                                  ? (double)used * (1 - fraction) / fraction
                                  : 0;

  /* A column that doubles takes as many addresses again, long before it touches them. */
  const gsize room = subtract (MIN (available, subtract (addresses, used)), RESERVE);
  self->n_bytes_to_check
      = CLAMP (room / ROOM_PER_BYTE, MIN_BYTES_BETWEEN_CHECKS, MAX_BYTES_BETWEEN_CHECKS);
  if ((double)room > still_needed)
    return TRUE;

  self->error = new_error (FP_MEMORY_ERROR_TOO_LARGE);
  return FALSE;
}

gboolean
fp_memory_guard_check (FpMemoryGuard *guard, gsize n_bytes)
{
  guard->n_bytes_to_check = subtract (guard->n_bytes_to_check, n_bytes);
  return guard->error == NULL && (guard->n_bytes_to_check > 0 || check (guard));
}
