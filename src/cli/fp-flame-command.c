#include "calltree/fp-reshape.h"
#include "cli/fp-baseline-options.h"
#include "cli/fp-commands.h"
#include "cli/fp-terminal.h"
#include "cli/reports/fp-change-report.h"
#include "cli/reports/fp-print.h"
#include "cli/reports/fp-tree-report.h"
#include "critpath/fp-critical-path.h"
#include "export/fp-callgrind-export.h"
#include "export/fp-folded.h"
#include "paint/flame/fp-flame-picture.h"
#include "paint/fp-heading.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpInvocation *call;
  char *path_thread;
  FpGrouping grouping;
  FpReshape reshape;
  FpFlameOptions layout;
  FpFlamePicture picture;
  double min_percent;
  char *color_by;
  FpBaselineOptions baseline;
  FpCriticalPath *path; /* or NULL */
  FpCallTree *tree;
} Flame;

static void
clear_flame (Flame *flame)
{
  g_free (flame->color_by);
  g_clear_pointer (&flame->layout.color_metric, fp_metric_unref);
  g_clear_pointer (&flame->layout.comparison, fp_comparison_unref);
  g_free (flame->path_thread);
  g_clear_pointer (&flame->path, fp_critical_path_unref);
  fp_baseline_options_clear (&flame->baseline);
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
  gboolean shows_removed = FALSE;
  const GOptionEntry entries[] = {
    { "critical-path", 0, 0, G_OPTION_ARG_FILENAME, &flame->path_thread,
      N_ ("Weigh by the time on this thread's critical path"), N_ ("THREAD") },
    { "group", 0, 0, G_OPTION_ARG_FILENAME, &group, N_ ("The root frame above the stacks"),
      "none|process|thread" },
    { "invert", 0, 0, G_OPTION_ARG_NONE, &flame->reshape.invert,
      N_ ("Start each stack with its innermost function") },
    { "collapse-recursion", 0, 0, G_OPTION_ARG_NONE, &flame->reshape.collapse_recursion,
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
    { "show-removed", 0, 0, G_OPTION_ARG_NONE, &shows_removed,
      N_ ("Add the frames that only the baseline has to a picture") },
    G_OPTION_ENTRY_NULL,
  };
  g_autofree GOptionEntry *all_entries
      = fp_baseline_options_add_entries (&flame->baseline, entries);
  const FpSyntax syntax = { FP_FORMAT_TEXT | FP_FORMAT_JSON | FP_FORMAT_FOLDED | FP_FORMAT_CALLGRIND
                                | FP_FORMAT_PICTURES,
                            FP_TAKES_THREADS | FP_TAKES_RANGE | FP_TAKES_METRIC, all_entries };

  if (!fp_invocation_parse (call, &syntax, error)
      || !fp_baseline_options_check (&flame->baseline, call, error))
    return FALSE;

  const int grouping = fp_parse_choice (
      "--group", group, groups,
      (call->format & FP_FORMAT_PICTURES) || flame->path_thread != NULL ? FP_GROUP_THREAD
                                                                        : FP_GROUP_NONE,
      error);
  const int child_order
      = grouping < 0 ? -1
                     : fp_parse_choice ("--order", order, orders, FP_CHILDREN_BY_WEIGHT, error);
  if (child_order < 0 || !fp_check_picture_width (flame->picture.width, error))
    return FALSE;
  if (flame->path_thread != NULL && call->thread_patterns != NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("--critical-path chooses the threads, so --thread does not apply"));
      return FALSE;
    }
  if (flame->color_by != NULL && fp_baseline_options_are_given (&flame->baseline))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                           _ ("The baseline gives the colors, so --color-by does not apply"));
      return FALSE;
    }
  if (flame->path_thread != NULL && call->metric_name == NULL)
    call->metric_name = g_strdup (FP_TYPE_TIME);
  flame->grouping = grouping;
  flame->layout
      = (FpFlameOptions){ child_order, child_order == FP_CHILDREN_BY_NAME ? FP_THREADS_BY_NAME
                                                                          : FP_THREADS_BY_WEIGHT };
  flame->layout.shows_removed = shows_removed;
  flame->picture.style.palette = fp_palette_get (dark);
  return TRUE;
}

static gboolean
write_folded (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Flame *flame = data;

  if (flame->layout.comparison != NULL)
    return fp_export_folded_comparison (stream, flame->layout.comparison, cancellable, error);
  return fp_export_folded (stream, flame->tree, flame->call->metric, cancellable, error);
}

static gboolean
write_callgrind (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Flame *flame = data;
  const char *warning = fp_export_callgrind_get_warning (flame->tree);

  if (warning != NULL)
    fp_terminal_print_warning (warning);
  return fp_export_callgrind (stream, flame->tree, flame->call->metric, cancellable, error);
}

static char *
describe_baseline (const FpInvocation *baseline)
{
  g_autofree char *name = NULL;

  if (baseline->recording == NULL)
    return NULL;
  if (baseline->paths != NULL)
    name = fp_heading_name_file (baseline->paths[0]);
  else if (baseline->thread_patterns != NULL)
    name = g_strjoinv (", ", baseline->thread_patterns);
  return fp_heading_describe_baseline (name, baseline->recording, baseline->range);
}

static char *
make_heading (const Flame *flame)
{
  const FpInvocation *call = flame->call;
  g_autofree char *name = fp_heading_name_file (call->paths[0]);
  g_autofree char *baseline = describe_baseline (&flame->baseline.call);

  return fp_heading_format (&(FpHeading){ name, call->recording,
                                          flame->path != NULL ? flame->path->range : call->range,
                                          flame->path, call->metric, baseline });
}

static gboolean
write_picture (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Flame *flame = data;
  const FpInvocation *call = flame->call;
  g_autoptr (FpFlameLayout) layout
      = fp_flame_layout_new (flame->tree, call->metric, &flame->layout, cancellable, error);
  g_autofree char *title = make_heading (flame);
  FpFlamePicture picture = flame->picture;

  if (layout == NULL)
    return FALSE;
  if (fp_flame_layout_has_negative (layout))
    fp_terminal_print_warning (_ ("Some values are negative, and have no width in the picture."));
  picture.title = title;
  return fp_picture_write_flame (stream, fp_invocation_get_picture_format (call), layout, &picture,
                                 cancellable, error);
}

static FpCriticalPath *
find_path (const Flame *flame, const FpInvocation *side, GError **error)
{
  const FpThreadId thread = fp_invocation_find_thread (flame->call, flame->path_thread, error);

  if (thread == FP_NONE)
    return NULL;
  return side == flame->call
             ? fp_critical_path_new (side->recording, thread, side->range, NULL, error)
             : fp_baseline_options_find_path (&flame->baseline, flame->call, thread, error);
}

/* `side` is the invocation itself, or that of its baseline. */
static FpCallTree *
make_tree (Flame *flame, const FpInvocation *side, GError **error)
{
  g_autoptr (FpCriticalPath) path = NULL;
  FpTreeQuery query = fp_invocation_get_query (side, flame->grouping);

  if (flame->path_thread != NULL)
    {
      path = find_path (flame, side, error);
      if (path == NULL)
        return NULL;
      query = fp_critical_path_get_query (path, flame->grouping);
      if (side == flame->call)
        flame->path = fp_critical_path_ref (path);
    }

  query.costs_only = !(flame->call->format & (FP_FORMAT_TEXT | FP_FORMAT_JSON));

  g_autoptr (FpCallTree) whole = fp_aggregate (side->recording, &query, NULL, error);
  g_autoptr (FpCallTree) tree
      = whole != NULL ? fp_call_tree_reshape (whole, &flame->reshape, NULL, error) : NULL;
  return tree != NULL && fp_check_overflow (tree, side->metric, error) ? g_steal_pointer (&tree)
                                                                       : NULL;
}

static gboolean
compare (Flame *flame, GError **error)
{
  const FpInvocation *baseline = &flame->baseline.call;
  g_autoptr (FpCallTree) before = make_tree (flame, baseline, error);

  if (before == NULL)
    {
      g_prefix_error_literal (error, _ ("In the baseline: "));
      return FALSE;
    }
  flame->layout.comparison = fp_comparison_new (&(FpSide){ before, baseline->metric },
                                                &(FpSide){ flame->tree, flame->call->metric },
                                                flame->baseline.normalize, NULL, error);
  if (flame->layout.comparison == NULL)
    return FALSE;
  if (fp_call_tree_get_n_nodes (before) == 1)
    fp_terminal_print_warning (_ ("The baseline has no stacks in its threads and range."));
  if (flame->layout.comparison->is_disjoint && flame->grouping != FP_GROUP_NONE)
    fp_terminal_print_warning (
        _ ("No thread or process has the same name in the baseline. Try --group none."));
  flame->tree = flame->layout.comparison->after.tree;
  return TRUE;
}

gboolean
fp_flame_command (FpInvocation *call, GError **error)
{
  g_auto (Flame) flame = { call, .picture.width = FP_PICTURE_DEFAULT_WIDTH, .min_percent = 0.1 };

  if (!parse (&flame, call, error) || !fp_invocation_load (call, error))
    return FALSE;
  if (fp_metric_is_ratio (call->metric) && !(call->format & (FP_FORMAT_TEXT | FP_FORMAT_JSON)))
    {
      g_set_error (
          error, FP_ERROR, FP_ERROR_USAGE,
          _ ("“%s” is a ratio, which cannot give a flame graph its widths. Use it with --color-by"),
          call->metric->name);
      return FALSE;
    }
  if (flame.color_by != NULL)
    {
      flame.layout.color_metric = fp_invocation_find_metric (call, flame.color_by, error);
      if (flame.layout.color_metric == NULL)
        return FALSE;
    }

  if (flame.color_by == NULL && !fp_baseline_options_load (&flame.baseline, call, error))
    return FALSE;

  g_autoptr (FpCallTree) tree = make_tree (&flame, call, error);
  if (tree == NULL)
    return FALSE;
  if (flame.path_thread == NULL)
    fp_warn_if_empty (tree);

  flame.tree = tree;
  if (flame.baseline.call.recording != NULL && !compare (&flame, error))
    return FALSE;
  if (flame.layout.comparison != NULL && call->format & (FP_FORMAT_TEXT | FP_FORMAT_JSON))
    return fp_report_comparison (call, flame.layout.comparison, flame.min_percent / 100, error);
  if (call->format & (FP_FORMAT_TEXT | FP_FORMAT_JSON))
    return fp_report_tree (call, tree, flame.min_percent / 100, error);
  if (call->format == FP_FORMAT_CALLGRIND)
    return fp_invocation_write (call, write_callgrind, &flame, error);
  return fp_invocation_write (call, call->format == FP_FORMAT_FOLDED ? write_folded : write_picture,
                              &flame, error);
}
