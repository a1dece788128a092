#include "config.h"

#include "app/parts/fp-chooser.h"

#include "app/parts/fp-ui.h"

#include <glib/gi18n.h>

typedef struct
{
  GWeakRef widget;
  FpChooserKind kind;
  FpChosenFunc chosen;
} Question;

void
fp_chooser_deliver (GtkWidget *widget, GFile *const *files, guint n_files, FpChosenFunc chosen)
{
  g_autofree const char **paths = g_new0 (const char *, n_files + 1);

  for (guint i = 0; i < n_files; i++)
    {
      paths[i] = g_file_peek_path (files[i]);
      if (paths[i] == NULL)
        {
          g_autofree char *uri = g_file_get_uri (files[i]);
          g_autofree char *message = g_strdup_printf (
              _ ("“%s” is not on this computer. Copy it to a local folder first."), uri);
          fp_show_error (widget, message);
          return;
        }
    }
  if (n_files > 0)
    chosen (widget, paths);
}

/* Frees the question. `model` is NULL if the user cancelled. */
static void
answer (Question *question, GListModel *model)
{
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&question->widget);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; model != NULL && i < g_list_model_get_n_items (model); i++)
    g_ptr_array_add (files, g_list_model_get_item (model, i));
  /* A window that was closed meanwhile may not be freed yet. */
  if (widget != NULL && gtk_widget_get_root (widget) != NULL
      && gtk_widget_get_realized (GTK_WIDGET (gtk_widget_get_root (widget))))
    fp_chooser_deliver (widget, (GFile *const *)files->pdata, files->len, question->chosen);
  g_weak_ref_clear (&question->widget);
  g_free (question);
}

/* The same for one file, or NULL. */
static void
answer_with_file (Question *question, GFile *file)
{
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);

  if (file != NULL)
    g_list_store_append (files, file);
  answer (question, G_LIST_MODEL (files));
}

#if GTK_CHECK_VERSION(4, 10, 0)

static void
on_answered (GObject *source, GAsyncResult *result, gpointer data)
{
  Question *question = data;
  GtkFileDialog *dialog = GTK_FILE_DIALOG (source);
  g_autoptr (GListModel) files
      = question->kind == FP_CHOOSE_FOLDERS
            ? gtk_file_dialog_select_multiple_folders_finish (dialog, result, NULL)
            : gtk_file_dialog_open_multiple_finish (dialog, result, NULL);

  answer (question, files);
}

static void
ask (GtkWindow *parent, const char *title, Question *question)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, title);
  if (question->kind == FP_CHOOSE_FOLDERS)
    gtk_file_dialog_select_multiple_folders (dialog, parent, NULL, on_answered, question);
  else
    gtk_file_dialog_open_multiple (dialog, parent, NULL, on_answered, question);
}

static void
on_named (GObject *source, GAsyncResult *result, gpointer question)
{
  g_autoptr (GFile) file = gtk_file_dialog_save_finish (GTK_FILE_DIALOG (source), result, NULL);

  answer_with_file (question, file);
}

static void
ask_name (GtkWindow *parent, const char *title, const char *name, Question *question)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, title);
  gtk_file_dialog_set_initial_name (dialog, name);
  gtk_file_dialog_save (dialog, parent, NULL, on_named, question);
}

#else

static void
on_answered (GtkFileChooserNative *dialog, int response, Question *question)
{
  g_autoptr (GListModel) files = response == GTK_RESPONSE_ACCEPT
                                     ? gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog))
                                     : NULL;

  answer (question, files);
  g_object_unref (dialog);
}

static void
ask (GtkWindow *parent, const char *title, Question *question)
{
  const GtkFileChooserAction action = question->kind == FP_CHOOSE_FOLDERS
                                          ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                          : GTK_FILE_CHOOSER_ACTION_OPEN;
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (title, parent, action, NULL, NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (dialog), TRUE);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  g_signal_connect (dialog, "response", G_CALLBACK (on_answered), question);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

static void
on_named (GtkFileChooserNative *dialog, int response, Question *question)
{
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT
                               ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog))
                               : NULL;

  answer_with_file (question, file);
  g_object_unref (dialog);
}

static void
ask_name (GtkWindow *parent, const char *title, const char *name, Question *question)
{
  GtkFileChooserNative *dialog
      = gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  g_signal_connect (dialog, "response", G_CALLBACK (on_named), question);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

#endif

void
fp_choose (GtkWidget *widget, FpChooserKind kind, const char *title, FpChosenFunc chosen)
{
  Question *question = g_new0 (Question, 1);

  g_weak_ref_init (&question->widget, widget);
  question->kind = kind;
  question->chosen = chosen;
  ask (GTK_WINDOW (gtk_widget_get_root (widget)), title, question);
}

void
fp_choose_new_file (GtkWidget *widget,
                    const char *title,
                    const char *suggested_name,
                    FpChosenFunc chosen)
{
  Question *question = g_new0 (Question, 1);

  g_weak_ref_init (&question->widget, widget);
  question->chosen = chosen;
  ask_name (GTK_WINDOW (gtk_widget_get_root (widget)), title, suggested_name, question);
}
