#include "config.h"

#include "base/fp-shortage.h"

#include "base/fp-memory.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A look at the room reads several files, so it waits until a part of that room has been taken. */
#define MIN_ALLOWANCE ((gsize)1 << 20)
#define MAX_ALLOWANCE ((gsize)64 << 20)
#define ROOM_PER_ALLOWANCE 16

/* Enough to word the error and to remove temporary files. */
#define SPARE_BYTES (1 << 20)

/* A program that outlives the shortage goes on drawing, and its work takes a moment to stop. */
#define BYTES_TO_CARRY_ON ((gsize)64 << 20)

#define SECONDS_TO_EXIT 10

static const char *program_name; /* NULL while nothing watches */
static FpShortageFunc stop_work;
static gpointer spare;
static gssize allowance = MIN_ALLOWANCE;

/* The threads that stop here may hold locks that the way out needs, so an alarm ends that wait. */
G_NORETURN static void
give_up (const GError *error)
{
  static GMutex first_only;

  alarm (SECONDS_TO_EXIT);
  g_mutex_lock (&first_only);
  fprintf (stderr, "%s: %s\n", program_name, error->message);
  exit (EXIT_FAILURE);
}

static gboolean
is_within_allowance (gsize n_bytes)
{
  return program_name == NULL
         || (gssize)g_atomic_pointer_add (&allowance, -(gssize)n_bytes) >= (gssize)n_bytes;
}

/* Returns the room. Work that is told to stop goes on a little, in what fp-memory.c holds back. */
static gsize
look (gsize n_bytes_needed)
{
  const gsize all = fp_memory_get_room ();
  const gsize room = stop_work != NULL ? all - MIN (all, BYTES_TO_CARRY_ON) : all;

  g_atomic_pointer_set (&allowance,
                        (gssize)CLAMP (room / ROOM_PER_ALLOWANCE, MIN_ALLOWANCE, MAX_ALLOWANCE));
  if (room <= n_bytes_needed)
    {
      g_autoptr (GError) error = fp_memory_error_new ();

      if (stop_work == NULL)
        give_up (error);
      stop_work (error);
    }
  return room;
}

void
fp_shortage_check (gsize n_bytes)
{
  if (!is_within_allowance (n_bytes))
    look (n_bytes);
}

gsize
fp_choose_capacity (gsize capacity, gsize needed, gsize item_size)
{
  const gsize doubled = MAX (needed, 2 * capacity);

  if (G_LIKELY (is_within_allowance ((doubled - capacity) * item_size)))
    return doubled;

  /* Pages count as used only once they are touched, so no array is promised much of the room. */
  const gsize least = MAX (needed, capacity + capacity / 64);
  const gsize affordable = capacity + look ((least - capacity) * item_size) / 8 / item_size;
  return CLAMP (affordable, least, doubled);
}

static GError *
describe_failure (void)
{
  alarm (SECONDS_TO_EXIT);
  g_free (g_atomic_pointer_exchange (&spare, NULL));
  return fp_memory_error_new ();
}

/* g_malloc() cannot return, and its caller may hold locks, so the program cannot go on. */
static void
on_fatal_error (const char *domain, GLogLevelFlags level, const char *message, gpointer unused)
{
  if (strstr (message, "failed to allocate") == NULL)
    {
      g_log_default_handler (domain, level, message, NULL);
      return;
    }
  give_up (describe_failure ());
}

/* GLib aborts when it cannot even word its error, and other libraries use the NULL that they got.
 */
static void
on_crash (int number)
{
  if (errno == ENOMEM)
    give_up (describe_failure ());
  raise (number);
}

static gboolean
is_limited (int resource)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void
fp_shortage_watch (const char *program, FpShortageFunc func)
{
  const struct sigaction action = { .sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND };

  program_name = program;
  stop_work = func;
  spare = g_malloc (SPARE_BYTES);
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, NULL);
  if (is_limited (RLIMIT_AS) || is_limited (RLIMIT_DATA))
    {
      /* Each further arena would take 64 MiB of the addresses. */
      mallopt (M_ARENA_MAX, 1);
      sigaction (SIGABRT, &action, NULL);
      sigaction (SIGSEGV, &action, NULL);
    }
}
