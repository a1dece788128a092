/* All that a flame graph is made from, and the result of each stage so far. The window and the
 * command line both fill one in, and make only the stages that are missing. */
#pragma once

#include "calltree/fp-shared-tree.h"
#include "critpath/fp-critical-path.h"
#include "paint/flame/fp-flame-layout.h"

typedef enum
{
  FP_STAGE_AGGREGATE,
  FP_STAGE_RESHAPE,
  FP_STAGE_COMPARE,
  FP_STAGE_LAYOUT,
  FP_STAGE_DRAW, /* needs no worker */
} FpFlameStage;

typedef enum
{
  FP_FILTER_FOCUS,
  FP_FILTER_HIDE_FUNCTION,
  FP_FILTER_HIDE_BINARY
} FpFilterKind;

typedef struct
{
  FpFilterKind kind;
  FpFunctionId function;
  const char *binary; /* interned */
} FpFilter;

/* What is shown, or what it is compared with. */
typedef struct
{
  FpSharedTree *source; /* at most one of these two is set */
  FpCriticalPath *path;
  FpMetric *metric;
  FpCallTree *aggregated;
  FpCallTree *reshaped;
} FpFlameSide;

/* A zeroed one is empty. Copies share `filters`, so replace it rather than change it. */
typedef struct
{
  FpFlameSide shown;
  FpFlameSide baseline; /* shaped in the same way. Without its metric nothing is compared */

  FpGrouping grouping;
  gboolean costs_only; /* as in FpTreeQuery */

  GArray *filters; /* of FpFilter, or NULL */
  gboolean collapse_recursion;
  gboolean invert;

  gboolean normalize;
  FpFlameOptions options; /* its `comparison` is the result of FP_STAGE_COMPARE */
  FpFlameLayout *layout;

  /* Optional. Lets go of what is large in place of the caller, which must not wait for that. */
  void (*release) (gpointer data, GDestroyNotify destroy);
} FpFlameRecipe;

FpFlameRecipe *fp_flame_recipe_copy (const FpFlameRecipe *recipe);
void fp_flame_recipe_free (FpFlameRecipe *recipe);

/* Replaces what one of the recipe's sides is made from, and drops what was made of that. `source`
 * or `path` is NULL, or both. */
void fp_flame_recipe_set_side (FpFlameRecipe *recipe,
                               FpFlameSide *side,
                               FpSharedTree *source,
                               FpCriticalPath *path);

/* NULL for an empty side. */
FpRecording *fp_flame_side_get_recording (const FpFlameSide *side);

/* Drops the results of that stage and the later ones. */
void fp_flame_recipe_outdate (FpFlameRecipe *recipe, FpFlameStage stage);

/* Makes what is missing, up to and with the stage `last`. It blocks. */
gboolean fp_flame_recipe_make (FpFlameRecipe *recipe,
                               FpFlameStage last,
                               GCancellable *cancellable,
                               GError **error);

/* What a layout is made of: the shown side of the comparison, or else the reshaped tree. */
FpCallTree *fp_flame_recipe_get_tree (const FpFlameRecipe *recipe);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpFlameRecipe, fp_flame_recipe_free)
