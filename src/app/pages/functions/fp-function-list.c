#include "config.h"

#include "app/pages/functions/fp-function-list.h"

#include "app/pages/functions/fp-function-cells.h"
#include "app/parts/fp-ui.h"
#include "base/fp-index.h"
#include "widgets/fp-focus.h"
#include "widgets/fp-table.h"

#include <glib/gi18n.h>

typedef struct
{
  FpTableSpec *spec;
  FpFunctionId neighbors_of;
  FpCallSide direction;
} Request;

typedef struct
{
  FpFunctionTable *table;
  FpIndex positions; /* the first of each row, by the row and whether it heads a group */
  FpFunctionId neighbors_of;
} Listing;

struct _FpFunctionList
{
  AdwBin parent_instance;
  FpViewState *state;
  FpListStyle style;
  FpJob *job;
  Request request; /* the last; its spec is NULL while the list is empty */
  Listing *listing;
  const FpFunctionTable *table; /* the listing's, or NULL */

  GPtrArray *open_groups; /* their names, and a NULL */
  guint32 toggled_group;  /* to stay on when the next table comes, or FP_NONE */
  FpFunctionId function;
  FpColumn sort_column;
  gboolean ascending;
  guint allowed_columns;
  gboolean shortens_templates;

  FpTable *view;
  GtkLabel *empty;
};

G_DEFINE_FINAL_TYPE (FpFunctionList, fp_function_list, ADW_TYPE_BIN)

static const FpTableRow *
get_row (FpFunctionList *self, guint position)
{
  return self->table != NULL && position < self->table->rows.len ? &self->table->rows.data[position]
                                                                 : NULL;
}

static FpFunctionId
get_function (const FpTableRow *row)
{
  return row != NULL && row->function != NULL ? fp_profile_get_function (row->profile, row->row)
                                              : FP_NONE;
}

/* The table */

static gpointer
make_table (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  FpTableSpec spec = *request->spec;
  g_autoptr (FpProfile) neighbors = NULL;

  if (request->neighbors_of != FP_NONE)
    {
      neighbors = fp_profile_find_neighbors (spec.profile, request->neighbors_of,
                                             request->direction, cancellable, error);
      spec.profile = neighbors;
    }

  Listing listing
      = { spec.profile != NULL ? fp_function_table_new (&spec, cancellable, error) : NULL,
          .neighbors_of = request->neighbors_of };
  if (listing.table == NULL)
    return NULL;
  for (guint i = listing.table->rows.len; i-- > 0;)
    fp_index_insert (&listing.positions, listing.table->rows.data[i].row,
                     listing.table->rows.data[i].function == NULL, i);
  return g_memdup2 (&listing, sizeof listing);
}

static void
free_listing (gpointer data)
{
  g_autofree Listing *listing = data;

  fp_function_table_free (listing->table);
  fp_index_clear (&listing->positions);
}

static void
free_request (gpointer request)
{
  fp_table_spec_free (((Request *)request)->spec);
  g_free (request);
}

static void
remake (FpFunctionList *self)
{
  if (self->request.spec == NULL)
    return;

  Request *request = g_memdup2 (&self->request, sizeof *request);
  request->spec = fp_table_spec_copy (self->request.spec);
  request->spec->sort_column = self->sort_column;
  request->spec->ascending = self->ascending;
  request->spec->open_groups = g_strdupv ((GStrv)self->open_groups->pdata);
  fp_job_start (self->job, request);
}

/* Of the head of `group`, or with FP_NONE of the selected function. */
static guint
find_position (FpFunctionList *self, guint32 group)
{
  const FpFunctionTable *table = self->table;
  const guint32 wanted = table != NULL && group == FP_NONE
                             ? fp_profile_find_row (table->spec->profile, self->function)
                             : group;

  G_STATIC_ASSERT (FP_NONE == GTK_INVALID_LIST_POSITION);
  return table != NULL && wanted != FP_NONE
             ? fp_index_lookup (&self->listing->positions, wanted, group != FP_NONE)
             : FP_NONE;
}

static void
show_columns (FpFunctionList *self)
{
  const FpMetric *second = self->table->spec->second_metric;

  for (FpColumn id = 0; id < FP_N_COLUMNS; id++)
    gtk_column_view_column_set_visible (fp_table_get_column (self->view, id),
                                        (self->allowed_columns >> id & 1)
                                            && fp_function_table_has_column (self->table, id));
  if (second == NULL)
    return;

  /* Translators: the headings for a second event type, such as "Self L1m" */
  g_autofree char *self_title = g_strdup_printf (_ ("Self %s"), second->name);
  g_autofree char *total_title = g_strdup_printf (_ ("Total %s"), second->name);
  gtk_column_view_column_set_title (fp_table_get_column (self->view, FP_COLUMN_SECOND_SELF),
                                    self_title);
  gtk_column_view_column_set_title (fp_table_get_column (self->view, FP_COLUMN_SECOND_TOTAL),
                                    total_title);
}

static void
refill (FpFunctionList *self, gboolean keeps_place)
{
  if (self->table != NULL)
    show_columns (self);
  /* Another order is asked for to see what then comes first. */
  fp_table_reset (self->view, self->table != NULL ? self->table->rows.len : 0, keeps_place);
  fp_table_select (self->view, find_position (self, self->toggled_group));
  if (self->toggled_group != FP_NONE)
    fp_table_reveal_selected (self->view);
  self->toggled_group = FP_NONE;
}

static const char *
get_pattern (const GRegex *filter)
{
  return filter != NULL ? g_regex_get_pattern (filter) : "";
}

static gboolean
has_same_order (const Listing *old, const Listing *listing)
{
  if (old == NULL || listing == NULL || old->neighbors_of != listing->neighbors_of)
    return FALSE;

  const FpTableSpec *a = old->table->spec;
  const FpTableSpec *b = listing->table->spec;
  for (guint i = 0; i < FP_N_TABLE_FILTERS; i++)
    if (!g_str_equal (get_pattern (a->filters[i]), get_pattern (b->filters[i])))
      return FALSE;
  return a->sort_column == b->sort_column && a->ascending == b->ascending
         && a->grouping == b->grouping && g_str_equal (a->metric->name, b->metric->name);
}

static void
on_made (gpointer owner, gpointer result, const GError *error)
{
  FpFunctionList *self = owner;
  const gboolean keeps_place
      = self->toggled_group == FP_NONE && has_same_order (self->listing, result);

  FP_CLEAR_LATER (&self->listing, free_listing);
  self->listing = result;
  self->table = result != NULL ? self->listing->table : NULL;
  refill (self, keeps_place);
  gtk_label_set_text (self->empty, error != NULL ? error->message : self->style.empty_text);
  gtk_widget_set_visible (GTK_WIDGET (self->empty),
                          error != NULL || (result != NULL && self->table->rows.len == 0));
  g_signal_emit_by_name (self, "filled");
}

void
fp_function_list_show (FpFunctionList *self, const FpListContent *content)
{
  FP_CLEAR_LATER (&self->request.spec, fp_table_spec_free);
  if (content == NULL)
    {
      fp_job_cancel (self->job);
      g_ptr_array_remove_range (self->open_groups, 0, self->open_groups->len - 1);
      self->function = FP_NONE;
      on_made (self, NULL, NULL);
      return;
    }

  FpTableSpec spec
      = { content->profile, fp_view_state_get_metric (self->state),
          fp_view_state_get_second_metric (self->state), .grouping = content->grouping };
  memcpy (spec.filters, content->filters, sizeof spec.filters);
  self->request
      = (Request){ fp_table_spec_copy (&spec), content->neighbors_of, content->direction };
  remake (self);
}

void
fp_function_list_set_look (FpFunctionList *self, guint columns, gboolean shortens_templates)
{
  if (columns == self->allowed_columns && shortens_templates == self->shortens_templates)
    return;
  self->allowed_columns = columns;
  self->shortens_templates = shortens_templates;
  refill (self, TRUE);
}

void
fp_function_list_select (FpFunctionList *self, FpFunctionId function)
{
  self->function = function;

  const guint selected = fp_table_get_selected (self->view);
  const guint position = get_function (get_row (self, selected)) == function
                             ? selected
                             : find_position (self, FP_NONE);
  fp_table_select (self->view, position);
  fp_table_reveal_selected (self->view);
}

const FpFunctionTable *
fp_function_list_get_table (FpFunctionList *self)
{
  return self->table;
}

/* Input */

static void
toggle_group (FpFunctionList *self, const FpTableRow *row)
{
  for (guint i = self->open_groups->len - 1; i-- > 0;)
    if (g_str_equal (self->open_groups->pdata[i], row->name))
      g_ptr_array_remove_index (self->open_groups, i);
  if (!row->is_open)
    g_ptr_array_insert (self->open_groups, 0, g_strdup (row->name));
  self->toggled_group = row->group;
  remake (self);
}

static void
on_activate (gpointer owner, guint position)
{
  FpFunctionList *self = owner;
  const FpTableRow *row = get_row (self, position);

  if (row != NULL && row->function == NULL)
    toggle_group (self, row);
  else if (row != NULL)
    g_signal_emit_by_name (self, "activated", get_function (row));
}

static void
on_name_pressed (GtkGesture *gesture, int n_presses, double x, double y, GtkListItem *item)
{
  GtkWidget *cell = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture));
  FpFunctionList *self = FP_FUNCTION_LIST (gtk_widget_get_ancestor (cell, FP_TYPE_FUNCTION_LIST));
  const FpTableRow *row = get_row (self, gtk_list_item_get_position (item));

  if (row == NULL || row->function != NULL)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  toggle_group (self, row);
}

static void
on_select (gpointer owner, guint position)
{
  FpFunctionList *self = owner;
  const FpFunctionId function = get_function (get_row (self, position));

  if (function == FP_NONE)
    return;
  self->function = function;
  g_signal_emit_by_name (self, "selected", function);
}

static void
on_sort (gpointer owner, guint column, gboolean ascending)
{
  FpFunctionList *self = owner;

  self->sort_column = column;
  self->ascending = ascending;
  remake (self);
}

/* The widget */

static void
set_up_cell (gpointer owner, GtkListItem *item, guint column)
{
  GtkWidget *cell = fp_function_cell_new (column);

  if (column == FP_COLUMN_NAME)
    {
      GtkGesture *click = gtk_gesture_click_new ();

      g_signal_connect_object (click, "pressed", G_CALLBACK (on_name_pressed), item, 0);
      gtk_widget_add_controller (cell, GTK_EVENT_CONTROLLER (click));
    }
  gtk_list_item_set_child (item, cell);
}

static void
fill_cell (gpointer owner, GtkWidget *cell, guint column, guint position)
{
  FpFunctionList *self = owner;

  if (get_row (self, position) != NULL)
    fp_function_cell_fill (cell, self->table, position, column, self->shortens_templates);
}

static void
add_columns (FpFunctionList *self)
{
  const char *const titles[FP_N_COLUMNS] = {
    [FP_COLUMN_NAME] = self->style.title, [FP_COLUMN_SELF] = _ ("Self"),
    [FP_COLUMN_TOTAL] = _ ("Total"),      [FP_COLUMN_CALLS] = _ ("Calls"),
    [FP_COLUMN_MEAN] = _ ("Mean"),        [FP_COLUMN_MIN] = _ ("Min"),
    [FP_COLUMN_MAX] = _ ("Max"),          [FP_COLUMN_DEVIATION] = _ ("Deviation"),
    [FP_COLUMN_BINARY] = _ ("Binary"),
  };

  for (FpColumn id = 0; id < FP_N_COLUMNS; id++)
    {
      fp_table_add_column (self->view, titles[id], id != FP_COLUMN_NAME && id != FP_COLUMN_BINARY);
      gtk_column_view_column_set_visible (fp_table_get_column (self->view, id),
                                          id == FP_COLUMN_NAME);
    }
  fp_table_sort_by (self->view, self->style.sort_column);
}

FpFunctionList *
fp_function_list_new (FpViewState *state, const FpListStyle *style)
{
  static const FpJobFuncs funcs = { make_table, on_made, free_request, free_listing };
  static const FpTableFuncs table_funcs
      = { set_up_cell, fill_cell, on_sort, on_select, on_activate };
  FpFunctionList *self = g_object_new (FP_TYPE_FUNCTION_LIST, NULL);

  self->state = g_object_ref (state);
  self->style = *style;

  self->job = fp_view_state_create_job (state, &funcs, self);
  self->view = fp_table_new (style->title, &table_funcs, self);
  add_columns (self);
  gtk_overlay_set_child (GTK_OVERLAY (adw_bin_get_child (ADW_BIN (self))), GTK_WIDGET (self->view));
  return self;
}

static gboolean
fp_function_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FP_FUNCTION_LIST (widget)->view));
}

static void
fp_function_list_dispose (GObject *object)
{
  FpFunctionList *self = FP_FUNCTION_LIST (object);

  fp_job_clear (&self->job);
  FP_CLEAR_LATER (&self->request.spec, fp_table_spec_free);
  FP_CLEAR_LATER (&self->listing, free_listing);
  self->table = NULL;
  g_clear_pointer (&self->open_groups, g_ptr_array_unref);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_function_list_parent_class)->dispose (object);
}

static void
fp_function_list_class_init (FpFunctionListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_function_list_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = fp_function_list_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = fp_focus_children;
  g_signal_new ("selected", FP_TYPE_FUNCTION_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("activated", FP_TYPE_FUNCTION_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("filled", FP_TYPE_FUNCTION_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
fp_function_list_init (FpFunctionList *self)
{
  GtkOverlay *overlay = GTK_OVERLAY (gtk_overlay_new ());

  self->open_groups = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->open_groups, NULL);
  self->toggled_group = self->function = FP_NONE;
  self->allowed_columns = FP_ALL_COLUMNS;
  self->empty
      = g_object_new (GTK_TYPE_LABEL, "visible", FALSE, "wrap", TRUE, "can-target", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->empty), "dim-label");

  gtk_overlay_add_overlay (overlay, GTK_WIDGET (self->empty));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (overlay));
}
