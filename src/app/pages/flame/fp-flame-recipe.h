/* All that a flame graph is made from, and the result of each stage so far. A worker gets a copy
 * and makes only the stages that are missing. */
#pragma once

#include "calltree/fp-aggregate.h"
#include "critpath/fp-critical-path.h"
#include "paint/flame/fp-flame-layout.h"

typedef enum
{
  FP_STAGE_AGGREGATE,
  FP_STAGE_RESHAPE,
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

/* A zeroed one is empty. Copies share the arrays, so replace them rather than change them. */
typedef struct FpFlameRecipe
{
  FpRecording *recording;
  FpRange range;
  GBytes *threads;      /* or NULL, as in FpTreeQuery */
  FpCriticalPath *path; /* in place of those two, or NULL */
  FpGrouping grouping;
  gboolean costs_only; /* as in FpTreeQuery */
  FpCallTree *aggregated;

  GArray *filters; /* of FpFilter, or NULL */
  gboolean collapse_recursion;
  gboolean invert;
  FpCallTree *reshaped;

  FpMetric *metric;
  FpFlameOptions options;
  FpFlameLayout *layout;

  /* NULL, or the other side of a comparison: a source and a metric, which is shaped like this one.
   * Without its metric nothing is compared. */
  struct FpFlameRecipe *baseline;
  gboolean normalize;
} FpFlameRecipe;

FpFlameRecipe *fp_flame_recipe_copy (const FpFlameRecipe *recipe);
void fp_flame_recipe_free (FpFlameRecipe *recipe);

/* Each replaces the source of the tree. The query is copied, but for its grouping and its spans. */
void
fp_flame_recipe_set_query (FpFlameRecipe *recipe, FpRecording *recording, const FpTreeQuery *query);
void fp_flame_recipe_set_path (FpFlameRecipe *recipe, FpCriticalPath *path);
void fp_flame_recipe_clear_source (FpFlameRecipe *recipe);

/* Drops the results of that stage and the later ones. */
void fp_flame_recipe_outdate (FpFlameRecipe *recipe, FpFlameStage stage);

/* A copy with every stage made. It blocks. */
FpFlameRecipe *
fp_flame_recipe_complete (const FpFlameRecipe *recipe, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpFlameRecipe, fp_flame_recipe_free)
