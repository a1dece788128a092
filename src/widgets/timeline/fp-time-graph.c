#include "config.h"

#include "widgets/timeline/fp-time-graph.h"

#include "widgets/fp-focus.h"
#include "widgets/timeline/fp-time-graph-view.h"

#include <glib/gi18n-lib.h>

#define KEY_ZOOM 2.0

struct _FpTimeGraph
{
  GtkWidget parent_instance;
  FpTimeView *view;
  const FpTimeScene *scene;
  GMenu *menu;
};

G_DEFINE_FINAL_TYPE (FpTimeGraph, fp_time_graph, GTK_TYPE_WIDGET)

static gboolean
has_model (FpTimeGraph *self)
{
  return self->scene->model != NULL;
}
static gboolean
has_selection (FpTimeGraph *self)
{
  return self->scene->selection.kind != FP_ITEM_NONE;
}
static gboolean
has_item (FpTimeGraph *self)
{
  return self->scene->selection.kind > FP_ITEM_ROW;
}

static gboolean
has_mark (FpTimeGraph *self)
{
  return has_model (self) && self->scene->mark.from != FP_TIME_MIN;
}

static gboolean
is_zoomed (FpTimeGraph *self)
{
  const FpTimeScene *scene = self->scene;

  return has_model (self)
         && scene->view.to - scene->view.from < scene->model->range.to - scene->model->range.from;
}

static gboolean
can_escape (FpTimeGraph *self)
{
  return is_zoomed (self) || has_selection (self);
}

static gboolean
has_waker (FpTimeGraph *self)
{
  FpTime time;
  const FpThreadId waker
      = fp_time_item_get_waker (self->scene->model, &self->scene->selection, &time);

  return waker != FP_NONE && self->scene->model->thread_tracks[waker] != FP_NONE;
}

static void
zoom_in (FpTimeGraph *self)
{
  fp_time_view_zoom (self->view, KEY_ZOOM);
}
static void
zoom_out (FpTimeGraph *self)
{
  fp_time_view_zoom (self->view, 1 / KEY_ZOOM);
}
static void
reset (FpTimeGraph *self)
{
  fp_time_view_set_view (self->view, self->scene->model->range);
}
static void
zoom_to (FpTimeGraph *self, FpRange range)
{
  fp_time_view_set_view (self->view, fp_time_range_frame (range, self->scene->model->range));
}
static void
zoom_to_selection (FpTimeGraph *self)
{
  zoom_to (self, self->scene->selection.range);
}
static void
zoom_to_mark (FpTimeGraph *self)
{
  zoom_to (self, self->scene->mark);
}
static void
mark_selection (FpTimeGraph *self)
{
  fp_time_view_commit_mark (self->view, self->scene->selection.range);
}
static void
clear_mark (FpTimeGraph *self)
{
  fp_time_view_commit_mark (self->view, FP_RANGE_ALL);
}
static void
go_to_next (FpTimeGraph *self)
{
  fp_time_view_step (self->view, 1);
}
static void
go_to_previous (FpTimeGraph *self)
{
  fp_time_view_step (self->view, -1);
}
static void
fold_all (FpTimeGraph *self)
{
  fp_time_view_fold_all (self->view, TRUE);
}
static void
unfold_all (FpTimeGraph *self)
{
  fp_time_view_fold_all (self->view, FALSE);
}
static void
show_menu (FpTimeGraph *self)
{
  fp_time_view_show_menu (self->view, NULL);
}

/* Once zoomed out, it goes on to drop the selection. */
static void
escape (FpTimeGraph *self)
{
  if (is_zoomed (self))
    reset (self);
  else
    fp_time_view_select (self->view, &(FpTimeItem){ FP_ITEM_NONE }, 0);
}

static void
go_to_waker (FpTimeGraph *self)
{
  const FpTimeModel *model = self->scene->model;
  FpTime time = 0;
  const FpThreadId waker = fp_time_item_get_waker (model, &self->scene->selection, &time);
  const FpTimeItem item
      = fp_time_item_find (model, (FpTimeRow){ model->thread_tracks[waker] }, time - 1);

  fp_time_view_reveal (self->view, &item, time - 1);
}

static void
copy (FpTimeGraph *self)
{
  g_autofree char *text = fp_time_graph_describe_selection (self);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
}

/* Those with a label are in the menu, in this order. */
static const struct
{
  const char *name;
  void (*run) (FpTimeGraph *self);
  gboolean (*is_enabled) (FpTimeGraph *self);
  const char *keys; /* the menu shows the first */
  const char *label;
  gboolean ends_section;
} actions[] = {
  { "time.zoom-to-selection", zoom_to_selection, has_item, "Return|KP_Enter",
    N_ ("_Zoom to This") },
  { "time.zoom-to-mark", zoom_to_mark, has_mark, "z", N_ ("Zoom to the Ra_nge") },
  { "time.reset", reset, is_zoomed, "0|KP_0", N_ ("_Reset Zoom"), TRUE },
  { "time.go-to-waker", go_to_waker, has_waker, "k", N_ ("Go to _Waker") },
  { "time.mark-selection", mark_selection, has_item, "m", N_ ("_Use as the Range") },
  { "time.clear-mark", clear_mark, has_mark, NULL, N_ ("C_lear the Range") },
  { "time.copy", copy, has_selection, "<Control>c", N_ ("_Copy Description"), TRUE },
  { "time.fold-all", fold_all, has_model, NULL, N_ ("_Fold All Threads") },
  { "time.unfold-all", unfold_all, has_model, NULL, N_ ("Unfold _All"), TRUE },
  { "time.zoom-in", zoom_in, has_model, "plus|equal|KP_Add|w" },
  { "time.zoom-out", zoom_out, is_zoomed, "minus|KP_Subtract|s" },
  { "time.escape", escape, can_escape, "Escape" },
  { "time.next", go_to_next, has_model },
  { "time.previous", go_to_previous, has_model },
  { "time.menu", show_menu, has_model, "Menu|<Shift>F10" },
};

static void
activate (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (name, actions[i].name) && actions[i].is_enabled (FP_TIME_GRAPH (widget)))
      actions[i].run (FP_TIME_GRAPH (widget));
}

static void
update_actions (FpTimeGraph *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i].name,
                                   actions[i].is_enabled (self));
}

static void
fill_menu (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  for (guint i = 0; actions[i].label != NULL; i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (actions[i].label), actions[i].name);
      g_autofree char *key = actions[i].keys != NULL
                                 ? g_strndup (actions[i].keys, strcspn (actions[i].keys, "|"))
                                 : NULL;

      if (key != NULL)
        g_menu_item_set_attribute (item, "accel", "s", key);
      g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
      g_menu_append_item (section, item);
      if (actions[i].ends_section)
        {
          g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
          g_object_unref (section);
          section = g_menu_new ();
        }
    }
}

static void
on_selection_changed (FpTimeGraph *self)
{
  g_signal_emit_by_name (self, "selection-changed");
}
static void
on_range_marked (FpTimeGraph *self)
{
  g_signal_emit_by_name (self, "range-marked");
}

static gboolean
fp_time_graph_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FP_TIME_GRAPH (widget)->view));
}

static void
fp_time_graph_dispose (GObject *object)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (object));

  g_clear_pointer (&child, gtk_widget_unparent);
  G_OBJECT_CLASS (fp_time_graph_parent_class)->dispose (object);
}

static void
fp_time_graph_finalize (GObject *object)
{
  g_object_unref (FP_TIME_GRAPH (object)->view);
  g_object_unref (FP_TIME_GRAPH (object)->menu);
  G_OBJECT_CLASS (fp_time_graph_parent_class)->finalize (object);
}

static void
fp_time_graph_class_init (FpTimeGraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_time_graph_dispose;
  G_OBJECT_CLASS (klass)->finalize = fp_time_graph_finalize;
  widget_class->grab_focus = fp_time_graph_grab_focus;
  widget_class->focus = fp_focus_children;
  g_signal_new ("selection-changed", FP_TYPE_TIME_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("range-marked", FP_TYPE_TIME_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, NULL, activate);
      if (actions[i].keys == NULL)
        continue;

      g_autoptr (GtkShortcut) shortcut
          = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (actions[i].keys),
                              gtk_named_action_new (actions[i].name));
      gtk_widget_class_add_shortcut (widget_class, shortcut);
    }
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_css_name (widget_class, "timegraph");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
fp_time_graph_init (FpTimeGraph *self)
{
  self->menu = g_menu_new ();
  fill_menu (self->menu);
  self->view = g_object_ref_sink (fp_time_view_new (G_MENU_MODEL (self->menu)));
  self->scene = fp_time_view_get_scene (self->view);
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  gtk_widget_set_parent (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL),
                         GTK_WIDGET (self));
  g_signal_connect_object (self->view, "changed", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->view, "selection-changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->view, "range-marked", G_CALLBACK (on_range_marked), self,
                           G_CONNECT_SWAPPED);
  update_actions (self);
}

GtkWidget *
fp_time_graph_new (void)
{
  return g_object_new (FP_TYPE_TIME_GRAPH, NULL);
}

void
fp_time_graph_set_model (FpTimeGraph *self, FpTimeModel *model)
{
  if (model != self->scene->model)
    fp_time_view_set_model (self->view, model);
}

void
fp_time_graph_take_matches (FpTimeGraph *self, FpTimeMatches *matches)
{
  fp_time_view_take_matches (self->view, matches);
}

FpTimeModel *
fp_time_graph_get_model (FpTimeGraph *self)
{
  return has_model (self) ? fp_time_rows_get_model (self->scene->rows) : NULL;
}

FpRange
fp_time_graph_get_view (FpTimeGraph *self)
{
  return self->scene->view;
}

FpRange
fp_time_graph_get_mark (FpTimeGraph *self)
{
  return self->scene->mark;
}

void
fp_time_graph_set_mark (FpTimeGraph *self, FpRange mark)
{
  fp_time_view_set_mark (self->view, mark);
}

void
fp_time_graph_point_at (FpTimeGraph *self, FpTime time)
{
  if (has_model (self))
    fp_time_view_point_at (self->view, time);
}

static guint32
find_track (FpTimeGraph *self, FpThreadId thread)
{
  return has_model (self) ? self->scene->model->thread_tracks[thread] : FP_NONE;
}

static gboolean
reveal (FpTimeGraph *self, FpThreadId thread, FpRange range, gboolean is_call)
{
  const FpTimeModel *model = self->scene->model;
  const guint32 track = find_track (self, thread);

  if (track == FP_NONE)
    return FALSE;

  FpTimeItem item = fp_time_item_find_call (model, track, range);
  if (item.kind == FP_ITEM_NONE
      || !(is_call || (item.range.from == range.from && item.range.to == range.to)))
    item = fp_time_item_find (model, (FpTimeRow){ track }, range.from);
  zoom_to (self, range);
  fp_time_view_reveal (self->view, &item, MAX (range.from, model->range.from));
  return TRUE;
}

gboolean
fp_time_graph_reveal (FpTimeGraph *self, FpThreadId thread, FpRange range)
{
  return reveal (self, thread, range, FALSE);
}

gboolean
fp_time_graph_reveal_call (FpTimeGraph *self, const FpCall *call)
{
  return reveal (self, call->thread, call->range, TRUE);
}

FpThreadId
fp_time_graph_get_selection (FpTimeGraph *self, FpRange *range)
{
  if (range != NULL)
    *range = has_item (self) ? self->scene->selection.range : FP_RANGE_ALL;
  return fp_time_item_get_thread (self->scene->model, &self->scene->selection);
}

char *
fp_time_graph_get_selected_args (FpTimeGraph *self)
{
  return fp_time_item_get_args (self->scene->model, &self->scene->selection);
}

gboolean
fp_time_graph_has_selected_call (FpTimeGraph *self)
{
  return self->scene->selection.kind == FP_ITEM_CALL;
}

void
fp_time_graph_add_menu_section (FpTimeGraph *self, GMenuModel *section)
{
  g_menu_insert_section (self->menu, 1, NULL, section);
}

char *
fp_time_graph_describe_selection (FpTimeGraph *self)
{
  return fp_time_view_describe_selection (self->view);
}
