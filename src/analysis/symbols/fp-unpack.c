#include "config.h"

#include "symbols/fp-unpack.h"

#include "base/fp-input.h"

#include <glib/gi18n-lib.h>

static char *
read_all (FpInput *input, gboolean is_text, gsize *size, GError **error)
{
  g_autoptr (GString) contents = g_string_new (NULL);
  const char *block;
  gsize n;

  while ((block = fp_input_read_block (input, &n)) != NULL)
    {
      if (is_text && memchr (block, '\0', n) != NULL)
        {
          g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                               _ ("It is neither UTF-8 text nor an ELF binary"));
          return NULL;
        }
      if (contents->len + n > FP_MAX_UNPACKED_SIZE)
        {
          g_set_error_literal (error, FP_ERROR, FP_ERROR_LIMIT, _ ("It holds more than 1 GiB"));
          return NULL;
        }
      g_string_append_len (contents, block, n);
    }
  if (!fp_input_check (input, error))
    return NULL;
  *size = contents->len;
  return g_string_free (g_steal_pointer (&contents), FALSE);
}

char *
fp_unpack_text_file (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpInput) input = fp_input_open (path, NULL, cancellable, error);
  gsize size;

  return input != NULL ? read_all (input, TRUE, &size, error) : NULL;
}

char *
fp_unpack_data (const void *data, gsize size, gsize *unpacked_size, GError **error)
{
  g_autoptr (FpInput) input = fp_input_open_data (data, size, error);

  return input != NULL ? read_all (input, FALSE, unpacked_size, error) : NULL;
}
