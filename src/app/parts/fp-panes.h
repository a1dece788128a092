/* Remembers where the user put the dividers between panes. */
#pragma once

#include <gtk/gtk.h>

/* For every GtkPaned now inside `root` that has an id in its .ui file, and is not remembered yet.
 * It is stored as "scope/id", so renaming either forgets it. The window calls this for each page.
 */
void fp_panes_remember (GtkWidget *root, const char *scope);

/* For one that is made in code. */
void fp_panes_set_id (GtkPaned *paned, const char *id);

/* The user did not put the divider where it is now, so that is not to be remembered. */
void fp_panes_disregard (GtkPaned *paned);
