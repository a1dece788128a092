#include "cli/fp-baseline-options.h"
#include "cli/fp-commands.h"
#include "cli/fp-terminal.h"
#include "cli/reports/fp-change-report.h"
#include "cli/reports/fp-print.h"
#include "cli/reports/fp-tree-report.h"
#include "export/fp-callgrind-export.h"
#include "export/fp-folded.h"
#include "paint/flame/fp-flame-picture.h"
#include "paint/flame/fp-flame-recipe.h"
#include "paint/fp-heading.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpInvocation *call;
  FpFlameRecipe *recipe;
  char *path_thread;
  FpFlamePicture picture;
  double min_percent;
  char *color_by;
  FpBaselineOptions baseline_options;
  FpSelection shown;
  FpSelection baseline;
} Flame;

static void
clear_flame (Flame *flame)
{
  fp_flame_recipe_free (flame->recipe);
  g_free (flame->path_thread);
  g_free (flame->color_by);
  fp_baseline_options_clear (&flame->baseline_options);
  fp_selection_clear (&flame->shown);
  fp_selection_clear (&flame->baseline);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Flame, clear_flame)

static gboolean
parse (Flame *flame, FpInvocation *call, GError **error)
{
  static const char *const groups[] = {
    [FP_GROUP_NONE] = "none", [FP_GROUP_PROCESS] = "process", [FP_GROUP_THREAD] = "thread", NULL
  };
  static const char *const orders[]
      = { [FP_CHILDREN_BY_WEIGHT] = "weight", [FP_CHILDREN_BY_NAME] = "name", NULL };
  g_autofree char *group = NULL;
  g_autofree char *order = NULL;
  gboolean dark = FALSE;
  FpFlameRecipe *recipe = flame->recipe;
  const GOptionEntry entries[] = {
    { "critical-path", 0, 0, G_OPTION_ARG_FILENAME, &flame->path_thread,
      N_ ("Weigh by the time on this thread's critical path"), N_ ("THREAD") },
    { "group", 0, 0, G_OPTION_ARG_FILENAME, &group, N_ ("The root frame above the stacks"),
      "none|process|thread" },
    { "invert", 0, 0, G_OPTION_ARG_NONE, &recipe->invert,
      N_ ("Start each stack with its innermost function") },
    { "collapse-recursion", 0, 0, G_OPTION_ARG_NONE, &recipe->collapse_recursion,
      N_ ("Show no function twice on a stack") },
    { "min-percent", 0, 0, G_OPTION_ARG_DOUBLE, &flame->min_percent,
      N_ ("Leave smaller frames out of text; 0.1 by default"), N_ ("NUMBER") },
    { "order", 0, 0, G_OPTION_ARG_FILENAME, &order, N_ ("The order of a picture's frames"),
      "weight|name" },
    { "color-by", 0, 0, G_OPTION_ARG_FILENAME, &flame->color_by,
      N_ ("The event type that gives a picture its colors"), N_ ("NAME") },
    { "width", 0, 0, G_OPTION_ARG_INT, &flame->picture.width, N_ ("A picture's width"),
      N_ ("PIXELS") },
    { "root-on-top", 0, 0, G_OPTION_ARG_NONE, &flame->picture.style.root_on_top,
      N_ ("Let a picture's stacks hang down") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &dark, N_ ("Draw a picture on a dark background") },
    { "show-removed", 0, 0, G_OPTION_ARG_NONE, &recipe->options.shows_removed,
      N_ ("Add the frames that only the baseline has to a picture") },
    G_OPTION_ENTRY_NULL,
  };
  g_autofree GOptionEntry *all_entries
      = fp_baseline_options_add_entries (&flame->baseline_options, entries);
  const FpSyntax syntax = { FP_FORMAT_TEXT | FP_FORMAT_JSON | FP_FORMAT_FOLDED | FP_FORMAT_CALLGRIND
                                | FP_FORMAT_PICTURES,
                            FP_TAKES_THREADS | FP_TAKES_RANGE | FP_TAKES_METRIC, all_entries };

  if (!fp_invocation_parse (call, &syntax, error)
      || !fp_baseline_options_check (&flame->baseline_options, call, error))
    return FALSE;

  const int grouping = fp_parse_choice (
      "--group", group, groups,
      (call->output.format & FP_FORMAT_PICTURES) || flame->path_thread != NULL ? FP_GROUP_THREAD
                                                                               : FP_GROUP_NONE,
      error);
  const int child_order
      = grouping < 0 ? -1
                     : fp_parse_choice ("--order", order, orders, FP_CHILDREN_BY_WEIGHT, error);
  if (child_order < 0 || !fp_check_picture_width (flame->picture.width, error))
    return FALSE;
  if (flame->path_thread != NULL && call->input.thread_patterns != NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("--critical-path chooses the threads, so --thread does not apply"));
      return FALSE;
    }
  if (flame->color_by != NULL && fp_baseline_options_are_given (&flame->baseline_options))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                           _ ("The baseline gives the colors, so --color-by does not apply"));
      return FALSE;
    }
  if (flame->path_thread != NULL && call->input.metric_name == NULL)
    call->input.metric_name = g_strdup (FP_TYPE_TIME);
  recipe->grouping = grouping;
  recipe->costs_only = !(call->output.format & (FP_FORMAT_TEXT | FP_FORMAT_JSON));
  recipe->normalize = flame->baseline_options.normalize;
  recipe->options.child_order = child_order;
  recipe->options.thread_order
      = child_order == FP_CHILDREN_BY_NAME ? FP_THREADS_BY_NAME : FP_THREADS_BY_WEIGHT;
  flame->picture.style.palette = fp_palette_get (dark);
  return TRUE;
}

static gboolean
write_folded (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const FpFlameRecipe *recipe = data;

  if (recipe->options.comparison != NULL)
    return fp_export_folded_comparison (stream, recipe->options.comparison, cancellable, error);
  return fp_export_folded (stream, recipe->shown.reshaped, recipe->shown.metric, cancellable,
                           error);
}

static gboolean
write_callgrind (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const FpFlameRecipe *recipe = data;
  FpCallTree *tree = fp_flame_recipe_get_tree (recipe);
  const char *warning = fp_export_callgrind_get_warning (tree);

  if (warning != NULL)
    fp_terminal_print_warning (warning);
  return fp_export_callgrind (stream, tree, recipe->shown.metric, cancellable, error);
}

static char *
describe_baseline (const FpSelection *baseline, const FpBaselineOptions *options)
{
  g_autofree char *name = NULL;

  if (baseline->recording == NULL)
    return NULL;
  if (options->paths != NULL)
    name = fp_heading_name_file (options->paths[0]);
  else if (options->thread_patterns != NULL)
    name = g_strjoinv (", ", options->thread_patterns);
  return fp_heading_describe_baseline (name, baseline->recording, baseline->range);
}

static char *
make_heading (const Flame *flame)
{
  const FpSelection *shown = &flame->shown;
  const FpCriticalPath *path = flame->recipe->shown.path;
  g_autofree char *name = fp_heading_name_file (flame->call->input.paths[0]);
  g_autofree char *baseline = describe_baseline (&flame->baseline, &flame->baseline_options);

  return fp_heading_format (&(FpHeading){ name, shown->recording,
                                          path != NULL ? path->range : shown->range, path,
                                          shown->metric, baseline });
}

static gboolean
write_picture (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Flame *flame = data;
  g_autofree char *title = make_heading (flame);
  FpFlamePicture picture = flame->picture;

  if (!fp_flame_recipe_make (flame->recipe, FP_STAGE_LAYOUT, cancellable, error))
    return FALSE;
  if (fp_flame_layout_has_negative (flame->recipe->layout))
    fp_terminal_print_warning (_ ("Some values are negative, and have no width in the picture."));
  picture.title = title;
  return fp_picture_write_flame (stream, fp_destination_get_picture_format (&flame->call->output),
                                 flame->recipe->layout, &picture, cancellable, error);
}

/* Makes the tree of one of the recipe's sides. */
static gboolean
add_side (Flame *flame, FpFlameSide *side, const FpSelection *selection, GError **error)
{
  FpFlameRecipe *recipe = flame->recipe;
  const FpTreeQuery query = fp_selection_get_query (selection);
  g_autoptr (FpSharedTree) source = NULL;
  g_autoptr (FpCriticalPath) path = NULL;

  if (flame->path_thread == NULL)
    source = fp_shared_tree_new (selection->recording, &query);
  else if (side == &recipe->shown)
    path = fp_selection_find_path (selection, flame->path_thread, error);
  else
    path = fp_baseline_options_find_path (&flame->baseline_options, selection, recipe->shown.path,
                                          error);
  if (source == NULL && path == NULL)
    return FALSE;
  fp_flame_recipe_set_side (recipe, side, source, path);
  side->metric = fp_metric_ref (selection->metric);
  return fp_flame_recipe_make (recipe, FP_STAGE_RESHAPE, NULL, error)
         && fp_check_overflow (side->reshaped, side->metric, error);
}

static gboolean
compare (Flame *flame, GError **error)
{
  FpFlameRecipe *recipe = flame->recipe;

  if (!add_side (flame, &recipe->baseline, &flame->baseline, error))
    {
      g_prefix_error_literal (error, _ ("In the baseline: "));
      return FALSE;
    }
  if (!fp_flame_recipe_make (recipe, FP_STAGE_COMPARE, NULL, error))
    return FALSE;
  if (fp_call_tree_get_n_nodes (recipe->baseline.reshaped) == 1)
    fp_terminal_print_warning (_ ("The baseline has no stacks in its threads and range."));
  if (recipe->options.comparison->is_disjoint && recipe->grouping != FP_GROUP_NONE)
    fp_terminal_print_warning (
        _ ("No thread or process has the same name in the baseline. Try --group none."));
  return TRUE;
}

static gboolean
load (Flame *flame, GError **error)
{
  const FpInvocation *call = flame->call;
  FpFlameOptions *options = &flame->recipe->options;

  if (!fp_selection_load (&flame->shown, &call->input, &call->output, error))
    return FALSE;
  if (fp_metric_is_ratio (flame->shown.metric)
      && !(call->output.format & (FP_FORMAT_TEXT | FP_FORMAT_JSON)))
    {
      g_set_error (
          error, FP_ERROR, FP_ERROR_USAGE,
          _ ("“%s” is a ratio, which cannot give a flame graph its widths. Use it with --color-by"),
          flame->shown.metric->name);
      return FALSE;
    }
  if (flame->color_by == NULL)
    return fp_baseline_options_load (&flame->baseline_options, call, &flame->shown,
                                     &flame->baseline, error);
  options->color_metric
      = fp_selection_find_metric (&flame->shown, &call->input, flame->color_by, error);
  return options->color_metric != NULL;
}

gboolean
fp_flame_command (FpInvocation *call, GError **error)
{
  g_auto (Flame) flame = { call, g_new0 (FpFlameRecipe, 1),
                           .picture.width = FP_PICTURE_DEFAULT_WIDTH, .min_percent = 0.1 };
  FpFlameRecipe *recipe = flame.recipe;
  const FpDestination *output = &call->output;

  if (!parse (&flame, call, error) || !load (&flame, error)
      || !add_side (&flame, &recipe->shown, &flame.shown, error))
    return FALSE;
  if (flame.path_thread == NULL)
    fp_warn_if_empty (recipe->shown.reshaped);
  if (flame.baseline.recording != NULL && !compare (&flame, error))
    return FALSE;

  if (output->format & FP_FORMAT_PICTURES)
    return fp_destination_write (output, write_picture, &flame, error);
  if (output->format == FP_FORMAT_FOLDED)
    return fp_destination_write (output, write_folded, recipe, error);
  if (output->format == FP_FORMAT_CALLGRIND)
    return fp_destination_write (output, write_callgrind, recipe, error);
  if (recipe->options.comparison != NULL)
    return fp_report_comparison (output, recipe->shown.metric, recipe->options.comparison,
                                 flame.min_percent / 100, error);
  return fp_report_tree (output, recipe->shown.metric, recipe->shown.reshaped,
                         flame.min_percent / 100, error);
}
