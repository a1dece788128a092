#include "config.h"

#include "app/pages/critical-path/fp-thread-picker.h"

#include "app/parts/fp-thread-rows.h"
#include "app/parts/fp-ui.h"
#include "critpath/fp-path-words.h"
#include "widgets/flame/fp-flame-tooltip.h"
#include "widgets/fp-index-model.h"
#include "widgets/fp-lists.h"

#include <glib/gi18n.h>

struct _FpThreadPicker
{
  AdwBin parent_instance;
  FpViewState *state;
  FpJob *job;
  GArray *listed;             /* of FpThreadId */
  gboolean picks_when_listed; /* Enter came before the list */

  GtkLabel *chosen;
  GtkPopover *popover;
  GtkEditable *search;
  GtkWidget *scroller;
  GtkWidget *no_match;
  GtkSingleSelection *selection;
  FpIndexModel *model;
};

G_DEFINE_FINAL_TYPE (FpThreadPicker, fp_thread_picker, ADW_TYPE_BIN)

typedef struct
{
  FpRecording *recording;
  char *filter;
} Request;

static void
free_request (gpointer data)
{
  g_autofree Request *request = data;

  fp_recording_unref (request->recording);
  g_free (request->filter);
}

/* In the sidebar's order. */
static gpointer
find_threads (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  FpThreadRows *rows = fp_thread_rows_new (request->recording, request->filter);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (FpThreadId));

  for (gsize i = 0; i < rows->threads.len; i++)
    if (request->recording->threads.data[rows->threads.data[i]].data->states.times.len > 0)
      g_array_append_val (found, rows->threads.data[i]);
  fp_thread_rows_free (rows);
  return found;
}

static void
list_threads (FpThreadPicker *self)
{
  FpRecording *recording = fp_view_state_get_recording (self->state);

  self->picks_when_listed = FALSE;
  if (recording == NULL)
    return;

  const Request request
      = { fp_recording_ref (recording), g_strdup (gtk_editable_get_text (self->search)) };
  fp_job_start (self->job, g_memdup2 (&request, sizeof request));
}

static void
on_show (FpThreadPicker *self)
{
  gtk_editable_set_text (self->search, "");
  list_threads (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
on_row_activated (FpThreadPicker *self, guint position)
{
  if (position >= self->listed->len)
    return;
  gtk_popover_popdown (self->popover);
  fp_view_state_set_path_thread (self->state, g_array_index (self->listed, FpThreadId, position));
}

static void
on_search_activated (FpThreadPicker *self)
{
  self->picks_when_listed = fp_job_is_running (self->job);
  if (!self->picks_when_listed)
    on_row_activated (self, gtk_single_selection_get_selected (self->selection));
}

static void
on_found (gpointer owner, gpointer threads, const GError *error)
{
  FpThreadPicker *self = owner;

  if (threads == NULL)
    return;
  g_array_unref (self->listed);
  self->listed = threads;
  fp_index_model_reset (self->model, self->listed->len);
  gtk_widget_set_visible (self->scroller, self->listed->len > 0);
  gtk_widget_set_visible (self->no_match, self->listed->len == 0);
  if (self->picks_when_listed)
    on_search_activated (self);
}

static void
on_search_stopped (FpThreadPicker *self)
{
  gtk_popover_popdown (self->popover);
}

static void
on_setup (FpThreadPicker *self, GtkListItem *item)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append (box,
                  g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                (const char *[]){ "dim-label", "caption", NULL }, NULL));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
on_bind (FpThreadPicker *self, GtkListItem *item)
{
  const FpRecording *recording = fp_view_state_get_recording (self->state);
  const FpThreadId id = g_array_index (self->listed, FpThreadId, gtk_list_item_get_position (item));
  const FpThreadInfo *thread = &recording->threads.data[id];
  g_autofree char *origin = fp_thread_describe_origin (recording, id);
  const char *process = recording->processes.data[thread->process].name;
  GtkWidget *box = gtk_list_item_get_child (item);

  fp_flame_label_set_name (GTK_LABEL (gtk_widget_get_first_child (box)), thread->label);
  fp_flame_label_set_name (GTK_LABEL (gtk_widget_get_last_child (box)),
                           !g_str_equal (process, thread->name) ? process
                           : origin != NULL                     ? origin
                                                                : "");
  gtk_widget_set_tooltip_text (box, origin);
  fp_list_name_row (box, thread->label);
}

static void
on_state_changed (FpThreadPicker *self, FpViewChange changes)
{
  const FpRecording *recording = fp_view_state_get_recording (self->state);
  const FpThreadId thread = fp_view_state_get_path_thread (self->state);

  if (changes & FP_CHANGE_RECORDING)
    {
      gtk_popover_popdown (self->popover);
      fp_job_cancel (self->job);
      g_array_set_size (self->listed, 0);
      fp_index_model_reset (self->model, 0);
    }
  if (changes & FP_CHANGE_PATH_THREAD)
    fp_flame_label_set_name (self->chosen, thread != FP_NONE ? recording->threads.data[thread].label
                                                             : _ ("Choose a Thread"));
}

void
fp_thread_picker_attach (FpThreadPicker *self, FpViewState *state)
{
  static const FpJobFuncs funcs
      = { find_threads, on_found, free_request, (GDestroyNotify)g_array_unref };

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
}

static void
fp_thread_picker_dispose (GObject *object)
{
  fp_job_clear (&FP_THREAD_PICKER (object)->job);
  G_OBJECT_CLASS (fp_thread_picker_parent_class)->dispose (object);
}

static void
fp_thread_picker_finalize (GObject *object)
{
  FpThreadPicker *self = FP_THREAD_PICKER (object);

  g_clear_object (&self->state);
  g_array_unref (self->listed);
  G_OBJECT_CLASS (fp_thread_picker_parent_class)->finalize (object);
}

static void
fp_thread_picker_class_init (FpThreadPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_thread_picker_dispose;
  G_OBJECT_CLASS (klass)->finalize = fp_thread_picker_finalize;
  g_type_ensure (FP_TYPE_INDEX_MODEL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               FP_RESOURCE ("ui/fp-thread-picker.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpThreadPicker, chosen);
  gtk_widget_class_bind_template_child (widget_class, FpThreadPicker, popover);
  gtk_widget_class_bind_template_child (widget_class, FpThreadPicker, search);
  gtk_widget_class_bind_template_child (widget_class, FpThreadPicker, scroller);
  gtk_widget_class_bind_template_child (widget_class, FpThreadPicker, no_match);
  gtk_widget_class_bind_template_child (widget_class, FpThreadPicker, selection);
  gtk_widget_class_bind_template_child (widget_class, FpThreadPicker, model);
  gtk_widget_class_bind_template_callback (widget_class, list_threads);
  gtk_widget_class_bind_template_callback (widget_class, on_show);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
}

static void
fp_thread_picker_init (FpThreadPicker *self)
{
  self->listed = g_array_new (FALSE, FALSE, sizeof (FpThreadId));
  gtk_widget_init_template (GTK_WIDGET (self));
  fp_list_make_one_tab_stop (self->scroller);
}
