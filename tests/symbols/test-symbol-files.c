#include "fp-symbol-fixture.h"

#define ADD_SYMBOL "_ZN4shop4Cart3addEi"

static FpFrameId
add_sample (Fixture *f, guint32 binary, guint64 address)
{
  const FpFrameId frame = add_call (f, binary, binary != FP_NONE ? BIAS : 0, address);
  mark_sampled (f, frame);
  return frame;
}

static void
use_text (Fixture *f, const char *name, const char *text)
{
  put_text (f, name, text);
  use_symbols (f, name);
}

static void
test_nm_styles (Fixture *f)
{
  const FpFrameId inner
      = add_call (f, add_binary (f, "/no/pie", PIE_ID), BIAS, address_of ("pie", "inner"));
  const FpFrameId add = add_call (f, add_binary (f, "/no/libtiny.so", LIBRARY_ID), BIAS,
                                  address_of ("libtiny.so", ADD_SYMBOL));
  static const char *const styles[][2]
      = { { "pie.nm", "libtiny.so.nm" }, { "decorated.nm", "sized.nm" } };

  use_symbols (f, "pie.txt");
  use_symbols (f, "libtiny.so.sym");
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      put_program (f, "pie.txt", styles[i][0]);
      put_program (f, "libtiny.so.sym", styles[i][1]);
      resolve (f);
      assert_name (f, inner, "inner");
      assert_name (f, add, "shop::Cart::add(int)");
      assert_warnings (f, "");
    }
}

static void
test_nm_source_places (Fixture *f)
{
  static const struct
  {
    const char *name, *file;
    guint32 line;
  } expected[] = {
    { "f", "/my src/a@b:c.c", 12 }, { "ns::g(int)", "", 0 }, { "h", "", 0 }, { "i", "i.c", 7 }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    add_call (f, FP_NONE, 0, 0x1000 * (i + 1));
  use_text (f, "names",
            "1000 T f\t/my src/a@b:c.c:12\r\n2000 T ns::g(int)\n3000 t h\tcrtstuff.c:?\n"
            "4000 T i@@V1\ti.c:7\n");
  resolve (f);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      assert_name (f, i, expected[i].name);
      g_assert_cmpstr (function_of (f, i)->file, ==, expected[i].file);
      g_assert_cmpuint (function_of (f, i)->line, ==, expected[i].line);
    }
}

static void
test_nm_ranges (Fixture *f)
{
  static const char *const names[] = { "0xfff", "f", "g", "0x1080", "last", "0x2001" };
  static const guint64 addresses[] = { 0xfff, 0x103f, 0x1040, 0x1080, 0x2000, 0x2001 };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    add_sample (f, FP_NONE, addresses[i]);
  use_text (f, "names",
            "\xef\xbb\xbf"
            "2000 T last@@V1\r\n\r\n# note\r\n1000 T alias\r\n1000 T f\r\n     U puts\r\n1040 t g "
            "\r\n1080 D data\r\nnonsense\r\n");
  resolve (f);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assert_name (f, i, names[i]);
  assert_missing (f, "", FP_MISSING_NO_MAPPING, 3);
  assert_warnings (f, "*names: 1 line is not a symbol*(line 9).\n3 addresses*statedump*");
}

static void
test_nm_finds_its_binary (Fixture *f)
{
  const guint32 library = add_binary (f, "/no/libz.so", NULL);
  const guint32 program = add_binary (f, "/no/prog", NULL);
  const FpFrameId foreign[]
      = { add_call (f, library, BIAS, 0x1000), add_call (f, library, BIAS, 0x1010),
          add_sample (f, add_binary (f, "/no/libc.so", NULL), 0x1044) };
  const FpFrameId own = add_call (f, program, BIAS, 0x1000);

  add_call (f, program, BIAS, 0x1040);
  const FpFrameId unlisted = add_call (f, program, BIAS, 0x1060);
  use_text (f, "names.txt", "1000 T f\n1040 T g\n2000 T h\n");
  resolve (f);
  assert_name (f, own, "f");
  assert_unnamed (f, unlisted);
  for (gsize i = 0; i < G_N_ELEMENTS (foreign); i++)
    assert_unnamed (f, foreign[i]);
}

static void
test_nm_fits_two_binaries (Fixture *f)
{
  const FpFrameId first = add_call (f, add_binary (f, "/no/a.so", NULL), BIAS, 0x1000);
  const FpFrameId second = add_call (f, add_binary (f, "/no/a", NULL), BIAS, 0x1000);

  use_text (f, "names.txt", "1000 T f\n");
  resolve (f);
  assert_unnamed (f, first);
  assert_unnamed (f, second);
  assert_warnings (f, "*names.txt was not used*name it after the binary*");

  use_text (f, "a.so.nm", "1000 T f\n");
  resolve (f);
  assert_name (f, first, "f");
  assert_unnamed (f, second);
}

static void
test_nm_of_other_build (Fixture *f)
{
  const guint32 binary = add_binary (f, "/no/prog", NULL);

  add_call (f, binary, BIAS, 0x1008);
  use_text (f, "prog.nm", "1000 0040 T f\n");
  resolve (f);
  assert_missing (f, "/no/prog", FP_MISSING_OTHER_BUILD, 1);
}

static void
test_nm_in_sysroot (Fixture *f)
{
  const FpFrameId frame
      = add_sample (f, add_binary (f, "/no/pie", PIE_ID), address_of ("pie", "outer") + 2);

  put_program (f, "root/no/pie.nm", "pie.nm");
  use_sysroot (f, "root");
  resolve (f);
  assert_name (f, frame, "outer");
  assert_warnings (f, "");
}

static void
test_perf_map (Fixture *f)
{
  static const char *const names[]
      = { "new code", "nested", "new code", "old", "short", "LazyCompile:*a @b.js" };
  static const guint64 addresses[] = { 0x1000, 0x101a, 0x101b, 0x1100, 0x2000, 0x3000 };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    add_sample (f, FP_NONE, addresses[i]);
  use_text (f, "jit",
            "1018 100 old\n1000 100 new code\n1010 b nested\n2000 a short\n0x3000 0x10 "
            "LazyCompile:*a @b.js");
  resolve (f);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assert_name (f, i, names[i]);
}

static void
test_files_of_one_process (Fixture *f)
{
  const FpFrameId in_7 = add_sample (f, FP_NONE, 0x1004);
  const FpFrameId in_8 = add_sample (f, FP_NONE, 0x1004);

  f->capture->frames.data[in_8].process = 1;
  use_text (f, "perf-9.map", "1000 10 stranger\n");
  use_text (f, "all-2024.map", "1000 10 shared\n");
  use_text (f, "jit-8.map", "1000 10 own\n");
  resolve (f);
  assert_name (f, in_7, "shared");
  assert_name (f, in_8, "own");
}

static void
test_kallsyms (Fixture *f)
{
  static const char *const files[] = { "kallsyms", "kallsyms.xz", "kallsyms.gz" };
  const FpFrameId first = add_kernel_frame (f, 0xffffffff81000010);
  const FpFrameId second = add_kernel_frame (f, 0xffffffff81000110);
  const FpFrameId in_module = add_kernel_frame (f, 0xffffffffc0000020);
  const FpFrameId in_gap = add_kernel_frame (f, 0xffffffff81000210);

  resolve (f);
  assert_missing (f, "[kernel]", FP_MISSING_NOT_FOUND, 4);
  assert_warnings (f, "4 kernel addresses*kallsyms*");

  use_symbols (f, "names");
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      put_program (f, "names", files[i]);
      resolve (f);
      assert_name (f, first, "startup_64");
      assert_name (f, second, "schedule");
      assert_name (f, in_module, "ext4_sync");
      g_assert_cmpstr (function_of (f, in_module)->binary, ==, "[ext4]");
      assert_name (f, in_gap, "0xffffffff81000210");
      assert_warnings (f, "1 kernel address is in no function that *names lists*");
    }
}

static void
test_kernels_at_one_address (Fixture *f)
{
  const FpFrameId frame = add_kernel_frame (f, 0xffffffff81000010);

  use_text (f, "a/kallsyms", "ffffffff81000000 T of_a\n");
  use_text (f, "b/kallsyms", "ffffffff81000000 T of_b\n");
  resolve (f);
  assert_name (f, frame, "of_a");
  assert_warnings (f, "*on host are from *a/kallsyms, but *b/kallsyms fits as well*");

  use_text (f, "host/kallsyms", "ffffffff81000000 T own\n");
  resolve (f);
  assert_name (f, frame, "own");
  assert_warnings (f, "");
}

static void
test_hidden_kallsyms (Fixture *f)
{
  const FpFrameId frame = add_kernel_frame (f, 0xffffffff81000010);

  use_text (f, "kallsyms", "0000000000000000 T _stext\n0000000000000000 t schedule\n");
  resolve (f);
  assert_unnamed (f, frame);
  assert_warnings (f, "Every address in *kallsyms is zero*as root*");
}

static void
assert_refused (Fixture *f, const char *cause)
{
  g_assert_false (try_resolve (f));
  g_assert_error (f->error, FP_ERROR, FP_ERROR_INPUT);
  g_assert_nonnull (strstr (f->error->message, path_of (f, "bad")));
  if (strstr (f->error->message, cause) == NULL)
    g_assert_cmpstr (f->error->message, ==, cause);
}

static void
test_unusable_files (Fixture *f)
{
  use_symbols (f, "bad");
  assert_refused (f, "No such file");
  put_text (f, "bad", "");
  assert_refused (f, "no functions");
  put_text (f, "bad", "Some other text\n");
  assert_refused (f, "no functions");
  put_program (f, "bad", "cut-short.xz");
  assert_refused (f, "cut short");
  put_program (f, "bad", "pie.debug.xz");
  assert_refused (f, "neither");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fixture_add_test ("/symbol-files/nm-styles", test_nm_styles);
  fixture_add_test ("/symbol-files/nm-ranges", test_nm_ranges);
  fixture_add_test ("/symbol-files/nm-finds-its-binary", test_nm_finds_its_binary);
  fixture_add_test ("/symbol-files/nm-fits-two-binaries", test_nm_fits_two_binaries);
  fixture_add_test ("/symbol-files/nm-of-other-build", test_nm_of_other_build);
  fixture_add_test ("/symbol-files/nm-source-places", test_nm_source_places);
  fixture_add_test ("/symbol-files/nm-in-sysroot", test_nm_in_sysroot);
  fixture_add_test ("/symbol-files/perf-map", test_perf_map);
  fixture_add_test ("/symbol-files/files-of-one-process", test_files_of_one_process);
  fixture_add_test ("/symbol-files/kallsyms", test_kallsyms);
  fixture_add_test ("/symbol-files/kernels-at-one-address", test_kernels_at_one_address);
  fixture_add_test ("/symbol-files/hidden-kallsyms", test_hidden_kallsyms);
  fixture_add_test ("/symbol-files/unusable-files", test_unusable_files);
  return g_test_run ();
}
