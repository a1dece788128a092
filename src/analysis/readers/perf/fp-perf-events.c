#include "readers/perf/fp-perf-events.h"

#include "readers/perf/fp-perf-syntax.h"
#include "readers/text/fp-text-events.h"

typedef struct
{
  FpPerfSyntax syntax;
  FpInput *file;
} State;

static void
free_state (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->file, fp_input_free);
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

FpEventSource *
fp_perf_script_events_open (const FpEventScope *scope, const char *const *paths, GError **error)
{
  const State state = { .file = fp_text_events_open_file (scope, paths[0], error) };

  if (state.file == NULL)
    return NULL;
  return fp_text_events_new (
      scope, &(FpEventLines){ state.file, parse, g_memdup2 (&state, sizeof state), free_state });
}
