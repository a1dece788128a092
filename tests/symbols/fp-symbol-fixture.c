#include "fp-symbol-fixture.h"

#include <ftw.h>
#include <stdio.h>

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return remove (path);
}

static void
run_test (gconstpointer test)
{
  FpBuilder *builder = fp_builder_new ("host", NULL);
  fp_builder_get_thread (builder, 7, 7, 0);
  fp_builder_get_thread (builder, 8, 8, 0);

  Fixture fixture = {
    .folder = g_dir_make_tmp ("flamepath symbols XXXXXX", NULL),
    .capture = fp_builder_finish (builder, NULL),
    .sysroots = g_ptr_array_new_null_terminated (1, NULL, TRUE),
    .symbol_files = g_ptr_array_new_null_terminated (1, NULL, TRUE),
    .cancellable = g_cancellable_new (),
  };
  ((void (*) (Fixture *))test) (&fixture);

  g_assert_cmpint (nftw (fixture.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), ==, 0);
  g_clear_pointer (&fixture.functions, fp_functions_unref);
  g_clear_error (&fixture.error);
  g_object_unref (fixture.cancellable);
  g_ptr_array_unref (fixture.symbol_files);
  g_ptr_array_unref (fixture.sysroots);
  fp_capture_unref (fixture.capture);
  g_free (fixture.folder);
}

void
fixture_add_test (const char *path, void (*test) (Fixture *))
{
  g_test_add_data_func (path, (gconstpointer)test, run_test);
}

static char *
read_program (const char *name, gsize *size)
{
  g_autofree char *path = g_build_filename (g_getenv ("FP_PROGRAMS"), name, NULL);
  char *contents = NULL;
  g_assert_true (g_file_get_contents (path, &contents, size, NULL));
  return contents;
}

guint64
address_of (const char *program, const char *symbol)
{
  g_autofree char *name = g_strconcat (program, ".nm", NULL);
  g_autofree char *listing = read_program (name, NULL);
  g_autofree char *pattern = g_strdup_printf ("^([0-9a-f]+) . %s$", symbol);
  g_auto (GStrv) parts = g_regex_split_simple (pattern, listing, G_REGEX_MULTILINE, 0);

  g_assert_cmpuint (g_strv_length (parts), ==, 3);
  return g_ascii_strtoull (parts[1], NULL, 16);
}

const char *
path_of (Fixture *fixture, const char *name)
{
  char *path = g_build_filename (fixture->folder, name, NULL);
  g_test_queue_free (path);
  return path;
}

static void
put_bytes (Fixture *fixture, const char *name, const char *bytes, gsize size)
{
  const char *path = path_of (fixture, name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, bytes, size, NULL));
}

void
put_text (Fixture *fixture, const char *name, const char *text)
{
  put_bytes (fixture, name, text, strlen (text));
}

void
put_program (Fixture *fixture, const char *name, const char *program)
{
  gsize size;
  g_autofree char *bytes = read_program (program, &size);
  put_bytes (fixture, name, bytes, size);
}

void
use_sysroot (Fixture *fixture, const char *name)
{
  g_ptr_array_add (fixture->sysroots, (gpointer)path_of (fixture, name));
}

void
use_symbols (Fixture *fixture, const char *name)
{
  g_ptr_array_add (fixture->symbol_files, (gpointer)path_of (fixture, name));
}

void
use_program_as_symbols (Fixture *fixture, const char *name, const char *program)
{
  put_program (fixture, name, program);
  use_symbols (fixture, name);
}

guint32
add_binary (Fixture *fixture, const char *path, const char *build_id)
{
  FP_COLUMN_APPEND (fixture->capture->binaries,
                    (FpBinary){ g_strdup (path), g_strdup (build_id), NULL });
  return fixture->capture->binaries.len - 1;
}

FpFrameId
add_frame (Fixture *fixture, FpFrame frame)
{
  FP_COLUMN_APPEND (fixture->capture->frames, frame);
  return fixture->capture->frames.len - 1;
}

FpFrameId
add_call (Fixture *fixture, guint32 binary, guint64 bias, guint64 address)
{
  return add_frame (fixture,
                    (FpFrame){ .binary = binary, .address = bias + address, .load_bias = bias });
}

FpFrameId
add_kernel_frame (Fixture *fixture, guint64 address)
{
  return add_frame (fixture,
                    (FpFrame){ .binary = FP_NONE, .process = FP_NONE, .address = address });
}

void
mark_sampled (Fixture *fixture, FpFrameId frame)
{
  FpCapture *capture = fixture->capture;
  FpSamples *samples = &capture->threads.data[0].samples;

  FP_COLUMN_APPEND (samples->times, 0);
  FP_COLUMN_APPEND (samples->rows, (FpSample){ .weight = 1, .stack = capture->stacks.len });
  FP_COLUMN_APPEND (capture->stacks, (FpStack){ FP_EMPTY_STACK, frame, 1 });
}

gboolean
try_resolve (Fixture *fixture)
{
  const FpSymbolOptions options = { (const char *const *)fixture->sysroots->pdata,
                                    (const char *const *)fixture->symbol_files->pdata };

  g_clear_pointer (&fixture->functions, fp_functions_unref);
  g_clear_error (&fixture->error);
  fixture->functions
      = fp_symbols_resolve (&fixture->capture, 1, &options, fixture->cancellable, &fixture->error);
  return fixture->functions != NULL;
}

void
resolve (Fixture *fixture)
{
  try_resolve (fixture);
  g_assert_no_error (fixture->error);
}

const FpFunction *
function_of (const Fixture *fixture, FpFrameId frame)
{
  return fp_functions_get (fixture->functions,
                           fp_functions_get_by_frame (fixture->functions, 0)[frame]);
}

void
assert_warnings (const Fixture *fixture, const char *pattern)
{
  const GPtrArray *warnings = fp_functions_get_warnings (fixture->functions);
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < warnings->len; i++)
    g_string_append_printf (all, "%s\n", (const char *)warnings->pdata[i]);
  if (!g_pattern_match_simple (pattern, all->str))
    g_assert_cmpstr (all->str, ==, pattern);
}

void
assert_missing (const Fixture *fixture, const char *path, FpMissingReason reason, guint n_addresses)
{
  guint n;
  const FpMissingBinary *missing = fp_functions_get_missing (fixture->functions, &n);

  g_assert_cmpuint (n, ==, 1);
  g_assert_cmpstr (missing->path, ==, path);
  g_assert_cmpint (missing->reason, ==, reason);
  g_assert_cmpuint (missing->n_addresses, ==, n_addresses);
}
