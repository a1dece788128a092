#include "config.h"

#include "app/pages/functions/fp-change-list.h"

#include "app/parts/fp-ui.h"
#include "app/state/fp-baseline.h"
#include "widgets/flame/fp-flame-tooltip.h"
#include "widgets/fp-focus.h"
#include "widgets/fp-lists.h"
#include "widgets/fp-table.h"

#include <glib/gi18n.h>

#define NAME_CHARS 12
#define FRACTION_CHARS 7

/* The name, and then three figures for each of self and total, and one for calls. */
typedef enum
{
  COLUMN_NAME,
  COLUMN_SELF_BEFORE,
  COLUMN_SELF_AFTER,
  COLUMN_SELF_CHANGE,
  COLUMN_TOTAL_BEFORE,
  COLUMN_TOTAL_AFTER,
  COLUMN_TOTAL_CHANGE,
  COLUMN_CALLS_CHANGE,
  N_COLUMNS
} ColumnId;

/* A worker gets a copy, and fills in what is missing. */
typedef struct
{
  FpRecording *baseline;
  GArray *threads; /* or NULL */
  FpTreeQuery query;
  FpProfileSide before;
  FpProfileSide after;
  gboolean normalize;
  GRegex *filters[2];
  int sort_column; /* -1 for the greatest change either way */
  gboolean ascending;
  FpProfileChanges *changes;
} Request;

struct _FpChangeList
{
  AdwBin parent_instance;
  FpViewState *state;
  FpJob *job;
  Request *wanted; /* or NULL */
  Request *shown;  /* likewise */
  int sort_column;
  gboolean ascending;

  FpTable *view;
};

G_DEFINE_FINAL_TYPE (FpChangeList, fp_change_list, ADW_TYPE_BIN)

static Request *
copy_request (const Request *request)
{
  Request *copy = g_memdup2 (request, sizeof *request);

  fp_recording_ref (copy->baseline);
  fp_metric_ref (copy->before.metric);
  fp_metric_ref (copy->after.metric);
  fp_profile_ref (copy->after.profile);
  if (copy->before.profile != NULL)
    fp_profile_ref (copy->before.profile);
  if (copy->threads != NULL)
    g_array_ref (copy->threads);
  for (gsize i = 0; i < G_N_ELEMENTS (copy->filters); i++)
    if (copy->filters[i] != NULL)
      g_regex_ref (copy->filters[i]);
  return copy;
}

static void
free_request (Request *request)
{
  fp_recording_unref (request->baseline);
  fp_metric_unref (request->before.metric);
  fp_metric_unref (request->after.metric);
  fp_profile_unref (request->after.profile);
  g_clear_pointer (&request->before.profile, fp_profile_unref);
  g_clear_pointer (&request->threads, g_array_unref);
  g_clear_pointer (&request->changes, fp_profile_changes_unref);
  for (gsize i = 0; i < G_N_ELEMENTS (request->filters); i++)
    g_clear_pointer (&request->filters[i], g_regex_unref);
  g_free (request);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Request, free_request)

static gboolean
is_difference (ColumnId id)
{
  return id == COLUMN_SELF_CHANGE || id >= COLUMN_TOTAL_CHANGE;
}

static FpChange
get_change (const FpFunctionChange *row, ColumnId id)
{
  return id <= COLUMN_SELF_CHANGE ? row->self : id <= COLUMN_TOTAL_CHANGE ? row->total : row->calls;
}

static FpValue
get_value (const FpFunctionChange *row, ColumnId id)
{
  const FpChange change = get_change (row, id);

  if (is_difference (id))
    return change.difference;
  return id == COLUMN_SELF_BEFORE || id == COLUMN_TOTAL_BEFORE ? change.before : change.after;
}

static int
compare_rows (gconstpointer left, gconstpointer right, gpointer data)
{
  const Request *request = data;
  const FpFunctionChange *a = request->ascending ? left : right;
  const FpFunctionChange *b = request->ascending ? right : left;

  if (request->sort_column == COLUMN_NAME)
    return g_ascii_strcasecmp (a->name, b->name);
  return FP_COMPARE (fmax (get_value (a, request->sort_column).number, -INFINITY),
                     fmax (get_value (b, request->sort_column).number, -INFINITY));
}

static void
filter_rows (GArray *rows, GRegex *filter)
{
  guint n_kept = 0;

  for (guint i = 0; i < rows->len; i++)
    if (filter == NULL
        || g_regex_match (filter, g_array_index (rows, FpFunctionChange, i).name, 0, NULL))
      g_array_index (rows, FpFunctionChange, n_kept++) = g_array_index (rows, FpFunctionChange, i);
  g_array_set_size (rows, n_kept);
}

static gpointer
compare (gpointer input, GCancellable *cancellable, GError **error)
{
  g_autoptr (Request) request = copy_request (input);

  if (request->before.profile == NULL)
    request->before.profile
        = fp_profile_new_for_query (request->baseline, &request->query, cancellable, error);
  if (request->before.profile != NULL)
    request->changes
        = fp_profile_changes_new (&request->before, &request->after, request->normalize, error);
  if (request->changes == NULL)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (request->filters); i++)
    filter_rows (request->changes->rows, request->filters[i]);
  if (request->sort_column >= 0)
    g_array_sort_with_data (request->changes->rows, compare_rows, request);
  return g_steal_pointer (&request);
}

static const FpFunctionChange *
get_row (FpChangeList *self, guint position)
{
  const GArray *rows = self->shown != NULL ? self->shown->changes->rows : NULL;

  return rows != NULL && position < rows->len ? &g_array_index (rows, FpFunctionChange, position)
                                              : NULL;
}

static void
follow_state (FpChangeList *self, FpViewChange changes)
{
  const FpFunctionId function = fp_view_state_get_function (self->state);

  for (guint i = 0;
       changes & FP_CHANGE_FUNCTION && function != FP_NONE && get_row (self, i) != NULL; i++)
    if (get_row (self, i)->function == function)
      fp_table_select (self->view, i);
}

static void
on_compared (gpointer owner, gpointer result, const GError *error)
{
  FpChangeList *self = owner;

  const gboolean keeps_place = self->shown != NULL && result != NULL
                               && self->shown->sort_column == self->sort_column
                               && self->shown->ascending == self->ascending;

  FP_CLEAR_LATER (&self->shown, free_request);
  self->shown = result;
  fp_table_reset (self->view, result != NULL ? self->shown->changes->rows->len : 0, keeps_place);
  if (error != NULL)
    fp_show_error (GTK_WIDGET (self), error->message);
  if (result == NULL)
    return;
  if (self->wanted->before.profile == NULL)
    self->wanted->before.profile = fp_profile_ref (self->shown->before.profile);
  gtk_column_view_column_set_visible (
      fp_table_get_column (self->view, COLUMN_CALLS_CHANGE),
      get_row (self, 0) != NULL && get_row (self, 0)->calls.difference.kind != FP_VALUE_UNKNOWN);

  follow_state (self, FP_CHANGE_FUNCTION);
}

static void
start (FpChangeList *self)
{
  self->wanted->sort_column = self->sort_column;
  self->wanted->ascending = self->ascending;
  fp_job_start (self->job, copy_request (self->wanted));
}

static gboolean
has_same_baseline (const Request *a, const Request *b)
{
  return a->baseline == b->baseline && a->after.profile == b->after.profile
         && a->query.range.from == b->query.range.from && a->query.range.to == b->query.range.to
         && a->query.n_threads == b->query.n_threads;
}

gboolean
fp_change_list_show (FpChangeList *self, FpProfile *profile, GRegex *filter, GRegex *search)
{
  FpMetric *chosen = fp_baseline_get_table_metric (self->state);
  g_autoptr (FpMetric) metric
      = profile != NULL ? fp_baseline_find_namesake (self->state, chosen) : NULL;
  Request *previous = g_steal_pointer (&self->wanted);

  if (metric != NULL)
    {
      g_autoptr (GArray) threads = NULL;
      Request request
          = { fp_baseline_get_recording (self->state),
              .query = fp_baseline_get_query (self->state, &threads),
              .before.metric = metric,
              .after = { profile, chosen },
              .normalize
              = (fp_view_state_get_comparing (self->state) & FP_COMPARING_NORMALIZED) != 0,
              .filters = { filter, search } };

      request.threads = threads;
      if (previous != NULL && has_same_baseline (previous, &request))
        request.before.profile = previous->before.profile;
      self->wanted = copy_request (&request);
      start (self);
    }
  else
    {
      fp_job_cancel (self->job);
      on_compared (self, NULL, NULL);
    }
  FP_CLEAR_LATER (&previous, free_request);
  return metric != NULL;
}

FpProfileChanges *
fp_change_list_get_changes (FpChangeList *self)
{
  return self->shown != NULL ? self->shown->changes : NULL;
}

static void
on_select (gpointer owner, guint position)
{
  FpChangeList *self = owner;
  const FpFunctionChange *row = get_row (self, position);

  if (row != NULL)
    fp_view_state_set_function (self->state, row->function);
}

static void
on_sort (gpointer owner, guint column, gboolean ascending)
{
  FpChangeList *self = owner;

  self->sort_column = (int)column;
  self->ascending = ascending;
  if (self->wanted != NULL)
    start (self);
}

static void
set_up_cell (gpointer owner, GtkListItem *item, guint column)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", column == COLUMN_NAME ? 0.0 : 1.0,
                                   "hexpand", TRUE, NULL);

  if (column == COLUMN_NAME)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", NAME_CHARS,
                  "max-width-chars", NAME_CHARS, NULL);
  else
    gtk_widget_add_css_class (GTK_WIDGET (box), "numeric");
  gtk_box_append (box, label);
  if (is_difference (column) && column != COLUMN_CALLS_CHANGE)
    gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "width-chars", FRACTION_CHARS, NULL));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
fill_cell (gpointer owner, GtkWidget *cell, guint column, guint position)
{
  FpChangeList *self = owner;
  const FpFunctionChange *row = get_row (self, position);
  GtkWidget *label = gtk_widget_get_first_child (cell);
  GtkWidget *badge = gtk_widget_get_next_sibling (label);

  if (row == NULL)
    return;

  const FpMetric *metric = column == COLUMN_CALLS_CHANGE ? &(FpMetric){ .unit = FP_UNIT_COUNT }
                                                         : self->shown->after.metric;
  const FpChange change = get_change (row, column);
  if (column == COLUMN_NAME)
    {
      fp_flame_label_set_name (GTK_LABEL (label), row->name);
      fp_list_name_row (cell, gtk_label_get_text (GTK_LABEL (label)));
      fp_cell_set_tooltip (label, gtk_label_get_text (GTK_LABEL (label)));
    }
  else
    fp_label_take_text (GTK_LABEL (label),
                        is_difference (column)
                            ? fp_change_format_difference (&change, metric)
                            : fp_metric_format (metric, get_value (row, column)));
  if (badge == NULL)
    return;
  fp_label_take_text (GTK_LABEL (badge), fp_change_format_fraction (&change));
  gtk_widget_set_css_classes (badge, (const char *[]){ "change",
                                                       change.difference.number > 0   ? "growth"
                                                       : change.difference.number < 0 ? "shrinkage"
                                                                                      : NULL,
                                                       NULL });
}

static void
add_columns (FpChangeList *self)
{
  const char *const titles[N_COLUMNS]
      = { _ ("Function"),     _ ("Self Before"), _ ("Self After"),   _ ("Self Change"),
          _ ("Total Before"), _ ("Total After"), _ ("Total Change"), _ ("Calls ±") };

  for (ColumnId id = 0; id < N_COLUMNS; id++)
    fp_table_add_column (self->view, titles[id], id != COLUMN_NAME);
}

FpChangeList *
fp_change_list_new (FpViewState *state)
{
  static const FpJobFuncs funcs
      = { compare, on_compared, (GDestroyNotify)free_request, (GDestroyNotify)free_request };
  FpChangeList *self = g_object_new (FP_TYPE_CHANGE_LIST, NULL);

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
  g_signal_connect_object (state, "changed", G_CALLBACK (follow_state), self, G_CONNECT_SWAPPED);
  return self;
}

static gboolean
fp_change_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FP_CHANGE_LIST (widget)->view));
}

static void
fp_change_list_dispose (GObject *object)
{
  FpChangeList *self = FP_CHANGE_LIST (object);

  fp_job_clear (&self->job);
  FP_CLEAR_LATER (&self->wanted, free_request);
  FP_CLEAR_LATER (&self->shown, free_request);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_change_list_parent_class)->dispose (object);
}

static void
fp_change_list_class_init (FpChangeListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_change_list_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = fp_change_list_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = fp_focus_children;
}

static void
fp_change_list_init (FpChangeList *self)
{
  static const FpTableFuncs funcs = { set_up_cell, fill_cell, on_sort, on_select };

  self->sort_column = -1;
  self->view = fp_table_new (_ ("Changes by Function"), &funcs, self);
  add_columns (self);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->view));
}
