/* Function names as Callgrind decorates them: `f'2` is f inside another call of f, and
 * `leaf'mid'main` is leaf when main has called it through mid. */
#pragma once

#include "base/fp-base.h"

typedef enum
{
  FP_DECORATION_NONE,
  FP_DECORATION_LEVELS,
  FP_DECORATION_CALLERS, /* and levels */
} FpDecoration;

typedef struct
{
  gsize length;        /* of the function's own name */
  gboolean is_nested;  /* it has a recursion level */
  const char *callers; /* nearest first, or "" */
} FpDecoratedName;

FpDecoratedName fp_callgrind_split_name (const char *text, FpDecoration decoration);

/* The length of the first name in a chain of callers. */
gsize fp_callgrind_measure_name (const char *chain);

/* For a file that may not name its creator. It has callers in its names if one of those is a
 * function of its `head`, as the “t” of “don't” is not. */
FpDecoration fp_callgrind_guess_decoration (const char *head);
