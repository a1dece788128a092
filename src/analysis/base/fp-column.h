/* A typed growing array for hot data: unlike GArray, it appends inline and can pass 4 GiB.
 * A zeroed column is empty. */
#pragma once

#include "base/fp-shortage.h"

#include <string.h>

#define FP_COLUMN(type)                                                                            \
  struct                                                                                           \
  {                                                                                                \
    type *data;                                                                                    \
    gsize len;                                                                                     \
    gsize capacity;                                                                                \
  }

#define FP_COLUMN_RESERVE(column, extra)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (G_UNLIKELY ((column).len + (extra) > (column).capacity))                                   \
      {                                                                                            \
        (column).capacity = fp_choose_capacity ((column).capacity, (column).len + (extra),         \
                                                sizeof *(column).data);                            \
        (column).data = g_realloc_n ((column).data, (column).capacity, sizeof *(column).data);     \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

#define FP_COLUMN_APPEND(column, ...)                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    FP_COLUMN_RESERVE (column, 1);                                                                 \
    (column).data[(column).len] = (__VA_ARGS__);                                                   \
    (column).len++;                                                                                \
  }                                                                                                \
  G_STMT_END

/* Gives back the room that is not in use. */
#define FP_COLUMN_SHRINK(column)                                                                   \
  G_STMT_START                                                                                     \
  {                                                                                                \
    (column).capacity = (column).len;                                                              \
    (column).data = g_realloc_n ((column).data, (column).capacity, sizeof *(column).data);         \
  }                                                                                                \
  G_STMT_END

/* Removes the items from `from` up to `to`. */
#define FP_COLUMN_REMOVE(column, from, to)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const gsize gap_from = (from), gap_to = (to);                                                  \
    if (gap_from < gap_to)                                                                         \
      {                                                                                            \
        memmove ((column).data + gap_from, (column).data + gap_to,                                 \
                 ((column).len - gap_to) * sizeof *(column).data);                                 \
        (column).len -= gap_to - gap_from;                                                         \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

#define FP_COLUMN_LAST(column) ((column).data[(column).len - 1])

#define FP_COLUMN_CLEAR(column)                                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_free ((column).data);                                                                        \
    (column).data = NULL;                                                                          \
    (column).len = (column).capacity = 0;                                                          \
  }                                                                                                \
  G_STMT_END
