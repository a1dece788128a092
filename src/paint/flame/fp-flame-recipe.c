#include "paint/flame/fp-flame-recipe.h"

#include "calltree/fp-namesakes.h"
#include "calltree/fp-reshape.h"

#define REF_IF_SET(ref, pointer) ((pointer) != NULL ? ref (pointer) : NULL)
#define DROP(recipe, pointer, unref)                                                               \
  drop (recipe, g_steal_pointer (pointer), (GDestroyNotify)(unref))

static void
drop (const FpFlameRecipe *recipe, gpointer data, GDestroyNotify unref)
{
  if (data != NULL && recipe->release != NULL)
    recipe->release (data, unref);
  else if (data != NULL)
    unref (data);
}

static FpFlameSide
copy_side (const FpFlameSide *side)
{
  return (FpFlameSide){
    REF_IF_SET (fp_shared_tree_ref, side->source), REF_IF_SET (fp_critical_path_ref, side->path),
    REF_IF_SET (fp_metric_ref, side->metric),      REF_IF_SET (fp_call_tree_ref, side->aggregated),
    REF_IF_SET (fp_call_tree_ref, side->reshaped),
  };
}

FpFlameRecipe *
fp_flame_recipe_copy (const FpFlameRecipe *recipe)
{
  FpFlameRecipe *copy = g_memdup2 (recipe, sizeof *recipe);

  copy->shown = copy_side (&recipe->shown);
  copy->baseline = copy_side (&recipe->baseline);
  copy->filters = REF_IF_SET (g_array_ref, recipe->filters);
  copy->options.color_metric = REF_IF_SET (fp_metric_ref, recipe->options.color_metric);
  copy->options.comparison = REF_IF_SET (fp_comparison_ref, recipe->options.comparison);
  copy->layout = REF_IF_SET (fp_flame_layout_ref, recipe->layout);
  return copy;
}

void
fp_flame_recipe_free (FpFlameRecipe *recipe)
{
  fp_flame_recipe_set_side (recipe, &recipe->shown, NULL, NULL);
  fp_flame_recipe_set_side (recipe, &recipe->baseline, NULL, NULL);
  g_clear_pointer (&recipe->shown.metric, fp_metric_unref);
  g_clear_pointer (&recipe->baseline.metric, fp_metric_unref);
  g_clear_pointer (&recipe->filters, g_array_unref);
  g_clear_pointer (&recipe->options.color_metric, fp_metric_unref);
  g_free (recipe);
}

static void
outdate_side (const FpFlameRecipe *recipe, FpFlameSide *side, FpFlameStage stage)
{
  if (stage <= FP_STAGE_AGGREGATE)
    DROP (recipe, &side->aggregated, fp_call_tree_unref);
  if (stage <= FP_STAGE_RESHAPE)
    DROP (recipe, &side->reshaped, fp_call_tree_unref);
}

void
fp_flame_recipe_outdate (FpFlameRecipe *recipe, FpFlameStage stage)
{
  outdate_side (recipe, &recipe->shown, stage);
  outdate_side (recipe, &recipe->baseline, stage);
  if (stage <= FP_STAGE_COMPARE)
    DROP (recipe, &recipe->options.comparison, fp_comparison_unref);
  if (stage <= FP_STAGE_LAYOUT)
    DROP (recipe, &recipe->layout, fp_flame_layout_unref);
}

void
fp_flame_recipe_set_side (FpFlameRecipe *recipe,
                          FpFlameSide *side,
                          FpSharedTree *source,
                          FpCriticalPath *path)
{
  outdate_side (recipe, side, FP_STAGE_AGGREGATE);
  fp_flame_recipe_outdate (recipe, FP_STAGE_COMPARE);
  DROP (recipe, &side->source, fp_shared_tree_unref);
  DROP (recipe, &side->path, fp_critical_path_unref);
  side->source = REF_IF_SET (fp_shared_tree_ref, source);
  side->path = REF_IF_SET (fp_critical_path_ref, path);
}

FpRecording *
fp_flame_side_get_recording (const FpFlameSide *side)
{
  if (side->path != NULL)
    return side->path->recording;
  return side->source != NULL ? fp_shared_tree_get_recording (side->source) : NULL;
}

static FpCallTree *
aggregate (const FpFlameRecipe *recipe,
           const FpFlameSide *side,
           GCancellable *cancellable,
           GError **error)
{
  if (side->source != NULL)
    return fp_shared_tree_make (side->source, recipe->grouping, recipe->costs_only, cancellable,
                                error);

  FpTreeQuery query = fp_critical_path_get_query (side->path, recipe->grouping);
  query.costs_only = recipe->costs_only;
  return fp_aggregate (side->path->recording, &query, cancellable, error);
}

/* The filters name the functions that are shown. A baseline has its own of the same names. */
static GArray *
translate_filters (const FpFlameRecipe *recipe, const FpRecording *recording)
{
  const FpFunctions *functions = fp_flame_side_get_recording (&recipe->shown)->functions;
  GArray *filters = g_array_new (FALSE, FALSE, sizeof (FpFilter));

  for (guint i = 0; recipe->filters != NULL && i < recipe->filters->len; i++)
    {
      FpFilter filter = g_array_index (recipe->filters, FpFilter, i);

      if (recording->functions != functions && filter.kind == FP_FILTER_HIDE_BINARY)
        filter.binary = fp_find_namesake_binary (recording, filter.binary);
      else if (recording->functions != functions)
        filter.function
            = fp_find_namesake_function (recording, fp_functions_get (functions, filter.function));
      if (filter.kind != FP_FILTER_HIDE_BINARY || filter.binary != NULL)
        g_array_append_val (filters, filter);
    }
  return filters;
}

static FpCallTree *
reshape (const FpFlameRecipe *recipe, FpCallTree *tree, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) filters = translate_filters (recipe, fp_call_tree_get_recording (tree));
  const guint n_filters = filters->len;
  g_autofree FpFunctionId *functions = g_new0 (FpFunctionId, n_filters);
  g_autofree const char **binaries = g_new0 (const char *, n_filters + 1);
  guint n_binaries = 0;
  FpReshape shape = { .hidden_functions = functions,
                      .collapse_recursion = recipe->collapse_recursion,
                      .invert = recipe->invert };

  for (guint i = 0; i < n_filters; i++)
    {
      const FpFilter *filter = &g_array_index (filters, FpFilter, i);

      if (filter->kind == FP_FILTER_HIDE_FUNCTION)
        functions[shape.n_hidden_functions++] = filter->function;
      else if (filter->kind == FP_FILTER_HIDE_BINARY)
        binaries[n_binaries++] = filter->binary;
      else
        {
          shape.has_focus = TRUE;
          shape.focus = filter->function;
        }
    }
  shape.hidden_binaries = n_binaries > 0 ? binaries : NULL;
  return fp_call_tree_reshape (tree, &shape, cancellable, error);
}

static gboolean
make_side (const FpFlameRecipe *recipe,
           FpFlameSide *side,
           FpFlameStage last,
           GCancellable *cancellable,
           GError **error)
{
  if (side->aggregated == NULL)
    side->aggregated = aggregate (recipe, side, cancellable, error);
  if (side->aggregated == NULL || last < FP_STAGE_RESHAPE)
    return side->aggregated != NULL;
  if (side->reshaped == NULL)
    side->reshaped = reshape (recipe, side->aggregated, cancellable, error);
  return side->reshaped != NULL;
}

gboolean
fp_flame_recipe_make (FpFlameRecipe *recipe,
                      FpFlameStage last,
                      GCancellable *cancellable,
                      GError **error)
{
  FpFlameSide *shown = &recipe->shown;
  FpFlameSide *baseline = &recipe->baseline;
  const gboolean compares
      = fp_flame_side_get_recording (baseline) != NULL && baseline->metric != NULL;

  if (!make_side (recipe, shown, last, cancellable, error)
      || (compares && !make_side (recipe, baseline, last, cancellable, error)))
    return FALSE;
  if (compares && last >= FP_STAGE_COMPARE && recipe->options.comparison == NULL)
    {
      recipe->options.comparison = fp_comparison_new (
          &(FpSide){ baseline->reshaped, baseline->metric },
          &(FpSide){ shown->reshaped, shown->metric }, recipe->normalize, cancellable, error);
      if (recipe->options.comparison == NULL)
        return FALSE;
    }
  if (last >= FP_STAGE_LAYOUT && recipe->layout == NULL)
    recipe->layout = fp_flame_layout_new (fp_flame_recipe_get_tree (recipe), shown->metric,
                                          &recipe->options, cancellable, error);
  return last < FP_STAGE_LAYOUT || recipe->layout != NULL;
}

FpCallTree *
fp_flame_recipe_get_tree (const FpFlameRecipe *recipe)
{
  return recipe->options.comparison != NULL ? recipe->options.comparison->after.tree
                                            : recipe->shown.reshaped;
}
