#include "config.h"

#include "widgets/fp-table.h"

#include "widgets/fp-focus.h"
#include "widgets/fp-lists.h"
#include "widgets/fp-row-feed.h"

#include <glib/gi18n.h>

typedef struct
{
  FpTable *table;
  guint index;
  gboolean has_figures;
  GtkColumnViewColumn *column;
} Column;

struct _FpTable
{
  AdwBin parent_instance;
  const FpTableFuncs *funcs;
  gpointer owner;
  GPtrArray *columns;
  const Column *sorted; /* or NULL */
  const Column *compared;
  gboolean ascending;
  gboolean is_updating;
  guint frames_to_reveal;
  guint refit_source;

  FpIndexModel *model;
  GtkSingleSelection *selection;
  GtkColumnView *view;
  GtkWidget *header; /* these two are parts of the view */
  GtkWidget *rows;
  GtkWidget *menu;
};

G_DEFINE_FINAL_TYPE (FpTable, fp_table, ADW_TYPE_BIN)

/* Sorting */

/* GTK sorts nothing here. Before 4.10, asking its sorter is the only way to learn the user's
 * choice. */
static int
note_comparison (gconstpointer a, gconstpointer b, gpointer data)
{
  const Column *column = data;

  column->table->compared = column;
  return -1;
}

static void
on_sorter_changed (FpTable *self, GtkSorterChange change, GtkSorter *sorter)
{
  const GtkOrdering order = gtk_sorter_compare (sorter, self, sorter);
  const gboolean is_new = self->compared != self->sorted;

  if (order == GTK_ORDERING_EQUAL)
    return;
  self->sorted = self->compared;
  self->ascending = order == GTK_ORDERING_SMALLER;
  if (is_new && self->ascending && self->sorted->has_figures)
    gtk_column_view_sort_by_column (self->view, self->sorted->column, GTK_SORT_DESCENDING);
  else
    self->funcs->sort (self->owner, self->sorted->index, self->ascending);
}

/* As a click on its heading does. */
void
fp_table_sort_by (FpTable *self, guint index)
{
  const Column *column = self->columns->pdata[index];
  const gboolean ascending = column == self->sorted ? !self->ascending : !column->has_figures;

  gtk_column_view_sort_by_column (self->view, column->column,
                                  ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
}

static void
act_sort (GtkWidget *widget, const char *name, GVariant *index)
{
  if (g_variant_get_uint32 (index) < FP_TABLE (widget)->columns->len)
    fp_table_sort_by (FP_TABLE (widget), g_variant_get_uint32 (index));
}

static void
act_menu (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpTable *self = FP_TABLE (widget);
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) section = g_menu_new ();

  for (guint i = 0; i < self->columns->len; i++)
    if (gtk_column_view_column_get_visible (fp_table_get_column (self, i)))
      {
        g_autoptr (GString) title
            = g_string_new (gtk_column_view_column_get_title (fp_table_get_column (self, i)));
        g_autofree char *action = g_strdup_printf ("table.sort(uint32 %u)", i);

        g_string_replace (title, "_", "__", 0);
        g_menu_append (section, title->str, action);
      }
  g_menu_append_section (menu, _ ("Sort By"), G_MENU_MODEL (section));
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->menu), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu),
                               &(GdkRectangle){ gtk_widget_get_width (widget) / 2, 0, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

/* GTK would leave the focus on the menu's hidden item. */
static void
on_menu_closed (GtkWidget *table)
{
  if (gtk_widget_get_mapped (table))
    gtk_widget_grab_focus (table);
}

/* Columns */

static void
set_up_cell (const Column *column, GtkListItem *item)
{
  column->table->funcs->set_up_cell (column->table->owner, item, column->index);
}

static void
bind_cell (const Column *column, GtkListItem *item)
{
  column->table->funcs->fill_cell (column->table->owner, gtk_list_item_get_child (item),
                                   column->index, gtk_list_item_get_position (item));
}

/* GTK has no setting that puts a heading flush right. Two words take two lines, since they would be
 * far wider than their figures. */
static void
shape_last_heading (FpTable *self, const char *title)
{
  GtkWidget *heading = gtk_widget_get_last_child (self->header);
  GtkWidget *content = heading != NULL ? gtk_widget_get_first_child (heading) : NULL;
  GtkWidget *label = content != NULL ? gtk_widget_get_first_child (content) : NULL;
  g_autofree char *lines = g_strdup (title);
  char *space = lines != NULL ? strrchr (lines, ' ') : NULL;

  if (!GTK_IS_LABEL (label))
    return;
  if (space != NULL)
    *space = '\n';
  g_object_set (label, "label", lines, "justify", GTK_JUSTIFY_RIGHT, NULL);
  gtk_widget_set_direction (content, gtk_widget_get_direction (heading) == GTK_TEXT_DIR_RTL
                                         ? GTK_TEXT_DIR_LTR
                                         : GTK_TEXT_DIR_RTL);
}

/* Where the columns do not all fit, the names take the room of the one that the edge would cut
 * through. It is then out of sight like those after it, and the scrollbar leads to them. */
static void
refit (gpointer data)
{
  FpTable *self = data;
  GtkWidget *names = gtk_widget_get_first_child (self->header);
  const int room = gtk_widget_get_width (GTK_WIDGET (self->view));
  int needed, others = 0;

  self->refit_source = 0;
  gtk_widget_set_size_request (names, -1, -1);
  gtk_widget_measure (GTK_WIDGET (self->view), GTK_ORIENTATION_HORIZONTAL, -1, &needed, NULL, NULL,
                      NULL);
  g_object_set (gtk_widget_get_parent (GTK_WIDGET (self->view)), "overlay-scrolling",
                needed <= room, NULL);
  if (needed <= room)
    return;
  for (GtkWidget *heading = gtk_widget_get_last_child (self->header); heading != names;
       heading = gtk_widget_get_prev_sibling (heading))
    {
      graphene_rect_t box;

      if (!gtk_widget_get_visible (heading) || !gtk_widget_compute_bounds (heading, heading, &box))
        continue;
      if (needed > room)
        needed -= (int)box.size.width;
      else
        others += (int)box.size.width;
    }
  /* A hidden table's headings may still have the widths of other rows. */
  if (others > 0 && others < room)
    gtk_widget_set_size_request (names, room - others, -1);
}

/* Sizes cannot be asked for during allocation. */
static void
queue_refit (FpTable *self)
{
  if (self->refit_source == 0)
    self->refit_source = g_idle_add_once (refit, self);
}

void
fp_table_add_column (FpTable *self, const char *title, gboolean has_figures)
{
  Column *column = g_new (Column, 1);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (note_comparison, column, NULL);
  g_autoptr (GtkColumnViewColumn) made = gtk_column_view_column_new (title, factory);

  *column = (Column){ self, self->columns->len, has_figures, made };
  g_ptr_array_add (self->columns, column);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (set_up_cell), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell), column);
  g_object_set (made, "sorter", sorter, "expand", column->index == 0, "resizable", TRUE, NULL);
  gtk_column_view_append_column (self->view, made);
  if (has_figures)
    shape_last_heading (self, title);
}

GtkColumnViewColumn *
fp_table_get_column (FpTable *self, guint column)
{
  return ((const Column *)self->columns->pdata[column])->column;
}

/* Rows */

static gboolean
has_focus (FpTable *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self)) == adw_bin_get_child (ADW_BIN (self));
}

static gboolean
fp_table_grab_focus (GtkWidget *widget)
{
  FpTable *self = FP_TABLE (widget);

  for (GtkWidget *row = gtk_widget_get_first_child (self->rows); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if ((gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED) && gtk_widget_grab_focus (row))
      return TRUE;
  return gtk_widget_grab_focus (self->rows);
}

static void
scroll_to (FpTable *self, guint position)
{
  if (position < g_list_model_get_n_items (G_LIST_MODEL (self->model)))
    gtk_widget_activate_action (self->rows, "list.scroll-to-item", "u", position);
}

void
fp_table_reset (FpTable *self, guint n_rows, gboolean keeps_place)
{
  const gboolean had_focus = has_focus (self);

  self->is_updating = TRUE;
  /* A list whose rows are replaced in one step stays where it was scrolled to. */
  if (!keeps_place)
    fp_row_feed_start (self->model, 0);
  if (keeps_place && !fp_row_feed_is_running (self->model))
    fp_index_model_reset (self->model, n_rows);
  else
    fp_row_feed_start (self->model, n_rows);
  self->is_updating = FALSE;
  if (!keeps_place)
    scroll_to (self, 0);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

guint
fp_table_get_selected (FpTable *self)
{
  return gtk_single_selection_get_selected (self->selection);
}

void
fp_table_select (FpTable *self, guint position)
{
  self->is_updating = TRUE;
  if (position != GTK_INVALID_LIST_POSITION
      && position >= g_list_model_get_n_items (G_LIST_MODEL (self->model)))
    fp_row_feed_finish (self->model);
  gtk_single_selection_set_selected (self->selection, position);
  self->is_updating = FALSE;
}

static gboolean
reveal_on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  FpTable *self = FP_TABLE (widget);

  if (--self->frames_to_reveal > 0)
    return G_SOURCE_CONTINUE;
  scroll_to (self, fp_table_get_selected (self));
  if (has_focus (self))
    gtk_widget_grab_focus (widget);
  return G_SOURCE_REMOVE;
}

/* New rows have no height until a frame has been laid out, and until then all seem to be in view.
 */
void
fp_table_reveal_selected (FpTable *self)
{
  if (self->frames_to_reveal == 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), reveal_on_tick, NULL, NULL);
  self->frames_to_reveal = 2;
}

static void
on_selected (FpTable *self)
{
  if (!self->is_updating)
    self->funcs->select (self->owner, fp_table_get_selected (self));
}

static void
on_activate (FpTable *self, guint position)
{
  if (self->funcs->activate != NULL)
    self->funcs->activate (self->owner, position);
}

/* The widget */

FpTable *
fp_table_new (const char *name, const FpTableFuncs *funcs, gpointer owner)
{
  FpTable *self = g_object_new (FP_TYPE_TABLE, NULL);

  self->funcs = funcs;
  self->owner = owner;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->rows), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  -1);
  return self;
}

static void
fp_table_dispose (GObject *object)
{
  FpTable *self = FP_TABLE (object);

  self->is_updating = TRUE;
  if (self->menu != NULL)
    fp_row_feed_start (self->model, 0);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (fp_table_parent_class)->dispose (object);
  g_clear_handle_id (&self->refit_source, g_source_remove);
}

static void
fp_table_finalize (GObject *object)
{
  g_ptr_array_unref (FP_TABLE (object)->columns);
  G_OBJECT_CLASS (fp_table_parent_class)->finalize (object);
}

static void
fp_table_class_init (FpTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = fp_table_finalize;
  widget_class->grab_focus = fp_table_grab_focus;
  widget_class->focus = fp_focus_children;
  gtk_widget_class_install_action (widget_class, "table.sort", "u", act_sort);
  gtk_widget_class_install_action (widget_class, "table.menu", NULL, act_menu);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "table.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "table.menu",
                                       NULL);
}

/* GTK has no call that aligns a heading or measures a column, and none before 4.12 that scrolls to
 * a row. It does document the names of the CSS nodes that make up the view. */
static GtkWidget *
find_part (GtkColumnView *view, const char *css_name)
{
  GtkWidget *part = gtk_widget_get_first_child (GTK_WIDGET (view));

  while (!g_str_equal (gtk_widget_get_css_name (part), css_name))
    part = gtk_widget_get_next_sibling (part);
  return part;
}

static void
fp_table_init (FpTable *self)
{
  self->columns = g_ptr_array_new_with_free_func (g_free);
  self->model = g_object_new (FP_TYPE_INDEX_MODEL, NULL);
  self->selection = gtk_single_selection_new (G_LIST_MODEL (self->model));
  g_object_set (self->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  self->view = GTK_COLUMN_VIEW (gtk_column_view_new (GTK_SELECTION_MODEL (self->selection)));
  self->header = find_part (self->view, "header");
  self->rows = find_part (self->view, "listview");
  gtk_column_view_set_reorderable (self->view, FALSE);
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "functions");
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                                   "hexpand", TRUE, "vexpand", TRUE, NULL));
  fp_row_feed_attach (self->model, GTK_WIDGET (self->view));
  fp_list_make_one_tab_stop (GTK_WIDGET (self->view));
  self->menu = g_object_new (GTK_TYPE_POPOVER_MENU, "has-arrow", FALSE, NULL);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
  g_signal_connect_swapped (self->menu, "closed", G_CALLBACK (on_menu_closed), self);

  g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->view)), "changed",
                           G_CALLBACK (queue_refit), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->view, "activate", G_CALLBACK (on_activate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed",
                           G_CALLBACK (on_sorter_changed), self, G_CONNECT_SWAPPED);
}
