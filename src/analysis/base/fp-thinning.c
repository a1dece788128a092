#include "base/fp-thinning.h"

FpThinning
fp_thinning_new (gsize from, gsize len)
{
  return (FpThinning){ from, len, g_new0 (guint32, len - from + 1) };
}

void
fp_thinning_keep (FpThinning *thinning, gsize index)
{
  thinning->ranks[index - thinning->from + 1] = 1;
}

void
fp_thinning_seal (FpThinning *thinning)
{
  for (gsize i = 0; i < thinning->len - thinning->from; i++)
    thinning->ranks[i + 1] += thinning->ranks[i];
}

void
fp_thinning_clear (FpThinning *thinning)
{
  g_free (thinning->ranks);
  *thinning = (FpThinning){ 0 };
}

gsize
fp_thinning_map (const FpThinning *thinning, gsize index)
{
  return thinning->ranks == NULL || index < thinning->from || index > thinning->len
             ? index
             : thinning->from + thinning->ranks[index - thinning->from];
}

gboolean
fp_thinning_keeps (const FpThinning *thinning, gsize index)
{
  return fp_thinning_map (thinning, index) != fp_thinning_map (thinning, index + 1);
}

gsize
fp_thinning_apply (const FpThinning *thinning, gpointer items, gsize item_size)
{
  const guint32 *ranks = thinning->ranks;
  char *first = (char *)items + thinning->from * item_size;

  for (gsize i = 0; i < thinning->len - thinning->from; i++)
    if (ranks[i] != ranks[i + 1])
      memmove (first + ranks[i] * item_size, first + i * item_size, item_size);
  return fp_thinning_map (thinning, thinning->len);
}
