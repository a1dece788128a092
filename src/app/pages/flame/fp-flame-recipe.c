#include "app/pages/flame/fp-flame-recipe.h"

#include "calltree/fp-namesakes.h"
#include "calltree/fp-reshape.h"
#include "widgets/fp-job.h"

#define REF_IF_SET(ref, pointer) ((pointer) != NULL ? ref (pointer) : NULL)

static FpFlameRecipe *
copy_side (const FpFlameRecipe *recipe)
{
  FpFlameRecipe *copy = g_memdup2 (recipe, sizeof *recipe);

  copy->recording = REF_IF_SET (fp_recording_ref, recipe->recording);
  copy->threads = REF_IF_SET (g_bytes_ref, recipe->threads);
  copy->path = REF_IF_SET (fp_critical_path_ref, recipe->path);
  copy->aggregated = REF_IF_SET (fp_call_tree_ref, recipe->aggregated);
  copy->filters = REF_IF_SET (g_array_ref, recipe->filters);
  copy->reshaped = REF_IF_SET (fp_call_tree_ref, recipe->reshaped);
  copy->metric = REF_IF_SET (fp_metric_ref, recipe->metric);
  copy->options.color_metric = REF_IF_SET (fp_metric_ref, recipe->options.color_metric);
  copy->layout = REF_IF_SET (fp_flame_layout_ref, recipe->layout);
  return copy;
}

FpFlameRecipe *
fp_flame_recipe_copy (const FpFlameRecipe *recipe)
{
  FpFlameRecipe *copy = copy_side (recipe);

  copy->baseline = REF_IF_SET (copy_side, recipe->baseline);
  return copy;
}

void
fp_flame_recipe_clear_source (FpFlameRecipe *recipe)
{
  FP_CLEAR_LATER (&recipe->recording, fp_recording_unref);
  FP_CLEAR_LATER (&recipe->aggregated, fp_call_tree_unref);
  g_clear_pointer (&recipe->threads, g_bytes_unref);
  FP_CLEAR_LATER (&recipe->path, fp_critical_path_unref);
  fp_flame_recipe_outdate (recipe, FP_STAGE_RESHAPE);
}

static void
free_side (FpFlameRecipe *recipe)
{
  fp_flame_recipe_clear_source (recipe);
  g_clear_pointer (&recipe->filters, g_array_unref);
  g_clear_pointer (&recipe->metric, fp_metric_unref);
  g_clear_pointer (&recipe->options.color_metric, fp_metric_unref);
  g_free (recipe);
}

void
fp_flame_recipe_free (FpFlameRecipe *recipe)
{
  g_clear_pointer (&recipe->baseline, free_side);
  free_side (recipe);
}

/* One spare byte keeps an empty array's address from being NULL, which means something else. */
static GBytes *
copy_array (gconstpointer array, gsize size)
{
  return array != NULL ? g_bytes_new_take (memcpy (g_malloc (size + 1), array, size), size) : NULL;
}

static gconstpointer
read_array (GBytes *bytes, gsize item_size, gsize *n_items)
{
  *n_items = bytes != NULL ? g_bytes_get_size (bytes) / item_size : 0;
  return bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;
}

void
fp_flame_recipe_set_query (FpFlameRecipe *recipe, FpRecording *recording, const FpTreeQuery *query)
{
  fp_flame_recipe_clear_source (recipe);
  recipe->recording = fp_recording_ref (recording);
  recipe->range = query->range;
  recipe->threads = copy_array (query->threads, query->n_threads * sizeof *query->threads);
}

void
fp_flame_recipe_set_path (FpFlameRecipe *recipe, FpCriticalPath *path)
{
  fp_flame_recipe_clear_source (recipe);
  recipe->recording = fp_recording_ref (path->recording);
  recipe->path = fp_critical_path_ref (path);
}

void
fp_flame_recipe_outdate (FpFlameRecipe *recipe, FpFlameStage stage)
{
  for (; recipe != NULL; recipe = recipe->baseline)
    {
      if (stage <= FP_STAGE_AGGREGATE)
        FP_CLEAR_LATER (&recipe->aggregated, fp_call_tree_unref);
      if (stage <= FP_STAGE_RESHAPE)
        FP_CLEAR_LATER (&recipe->reshaped, fp_call_tree_unref);
      if (stage <= FP_STAGE_LAYOUT)
        FP_CLEAR_LATER (&recipe->layout, fp_flame_layout_unref);
    }
}

static FpCallTree *
aggregate (const FpFlameRecipe *recipe,
           FpGrouping grouping,
           GCancellable *cancellable,
           GError **error)
{
  FpTreeQuery query = { .range = recipe->range, .grouping = grouping };

  if (recipe->path != NULL)
    query = fp_critical_path_get_query (recipe->path, grouping);
  else
    query.threads = read_array (recipe->threads, sizeof *query.threads, &query.n_threads);
  query.costs_only = recipe->costs_only;
  return fp_aggregate (recipe->recording, &query, cancellable, error);
}

/* The same filters, by name, for the baseline's functions. */
static GArray *
translate_filters (const FpFlameRecipe *recipe)
{
  const FpFunctions *functions = fp_call_tree_get_recording (recipe->aggregated)->functions;
  const FpRecording *baseline = recipe->baseline->recording;
  GArray *filters = g_array_new (FALSE, FALSE, sizeof (FpFilter));

  for (guint i = 0; recipe->filters != NULL && i < recipe->filters->len; i++)
    {
      FpFilter filter = g_array_index (recipe->filters, FpFilter, i);

      if (baseline->functions != functions && filter.kind == FP_FILTER_HIDE_BINARY)
        filter.binary = fp_find_namesake_binary (baseline, filter.binary);
      else if (baseline->functions != functions)
        filter.function
            = fp_find_namesake_function (baseline, fp_functions_get (functions, filter.function));
      if (filter.kind != FP_FILTER_HIDE_BINARY || filter.binary != NULL)
        g_array_append_val (filters, filter);
    }
  return filters;
}

static FpCallTree *
reshape (const FpFlameRecipe *recipe,
         FpCallTree *tree,
         const GArray *filters,
         GCancellable *cancellable,
         GError **error)
{
  const guint n_filters = filters != NULL ? filters->len : 0;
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

static FpFlameLayout *
compare (const FpFlameRecipe *recipe, GCancellable *cancellable, GError **error)
{
  FpFlameRecipe *baseline = recipe->baseline;
  g_autoptr (GArray) filters = translate_filters (recipe);

  if (baseline->aggregated == NULL)
    baseline->aggregated = aggregate (baseline, recipe->grouping, cancellable, error);
  if (baseline->aggregated != NULL && baseline->reshaped == NULL)
    baseline->reshaped = reshape (recipe, baseline->aggregated, filters, cancellable, error);
  if (baseline->reshaped == NULL)
    return NULL;

  g_autoptr (FpComparison) comparison = fp_comparison_new (
      &(FpSide){ baseline->reshaped, baseline->metric },
      &(FpSide){ recipe->reshaped, recipe->metric }, recipe->normalize, cancellable, error);
  FpFlameOptions options = recipe->options;
  options.comparison = comparison;
  return comparison != NULL ? fp_flame_layout_new (comparison->after.tree, recipe->metric, &options,
                                                   cancellable, error)
                            : NULL;
}

FpFlameRecipe *
fp_flame_recipe_complete (const FpFlameRecipe *recipe, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpFlameRecipe) copy = fp_flame_recipe_copy (recipe);

  if (copy->aggregated == NULL)
    copy->aggregated = aggregate (copy, copy->grouping, cancellable, error);
  if (copy->aggregated != NULL && copy->reshaped == NULL)
    copy->reshaped = reshape (copy, copy->aggregated, copy->filters, cancellable, error);
  if (copy->reshaped != NULL && copy->layout == NULL)
    copy->layout = copy->baseline != NULL && copy->baseline->metric != NULL
                       ? compare (copy, cancellable, error)
                       : fp_flame_layout_new (copy->reshaped, copy->metric, &copy->options,
                                              cancellable, error);
  return copy->layout != NULL ? g_steal_pointer (&copy) : NULL;
}
