/* A table whose owner keeps the rows and sorts them. The user picks the order by a heading, or from
 * the menu that Menu or Shift+F10 opens. */
#pragma once

#include <adwaita.h>

#define FP_TYPE_TABLE (fp_table_get_type ())
G_DECLARE_FINAL_TYPE (FpTable, fp_table, FP, TABLE, AdwBin)

typedef struct
{
  void (*set_up_cell) (gpointer owner, GtkListItem *item, guint column);
  void (*fill_cell) (gpointer owner, GtkWidget *cell, guint column, guint position);
  void (*sort) (gpointer owner, guint column, gboolean ascending);
  void (*select) (gpointer owner, guint position);   /* only for the user's choice */
  void (*activate) (gpointer owner, guint position); /* or NULL */
} FpTableFuncs;

/* `name` is for screen readers. */
FpTable *fp_table_new (const char *name, const FpTableFuncs *funcs, gpointer owner);

/* The first one takes the spare width. Figures are flush right, and sort from the greatest. */
void fp_table_add_column (FpTable *self, const char *title, gboolean has_figures);
GtkColumnViewColumn *fp_table_get_column (FpTable *self, guint column);
void fp_table_sort_by (FpTable *self, guint column);

/* Replaces every row. With `keeps_place` the table stays where it was scrolled to. */
void fp_table_reset (FpTable *self, guint n_rows, gboolean keeps_place);

/* Positions may be GTK_INVALID_LIST_POSITION. */
guint fp_table_get_selected (FpTable *self);
void fp_table_select (FpTable *self, guint position);

/* Scrolls to the selected row, which gets the focus if the table has it. */
void fp_table_reveal_selected (FpTable *self);
