#include "widgets/fp-index-model.h"

struct _FpIndexModel
{
  GObject parent_instance;
  guint n_items;
};

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return FP_INDEX_MODEL (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (FpIndexModel,
                               fp_index_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

void
fp_index_model_splice (FpIndexModel *self, guint position, guint removed, guint added)
{
  self->n_items += added - removed;
  g_list_model_items_changed (G_LIST_MODEL (self), position, removed, added);
}

void
fp_index_model_reset (FpIndexModel *self, guint n_items)
{
  fp_index_model_splice (self, 0, self->n_items, n_items);
}

static void
fp_index_model_class_init (FpIndexModelClass *klass)
{
}

static void
fp_index_model_init (FpIndexModel *self)
{
}
