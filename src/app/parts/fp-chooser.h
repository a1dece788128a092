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

/* Asks where to save, and whether to replace what is there. */
void fp_choose_new_file (GtkWidget *widget,
                         const char *title,
                         const char *suggested_name,
                         FpChosenFunc chosen);

/* Passes on the files' paths. If one has none, as on a server that is not mounted, it shows an
 * error instead. */
void
fp_chooser_deliver (GtkWidget *widget, GFile *const *files, guint n_files, FpChosenFunc chosen);
