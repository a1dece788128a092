/* Remembers where the user put the dividers between panes. */
#pragma once

#include <gtk/gtk.h>

/* For every GtkPaned now inside `root` that has an id in its .ui file, and is not remembered yet.
 * It is stored as "scope/id", so renaming either forgets it. The window calls this for each page.
 */
void fp_panes_remember (GtkWidget *root, const char *scope);
