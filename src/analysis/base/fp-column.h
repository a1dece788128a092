/* A typed growing array for hot data: unlike GArray, it appends inline and can pass 4 GiB.
 * A zeroed column is empty. */
#pragma once

#include <glib.h>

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
        (column).capacity = MAX ((column).len + (extra), 2 * (column).capacity);                   \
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

#define FP_COLUMN_LAST(column) ((column).data[(column).len - 1])

#define FP_COLUMN_CLEAR(column)                                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_free ((column).data);                                                                        \
    (column).data = NULL;                                                                          \
    (column).len = (column).capacity = 0;                                                          \
  }                                                                                                \
  G_STMT_END
