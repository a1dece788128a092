#include "base/fp-index.h"

#include "base/fp-huge-pages.h"

#define FIRST_SIZE 16

static void
grow (FpIndex *index)
{
  g_autofree FpIndexSlot *old = index->slots;
  const gsize old_size = old != NULL ? index->mask + 1 : 0;
  const gsize size = MAX (FIRST_SIZE, 2 * old_size);

  fp_shortage_check (size * sizeof (FpIndexSlot));
  index->slots = g_new (FpIndexSlot, size);
  fp_prefer_huge_pages (index->slots);
  /* A fresh page that is read before it is written would fault twice. */
  memset (index->slots, 0, size * sizeof (FpIndexSlot));
  index->mask = size - 1;
  for (gsize i = 0; i < old_size; i++)
    if (old[i].value_plus_one != 0)
      *fp_index_find_slot (index, old[i].a, old[i].b) = old[i];
}

void
fp_index_insert (FpIndex *index, guint64 a, guint64 b, guint32 value)
{
  if (index->slots == NULL || 2 * index->len > index->mask)
    grow (index);

  FpIndexSlot *slot = fp_index_find_slot (index, a, b);
  index->len += slot->value_plus_one == 0;
  *slot = (FpIndexSlot){ a, b, value + 1 };
}

void
fp_index_remove (FpIndex *index, guint64 a, guint64 b)
{
  if (fp_index_lookup (index, a, b) == FP_NONE)
    return;

  gsize i = fp_index_find_slot (index, a, b) - index->slots;
  index->slots[i].value_plus_one = 0;
  index->len--;
  /* A search would stop at the hole, so the entries after it are placed again. */
  while (index->slots[i = (i + 1) & index->mask].value_plus_one != 0)
    {
      const FpIndexSlot moved = index->slots[i];

      index->slots[i].value_plus_one = 0;
      *fp_index_find_slot (index, moved.a, moved.b) = moved;
    }
}

void
fp_index_clear (FpIndex *index)
{
  g_free (index->slots);
  *index = (FpIndex){ 0 };
}
