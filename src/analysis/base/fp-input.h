/* A file or pipe, read once from start to end, and decompressed on the way if it is in gzip, xz,
 * zstd, bzip2 or lz4. */
#pragma once

#include "base/fp-base.h"
#include "base/fp-progress.h"

#define FP_INPUT_HEAD_SIZE ((gsize)1 << 18)
#define FP_MAX_LINE_LENGTH ((gsize)64 << 20)

typedef struct FpInput FpInput;

/* Without its line ending. `end` points at a NUL. It lies in the input's buffer, where it may be
 * changed, and lasts until the next read. */
typedef struct
{
  char *text;
  char *end;
  guint64 number;           /* from 1 */
  gboolean is_unterminated; /* the last line, with no newline: it may have been cut short */
} FpLine;

/* "-" is standard input. Errors give the cause and leave it to the caller to name the file.
 * `progress` advances by the bytes read of a regular file; adding them as work is the caller's. */
FpInput *
fp_input_open (const char *path, FpProgress *progress, GCancellable *cancellable, GError **error);

/* `data` must outlast the input. */
FpInput *fp_input_open_data (const void *data, gsize size, GError **error);

/* The same for text that `outer` held as its `part`, such as a member of its JSON. */
FpInput *fp_input_open_part (
    const FpInput *outer, const char *part, const void *data, gsize size, GError **error);
void fp_input_free (FpInput *input);

/* The path, for messages. */
const char *fp_input_get_name (const FpInput *input);

/* Absolute, or NULL for what cannot be opened again, such as a pipe. */
const char *fp_input_get_path (const FpInput *input);
gboolean fp_input_is_compressed (const FpInput *input);

/* Before the first read: all of the contents or at least FP_INPUT_HEAD_SIZE bytes of them, followed
 * by a NUL. Like every read, it skips a UTF-8 byte order mark. */
const char *fp_input_peek (const FpInput *input, gsize *length);

/* These return FALSE or NULL at the end, which comes early on damage, cancellation or too long a
 * line. They may be mixed. */
gboolean fp_input_read_line (FpInput *input, FpLine *line);
const char *fp_input_read_block (FpInput *input, gsize *length);

/* For a parser that works on what fp_input_peek() gives: drops the first `n_used` bytes of that,
 * and at least doubles the rest, which may move and has no NUL after it. FALSE if nothing was
 * added. */
gboolean fp_input_read_more (FpInput *input, gsize n_used);

/* Fails if the end came early: with FP_ERROR_INPUT where the rest could not be read. */
gboolean fp_input_check (const FpInput *input, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpInput, fp_input_free)
