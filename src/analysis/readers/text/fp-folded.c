#include "config.h"

#include "readers/text/fp-folded.h"

#include "base/fp-index.h"
#include "base/fp-time-parse.h"
#include "readers/text/fp-text-reader.h"

#include <glib/gi18n-lib.h>

#define MAX_SCALE 18

/* digits / 10^scale */
typedef struct
{
  guint64 digits;
  int scale;
} Count;

/* Only the whole file shows whether "a;b 1 2" has one count or two, so a row keeps both readings.
 */
typedef struct
{
  FpStackId callers;
  FpNameId leaf;
  FpNameId short_leaf; /* without the number that `before` holds */
  Count before;
  Count after;
} Row;

typedef struct
{
  FpBuilder *builder;
  FP_COLUMN (Row) rows;
  guint n_counts; /* that the user says each line has, or 0 */
  gboolean has_two_columns;
  gsize n_rows_with_two; /* numbers at their ends */
  /* Sorted files repeat most of the line before: its callers, and the stack at each `;` in them. */
  GString *last_callers;
  FP_COLUMN (FpStackId) last_stacks;
} Reader;

static void
clear_reader (Reader *self)
{
  FP_COLUMN_CLEAR (self->rows);
  FP_COLUMN_CLEAR (self->last_stacks);
  g_string_free (self->last_callers, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, clear_reader)

static gboolean
parse_count (FpSlice word, Count *count)
{
  return fp_parse_unscaled (word.start, word.end, &count->digits, &count->scale) == word.end;
}

/* Takes the count from the end of a line. */
static gboolean
take_count (FpSlice *line, Count *count)
{
  FpSlice rest = *line;

  if (fp_slice_is_empty (rest) || !parse_count (fp_slice_take_last_word (&rest), count))
    return FALSE;
  *line = fp_slice_trim (rest);
  return TRUE;
}

/* "#1;main 5" and "//pkg:target 5" are stacks. */
static gboolean
is_comment (FpSlice line)
{
  Count count;

  if (fp_slice_is_empty (line) || fp_slice_has_prefix (line, "# ")
      || fp_slice_has_prefix (line, "// "))
    return TRUE;
  return (*line.start == '#' || fp_slice_has_prefix (line, "//")) && !take_count (&line, &count);
}

static FpConfidence
probe (const char *head, gsize length)
{
  FpSlice rest = { head, head + length };
  guint n_lines = 0, n_counted = 0, n_stacks = 0, n_single_words = 0;
  Count count;

  if (memchr (head, '\0', length) != NULL)
    return FP_CONFIDENCE_NONE;
  /* A first stack so deep that its count lies past the head. */
  if (length >= FP_INPUT_HEAD_SIZE && memchr (head, '\n', length) == NULL)
    return fp_slice_find_char (rest, ';') != NULL && fp_slice_find (rest, "; ") == NULL
                   && *head != '<' && *head != '{'
               ? FP_CONFIDENCE_POSSIBLE
               : FP_CONFIDENCE_NONE;
  while (!fp_slice_is_empty (rest))
    {
      FpSlice line = fp_slice_trim (fp_slice_take_line (&rest));

      if (is_comment (line) || (fp_slice_is_empty (rest) && length >= FP_INPUT_HEAD_SIZE))
        continue;

      const gboolean has_count = take_count (&line, &count);
      if (has_count)
        take_count (&line, &count);
      /* Counts with no stack say nothing of the format. */
      n_lines += !fp_slice_is_empty (line);
      if (!has_count || fp_slice_is_empty (line))
        continue;

      /* In prose and code, a space follows a semicolon. */
      const char *semicolon = fp_slice_find_char (line, ';');
      n_counted++;
      n_stacks += semicolon != NULL && semicolon + 1 < line.end && semicolon[1] != ' ';
      n_single_words += fp_slice_find_char (line, ' ') == NULL && !parse_count (line, &count);
    }
  if (n_stacks > 0 ? 2 * n_counted < n_lines : n_counted < n_lines || 2 * n_single_words <= n_lines)
    return FP_CONFIDENCE_NONE;
  /* Many a log or table passes for folded stacks. */
  return 2 * n_stacks >= n_lines ? FP_CONFIDENCE_LIKELY : FP_CONFIDENCE_POSSIBLE;
}

/* Each name in `callers` ends in a semicolon. */
static FpStackId
push_callers (Reader *self, FpSlice callers)
{
  const gsize n_comparable = MIN (fp_slice_length (callers), self->last_callers->len);
  gsize depth = 0, n_shared = 0;

  for (gsize i = 0; i < n_comparable && callers.start[i] == self->last_callers->str[i]; i++)
    if (callers.start[i] == ';')
      {
        depth++;
        n_shared = i + 1;
      }
  callers.start += n_shared;
  g_string_truncate (self->last_callers, n_shared);
  g_string_append_len (self->last_callers, callers.start, (gssize)fp_slice_length (callers));
  self->last_stacks.len = MIN (self->last_stacks.len, depth);

  FpStackId stack = self->last_stacks.len > 0 ? FP_COLUMN_LAST (self->last_stacks) : FP_EMPTY_STACK;
  for (const char *end; (end = fp_slice_find_char (callers, ';')) != NULL; callers.start = end + 1)
    {
      if (end > callers.start)
        stack = fp_push_name (self->builder, stack,
                              fp_slice_intern ((FpSlice){ callers.start, end }, self->builder));
      FP_COLUMN_APPEND (self->last_stacks, stack);
    }
  return stack;
}

static gboolean
add_row (Reader *self, FpSlice line)
{
  Row row = { 0 };

  if (!take_count (&line, &row.after))
    return FALSE;

  const char *semicolon = fp_slice_find_last_char (line, ';');
  const FpSlice leaf = { semicolon != NULL ? semicolon + 1 : line.start, line.end };
  const gboolean has_two = take_count (&line, &row.before);

  if (self->n_counts == 2 && !has_two)
    return FALSE;
  row.callers = push_callers (self, (FpSlice){ line.start, leaf.start });
  row.leaf = fp_slice_intern (leaf, self->builder);
  self->n_rows_with_two += has_two;
  self->has_two_columns &= has_two;
  if (self->has_two_columns)
    row.short_leaf
        = fp_slice_intern ((FpSlice){ leaf.start, MAX (line.end, leaf.start) }, self->builder);
  FP_COLUMN_APPEND (self->rows, row);
  return TRUE;
}

typedef struct
{
  gboolean has_two_columns;
  gboolean is_sure;
} Guess;

/* Every line ends in two numbers. The first may be a count, or the end of a name. */
static Guess
guess_columns (const Reader *self)
{
  const FpCapture *capture = fp_builder_get_capture (self->builder);
  g_auto (FpIndex) callers = { 0 };
  g_auto (FpIndex) stacks = { 0 };
  gboolean has_sign_of_two = FALSE;
  gboolean has_repeat = FALSE;

  /* So far, only callers have frames. */
  for (gsize i = 0; i < capture->frames.len; i++)
    fp_index_insert (&callers, capture->frames.data[i].name, 0, 0);
  for (gsize i = 0; i < self->rows.len; i++)
    {
      const Row *row = &self->rows.data[i];

      if (fp_index_lookup (&callers, row->leaf, 0) != FP_NONE)
        return (Guess){ FALSE, TRUE };
      /* Only a comparison has cause to list a stack whose count is zero. */
      has_sign_of_two |= row->after.digits == 0 || row->short_leaf == FP_NO_NAME
                         || fp_index_lookup (&callers, row->short_leaf, 0) != FP_NONE;
      /* A comparison lists each stack once. */
      has_repeat |= fp_index_lookup (&stacks, row->callers, row->short_leaf) != FP_NONE;
      fp_index_insert (&stacks, row->callers, row->short_leaf, 0);
    }
  return (Guess){ has_sign_of_two || !has_repeat, has_sign_of_two && !has_repeat };
}

static void
choose_columns (Reader *self, FpReadContext *context, const char *file)
{
  if (self->n_counts != 0)
    return;

  /* A comparison with a few damaged lines looks like names that end in numbers. */
  const Guess guess = self->has_two_columns
                          ? guess_columns (self)
                          : (Guess){ FALSE, self->n_rows_with_two * 10 < self->rows.len * 9 };

  self->has_two_columns = guess.has_two_columns;
  if (!guess.is_sure && guess.has_two_columns)
    fp_read_context_warn (context,
                          _ ("The lines of %s end in two numbers, which were taken as the counts "
                             "before and after a change. If the first is part of a name, give "
                             "--folded-counts 1."),
                          file);
  else if (!guess.is_sure)
    fp_read_context_warn (context,
                          _ ("The lines of %s end in two numbers, of which the first was taken as "
                             "part of a name. If they are the counts before and after a change, "
                             "give --folded-counts 2."),
                          file);
}

/* Rounds to the nearest. Fails past 64 bits. */
static gboolean
to_weight (Count count, int scale, gint64 *weight)
{
  guint64 digits = count.digits;

  for (; count.scale < scale; count.scale++)
    if (!g_uint64_checked_mul (&digits, digits, 10))
      return FALSE;
  for (; count.scale > scale && digits > 0; count.scale--)
    digits = digits / 10 + (count.scale == scale + 1 && digits % 10 >= 5);
  *weight = (gint64)digits;
  return digits <= G_MAXINT64;
}

static gboolean
sums_fit (const Reader *self, int scale)
{
  gint64 before = 0, after = 0, weight;

  for (gsize i = 0; i < self->rows.len; i++)
    {
      const Row *row = &self->rows.data[i];

      if (!to_weight (row->after, scale, &weight) || __builtin_add_overflow (after, weight, &after))
        return FALSE;
      if (self->has_two_columns
          && (!to_weight (row->before, scale, &weight)
              || __builtin_add_overflow (before, weight, &before)))
        return FALSE;
    }
  return TRUE;
}

/* The decimals that keep every count exact, or as many as the totals leave room for. */
static gboolean
choose_scale (const Reader *self, int *scale, GError **error)
{
  int wanted = 0;

  for (gsize i = 0; i < self->rows.len; i++)
    {
      wanted = MAX (wanted, self->rows.data[i].after.scale);
      if (self->has_two_columns)
        wanted = MAX (wanted, self->rows.data[i].before.scale);
    }
  for (*scale = MIN (wanted, MAX_SCALE); !sums_fit (self, *scale); --*scale)
    if (*scale == 0)
      {
        g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("The counts add up to more than 2⁶³ − 1"));
        return FALSE;
      }
  if (*scale < wanted)
    fp_builder_warn (
        self->builder,
        ngettext ("Counts were rounded to %d decimal place, so that their sum fits in 64 bits.",
                  "Counts were rounded to %d decimal places, so that their sum fits in 64 bits.",
                  *scale),
        *scale);
  return TRUE;
}

static void
add_column (const Reader *self, guint32 thread, gboolean is_before, int scale)
{
  const guint16 type = is_before ? fp_builder_add_type (self->builder, FP_TYPE_BASELINE,
                                                        N_ ("Baseline Samples"), FP_UNIT_COUNT)
                                 : fp_text_reader_add_samples_type (self->builder);

  fp_builder_set_type_scale (self->builder, type, scale);
  for (gsize i = 0; i < self->rows.len; i++)
    {
      const Row *row = &self->rows.data[i];
      const FpNameId leaf = self->has_two_columns ? row->short_leaf : row->leaf;
      FpSample sample = { .stack = row->callers, .type = type, .count_type = FP_NO_TYPE };

      /* Some tools end every name with a semicolon. */
      if (leaf != FP_NO_NAME)
        sample.stack = fp_push_name (self->builder, row->callers, leaf);
      else if (row->callers == FP_EMPTY_STACK)
        sample.stack = fp_push_name (self->builder, FP_EMPTY_STACK,
                                     fp_builder_intern (self->builder, "[no stack]", -1));
      if (to_weight (is_before ? row->before : row->after, scale, &sample.weight)
          && sample.weight != 0)
        fp_builder_add_sample (self->builder, thread, 0, &sample);
    }
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  if (!fp_text_reader_check_line_ends (input, error))
    return FALSE;

  g_auto (FpLineWarnings) warnings = { context, input };
  g_auto (Reader) self = { .builder = fp_text_reader_add_builder (context, NULL),
                           .n_counts = context->options.n_folded_counts,
                           .has_two_columns = context->options.n_folded_counts != 1,
                           .last_callers = g_string_new (NULL) };
  FpLine line = { 0 };
  int scale;

  while (!fp_builder_has_failed (self.builder) && fp_input_read_line (input, &line))
    {
      const FpSlice text = fp_slice_trim (fp_line_get_slice (&line));

      if (!is_comment (text) && !add_row (&self, text))
        fp_line_warnings_add (
            &warnings, line.number,
            self.n_counts == 2
                ? _ ("It does not end in two counts of zero or more, and was left out.")
                : _ ("It does not end in a count of zero or more, and was left out."));
    }
  fp_line_warnings_check_end (&warnings, &line);
  if (fp_read_is_abandoned (input))
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see the cleanup */
    return fp_input_check (input, error);
  if (self.rows.len == 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("No line is a folded stack with a count"));
      return FALSE;
    }
  choose_columns (&self, context, fp_input_get_name (input));
  if (!choose_scale (&self, &scale, error))
    return FALSE;

  g_autofree char *name = g_path_get_basename (fp_input_get_name (input));
  const guint32 thread
      = fp_text_reader_get_stand_in (self.builder, 0, fp_builder_intern (self.builder, name, -1));

  add_column (&self, thread, FALSE, scale);
  if (self.has_two_columns)
    add_column (&self, thread, TRUE, scale);
  fp_builder_count_events (self.builder, self.rows.len, 0, 0);
  return TRUE;
}

const FpInputFormat fp_folded_format = {
  .name = "folded stacks",
  .probe = probe,
  .read = read_file,
};
