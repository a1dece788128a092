#include "config.h"

#include "base/fp-locale.h"
#include "base/fp-shortage.h"
#include "cli/fp-commands.h"
#include "cli/fp-terminal.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

enum
{
  EXIT_BAD_INPUT = 1,
  EXIT_BAD_CALL = 2
};

typedef struct
{
  const char *name;
  const char *summary;
  gboolean (*run) (FpInvocation *call, GError **error);
} Command;

static const Command commands[] = {
  { "info", N_ ("Say what a recording holds, and which analyses it allows"), fp_info_command },
  { "flame", N_ ("Write the call tree, as text or as a flame graph"), fp_flame_command },
  { "functions", N_ ("List the functions with their costs"), fp_functions_command },
  { "event-types", N_ ("List the real and derived event types"), fp_event_types_command },
  { "critical-path", N_ ("Show what a thread's time depended on"), fp_critical_path_command },
  { "timeline", N_ ("Write the timeline, as Chrome JSON or as a picture"), fp_timeline_command },
  { "events", N_ ("List raw events with their fields"), fp_events_command },
  { "record", N_ ("Record a program with LTTng or perf"), fp_record_command },
  { "sync", N_ ("Show how the hosts' clocks are corrected"), fp_sync_command },
};

static void
print_usage (FILE *stream)
{
  fputs (_ ("Usage: flamepath-cli COMMAND PATH... [OPTION...]\n\nCommands:\n"), stream);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-15s%s\n", commands[i].name, _ (commands[i].summary));
  fputs (_ ("\n“flamepath-cli COMMAND --help” lists a command's options.\n"), stream);
}

static int
run (const Command *command, char **arguments)
{
  g_auto (FpInvocation) call = { .name = command->name,
                                 .summary = _ (command->summary),
                                 .arguments = g_strdupv (arguments) };
  g_autofree char *program = g_strconcat ("flamepath-cli ", command->name, NULL);
  g_autoptr (GError) error = NULL;

  g_set_prgname (program);
  if (command->run (&call, &error))
    return EXIT_SUCCESS;
  /* A reader such as `head` has seen enough. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    return EXIT_SUCCESS;
  fp_terminal_print_error (error->message);
  return error->domain == G_OPTION_ERROR || g_error_matches (error, FP_ERROR, FP_ERROR_USAGE)
             ? EXIT_BAD_CALL
             : EXIT_BAD_INPUT;
}

int
main (int argc, char **argv)
{
  fp_locale_init ();
  fp_shortage_watch ("flamepath-cli", NULL);
  /* A closed pipe is then an error like any other, and temporary files are still removed. */
  signal (SIGPIPE, SIG_IGN);
  g_setenv ("GIO_USE_VFS", "local", TRUE);

  if (argc < 2)
    {
      print_usage (stderr);
      return EXIT_BAD_CALL;
    }
  if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, argv[1]))
    {
      print_usage (stdout);
      return EXIT_SUCCESS;
    }
  if (g_str_equal (argv[1], "--version"))
    {
      puts ("flamepath-cli " FP_VERSION);
      return EXIT_SUCCESS;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (argv[1], commands[i].name))
      return run (&commands[i], argv + 1);

  g_autofree char *message = g_strdup_printf (_ ("There is no command “%s”"), argv[1]);
  fp_terminal_print_error (message);
  print_usage (stderr);
  return EXIT_BAD_CALL;
}
