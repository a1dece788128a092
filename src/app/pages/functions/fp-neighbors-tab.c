/* A function's direct callers and callees, as two tables. */
#include "config.h"

#include "app/pages/functions/fp-function-list.h"
#include "app/pages/functions/fp-function-tab.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (FpNeighborsTab, fp_neighbors_tab, FP, NEIGHBORS_TAB, FpFunctionTab)

struct _FpNeighborsTab
{
  FpFunctionTab parent_instance;
  FpFunctionList *lists[2]; /* by FpCallSide */
};

G_DEFINE_FINAL_TYPE (FpNeighborsTab, fp_neighbors_tab, FP_TYPE_FUNCTION_TAB)

static void
fp_neighbors_tab_show (FpFunctionTab *tab, FpChoice *choice)
{
  const guint columns = 1 << FP_COLUMN_NAME | 1 << FP_COLUMN_TOTAL | 1 << FP_COLUMN_SECOND_TOTAL
                        | 1 << FP_COLUMN_CALLS;

  for (FpCallSide direction = FP_CALLERS; direction <= FP_CALLEES; direction++)
    {
      FpFunctionList *list = FP_NEIGHBORS_TAB (tab)->lists[direction];

      fp_function_list_select (list, FP_NONE);
      fp_function_list_set_look (list, columns, choice != NULL && choice->shortens_templates);
      fp_function_list_show (
          list,
          choice != NULL ? &(FpListContent){ choice->profile, choice->function, direction } : NULL);
    }
}

FpFunctionTab *
fp_neighbors_tab_new (FpViewState *state)
{
  const FpListStyle styles[]
      = { [FP_CALLERS] = { _ ("Caller"), _ ("No callers"), FP_COLUMN_TOTAL },
          [FP_CALLEES] = { _ ("Callee"), _ ("No callees"), FP_COLUMN_TOTAL } };
  FpNeighborsTab *self = g_object_new (fp_neighbors_tab_get_type (), NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      self->lists[i] = fp_function_list_new (state, &styles[i]);
      g_signal_connect_object (self->lists[i], "activated", G_CALLBACK (fp_view_state_set_function),
                               state, G_CONNECT_SWAPPED);
    }
  fp_function_tab_set_content (
      FP_FUNCTION_TAB (self),
      fp_function_tab_make_halves (GTK_WIDGET (self->lists[0]), GTK_WIDGET (self->lists[1])));
  return FP_FUNCTION_TAB (self);
}

static void
fp_neighbors_tab_class_init (FpNeighborsTabClass *klass)
{
  FP_FUNCTION_TAB_CLASS (klass)->show = fp_neighbors_tab_show;
}

static void
fp_neighbors_tab_init (FpNeighborsTab *self)
{
}
