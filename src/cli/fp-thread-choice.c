#include "cli/fp-thread-choice.h"

#include "cli/fp-terminal.h"

#include <glib/gi18n.h>

#define MAX_LISTED_THREADS 20

static GArray *
match_threads (const FpRecording *recording, const char *pattern, GError **error)
{
  g_autoptr (GArray) found = fp_recording_find_threads (recording, pattern);

  if (found->len > 0)
    return g_steal_pointer (&found);
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               _ ("No thread has the id or name “%s”. “flamepath-cli info” lists them"), pattern);
  return NULL;
}

/* A line with what to type for this thread alone. Only a reused id needs the range. */
static void
append_choice (GString *list, const FpRecording *recording, const FpThreadInfo *thread)
{
  const gboolean has_hosts = recording->hosts.len > 1;
  g_autofree char *id = g_strdup_printf ("%s%s%" G_GINT64_FORMAT,
                                         has_hosts ? recording->hosts.data[thread->host].name : "",
                                         has_hosts ? ":" : "", thread->data->tid);
  g_autoptr (GArray) namesakes = fp_recording_find_threads (recording, id);
  g_autoptr (GString) choice = g_string_new (id);

  if (namesakes->len > 1)
    g_string_append_printf (choice, " --from %" G_GINT64_FORMAT " --to %" G_GINT64_FORMAT,
                            thread->life.from, thread->life.to);
  g_string_append_c (list, '\n');
  /* Translators: what to type to choose a thread, and then the name and id of its process */
  g_string_append_printf (list, _ ("%s, in the process %s"), choice->str,
                          recording->processes.data[thread->process].label);
}

static void
refuse_ambiguous_thread (const FpRecording *recording,
                         const char *pattern,
                         const GArray *found,
                         GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (found->len, MAX_LISTED_THREADS); i++)
    append_choice (list, recording, &recording->threads.data[g_array_index (found, FpThreadId, i)]);
  if (found->len > MAX_LISTED_THREADS)
    g_string_append_printf (list, "\n%s", _ ("“flamepath-cli info” lists the others"));
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               ngettext ("“%s” matches %u thread. Give this in its place:%s",
                         "“%s” matches %u threads. Give one of these in its place:%s", found->len),
               pattern, found->len, list->str);
}

FpThreadId
fp_choose_thread (const FpRecording *recording, FpRange range, const char *pattern, GError **error)
{
  g_autoptr (GArray) found = match_threads (recording, pattern, error);

  if (found == NULL)
    return FP_NONE;
  if (found->len == 1)
    return g_array_index (found, FpThreadId, 0);

  /* A reused tid is told apart by the range. */
  FpThreadId alive = FP_NONE;
  guint n_alive = 0;
  for (guint i = 0; i < found->len; i++)
    {
      const FpThreadId id = g_array_index (found, FpThreadId, i);
      const FpThreadInfo *thread = &recording->threads.data[id];

      if (thread->life.from < range.to && range.from < thread->life.to)
        {
          alive = id;
          n_alive++;
        }
    }
  if (n_alive == 1)
    return alive;
  refuse_ambiguous_thread (recording, pattern, found, error);
  return FP_NONE;
}

GArray *
fp_choose_threads (const FpRecording *recording, GStrv patterns, GError **error)
{
  /* With a size, so that even an empty choice is not the NULL that means all. */
  g_autoptr (GArray) threads = g_array_sized_new (FALSE, FALSE, sizeof (FpThreadId), 1);

  for (char **pattern = patterns; *pattern != NULL; pattern++)
    {
      g_autoptr (GError) no_match = NULL;
      g_autoptr (GArray) found = match_threads (recording, *pattern, &no_match);

      /* A snapshot can lack a thread that did run, while an unknown name is likely a slip. */
      if (found != NULL)
        g_array_append_vals (threads, found->data, found->len);
      else if (g_regex_match_simple ("(^|:)[0-9]+$", *pattern, G_REGEX_RAW, 0))
        fp_terminal_print_warning (no_match->message);
      else
        {
          g_propagate_error (error, g_steal_pointer (&no_match));
          return NULL;
        }
    }
  return g_steal_pointer (&threads);
}
