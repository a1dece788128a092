#include "config.h"

#include "app/pages/timeline/fp-events-pane.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "paint/fp-names.h"
#include "paint/fp-time-graph-axis.h"
#include "readers/fp-events.h"
#include "widgets/fp-lists.h"
#include "widgets/fp-row-feed.h"

#include <glib/gi18n.h>

#define NAME_CHARS 44
#define FIELDS_WIDTH 200
#define FIRST_LIMIT 2000
#define MAX_LIMIT 200000

typedef enum
{
  COLUMN_TIME,
  COLUMN_CPU,
  COLUMN_THREAD,
  COLUMN_EVENT,
  COLUMN_FIELDS,
  N_COLUMNS
} Column;

/* A request, and then its answer. */
typedef struct
{
  FpRecording *recording;
  FpThreadId thread;
  FpRange range;
  char *text;
  guint limit;
  GPtrArray *events;
  gboolean has_more;
} Listing;

struct _FpEventsPane
{
  GtkBox parent_instance;
  FpViewState *state;
  FpJob *job;
  gboolean has_subject;
  FpThreadId thread;
  FpRange range;
  Listing *listing;
  FpIndexModel *rows;

  GtkEditable *filter;
  GtkLabel *summary;
  GtkWidget *more;
  GtkStack *stack;
  GtkColumnView *table;
  GtkLabel *message;
};

G_DEFINE_FINAL_TYPE (FpEventsPane, fp_events_pane, GTK_TYPE_BOX)

static void
listing_free (gpointer data)
{
  Listing *listing = data;

  g_clear_pointer (&listing->recording, fp_recording_unref);
  g_clear_pointer (&listing->events, g_ptr_array_unref);
  g_free (listing->text);
  g_free (listing);
}

static gpointer
read_events (gpointer input, GCancellable *cancellable, GError **error)
{
  Listing *request = input;
  const FpEventQuery query
      = { request->thread != FP_NONE ? &request->thread : NULL, request->thread != FP_NONE,
          request->range, *request->text != '\0' ? request->text : NULL };

  request->events = fp_events_list (request->recording, &query, request->limit, &request->has_more,
                                    NULL, cancellable, error);
  if (request->events == NULL)
    return NULL;

  Listing *listing = g_memdup2 (request, sizeof *request);
  *request = (Listing){ NULL };
  return listing;
}

static void
show_message (FpEventsPane *self, const char *message)
{
  fp_row_feed_start (self->rows, 0);
  FP_CLEAR_LATER (&self->listing, listing_free);
  gtk_label_set_text (self->summary, "");
  gtk_widget_set_visible (self->more, FALSE);
  gtk_label_set_text (self->message, message);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->message));
}

static char *
summarize (const Listing *listing)
{
  const guint n = listing->events->len;
  g_autofree char *count = fp_format_count (n);

  if (listing->thread == FP_NONE)
    return g_strdup_printf (
        listing->has_more ? ngettext ("The first %s event of all threads",
                                      "The first %s events of all threads", n)
                          : ngettext ("%s event of all threads", "%s events of all threads", n),
        count);

  g_autofree char *label
      = fp_text_shorten (listing->recording->threads.data[listing->thread].label, FP_MAX_NAME);
  /* Translators: a number, and a thread's name */
  return g_strdup_printf (
      listing->has_more ? ngettext ("The first %s event of %s", "The first %s events of %s", n)
                        : ngettext ("%s event of %s", "%s events of %s", n),
      count, label);
}

static void
on_events_read (gpointer owner, gpointer result, const GError *error)
{
  FpEventsPane *self = owner;
  Listing *listing = result;

  show_message (self, error != NULL            ? error->message
                      : *listing->text != '\0' ? _ ("No events match the filter")
                                               : _ ("No events here"));
  self->listing = listing;
  if (error != NULL || listing->events->len == 0)
    return;
  fp_row_feed_start (self->rows, listing->events->len);
  fp_label_take_text (self->summary, summarize (listing));
  gtk_widget_set_visible (self->more, listing->has_more && listing->limit < MAX_LIMIT);
  gtk_stack_set_visible_child_name (self->stack, "table");
}

static void
start_reading (FpEventsPane *self, guint limit)
{
  FpRecording *recording = fp_view_state_get_recording (self->state);

  if (!self->has_subject)
    return;
  if (!fp_events_are_available (recording))
    {
      show_message (self, _ ("This kind of recording has no raw events"));
      return;
    }

  const Listing request = { fp_recording_ref (recording), self->thread, self->range,
                            g_strdup (gtk_editable_get_text (self->filter)), limit };
  fp_job_start (self->job, g_memdup2 (&request, sizeof request));
  if (self->listing == NULL)
    show_message (self, _ ("Reading the trace…"));
  else
    gtk_label_set_text (self->summary, _ ("Reading the trace…"));
  gtk_widget_set_visible (self->more, FALSE);
}

static void
on_filter_changed (FpEventsPane *self)
{
  start_reading (self, FIRST_LIMIT);
}

static void
on_more_clicked (FpEventsPane *self)
{
  start_reading (self, self->listing->limit * 10);
}

static void
on_selected (FpEventsPane *self, GParamSpec *pspec, GtkSingleSelection *selection)
{
  const guint position = gtk_single_selection_get_selected (selection);

  if (self->listing != NULL && position < self->listing->events->len)
    g_signal_emit_by_name (self, "event-selected",
                           ((const FpRawEvent *)self->listing->events->pdata[position])->time);
}

static char *
format_cell (const FpRecording *recording, const FpRawEvent *event, Column column)
{
  switch (column)
    {
    case COLUMN_TIME:
      return fp_ruler_format (event->time - recording->range.from,
                              recording->range.to - recording->range.from, 1);
    case COLUMN_CPU:
      return event->cpu != FP_NONE ? g_strdup_printf ("%u", event->cpu) : g_strdup ("");
    case COLUMN_THREAD:
      return g_strdup (event->thread != FP_NONE ? recording->threads.data[event->thread].label
                                                : "");
    case COLUMN_EVENT:
      return g_strdup (event->name);
    default:
      return fp_raw_event_format_fields (event);
    }
}

static Column
get_column (GtkListItemFactory *factory)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (factory), "column"));
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *item)
{
  const Column column = get_column (factory);
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "xalign", column <= COLUMN_CPU ? 1.0 : 0.0, "ellipsize",
                      column == COLUMN_FIELDS ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);

  gtk_widget_add_css_class (label, "numeric");
  gtk_list_item_set_child (item, label);
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *item, FpEventsPane *self)
{
  g_autofree char *whole = format_cell (
      self->listing->recording, self->listing->events->pdata[gtk_list_item_get_position (item)],
      get_column (factory));
  g_autofree char *text = fp_text_shorten (whole, FP_MAX_SENTENCE);

  fp_label_take_text (
      GTK_LABEL (gtk_list_item_get_child (item)),
      fp_text_shorten (text, get_column (factory) == COLUMN_FIELDS ? FP_MAX_SENTENCE : NAME_CHARS));
  if (get_column (factory) == COLUMN_EVENT)
    fp_list_name_row (gtk_list_item_get_child (item), text);
  if (get_column (factory) >= COLUMN_THREAD)
    fp_cell_set_tooltip (gtk_list_item_get_child (item), text);
}

static void
add_columns (FpEventsPane *self)
{
  const char *const titles[N_COLUMNS]
      = { _ ("Time"), _ ("CPU"), _ ("Thread"), _ ("Event"), _ ("Fields") };

  for (Column i = 0; i < N_COLUMNS; i++)
    {
      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

      g_object_set_data (G_OBJECT (factory), "column", GUINT_TO_POINTER (i));
      g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), NULL);
      g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cell), self, 0);

      g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (titles[i], factory);
      g_object_set (column, "fixed-width", i == COLUMN_FIELDS ? FIELDS_WIDTH : -1, "resizable",
                    TRUE, "expand", i == COLUMN_FIELDS, NULL);
      gtk_column_view_append_column (self->table, column);
    }
  fp_list_make_one_tab_stop (GTK_WIDGET (self->table));
}

void
fp_events_pane_attach (FpEventsPane *self, FpViewState *state)
{
  static const FpJobFuncs funcs = { read_events, on_events_read, listing_free, listing_free };

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
}

void
fp_events_pane_show (FpEventsPane *self, FpThreadId thread, FpRange range)
{
  if (self->has_subject && self->thread == thread && self->range.from == range.from
      && self->range.to == range.to)
    return;
  self->has_subject = TRUE;
  self->thread = thread;
  self->range = range;
  start_reading (self, FIRST_LIMIT);
}

void
fp_events_pane_clear (FpEventsPane *self)
{
  self->has_subject = FALSE;
  fp_job_cancel (self->job);
  show_message (self, "");
}

static void
fp_events_pane_dispose (GObject *object)
{
  FpEventsPane *self = FP_EVENTS_PANE (object);

  if (self->job != NULL)
    fp_events_pane_clear (self);
  fp_job_clear (&self->job);
  g_clear_object (&self->rows);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_events_pane_parent_class)->dispose (object);
}

static void
fp_events_pane_class_init (FpEventsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_events_pane_dispose;
  g_signal_new ("event-selected", FP_TYPE_EVENTS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_INT64);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-events-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpEventsPane, filter);
  gtk_widget_class_bind_template_child (widget_class, FpEventsPane, summary);
  gtk_widget_class_bind_template_child (widget_class, FpEventsPane, more);
  gtk_widget_class_bind_template_child (widget_class, FpEventsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, FpEventsPane, table);
  gtk_widget_class_bind_template_child (widget_class, FpEventsPane, message);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_more_clicked);
}

static void
fp_events_pane_init (FpEventsPane *self)
{
  self->rows = g_object_new (FP_TYPE_INDEX_MODEL, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  add_columns (self);
  fp_row_feed_attach (self->rows, GTK_WIDGET (self->table));

  g_autoptr (GtkSelectionModel) selection
      = g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "model", self->rows, NULL);
  g_signal_connect_object (selection, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  gtk_column_view_set_model (self->table, selection);
}
