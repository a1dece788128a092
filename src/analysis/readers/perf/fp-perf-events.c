#include "readers/perf/fp-perf-events.h"

#include "readers/perf/fp-perf-process.h"
#include "readers/perf/fp-perf-syntax.h"
#include "readers/text/fp-text-events.h"

typedef struct
{
  FpPerfSyntax syntax;
  FpInput *file; /* one of these two */
  FpPerfProcess *perf;
} State;

static void
free_state (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->file, fp_input_free);
  g_clear_pointer (&state->perf, fp_perf_process_free);
  g_free (state);
}

static gboolean
parse (gpointer data, FpSlice text, FpTextEvent *event)
{
  State *state = data;
  FpPerfLine line;

  if ((state->syntax.in_sample && *text.start == '\t')
      || fp_perf_parse_line (&state->syntax, text, &line) != FP_PERF_LINE_SAMPLE)
    return FALSE;
  *event = line.event;
  return TRUE;
}

static gboolean
finish (gpointer data, GError **error)
{
  const State *state = data;

  return state->perf == NULL || fp_perf_process_wait (state->perf, error);
}

static FpEventSource *
new_source (const FpEventScope *scope, FpInput *input, State state)
{
  return fp_text_events_new (
      scope, &(FpEventLines){ input, parse, g_memdup2 (&state, sizeof state), free_state, finish });
}

FpEventSource *
fp_perf_script_events_open (const FpEventScope *scope, const char *const *paths, GError **error)
{
  FpInput *file = fp_text_events_open_file (scope, paths[0], error);

  return file != NULL ? new_source (scope, file, (State){ .file = file }) : NULL;
}

FpEventSource *
fp_perf_data_events_open (const FpEventScope *scope, const char *const *paths, GError **error)
{
  g_autofree char *input = fp_perf_get_input_option (paths[0]);
  const char *const arguments[] = { "script", "--force", input, "--ns", "--hide-call-graph", NULL };
  g_autoptr (FpPerfProcess) perf = fp_perf_process_start (arguments, scope->cancellable, error);
  gsize length;

  if (perf == NULL)
    return NULL;

  FpInput *output = fp_perf_process_get_output (perf);
  fp_input_peek (output, &length);
  if (length == 0 && !fp_perf_process_wait (perf, error))
    return NULL;
  return new_source (scope, output, (State){ .perf = g_steal_pointer (&perf) });
}
