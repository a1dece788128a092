/* For the few columns that grow to many megabytes in a hurry: with small pages, faults and misses
 * of the TLB cost as much as the work on them. */
#pragma once

#include "base/fp-column.h"

/* A hint, for a block from g_malloc(). It does nothing for a small one. */
void fp_prefer_huge_pages (gpointer block);

#define FP_COLUMN_RESERVE_HUGE(column, extra)                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (G_UNLIKELY ((column).len + (extra) > (column).capacity))                                   \
      {                                                                                            \
        FP_COLUMN_RESERVE (column, extra);                                                         \
        fp_prefer_huge_pages ((column).data);                                                      \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END
