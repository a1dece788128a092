#include "config.h"

#include "app/pages/clocks/fp-host-table.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"

#include <glib/gi18n.h>

#define NO_VALUE "—"

enum
{
  COLUMN_NAME,
  COLUMN_OFFSET,
  COLUMN_DRIFT,
  COLUMN_ACCURACY,
  N_COLUMNS
};

/* It takes two lines of the grid: its cells, and its status. */
typedef struct
{
  FpHostTable *table;
  GtkLabel *cells[N_COLUMNS];
  GtkLabel *status;
  GtkMenuButton *button;
  GtkEditable *entry; /* once the form has been opened */
  gint64 offset;
  gboolean is_manual;
} Row;

struct _FpHostTable
{
  GtkGrid parent_instance;
  GPtrArray *rows;
};

G_DEFINE_FINAL_TYPE (FpHostTable, fp_host_table, GTK_TYPE_GRID)

static guint offset_chosen_signal;

static void
choose (const Row *row, const gint64 *offset)
{
  gtk_menu_button_popdown (row->button);
  g_signal_emit (row->table, offset_chosen_signal, 0, gtk_label_get_text (row->cells[COLUMN_NAME]),
                 offset);
}

static gboolean
read_offset (GtkEditable *entry, gint64 *offset)
{
  return fp_read_duration (entry, offset) && *offset >= -FP_MAX_CLOCK_OFFSET
         && *offset <= FP_MAX_CLOCK_OFFSET;
}

static void
on_typed (GtkEditable *entry, GtkWidget *button)
{
  gint64 offset;
  const gboolean is_valid = read_offset (entry, &offset);

  gtk_widget_set_sensitive (button, is_valid);
  gtk_widget_set_css_classes (GTK_WIDGET (entry),
                              (const char *[]){ "numeric", is_valid ? NULL : "error", NULL });
}

static void
on_set (const Row *row)
{
  gint64 offset;

  if (read_offset (row->entry, &offset))
    choose (row, &offset);
}

static void
on_unset (const Row *row)
{
  choose (row, NULL);
}

static void
make_form (GtkMenuButton *button, gpointer data)
{
  Row *row = data;
  g_autoptr (GtkBuilder) builder
      = gtk_builder_new_from_resource (FP_RESOURCE ("ui/fp-offset-form.ui"));
  GObject *set = gtk_builder_get_object (builder, "set");
  GObject *unset = gtk_builder_get_object (builder, "unset");

  row->entry = GTK_EDITABLE (gtk_builder_get_object (builder, "offset"));
  fp_label_take_text (
      GTK_LABEL (gtk_builder_get_object (builder, "title")),
      g_strdup_printf (_ ("Add to the Times of %s"), gtk_label_get_text (row->cells[COLUMN_NAME])));
  fp_write_duration (row->entry, row->offset);
  gtk_widget_set_visible (GTK_WIDGET (unset), row->is_manual);
  g_signal_connect (row->entry, "changed", G_CALLBACK (on_typed), set);
  g_signal_connect_swapped (row->entry, "activate", G_CALLBACK (on_set), row);
  g_signal_connect_swapped (set, "clicked", G_CALLBACK (on_set), row);
  g_signal_connect_swapped (unset, "clicked", G_CALLBACK (on_unset), row);
  gtk_menu_button_set_popover (button, GTK_WIDGET (gtk_builder_get_object (builder, "form")));
}

static GtkLabel *
add_cell (FpHostTable *self, int column, int line, const char *css_class)
{
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "xalign", column == COLUMN_NAME ? 0.0 : 1.0,
                                  "hexpand", column == COLUMN_NAME, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (label), css_class);
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (label), column, line, 1, 1);
  return label;
}

static void
add_row (FpHostTable *self)
{
  const int line = 1 + 2 * (int)self->rows->len;
  Row *row = g_new0 (Row, 1);

  row->table = self;
  for (int column = 0; column < N_COLUMNS; column++)
    {
      row->cells[column]
          = add_cell (self, column, line, column == COLUMN_NAME ? "heading" : "numeric");
      gtk_widget_set_margin_top (GTK_WIDGET (row->cells[column]), 6);
    }
  g_object_set (row->cells[COLUMN_NAME], "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 18,
                NULL);
  row->status = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                              PANGO_WRAP_WORD_CHAR, "max-width-chars", 40, NULL);
  row->button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "document-edit-symbolic",
                              "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_menu_button_set_create_popup_func (row->button, make_form, row, NULL);
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (row->status), 0, line + 1, N_COLUMNS, 1);
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (row->button), N_COLUMNS, line, 1, 2);
  g_ptr_array_add (self->rows, row);
}

static char *
describe_status (const FpSync *sync, const FpSyncHost *host)
{
  if (host->reason != NULL)
    return g_strdup (host->reason);
  if (host->parent != FP_NONE && host->status != FP_CLOCK_UNCORRECTED)
    return g_strdup_printf (_ ("Fitted to %s"), sync->hosts.data[host->parent].name);
  return g_strdup (fp_clock_status_get_label (host->status));
}

static char *
format_accuracy (const FpSyncHost *host)
{
  if (!isfinite (host->accuracy) || host->status == FP_CLOCK_REFERENCE)
    return g_strdup (NO_VALUE);

  g_autofree char *duration = fp_format_duration (host->accuracy);
  return g_strdup_printf (host->is_bounded ? _ ("± %s") : _ ("about %s"), duration);
}

static void
show_row (Row *row, const FpSync *sync, const FpSyncHost *host)
{
  const FpClock *clock = &host->clock;
  g_autofree char *hint = g_strdup_printf (_ ("Set the Offset of %s"), host->name);

  row->offset = clock->offset;
  gtk_label_set_text (row->cells[COLUMN_NAME], host->name);
  fp_label_take_text (row->cells[COLUMN_OFFSET], clock->offset != 0 ? g_strdup_printf (
                                                     _ ("%s%'.6f s"), clock->offset < 0 ? "−" : "+",
                                                     fabs ((double)clock->offset) / 1e9)
                                                                    : g_strdup (NO_VALUE));
  fp_label_take_text (row->cells[COLUMN_DRIFT],
                      clock->skew != 0 ? g_strdup_printf (
                          _ ("%s%.1f ppm"), clock->skew < 0 ? "−" : "+", fabs (clock->skew) * 1e6)
                                       : g_strdup (NO_VALUE));
  fp_label_take_text (row->cells[COLUMN_ACCURACY], format_accuracy (host));
  fp_label_take_text (row->status, describe_status (sync, host));
  gtk_widget_set_css_classes (
      GTK_WIDGET (row->status),
      (const char *[]){ "caption", host->reason != NULL ? "warning" : "dim-label", NULL });
  fp_widget_set_hint (GTK_WIDGET (row->button), hint);
}

void
fp_host_table_show (FpHostTable *self, const FpSync *sync, const FpClockSettings *settings)
{
  while (self->rows->len < sync->hosts.len)
    add_row (self);
  while (self->rows->len > sync->hosts.len)
    {
      gtk_grid_remove_row (GTK_GRID (self), 2 * (int)self->rows->len);
      gtk_grid_remove_row (GTK_GRID (self), 2 * (int)self->rows->len - 1);
      g_ptr_array_remove_index (self->rows, self->rows->len - 1);
    }
  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = self->rows->pdata[i];

      row->is_manual = fp_clock_settings_get_offset (settings, sync->hosts.data[i].name) != NULL;
      show_row (row, sync, &sync->hosts.data[i]);
    }
}

static void
fp_host_table_finalize (GObject *object)
{
  g_ptr_array_unref (FP_HOST_TABLE (object)->rows);
  G_OBJECT_CLASS (fp_host_table_parent_class)->finalize (object);
}

static void
fp_host_table_class_init (FpHostTableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fp_host_table_finalize;
  offset_chosen_signal
      = g_signal_new ("offset-chosen", FP_TYPE_HOST_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                      G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_POINTER);
}

static void
fp_host_table_init (FpHostTable *self)
{
  const char *const titles[N_COLUMNS] = { _ ("Host"), _ ("Offset"), _ ("Drift"), _ ("Accuracy") };

  self->rows = g_ptr_array_new_with_free_func (g_free);
  gtk_grid_set_column_spacing (GTK_GRID (self), 12);
  for (int column = 0; column < N_COLUMNS; column++)
    gtk_label_set_text (add_cell (self, column, 0, "dim-label"), titles[column]);
}
