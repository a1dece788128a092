#include "readers/ctf/helper/fp-bt-failure.h"

#include <babeltrace2/babeltrace.h>
#include <glib.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

void
fp_bt_capture_log (void)
{
  const int log = memfd_create ("log", 0);

  g_setenv ("BABELTRACE_PLUGIN_CTF_METADATA_LOG_LEVEL", "ERROR", TRUE);
  g_setenv ("BABELTRACE_TERM_COLOR", "NEVER", TRUE);
  if (log >= 0)
    {
      dup2 (log, STDERR_FILENO);
      close (log);
    }
}

void
fp_bt_clear_log (void)
{
  if (ftruncate (STDERR_FILENO, 0) == 0)
    lseek (STDERR_FILENO, 0, SEEK_SET);
}

/* The pattern's first group, or NULL. */
static char *
find (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static char *
find_first_logged_error (void)
{
  char log[4096] = "";

  if (pread (STDERR_FILENO, log, sizeof log - 1, 0) <= 0)
    return NULL;
  return find (" E \\S+ \\S+@\\S+ (?:\\[source\\] )?(.+)", log);
}

char *
fp_bt_take_failure (void)
{
  const bt_error *error = bt_current_thread_take_error ();
  g_autofree char *message = find_first_logged_error ();

  if (message == NULL && error != NULL && bt_error_get_cause_count (error) > 0)
    message = g_strdup (bt_error_cause_get_message (bt_error_borrow_cause_by_index (error, 0)));
  if (error != NULL)
    bt_error_release (error);

  /* A message ends with a full stop, or with ": key=value, …" for debugging. A path in it may be
   * that of a link in a scratch folder, and the caller names the real file. */
  char *clause
      = message != NULL ? find ("^(.+?)(?:: [\\w-]+=| ['`\"]/|\\.?(?:\\n|$))", message) : NULL;
  return clause != NULL ? clause : g_strdup (N_ ("libbabeltrace2 gave no reason"));
}
