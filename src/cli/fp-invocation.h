/* A command's line, parsed: the options that commands share, and the command's own. */
#pragma once

#include "cli/fp-clock-options.h"
#include "cli/fp-option-values.h"
#include "cli/fp-selection.h"

/* The shared options that only some commands take. */
typedef enum
{
  FP_TAKES_THREADS = 1 << 0,
  FP_TAKES_RANGE = 1 << 1,
  FP_TAKES_METRIC = 1 << 2,
} FpTakes;

typedef struct
{
  FpFormat formats;
  FpTakes takes;
  const GOptionEntry *entries; /* the command's own, or NULL */
} FpSyntax;

typedef struct
{
  const char *name;
  const char *summary;
  GStrv arguments;

  /* The results of fp_invocation_parse(). */
  FpSelectionOptions input;
  FpDestination output;

  /* As they were typed, on their way to those two. */
  char *format_name;
  char *load_from;
  char *load_to;
  char *decoder_name;
  char *folded_counts;
  FpClockOptions clocks;
  GStrv assignments;
} FpInvocation;

gboolean fp_invocation_parse (FpInvocation *call, const FpSyntax *syntax, GError **error);
void fp_invocation_clear (FpInvocation *call);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpInvocation, fp_invocation_clear)
