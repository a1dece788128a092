/* Reads numbers and strings off bytes that may be unaligned, of either byte order, or too few. A
 * read past the end gives zeros and sets `is_short`, so one check after many reads is enough. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const guint8 *at;
  gsize left;
  gboolean is_swapped; /* its byte order is not this machine's */
  gboolean is_short;
} FpBytes;

static inline FpBytes
fp_bytes_take (FpBytes *bytes, guint64 size)
{
  const FpBytes part = { bytes->at, size, bytes->is_swapped, bytes->is_short };

  if (G_UNLIKELY (size > bytes->left))
    return *bytes = (FpBytes){ bytes->at, 0, bytes->is_swapped, TRUE };
  if (size > 0)
    bytes->at += size;
  bytes->left -= size;
  return part;
}

static inline FpBytes
fp_bytes_take_array (FpBytes *bytes, guint64 count, gsize item_size)
{
  guint64 size;

  return fp_bytes_take (bytes, g_uint64_checked_mul (&size, count, item_size) ? size : G_MAXUINT64);
}

static inline FpBytes
fp_bytes_get_part (FpBytes bytes, guint64 offset, guint64 size)
{
  fp_bytes_take (&bytes, offset);
  return fp_bytes_take (&bytes, size);
}

/* An unsigned number of 1 to 8 bytes. */
static inline guint64
fp_bytes_take_number (FpBytes *bytes, gsize size)
{
  const FpBytes part = fp_bytes_take (bytes, size);
  guint64 value = 0;

  if (G_UNLIKELY (part.left < size))
    return 0;
  memcpy (&value, part.at, size);
  if (bytes->is_swapped)
    value = GUINT64_SWAP_LE_BE (value);
  return bytes->is_swapped != (G_BYTE_ORDER == G_BIG_ENDIAN) ? value >> (64 - 8 * size) : value;
}

static inline guint64
fp_bytes_take_64 (FpBytes *bytes)
{
  return fp_bytes_take_number (bytes, 8);
}

static inline guint32
fp_bytes_take_32 (FpBytes *bytes)
{
  return fp_bytes_take_number (bytes, 4);
}

static inline guint64
fp_bytes_get_number (FpBytes bytes, guint64 offset, gsize size)
{
  fp_bytes_take (&bytes, offset);
  return fp_bytes_take_number (&bytes, size);
}

/* Of the text up to the first NUL, or up to the end. */
static inline gsize
fp_bytes_get_text_length (FpBytes bytes)
{
  return bytes.left > 0 ? strnlen ((const char *)bytes.at, bytes.left) : 0;
}

static inline char *
fp_bytes_dup_text (FpBytes bytes)
{
  return g_strndup (bytes.left > 0 ? (const char *)bytes.at : "", fp_bytes_get_text_length (bytes));
}

/* Takes a text with its NUL. */
static inline FpBytes
fp_bytes_take_text (FpBytes *bytes)
{
  return fp_bytes_take (bytes, fp_bytes_get_text_length (*bytes) + 1);
}
