#include "config.h"

#include "app/event-types/fp-event-list.h"

#include "app/event-types/fp-event-row.h"
#include "app/parts/fp-ui.h"

#include <glib/gi18n.h>
#include <math.h>

struct _FpEventList
{
  GtkBox parent_instance;
  FpViewState *state;
  FpJob *job;
  FpEventTypes *types; /* the rows borrow from these two */
  FpTypeCosts *costs;
  gboolean is_updating;

  GtkLabel *subject;
  GtkListBox *rows;
  GtkAdjustment *adjustment;
};

G_DEFINE_FINAL_TYPE (FpEventList, fp_event_list, GTK_TYPE_BOX)

static guint chosen_signal;
static guint costs_changed_signal;

static void
show_subject (FpEventList *self)
{
  const FpTypeCosts *costs = self->costs;

  if (costs != NULL && costs->self != NULL)
    fp_label_take_text (
        self->subject,
        g_strdup_printf (_ ("Values of %s"),
                         fp_functions_get (costs->recording->functions, costs->function)->name));
  else
    gtk_label_set_text (self->subject, _ ("Values of all functions"));
}

/* Rows are reused, so that typing disturbs neither the scrolling nor the focus. */
static void
show_rows (FpEventList *self, FpEventTypes *types)
{
  G_GNUC_UNUSED g_autoptr (FpEventTypes) previous = self->types;
  int n_rows = 0;

  self->types = types != NULL ? fp_event_types_ref (types) : NULL;
  self->is_updating = TRUE;
  for (guint i = 0; types != NULL && i < fp_event_types_get_count (types); i++)
    if (fp_event_types_get (types, i)->is_offered)
      {
        if (gtk_list_box_get_row_at_index (self->rows, n_rows) == NULL)
          gtk_list_box_append (self->rows, g_object_new (FP_TYPE_EVENT_ROW, NULL));
        fp_event_row_show (FP_EVENT_ROW (gtk_list_box_get_row_at_index (self->rows, n_rows++)),
                           fp_event_types_get (types, i), self->costs);
      }
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->rows, n_rows)) != NULL;)
    gtk_list_box_remove (self->rows, GTK_WIDGET (row));
  self->is_updating = FALSE;
  show_subject (self);
}

static void
on_costs (gpointer owner, gpointer result, const GError *error)
{
  FpEventList *self = owner;

  FP_CLEAR_LATER (&self->costs, fp_type_costs_free);
  self->costs = result;
  show_rows (self, self->types);
  g_signal_emit (self, costs_changed_signal, 0);
}

static void
on_state_changed (FpEventList *self, FpViewChange changes)
{
  const gboolean is_active = gtk_widget_get_mapped (GTK_WIDGET (self))
                             && fp_view_state_get_recording (self->state) != NULL;

  if (changes & FP_CHANGE_RECORDING)
    {
      fp_job_cancel (self->job);
      FP_CLEAR_LATER (&self->costs, fp_type_costs_free);
      show_rows (self, NULL);
    }
  if (is_active && changes & FP_CHANGE_METRIC_LIST)
    show_rows (self, fp_view_state_get_event_types (self->state));
  if (is_active && changes & (FP_CHANGE_RANGE | FP_CHANGE_THREADS | FP_CHANGE_FUNCTION))
    fp_job_start (self->job, fp_type_costs_new (self->state));
}

static void
on_row_chosen (FpEventList *self, FpEventRow *row)
{
  /* A handler may replace the types. */
  G_GNUC_UNUSED g_autoptr (FpEventTypes) types
      = self->types != NULL ? fp_event_types_ref (self->types) : NULL;

  if (row != NULL && !self->is_updating && gtk_widget_get_mapped (GTK_WIDGET (self)))
    g_signal_emit (self, chosen_signal, 0, fp_event_row_get_event_type (row));
}

static void
reveal_selection (FpEventList *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->rows);
  graphene_rect_t bounds;

  if (row != NULL && gtk_widget_get_height (GTK_WIDGET (row)) > 0
      && gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->rows), &bounds))
    gtk_adjustment_clamp_page (self->adjustment, bounds.origin.y,
                               bounds.origin.y + bounds.size.height + 6);
}

/* A new row has its place only after the next frame's layout. */
static gboolean
reveal_after_layout (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  gboolean *has_waited = data;

  if (*has_waited)
    reveal_selection (FP_EVENT_LIST (widget));
  *has_waited = !*has_waited;
  return *has_waited;
}

static void
reveal_soon (FpEventList *self)
{
  gtk_widget_add_tick_callback (GTK_WIDGET (self), reveal_after_layout, g_new0 (gboolean, 1),
                                g_free);
}

/* The form below grows with its messages, over the row that is being edited. */
static void
on_resized (FpEventList *self)
{
  const double height = gtk_adjustment_get_page_size (self->adjustment);
  const double bottom = gtk_adjustment_get_value (self->adjustment) + height;
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->rows);
  graphene_rect_t bounds;

  if (row != NULL && gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->rows), &bounds)
      && fabs (bounds.origin.y - bottom) < bounds.size.height)
    reveal_soon (self);
}

void
fp_event_list_select (FpEventList *self, const FpEventType *type)
{
  GtkListBoxRow *row;

  self->is_updating = TRUE;
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->rows, i)) != NULL; i++)
    if (fp_event_row_get_event_type (FP_EVENT_ROW (row)) == type)
      gtk_list_box_select_row (self->rows, row);
  self->is_updating = FALSE;
  reveal_soon (self);
}

const gint64 *
fp_event_list_get_whole (FpEventList *self)
{
  return self->costs != NULL ? self->costs->whole : NULL;
}

void
fp_event_list_attach (FpEventList *self, FpViewState *state)
{
  static const FpJobFuncs funcs
      = { fp_type_costs_complete, on_costs, fp_type_costs_free, fp_type_costs_free };

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
}

static void
fp_event_list_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fp_event_list_parent_class)->map (widget);
  on_state_changed (FP_EVENT_LIST (widget), FP_CHANGE_METRIC_LIST | FP_CHANGE_FUNCTION);
}

static void
fp_event_list_dispose (GObject *object)
{
  FpEventList *self = FP_EVENT_LIST (object);

  fp_job_clear (&self->job);
  FP_CLEAR_LATER (&self->costs, fp_type_costs_free);
  g_clear_pointer (&self->types, fp_event_types_unref);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_event_list_parent_class)->dispose (object);
}

static void
fp_event_list_class_init (FpEventListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_event_list_dispose;
  GTK_WIDGET_CLASS (klass)->map = fp_event_list_map;
  chosen_signal = g_signal_new ("chosen", FP_TYPE_EVENT_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  costs_changed_signal = g_signal_new ("costs-changed", FP_TYPE_EVENT_LIST, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
fp_event_list_init (FpEventList *self)
{
  self->subject = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                "max-width-chars", 1, "css-classes",
                                (const char *[]){ "subject", "dim-label", NULL }, NULL);
  self->rows = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);

  GtkScrolledWindow *scroller
      = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->rows, "hscrollbar-policy",
                      GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
  self->adjustment = gtk_scrolled_window_get_vadjustment (scroller);
  gtk_widget_add_css_class (GTK_WIDGET (self->rows), "navigation-sidebar");
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->subject));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (scroller));
  g_signal_connect_object (self->adjustment, "notify::page-size", G_CALLBACK (on_resized), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->rows, "row-selected", G_CALLBACK (on_row_chosen), self);
  g_signal_connect_swapped (self->rows, "row-activated", G_CALLBACK (on_row_chosen), self);
}
