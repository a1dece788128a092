#include "config.h"

#include "base/fp-input.h"

#include "base/fp-memory.h"
#include "base/fp-text.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_SIZE ((gsize)1 << 16)

/* Text of new names takes many times its size in memory, so the guard must look sooner. */
#define GROWTH 4

struct FpInput
{
  /* Unread bytes are those from `start` to `end`. One byte past `capacity` is kept for a NUL. */
  char *buffer;
  gsize start, end, capacity;
  guint64 n_lines;

  struct archive *archive;
  /* libarchive does not check gzip's sums, so a file passes through zlib first. */
  gzFile file;
  char *block;
  gboolean is_drained;
  GError *error;
  char *name;
  char *path;
  FpProgress *progress;
  gint64 n_reported;
  GCancellable *cancellable;
  FpMemoryGuard guard;
};

static la_ssize_t
read_file (struct archive *archive, void *data, const void **block)
{
  const FpInput *input = data;
  const int length = gzread (input->file, input->block, BLOCK_SIZE);

  /* A failure is reported at the end, so that what came before it is kept. */
  *block = input->block;
  return MAX (length, 0);
}

/* Or NULL. */
static const char *
get_file_failure (const FpInput *input)
{
  int code = Z_OK;
  const char *message = gzerror (input->file, &code);

  /* It begins with zlib's name for the file. */
  return code != Z_OK ? strchr (message, ' ') + 1 : NULL;
}

static gboolean
has_failed (const FpInput *input, int status)
{
  return status < ARCHIVE_WARN || (status == ARCHIVE_EOF && get_file_failure (input) != NULL);
}

static void
note_damage (FpInput *input)
{
  const char *failure = get_file_failure (input);
  const char *cause = failure != NULL ? failure : archive_error_string (input->archive);

  g_set_error (&input->error, FP_ERROR, FP_ERROR_INPUT, _ ("It is damaged or cut short (%s)"),
               cause != NULL ? cause : g_strerror (EIO));
  input->is_drained = TRUE;
}

/* The guard's own advice, to load a range, is only for CTF. */
static void
note_lack_of_memory (FpInput *input)
{
  g_clear_error (&input->guard.error);
  g_set_error_literal (
      &input->error, FP_ERROR, FP_ERROR_LIMIT,
      _ ("It does not fit in the memory that can be had. Record less, or free some memory"));
  input->is_drained = TRUE;
}

/* Adds a block to the unread bytes, which it may move. */
static gboolean
refill (FpInput *input)
{
  const void *block;
  size_t size;
  la_int64_t offset;

  if (input->is_drained || g_cancellable_set_error_if_cancelled (input->cancellable, &input->error))
    {
      input->is_drained = TRUE;
      return FALSE;
    }

  const int status = archive_read_data_block (input->archive, &block, &size, &offset);
  const gint64 n_consumed = input->progress != NULL ? gzoffset (input->file) : 0;
  fp_progress_advance (input->progress, n_consumed - input->n_reported);
  input->n_reported = n_consumed;
  if (has_failed (input, status))
    note_damage (input);
  else if (status != ARCHIVE_EOF && !fp_memory_guard_check (&input->guard, size * GROWTH))
    note_lack_of_memory (input);
  input->is_drained |= status == ARCHIVE_EOF;
  if (input->is_drained)
    return FALSE;

  input->end -= input->start;
  if (input->start > 0)
    memmove (input->buffer, input->buffer + input->start, input->end);
  input->start = 0;
  if (input->end + size > input->capacity)
    {
      input->capacity = MAX (input->end + size, 2 * input->capacity);
      input->buffer = g_realloc (input->buffer, input->capacity + 1);
    }
  if (size > 0)
    memcpy (input->buffer + input->end, block, size);
  input->end += size;
  return TRUE;
}

static FpInput *
new_input (void)
{
  FpInput *input = g_new0 (FpInput, 1);

  fp_memory_guard_init (&input->guard, NULL);
  input->capacity = 2 * FP_INPUT_HEAD_SIZE;
  input->buffer = g_malloc (input->capacity + 1);
  input->archive = archive_read_new ();
  archive_read_support_filter_gzip (input->archive);
  archive_read_support_filter_xz (input->archive);
  archive_read_support_filter_zstd (input->archive);
  archive_read_support_filter_bzip2 (input->archive);
  archive_read_support_filter_lz4 (input->archive);
  archive_read_support_format_raw (input->archive);
  archive_read_support_format_empty (input->archive);
  return input;
}

/* `status` is that of opening the archive. */
static gboolean
read_head (FpInput *input, int status, GError **error)
{
  struct archive_entry *entry;

  if (status >= ARCHIVE_WARN)
    status = archive_read_next_header (input->archive, &entry);
  if (has_failed (input, status))
    note_damage (input);
  input->is_drained |= status == ARCHIVE_EOF;
  while (input->end < FP_INPUT_HEAD_SIZE + 3 && refill (input))
    continue;
  input->buffer[input->end] = '\0';
  if (strncmp (input->buffer, "\xef\xbb\xbf", 3) == 0)
    input->start = 3;
  return input->end > 0 || fp_input_check (input, error);
}

FpInput *
fp_input_open (const char *path, FpProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpInput) input = new_input ();
  g_autofree char *name = g_filename_display_name (path);
  const gboolean is_stdin = g_str_equal (path, "-");
  struct stat status = { 0 };

  /* A pipe that nobody writes to would block a plain open() for ever. */
  const int fd = is_stdin ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const int cause = fd < 0 || fstat (fd, &status) != 0 ? errno
                    : S_ISDIR (status.st_mode)         ? EISDIR
                                                       : 0;
  input->file = gzdopen (fd, "rb");
  if (cause != 0)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, g_strerror (cause));
      return NULL;
    }
  if (!is_stdin)
    fcntl (fd, F_SETFL, 0);
  input->name = fp_text_sanitize (is_stdin ? _ ("standard input") : name, -1);
  if (!is_stdin && S_ISREG (status.st_mode))
    input->path = g_canonicalize_filename (path, NULL);
  input->progress = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? progress : NULL;
  input->cancellable = cancellable;
  input->block = g_malloc (BLOCK_SIZE);
  if (!read_head (input, archive_read_open (input->archive, input, NULL, read_file, NULL), error))
    return NULL;
  return g_steal_pointer (&input);
}

FpInput *
fp_input_open_data (const void *data, gsize size, GError **error)
{
  g_autoptr (FpInput) input = new_input ();

  input->name = g_strdup ("");
  if (!read_head (input, archive_read_open_memory2 (input->archive, data, size, BLOCK_SIZE), error))
    return NULL;
  return g_steal_pointer (&input);
}

FpInput *
fp_input_open_part (
    const FpInput *outer, const char *part, const void *data, gsize size, GError **error)
{
  FpInput *input = fp_input_open_data (data, size, error);

  if (input != NULL)
    {
      g_free (input->name);
      input->name = g_strdup_printf ("%s (%s)", outer->name, part);
      input->cancellable = outer->cancellable;
    }
  return input;
}

void
fp_input_free (FpInput *input)
{
  archive_read_free (input->archive);
  g_clear_pointer (&input->file, gzclose);
  g_free (input->block);
  g_clear_error (&input->error);
  g_free (input->buffer);
  g_free (input->name);
  g_free (input->path);
  g_free (input);
}

const char *
fp_input_get_name (const FpInput *input)
{
  return input->name;
}

const char *
fp_input_get_path (const FpInput *input)
{
  return input->path;
}

gboolean
fp_input_is_compressed (const FpInput *input)
{
  return archive_filter_code (input->archive, 0) != ARCHIVE_FILTER_NONE
         || (input->file != NULL && !gzdirect (input->file));
}

const char *
fp_input_peek (const FpInput *input, gsize *length)
{
  *length = input->end - input->start;
  return input->buffer + input->start;
}

/* For a line that goes on past the buffer. Returns its end, or NULL if there is no line to give. */
G_GNUC_NO_INLINE static char *
read_to_line_end (FpInput *input)
{
  gsize n_searched = input->end - input->start;

  while (n_searched <= FP_MAX_LINE_LENGTH && refill (input))
    {
      char *newline = memchr (input->buffer + n_searched, '\n', input->end - n_searched);
      if (newline != NULL)
        return newline;
      n_searched = input->end;
    }
  if (n_searched > FP_MAX_LINE_LENGTH && input->error == NULL)
    {
      g_set_error (&input->error, FP_ERROR, FP_ERROR_LIMIT, _ ("Line %lu is longer than 64 MiB"),
                   (gulong)input->n_lines + 1);
      input->is_drained = TRUE;
    }
  /* What comes just before damage is half a line. */
  return n_searched > 0 && input->error == NULL ? input->buffer + input->end : NULL;
}

gboolean
fp_input_read_line (FpInput *input, FpLine *line)
{
  char *end = memchr (input->buffer + input->start, '\n', input->end - input->start);

  if (G_UNLIKELY (end == NULL))
    end = read_to_line_end (input);
  if (G_UNLIKELY (end == NULL))
    return FALSE;

  line->text = input->buffer + input->start;
  line->number = ++input->n_lines;
  line->is_unterminated = end == input->buffer + input->end;
  input->start = end - input->buffer + !line->is_unterminated;
  while (end > line->text && end[-1] == '\r')
    end--;
  *end = '\0';
  line->end = end;
  return TRUE;
}

const char *
fp_input_read_block (FpInput *input, gsize *length)
{
  while (input->start == input->end)
    if (!refill (input))
      return NULL;

  const char *block = fp_input_peek (input, length);
  input->start = input->end;
  return block;
}

gboolean
fp_input_read_more (FpInput *input, gsize n_used)
{
  input->start += n_used;

  const gsize n_kept = input->end - input->start;
  while (input->end - input->start <= 2 * n_kept && refill (input))
    continue;
  return input->end - input->start > n_kept;
}

gboolean
fp_input_check (const FpInput *input, GError **error)
{
  if (input->error != NULL)
    g_propagate_error (error, g_error_copy (input->error));
  return input->error == NULL;
}
