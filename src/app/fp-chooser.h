/* One way to ask for files on every version of GTK. */
#pragma once

#include <gtk/gtk.h>

typedef enum
{
  FP_CHOOSE_FILES,
  FP_CHOOSE_FOLDERS
} FpChooserKind;

/* `paths` holds at least one. It is not called if the user cancels or `widget` is gone. */
typedef void (*FpChosenFunc) (GtkWidget *widget, const char *const *paths);

void fp_choose (GtkWidget *widget, FpChooserKind kind, const char *title, FpChosenFunc chosen);

/* Passes on the files' paths. If one has none, as on a server that is not mounted, it shows an
 * error instead. */
void
fp_chooser_deliver (GtkWidget *widget, GFile *const *files, guint n_files, FpChosenFunc chosen);
