/* A stretch of a line, and ways to take it apart. A function that fails leaves it as it was. */
#pragma once

#include "base/fp-base.h"

#include <string.h>

typedef struct
{
  const char *start;
  const char *end;
} FpSlice;

static inline FpSlice
fp_slice_of (const char *text)
{
  return (FpSlice){ text, text + strlen (text) };
}
static inline gsize
fp_slice_length (FpSlice slice)
{
  return slice.end - slice.start;
}
static inline gboolean
fp_slice_is_empty (FpSlice slice)
{
  return slice.start == slice.end;
}
static inline char *
fp_slice_dup (FpSlice slice)
{
  return g_strndup (fp_slice_is_empty (slice) ? "" : slice.start, fp_slice_length (slice));
}
static inline gboolean
fp_is_blank (char c)
{
  return c == ' ' || c == '\t';
}
static inline gboolean
fp_is_digit (char c)
{
  return c >= '0' && c <= '9';
}

static inline gboolean
fp_slices_equal (FpSlice a, FpSlice b)
{
  return fp_slice_length (a) == fp_slice_length (b)
         && (fp_slice_is_empty (a) || memcmp (a.start, b.start, fp_slice_length (a)) == 0);
}

static inline gboolean
fp_slice_is (FpSlice slice, const char *text)
{
  return fp_slices_equal (slice, fp_slice_of (text));
}

static inline gboolean
fp_slice_has_prefix (FpSlice slice, const char *prefix)
{
  return fp_slice_length (slice) >= strlen (prefix)
         && memcmp (slice.start, prefix, strlen (prefix)) == 0;
}

static inline gboolean
fp_slice_has_suffix (FpSlice slice, const char *suffix)
{
  return fp_slice_length (slice) >= strlen (suffix)
         && memcmp (slice.end - strlen (suffix), suffix, strlen (suffix)) == 0;
}

static inline gboolean
fp_slice_take_prefix (FpSlice *slice, const char *prefix)
{
  if (!fp_slice_has_prefix (*slice, prefix))
    return FALSE;
  slice->start += strlen (prefix);
  return TRUE;
}

static inline gboolean
fp_slice_take_suffix (FpSlice *slice, const char *suffix)
{
  if (!fp_slice_has_suffix (*slice, suffix))
    return FALSE;
  slice->end -= strlen (suffix);
  return TRUE;
}

/* These give NULL for what is not there. */
static inline const char *
fp_slice_find (FpSlice slice, const char *text)
{
  return fp_slice_is_empty (slice)
             ? NULL
             : memmem (slice.start, fp_slice_length (slice), text, strlen (text));
}

static inline const char *
fp_slice_find_char (FpSlice slice, char c)
{
  return fp_slice_is_empty (slice) ? NULL : memchr (slice.start, c, fp_slice_length (slice));
}

static inline const char *
fp_slice_find_last_char (FpSlice slice, char c)
{
  return fp_slice_is_empty (slice) ? NULL : memrchr (slice.start, c, fp_slice_length (slice));
}

static inline FpSlice
fp_slice_trim_start (FpSlice slice)
{
  while (slice.start < slice.end && fp_is_blank (*slice.start))
    slice.start++;
  return slice;
}

static inline FpSlice
fp_slice_trim_end (FpSlice slice)
{
  while (slice.start < slice.end && fp_is_blank (slice.end[-1]))
    slice.end--;
  return slice;
}

static inline FpSlice
fp_slice_trim (FpSlice slice)
{
  return fp_slice_trim_end (fp_slice_trim_start (slice));
}

/* Empty if only blanks are left. */
static inline FpSlice
fp_slice_take_word (FpSlice *slice)
{
  const char *start = fp_slice_trim_start (*slice).start, *end = start;

  while (end < slice->end && !fp_is_blank (*end))
    end++;
  slice->start = end;
  return (FpSlice){ start, end };
}

static inline FpSlice
fp_slice_take_last_word (FpSlice *slice)
{
  const char *end = fp_slice_trim_end (*slice).end, *start = end;

  while (start > slice->start && !fp_is_blank (start[-1]))
    start--;
  slice->end = start;
  return (FpSlice){ start, end };
}

/* The next line of a file's head, without its line ending. */
static inline FpSlice
fp_slice_take_line (FpSlice *slice)
{
  const char *newline = fp_slice_find_char (*slice, '\n');
  FpSlice line = { slice->start, newline != NULL ? newline : slice->end };

  slice->start = line.end + (newline != NULL);
  while (fp_slice_take_suffix (&line, "\r"))
    continue;
  return line;
}

/* Decimal digits, perhaps after a minus sign. */
static inline gboolean
fp_slice_take_integer (FpSlice *slice, gint64 *value)
{
  const gboolean is_negative = fp_slice_has_prefix (*slice, "-");
  const char *first = slice->start + is_negative, *at = first;
  gint64 sum = 0;

  for (; at < slice->end && fp_is_digit (*at); at++)
    if (__builtin_mul_overflow (sum, 10, &sum) || __builtin_add_overflow (sum, *at - '0', &sum))
      return FALSE;
  if (at == first)
    return FALSE;
  slice->start = at;
  *value = is_negative ? -sum : sum;
  return TRUE;
}

static inline gboolean
fp_slice_to_integer (FpSlice slice, gint64 *value)
{
  gint64 number;

  if (!fp_slice_take_integer (&slice, &number) || !fp_slice_is_empty (slice))
    return FALSE;
  *value = number;
  return TRUE;
}

/* "12.5" with 3 `decimals` gives 12500. Further digits are dropped. */
static inline gboolean
fp_slice_to_fixed (FpSlice slice, guint decimals, gint64 *value)
{
  gint64 sum;

  if (fp_slice_has_prefix (slice, "-") || !fp_slice_take_integer (&slice, &sum)
      || (!fp_slice_is_empty (slice) && !fp_slice_take_prefix (&slice, ".")))
    return FALSE;
  for (guint i = 0; i < decimals; i++)
    {
      const int digit
          = slice.start < slice.end && fp_is_digit (*slice.start) ? *slice.start++ - '0' : 0;

      if (__builtin_mul_overflow (sum, 10, &sum) || __builtin_add_overflow (sum, digit, &sum))
        return FALSE;
    }
  while (slice.start < slice.end && fp_is_digit (*slice.start))
    slice.start++;
  if (!fp_slice_is_empty (slice))
    return FALSE;
  *value = sum;
  return TRUE;
}

/* Seconds with a decimal point, as tracers print them. */
static inline gboolean
fp_slice_to_time (FpSlice slice, FpTime *time)
{
  return fp_slice_find_char (slice, '.') != NULL && fp_slice_to_fixed (slice, 9, time);
}

static inline gboolean
fp_slice_to_address (FpSlice slice, guint64 *address)
{
  guint64 sum = 0;

  if (fp_slice_is_empty (slice) || fp_slice_length (slice) > 16)
    return FALSE;
  for (const char *at = slice.start; at < slice.end; at++)
    {
      if (!g_ascii_isxdigit (*at))
        return FALSE;
      sum = sum << 4 | (fp_is_digit (*at) ? *at - '0' : (*at | 0x20) - 'a' + 10);
    }
  *address = sum;
  return TRUE;
}
