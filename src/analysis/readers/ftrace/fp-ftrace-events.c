#include "readers/ftrace/fp-ftrace-events.h"

#include "readers/ftrace/fp-ftrace-syntax.h"
#include "readers/text/fp-text-events.h"

typedef struct
{
  FpInput *input;
  FpFtraceSyntax syntax;
} State;

static void
free_state (gpointer data)
{
  State *state = data;

  fp_input_free (state->input);
  g_free (state);
}

static gboolean
parse (gpointer data, FpSlice text, FpTextEvent *event)
{
  State *state = data;
  FpFtraceLine line;
  const FpFtraceLineKind kind = fp_ftrace_parse_line (&state->syntax, text, &line);

  if (kind != FP_FTRACE_LINE_EVENT && kind != FP_FTRACE_LINE_CALL)
    return FALSE;
  *event = line.event;
  return TRUE;
}

FpEventSource *
fp_ftrace_events_open (const FpEventScope *scope, const char *const *paths, GError **error)
{
  FpInput *input = fp_text_events_open_file (scope, paths[0], error);
  gsize length;

  if (input == NULL)
    return NULL;

  const State state = { input, fp_ftrace_syntax_begin (fp_input_peek (input, &length)) };
  return fp_text_events_new (
      scope, &(FpEventLines){ input, parse, g_memdup2 (&state, sizeof state), free_state });
}
