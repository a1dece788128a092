#include "config.h"

#include "app/parts/fp-thread-list.h"

#include "app/parts/fp-thread-rows.h"
#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "widgets/fp-if-room.h"
#include "widgets/fp-lists.h"
#include "widgets/fp-row-feed.h"

#include <glib/gi18n.h>

#define INDENT 12

struct _FpThreadList
{
  GtkBox parent_instance;
  FpViewState *state;
  FpJob *job;
  FpThreadRows *rows;
  FpIndexModel *model;
  guint8 *ticked; /* for each FpThreadId */
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkEditable *filter;
  GtkListView *list;
  GtkWidget *no_match;
  GtkLabel *count;
};

/* The widgets of one list item, which owns this. */
typedef struct
{
  FpThreadList *list;
  GtkListItem *item;
  GtkButton *fold;
  GtkCheckButton *check;
  GtkLabel *name;
  GtkLabel *id;
  GtkWidget *only_button;
} Cell;

typedef struct
{
  FpRecording *recording;
  char *filter;
} Input;

G_DEFINE_FINAL_TYPE (FpThreadList, fp_thread_list, GTK_TYPE_BOX)

/* Ticks or unticks some of the listed threads, after unticking all others if `only`. */
static void
tick (FpThreadList *self, guint first, guint count, gboolean ticked, gboolean only)
{
  const gsize n_threads = self->rows->recording->threads.len;
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (FpThreadId));

  for (FpThreadId id = 0; only && id < n_threads; id++)
    self->ticked[id] = FALSE;
  for (guint i = first; i < first + count; i++)
    self->ticked[self->rows->threads.data[i]] = ticked;
  for (FpThreadId id = 0; id < n_threads; id++)
    if (self->ticked[id])
      g_array_append_val (threads, id);
  fp_view_state_set_threads (self->state, threads);
}

static void
select_all (FpThreadList *self)
{
  if (self->rows != NULL)
    tick (self, 0, self->rows->threads.len, TRUE, TRUE);
}

static void
select_none (FpThreadList *self)
{
  if (self->rows != NULL)
    tick (self, 0, self->rows->threads.len, FALSE, FALSE);
}

static Cell *
get_cell (GtkListItem *item)
{
  return g_object_get_data (G_OBJECT (item), "cell");
}

/* NULL while the cell is not bound. */
static const FpThreadRow *
get_row (const Cell *cell)
{
  const FpThreadRows *rows = cell->list->rows;
  const guint position = gtk_list_item_get_position (cell->item);

  return rows != NULL && position < rows->shown.len ? &rows->rows.data[rows->shown.data[position]]
                                                    : NULL;
}

static void
on_toggled (Cell *cell)
{
  const FpThreadRow *row = get_row (cell);

  if (row != NULL)
    tick (cell->list, row->first, row->count, gtk_check_button_get_active (cell->check), FALSE);
}

static void
on_only (Cell *cell)
{
  const FpThreadRow *row = get_row (cell);

  if (row != NULL)
    tick (cell->list, row->first, row->count, TRUE, TRUE);
}

static void
set_hint (GtkWidget *widget, const char *hint)
{
  fp_cell_set_tooltip (widget, hint);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, hint, -1);
}

/* A thread's row keeps the arrow's room, so that the ticks line up. */
static void
show_fold (const Cell *cell, const FpThreadRow *row)
{
  g_autofree char *hint = g_strdup_printf (row->is_folded ? _ ("Unfold %s") : _ ("Fold %s"),
                                           gtk_label_get_text (cell->name));

  gtk_button_set_icon_name (cell->fold, row->is_folded ? "pan-end-symbolic" : "pan-down-symbolic");
  gtk_widget_set_child_visible (GTK_WIDGET (cell->fold), row->kind != FP_ROW_THREAD);
  gtk_widget_set_margin_start (GTK_WIDGET (cell->fold), row->indent * INDENT);
  set_hint (GTK_WIDGET (cell->fold), hint);
}

static void
on_fold (Cell *cell)
{
  const FpThreadRow *row = get_row (cell);

  if (row == NULL)
    return;

  FpThreadRows *rows = cell->list->rows;
  const guint position = gtk_list_item_get_position (cell->item);
  const guint before = rows->shown.len;

  fp_row_feed_finish (cell->list->model);
  fp_thread_rows_toggle_fold (rows, position);
  show_fold (cell, row);
  if (row->is_folded)
    fp_index_model_splice (cell->list->model, position + 1, before - rows->shown.len, 0);
  else
    fp_index_model_splice (cell->list->model, position + 1, 0, rows->shown.len - before);
}

static void
show_tick (GtkListItem *item, FpViewChange changes)
{
  Cell *cell = get_cell (item);
  const FpThreadRow *row = get_row (cell);
  guint n_ticked = 0;

  if (row == NULL || !(changes & FP_CHANGE_THREADS))
    return;
  for (guint i = row->first; i < row->first + row->count; i++)
    n_ticked += cell->list->ticked[cell->list->rows->threads.data[i]];
  g_signal_handlers_block_by_func (cell->check, on_toggled, cell);
  gtk_check_button_set_active (cell->check, n_ticked == row->count);
  gtk_check_button_set_inconsistent (cell->check, n_ticked > 0 && n_ticked < row->count);
  g_signal_handlers_unblock_by_func (cell->check, on_toggled, cell);
  gtk_accessible_update_state (GTK_ACCESSIBLE (fp_list_get_row (GTK_WIDGET (cell->check))),
                               GTK_ACCESSIBLE_STATE_CHECKED,
                               n_ticked == row->count ? GTK_ACCESSIBLE_TRISTATE_TRUE
                               : n_ticked == 0        ? GTK_ACCESSIBLE_TRISTATE_FALSE
                                                      : GTK_ACCESSIBLE_TRISTATE_MIXED,
                               -1);
}

/* The row has the focus, and its keys stand for its buttons. */
static gboolean
on_key (FpThreadList *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self->list));
  GtkWidget *content = focus != NULL ? gtk_widget_get_first_child (focus) : NULL;
  Cell *cell = content != NULL ? g_object_get_data (G_OBJECT (content), "cell") : NULL;
  const FpThreadRow *row = cell != NULL ? get_row (cell) : NULL;

  if (row == NULL || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_space || key == GDK_KEY_Return)
    gtk_check_button_set_active (cell->check, !gtk_check_button_get_active (cell->check));
  else if (key == GDK_KEY_o)
    on_only (cell);
  else if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return GDK_EVENT_PROPAGATE;
  else if (row->kind != FP_ROW_THREAD && row->is_folded == (key == GDK_KEY_Right))
    on_fold (cell);
  return GDK_EVENT_STOP;
}

static void
setup_cell (FpThreadList *self, GtkListItem *item)
{
  Cell *cell = g_new0 (Cell, 1);
  GtkBox *labels = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkBox *line = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  GtkOverlay *overlay = GTK_OVERLAY (gtk_overlay_new ());

  cell->list = self;
  cell->item = item;
  cell->name = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                             PANGO_ELLIPSIZE_END, NULL);
  cell->id = g_object_new (GTK_TYPE_LABEL, "css-classes",
                           (const char *[]){ "dim-label", "caption", "numeric", NULL }, NULL);
  cell->fold = g_object_new (GTK_TYPE_BUTTON, "css-classes",
                             (const char *[]){ "flat", "fold", NULL }, NULL);
  cell->check = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", labels, "hexpand", TRUE, NULL);
  cell->only_button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Only"), "halign", GTK_ALIGN_END,
                                    "valign", GTK_ALIGN_CENTER, "css-classes",
                                    (const char *[]){ "only", "caption", NULL }, NULL);
  gtk_box_append (labels, GTK_WIDGET (cell->name));
  gtk_box_append (labels, GTK_WIDGET (cell->id));
  gtk_box_append (line, GTK_WIDGET (cell->fold));
  gtk_box_append (line, GTK_WIDGET (cell->check));
  gtk_overlay_set_child (overlay, GTK_WIDGET (line));
  gtk_overlay_add_overlay (overlay, cell->only_button);
  gtk_list_item_set_child (item, GTK_WIDGET (overlay));
  gtk_list_item_set_activatable (item, FALSE);
  gtk_widget_set_can_focus (GTK_WIDGET (overlay), FALSE);
  g_object_set_data (G_OBJECT (overlay), "cell", cell);

  g_object_set_data_full (G_OBJECT (item), "cell", cell, g_free);
  g_signal_connect_swapped (cell->fold, "clicked", G_CALLBACK (on_fold), cell);
  g_signal_connect_swapped (cell->check, "toggled", G_CALLBACK (on_toggled), cell);
  g_signal_connect_swapped (cell->only_button, "clicked", G_CALLBACK (on_only), cell);
  g_signal_connect_object (self->state, "changed", G_CALLBACK (show_tick), item, G_CONNECT_SWAPPED);
}

static char *
describe_row (const FpThreadRow *row, const char *name, const char *id)
{
  if (row->kind == FP_ROW_HOST)
    return g_strdup_printf (_ ("Host %s"), name);
  if (row->kind == FP_ROW_PROCESS)
    return g_strdup_printf (_ ("Process %s (%s)"), name, id);
  return g_strdup_printf (_ ("Thread %s (%s)"), name, id);
}

static void
bind_cell (FpThreadList *self, GtkListItem *item)
{
  const Cell *cell = get_cell (item);
  const FpThreadRow *row = get_row (cell);
  g_autofree char *name = fp_text_sanitize (*row->name != '\0' ? row->name : _ ("unnamed"), -1);
  g_autofree char *id
      = row->id >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, row->id) : g_strdup ("");
  g_autofree char *description = describe_row (row, name, id);
  g_autofree char *only = g_strdup_printf (_ ("Show only %s"), name);

  gtk_label_set_text (cell->name, name);
  gtk_label_set_text (cell->id, id);
  gtk_widget_set_css_classes (GTK_WIDGET (cell->name),
                              (const char *[]){ row->kind == FP_ROW_THREAD ? "body" : "heading",
                                                row->has_stacks ? NULL : "dim-label", NULL });
  show_fold (cell, row);
  set_hint (GTK_WIDGET (cell->check), description);
  set_hint (cell->only_button, only);
  fp_list_name_row (GTK_WIDGET (cell->check), description);
  show_tick (item, FP_CHANGE_THREADS);
}

static void
input_free (gpointer data)
{
  g_autofree Input *input = data;

  fp_recording_unref (input->recording);
  g_free (input->filter);
}

static gpointer
make_rows (gpointer data, GCancellable *cancellable, GError **error)
{
  const Input *input = data;

  return fp_thread_rows_new (input->recording, input->filter);
}

static void
show_rows (gpointer owner, gpointer rows, const GError *error)
{
  FpThreadList *self = owner;

  FP_CLEAR_LATER (&self->rows, fp_thread_rows_free);
  self->rows = rows;
  fp_row_feed_start (self->model, rows != NULL ? self->rows->shown.len : 0);
  gtk_widget_set_visible (self->no_match, rows != NULL && self->rows->rows.len == 0);
}

static void
list_threads (FpThreadList *self)
{
  FpRecording *recording = fp_view_state_get_recording (self->state);

  if (recording != NULL)
    {
      const Input input
          = { fp_recording_ref (recording), g_strdup (gtk_editable_get_text (self->filter)) };
      fp_job_start (self->job, g_memdup2 (&input, sizeof input));
    }
}

static char *
summarize (const FpRecording *recording)
{
  g_autofree char *count = fp_format_count (recording->n_events);
  g_autofree char *events
      = g_strdup_printf (ngettext ("%s event", "%s events", recording->n_events), count);
  g_autofree char *length = NULL;

  if (!recording->timed)
    return g_steal_pointer (&events);
  length = fp_format_duration (recording->range.to - recording->range.from);
  return g_strjoin (" · ", length, events, NULL);
}

static void
read_ticks (FpThreadList *self, const FpRecording *recording)
{
  const GArray *threads = fp_view_state_get_threads (self->state);
  g_autofree char *chosen = fp_format_count (threads->len);
  g_autofree char *all = fp_format_count (recording->threads.len);

  g_free (self->ticked);
  self->ticked = g_new0 (guint8, recording->threads.len);
  for (guint i = 0; i < threads->len; i++)
    self->ticked[g_array_index (threads, FpThreadId, i)] = TRUE;
  /* Translators: how many of the threads are ticked. */
  fp_label_take_text (self->count, g_strdup_printf (_ ("%s of %s"), chosen, all));
}

/* Connected before the cells' handlers, so that they see the new ticks. */
static void
on_state_changed (FpThreadList *self, FpViewChange changes)
{
  const FpRecording *recording = fp_view_state_get_recording (self->state);

  if (changes & FP_CHANGE_RECORDING)
    {
      fp_job_cancel (self->job);
      show_rows (self, NULL, NULL);
      gtk_editable_set_text (self->filter, "");
      list_threads (self);
    }
  if (recording != NULL && (changes & FP_CHANGE_THREADS))
    {
      fp_label_take_text (self->subtitle, summarize (recording));
      read_ticks (self, recording);
    }
}

void
fp_thread_list_attach (FpThreadList *self, FpViewState *state)
{
  static const FpJobFuncs funcs
      = { make_rows, show_rows, input_free, (GDestroyNotify)fp_thread_rows_free };

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
}

void
fp_thread_list_set_title (FpThreadList *self, const char *title)
{
  gtk_label_set_label (self->title, title != NULL ? title : "");
}

static void
fp_thread_list_dispose (GObject *object)
{
  FpThreadList *self = FP_THREAD_LIST (object);

  if (self->rows != NULL)
    fp_row_feed_start (self->model, 0);
  fp_job_clear (&self->job);
  FP_CLEAR_LATER (&self->rows, fp_thread_rows_free);
  g_clear_pointer (&self->ticked, g_free);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_thread_list_parent_class)->dispose (object);
}

static void
fp_thread_list_class_init (FpThreadListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_thread_list_dispose;
  g_type_ensure (FP_TYPE_IF_ROOM);
  g_type_ensure (FP_TYPE_INDEX_MODEL);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-thread-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpThreadList, title);
  gtk_widget_class_bind_template_child (widget_class, FpThreadList, subtitle);
  gtk_widget_class_bind_template_child (widget_class, FpThreadList, filter);
  gtk_widget_class_bind_template_child (widget_class, FpThreadList, list);
  gtk_widget_class_bind_template_child (widget_class, FpThreadList, model);
  gtk_widget_class_bind_template_child (widget_class, FpThreadList, no_match);
  gtk_widget_class_bind_template_child (widget_class, FpThreadList, count);
  gtk_widget_class_bind_template_callback (widget_class, list_threads);
  gtk_widget_class_bind_template_callback (widget_class, setup_cell);
  gtk_widget_class_bind_template_callback (widget_class, bind_cell);
  gtk_widget_class_bind_template_callback (widget_class, select_all);
  gtk_widget_class_bind_template_callback (widget_class, select_none);
}

static void
fp_thread_list_init (FpThreadList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fp_row_feed_attach (self->model, GTK_WIDGET (self->list));
  fp_list_make_one_tab_stop (GTK_WIDGET (self->list));

  GtkEventController *keys = gtk_event_controller_key_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self->list), keys);
}
