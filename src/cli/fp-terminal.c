#include "cli/fp-terminal.h"

#include "base/fp-text.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define REDRAW_MICROSECONDS 250000
#define CLEAR_LINE "\r\033[K"

struct FpProgressLine
{
  const FpProgress *progress;
  GAsyncQueue *stop;
  GThread *thread;
};

void
fp_terminal_print_error (const char *message)
{
  g_auto (GStrv) lines = g_strsplit (message, "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *safe = fp_text_sanitize (lines[i], -1);
      fprintf (stderr, "%s%s\n", i == 0 ? "flamepath-cli: " : "  ", safe);
    }
}

void
fp_terminal_print_warning (const char *message)
{
  g_autofree char *text = g_strdup_printf (_ ("warning: %s"), message);

  fp_terminal_print_error (text);
}

static gpointer
redraw_until_stopped (gpointer data)
{
  const FpProgressLine *line = data;

  while (g_async_queue_timeout_pop (line->stop, REDRAW_MICROSECONDS) == NULL)
    {
      fputs (CLEAR_LINE, stderr);
      fprintf (stderr, _ ("Reading… %d%%"), (int)(100 * fp_progress_get_fraction (line->progress)));
    }
  fputs (CLEAR_LINE, stderr);
  return NULL;
}

FpProgressLine *
fp_progress_line_new (const FpProgress *progress)
{
  FpProgressLine *line = g_new0 (FpProgressLine, 1);

  line->progress = progress;
  line->stop = g_async_queue_new ();
  if (isatty (STDERR_FILENO))
    line->thread = g_thread_new ("progress", redraw_until_stopped, line);
  return line;
}

void
fp_progress_line_free (FpProgressLine *line)
{
  g_async_queue_push (line->stop, line);
  if (line->thread != NULL)
    g_thread_join (line->thread);
  g_async_queue_unref (line->stop);
  g_free (line);
}
