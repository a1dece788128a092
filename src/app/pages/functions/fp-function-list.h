/* A table of functions, sorted and filtered on the worker.
 *
 * Signals:
 *   selected (guint FpFunctionId)   the user moved to a function
 *   activated (guint FpFunctionId)  by a double click or Enter
 *   filled ()                       there is another table
 */
#pragma once

#include "app/state/fp-view-state.h"
#include "calltree/fp-function-table.h"

#include <adwaita.h>

#define FP_TYPE_FUNCTION_LIST (fp_function_list_get_type ())
G_DECLARE_FINAL_TYPE (FpFunctionList, fp_function_list, FP, FUNCTION_LIST, AdwBin)

#define FP_ALL_COLUMNS G_MAXUINT

typedef struct
{
  const char *title;      /* of the column of names */
  const char *empty_text; /* both are static, and translated */
  FpColumn sort_column;
} FpListStyle;

FpFunctionList *fp_function_list_new (FpViewState *state, const FpListStyle *style);

typedef struct
{
  FpProfile *profile;
  FpFunctionId neighbors_of; /* FP_NONE for the profile's own rows */
  FpCallSide direction;
  GRegex *filters[FP_N_TABLE_FILTERS];
  FpTableGrouping grouping;
} FpListContent;

/* In the view state's event types. NULL empties the list. */
void fp_function_list_show (FpFunctionList *self, const FpListContent *content);

/* `columns` has a bit for each FpColumn that may show. */
void fp_function_list_set_look (FpFunctionList *self, guint columns, gboolean shortens_templates);

/* Selects the function and scrolls to it, now or when it is next listed. */
void fp_function_list_select (FpFunctionList *self, FpFunctionId function);

/* What it shows, or NULL. */
const FpFunctionTable *fp_function_list_get_table (FpFunctionList *self);
