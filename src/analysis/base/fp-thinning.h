/* Removes most of the last items of some columns, and tells where the others went. */
#pragma once

#include "base/fp-column.h"

/* A zeroed one removes nothing. */
typedef struct
{
  gsize from;
  gsize len; /* of the columns */
  guint32
      *ranks; /* for each item from `from` on, and for the end: how many of them stay before it */
} FpThinning;

/* Items from `from` on will go, unless they are kept before the thinning is sealed. */
FpThinning fp_thinning_new (gsize from, gsize len);
void fp_thinning_keep (FpThinning *thinning, gsize index);
void fp_thinning_seal (FpThinning *thinning);
void fp_thinning_clear (FpThinning *thinning);

/* The new index of the first item from `index` on that stays. An index beyond the columns stays. */
gsize fp_thinning_map (const FpThinning *thinning, gsize index);
gboolean fp_thinning_keeps (const FpThinning *thinning, gsize index);

/* Returns how many items are left. */
gsize fp_thinning_apply (const FpThinning *thinning, gpointer items, gsize item_size);

#define FP_COLUMN_THIN(column, thinning)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    (column).len = fp_thinning_apply (thinning, (column).data, sizeof *(column).data);             \
    FP_COLUMN_SHRINK (column);                                                                     \
  }                                                                                                \
  G_STMT_END

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpThinning, fp_thinning_clear)
