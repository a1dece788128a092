#include "fp-symbol-fixture.h"

#include "symbols/fp-host-path.h"

#include <sys/stat.h>

#define RECORDED "/no/such/bin/pie"

static FpFrameId
add_inner (Fixture *f, const char *path)
{
  use_sysroot (f, "root");
  return add_call (f, add_binary (f, path, PIE_ID), BIAS, address_of ("pie", "inner"));
}

static void
assert_inner (Fixture *f, FpFrameId frame, const char *warnings)
{
  resolve (f);
  assert_name (f, frame, "inner");
  g_assert_true (g_str_has_suffix (function_of (f, frame)->file, "/programs/tiny.c"));
  g_assert_cmpuint (function_of (f, frame)->line, ==, 5);
  assert_warnings (f, warnings);
}

static void
test_places (Fixture *f)
{
  static const char *const places[][2] = {
    { "root" RECORDED, "pie" },
    { "root/pie", "pie" },
    { "root/usr/lib/debug/.build-id/aa/bbccdd.debug", "pie.debug" },
    { "root/.build-id/aa/bbccdd.debug", "pie.debug" },
    { "root/no/such/bin/linked.debug", "pie.debug" },
    { "root/no/such/bin/.debug/linked.debug", "pie.debug" },
    { "root/usr/lib/debug/no/such/bin/linked.debug", "pie.debug" },
  };
  const FpFrameId frame = add_inner (f, RECORDED);

  f->capture->binaries.data[0].debug_link = g_strdup ("linked.debug");
  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_test_message ("%s", places[i][0]);
      put_program (f, places[i][0], places[i][1]);
      assert_inner (f, frame, "");
      g_assert_cmpstr (function_of (f, frame)->binary, ==, RECORDED);
      g_assert_cmpint (unlink (path_of (f, places[i][0])), ==, 0);
    }
}

static void
test_not_found (Fixture *f)
{
  const guint32 binary = add_binary (f, RECORDED, PIE_ID);
  const FpFrameId frame = add_call (f, binary, BIAS, 0x11ab);

  add_call (f, binary, 2 * BIAS, 0x11ab);
  add_call (f, binary, BIAS, 0x11cd);
  resolve (f);
  assert_name (f, frame, "0x11ab");
  assert_unnamed (f, frame);
  assert_missing (f, RECORDED, FP_MISSING_NOT_FOUND, 2);
  assert_warnings (f, "2 addresses in " RECORDED " *not found*--sysroot*");
}

static void
test_other_build (Fixture *f)
{
  const char *recorded = path_of (f, "bin/pie");
  const FpFrameId frame = add_inner (f, recorded);

  put_program (f, "root/pie", "other-build");
  resolve (f);
  assert_unnamed (f, frame);
  assert_missing (f, recorded, FP_MISSING_OTHER_BUILD, 1);
  assert_warnings (f, "*root/pie was not used*build id*");

  put_program (f, "bin/pie", "pie");
  assert_inner (f, frame, "*root/pie was not used*build id*");
}

static void
test_sysroot_comes_first (Fixture *f)
{
  const FpFrameId frame = add_call (f, add_binary (f, path_of (f, "bin/pie"), NULL), BIAS,
                                    address_of ("pie", "inner"));

  put_program (f, "bin/pie", "other-build");
  resolve (f);
  assert_name (f, frame, "other");

  put_program (f, "root/pie", "pie");
  use_sysroot (f, "root");
  assert_inner (f, frame, "");
}

static void
test_flatpak (Fixture *f)
{
  static const char *const paths[][2] = {
    { "/usr/lib/libc.so.6", "/run/host/usr/lib/libc.so.6" },
    { "/lib64/ld.so", "/run/host/lib64/ld.so" },
    { "/library/usr/a", "/library/usr/a" },
    { "/opt/caf\xe9", "/opt/caf\xe9" },
  };
  const FpFrameId frame = add_call (f, add_binary (f, path_of (f, "bin/pie"), PIE_ID), BIAS,
                                    address_of ("pie", "inner"));

  g_setenv ("FLATPAK_ID", "org.example.App", TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autofree char *seen = fp_host_path (paths[i][0]);
      g_assert_cmpstr (seen, ==, paths[i][1]);
    }
  put_program (f, "bin/pie", "pie");
  assert_inner (f, frame, "");
  g_unsetenv ("FLATPAK_ID");
}

static void
test_stripped (Fixture *f)
{
  const FpFrameId frame = add_inner (f, RECORDED);

  put_program (f, "root" RECORDED, "pie.stripped");
  resolve (f);
  assert_missing (f, RECORDED, FP_MISSING_STRIPPED, 1);
  assert_warnings (f, "*is stripped*");

  put_program (f, "root" RECORDED ".debug", "pie.debug");
  assert_inner (f, frame, "");
}

static void
test_stripped_samples (Fixture *f)
{
  const guint32 binary = add_binary (f, RECORDED, PIE_ID);
  const guint64 start = address_of ("pie", "inner");
  const FpFrameId early = add_call (f, binary, BIAS, start + 1);
  const FpFrameId late = add_call (f, binary, BIAS, start + 5);
  g_autofree char *name = g_strdup_printf ("pie+0x%" G_GINT64_MODIFIER "x", start);

  mark_sampled (f, early);
  mark_sampled (f, late);
  put_program (f, "root" RECORDED, "pie.stripped");
  use_sysroot (f, "root");
  resolve (f);
  assert_name (f, early, name);
  assert_name (f, late, name);

  /* An instrumented call of that function, whose name the samples must share. */
  const FpFrameId call = add_call (f, binary, BIAS, start);
  resolve (f);
  assert_name (f, call, name + strlen ("pie+"));
  assert_name (f, late, name + strlen ("pie+"));
}

static void
test_mini_debug_info (Fixture *f)
{
  const FpFrameId frame = add_inner (f, RECORDED);

  put_program (f, "root/pie", "pie.mini");
  resolve (f);
  assert_name (f, frame, "inner");
}

static void
test_debug_link_checksum (Fixture *f)
{
  const FpFrameId frame
      = add_call (f, add_binary (f, path_of (f, "fixed"), NULL), 0, address_of ("fixed", "inner"));

  put_program (f, "fixed", "fixed.stripped");
  put_program (f, "fixed.debug", "fixed");
  resolve (f);
  assert_unnamed (f, frame);

  put_program (f, "fixed.debug", "fixed.debug");
  assert_inner (f, frame, "");
}

static void
test_library_in_two_processes (Fixture *f)
{
  const guint32 binary = add_binary (f, path_of (f, "libtiny.so"), LIBRARY_ID);
  const guint64 address = address_of ("libtiny.so", "_ZN4shop4Cart3addEi");
  const FpFrameId first = add_call (f, binary, BIAS, address);
  const FpFrameId second = add_call (f, binary, 2 * BIAS, address);

  f->capture->frames.data[second].process = 1;
  put_program (f, "libtiny.so", "libtiny.so");
  resolve (f);
  assert_name (f, first, "shop::Cart::add(int)");
  g_assert_true (function_of (f, first) == function_of (f, second));
}

static void
test_return_address (Fixture *f)
{
  const guint32 binary = add_binary (f, path_of (f, "pie"), PIE_ID);
  const FpFrameId entry = add_call (f, binary, BIAS, address_of ("pie", "outer"));
  const FpFrameId after_call = add_call (f, binary, BIAS, address_of ("pie", "outer"));

  f->capture->frames.data[after_call].is_return_address = TRUE;
  put_program (f, "pie", "pie");
  assert_inner (f, after_call, "");
  assert_name (f, entry, "outer");
}

static void
test_unusable_files (Fixture *f)
{
  add_inner (f, path_of (f, "pie"));
  g_assert_cmpint (mkfifo (path_of (f, "pie"), 0600), ==, 0);
  resolve (f);
  assert_warnings (f, "*not found*");

  put_program (f, "root/pie", "pie");
  g_assert_cmpint (truncate (path_of (f, "root/pie"), 2000), ==, 0);
  resolve (f);
  assert_warnings (f, "*root/pie cannot be read*cut short*");
}

static void
test_binary_as_symbol_file (Fixture *f)
{
  const FpFrameId frame = add_inner (f, RECORDED);
  const FpFrameId unmapped = add_call (f, FP_NONE, 0, address_of ("fixed", "outer"));

  use_program_as_symbols (f, "wrong", "other-build");
  resolve (f);
  assert_unnamed (f, frame);

  use_program_as_symbols (f, "renamed", "pie");
  use_program_as_symbols (f, "fixed", "fixed");
  assert_inner (f, frame, "*/wrong was not used*");
  assert_name (f, unmapped, "outer");
}

static void
test_named_frames (Fixture *f)
{
  static const char *const names[][2] = {
    { "main", "main" },
    { "i", "i" },
    { "_Zebra", "_Zebra" },
    { "_Z3addii@plt", "add(int, int)@plt" },
    { "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
    { "_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    add_frame (f, (FpFrame){ .name = fp_names_intern (f->capture->names, names[i][0], -1),
                             .binary = FP_NONE,
                             .process = FP_NONE });
  resolve (f);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assert_name (f, i, names[i][1]);
  assert_warnings (f, "");
}

static void
test_cancelled (Fixture *f)
{
  g_cancellable_cancel (f->cancellable);
  g_assert_false (try_resolve (f));
  g_assert_error (f->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fixture_add_test ("/binaries/places", test_places);
  fixture_add_test ("/binaries/not-found", test_not_found);
  fixture_add_test ("/binaries/other-build", test_other_build);
  fixture_add_test ("/binaries/flatpak", test_flatpak);
  fixture_add_test ("/binaries/sysroot-comes-first", test_sysroot_comes_first);
  fixture_add_test ("/binaries/stripped", test_stripped);
  fixture_add_test ("/binaries/stripped-samples", test_stripped_samples);
  fixture_add_test ("/binaries/mini-debug-info", test_mini_debug_info);
  fixture_add_test ("/binaries/debug-link-checksum", test_debug_link_checksum);
  fixture_add_test ("/binaries/library-in-two-processes", test_library_in_two_processes);
  fixture_add_test ("/binaries/return-address", test_return_address);
  fixture_add_test ("/binaries/unusable-files", test_unusable_files);
  fixture_add_test ("/binaries/binary-as-symbol-file", test_binary_as_symbol_file);
  fixture_add_test ("/binaries/named-frames", test_named_frames);
  fixture_add_test ("/binaries/cancelled", test_cancelled);
  return g_test_run ();
}
