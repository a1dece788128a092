#include "eventtypes/fp-type-file.h"

#include <unistd.h>

#define HEADER "[Flamepath]\nVersion=1\n"

static const char *folder;

static char *
write_file (const char *text)
{
  char *path = g_build_filename (folder, "event-types.ini", NULL);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

static char *
read_file (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static gboolean
save (const char *path, const GPtrArray *before, const GPtrArray *after)
{
  g_autoptr (GPtrArray) merged = fp_type_file_save (path, before, after, NULL);

  return merged != NULL;
}

static void
test_round_trip (void)
{
  g_autofree char *path = g_build_filename (folder, "new", "event-types.ini", NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  g_autoptr (GPtrArray) none = fp_type_file_load (path, NULL);
  g_autoptr (GPtrArray) one = fp_definitions_with (none, "X", " [odd]\\ #name\n", " A +\nB ");

  g_assert_cmpuint (none->len, ==, 0);
  g_assert_true (save (path, none, one));

  g_autoptr (GPtrArray) loaded = fp_type_file_load (path, NULL);
  g_assert_cmpstr (fp_definitions_find (loaded, "X")->long_name, ==, " [odd]\\ #name\n");
  g_assert_cmpstr (fp_definitions_find (loaded, "X")->formula, ==, " A +\nB ");
  g_assert_no_errno (unlink (path));
  g_assert_no_errno (rmdir (parent));
}

static void
test_empty_file (void)
{
  g_autofree char *path = write_file ("");
  g_autoptr (GPtrArray) none = fp_type_file_load (path, NULL);
  g_autoptr (GPtrArray) one = fp_definitions_with (none, "X", "", "Ir");

  g_assert_cmpuint (none->len, ==, 0);
  g_assert_true (save (path, none, one));
  g_assert_no_errno (unlink (path));
}

static void
test_keeps_what_others_wrote (void)
{
  g_autofree char *path = write_file (HEADER "[Type A]\r\nFormula=Ir\r\n[Type B]\nFormula=Dr\n");
  g_autofree char *link = g_strconcat (path, ".link", NULL);
  g_autoptr (GPtrArray) before = fp_type_file_load (path, NULL);
  g_autoptr (GPtrArray) after = fp_definitions_without (before, "B");

  g_free (
      write_file ("# Mine\n" HEADER
                  "[Type A]\nFormula=2 Ir\nLater=1\n[Type B]\nFormula=Dr\n[Type C]\nFormula=Dw\n"));
  g_assert_no_errno (symlink (path, link));
  g_assert_true (save (link, before, after));

  g_autofree char *text = read_file (path);
  g_assert_true (g_pattern_match_simple ("*# Mine*Formula=2 Ir*Later=1*[Type C]*", text));
  g_assert_null (strstr (text, "[Type B]"));
  g_assert_no_errno (unlink (link));
  g_assert_no_errno (unlink (path));
}

/* From "A=Ir,B=Dr". */
static GPtrArray *
parse_list (const char *text)
{
  GPtrArray *list = fp_definitions_new ();
  g_auto (GStrv) assignments = g_strsplit (text, ",", -1);

  for (char **assignment = assignments; *assignment != NULL; assignment++)
    g_assert_true (fp_definitions_put_assignment (list, *assignment, NULL));
  return list;
}

static void
test_keeps_both_edits (void)
{
  static const struct
  {
    const char *base, *first, *second, *expected;
  } cases[] = {
    { "", "New1=Ir", "New1=Ir", "New1=Ir,New1_2=Ir" },
    { "", "A=Ir,A_2=Dw", "A=Dr,B=2 A", "A=Ir,A_2=Dw,A_3=Dr,B=2 A_3" },
    { "A=Ir,B=Dr", "A=Dw,B=Dr", "A=Ir,B=Bm", "A=Dw,B=Bm" },
    { "A=Ir,B=A", "A=Dw,B=A", "A=Dr,B=A", "A=Dw,B=A,A_2=Dr" },
    { "A=Ir", "A=Dw", "A=Dw", "A=Dw" },
    { "A=Ir", "A=Dw", "", "A=Dw" },
    { "A=Ir", "", "A=Dw", "A=Dw" },
    { "A=Ir", "", "A=Ir,B=Dr", "B=Dr" },
  };
  g_autoptr (GPtrArray) none = fp_definitions_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = write_file (HEADER);
      g_autoptr (GPtrArray) base = parse_list (cases[i].base);
      g_autoptr (GPtrArray) first = parse_list (cases[i].first);
      g_autoptr (GPtrArray) second = parse_list (cases[i].second);
      g_autoptr (GPtrArray) expected = parse_list (cases[i].expected);

      g_assert_true (save (path, none, base) && save (path, base, first)
                     && save (path, base, second));

      g_autoptr (GPtrArray) loaded = fp_type_file_load (path, NULL);
      g_assert_true (fp_definitions_equal (loaded, expected));
      g_assert_no_errno (unlink (path));
    }
}

#define N_WRITERS 4
#define N_SAVES 10

static gpointer
add_types (gpointer path)
{
  g_autoptr (GPtrArray) none = fp_definitions_new ();
  g_autoptr (GPtrArray) one = parse_list ("New1=Ir");

  for (guint i = 0; i < N_SAVES; i++)
    g_assert_true (save (path, none, one));
  return NULL;
}

static void
test_saves_at_once (void)
{
  g_autofree char *path = write_file ("\xef\xbb\xbf" HEADER);
  GThread *writers[N_WRITERS];

  for (guint i = 0; i < N_WRITERS; i++)
    writers[i] = g_thread_new (NULL, add_types, path);
  for (guint i = 0; i < N_WRITERS; i++)
    g_thread_join (writers[i]);

  g_autoptr (GPtrArray) loaded = fp_type_file_load (path, NULL);
  g_assert_cmpuint (loaded->len, ==, (guint)(N_WRITERS * N_SAVES));
  g_assert_no_errno (unlink (path));
}

static void
test_never_overwrites (void)
{
  static const char *const texts[] = { "rubbish",
                                       "[Type A]\nFormula=Ir\n",
                                       "[Flamepath]\nVersion=2\n",
                                       HEADER "[Type A]\n",
                                       HEADER "[Type 1 2]\nFormula=Ir\n",
                                       HEADER "[Type A]\nFormula=\xff\n",
                                       HEADER "[Type A]\nFormula=I\\qr\n" };
  g_autoptr (GPtrArray) none = fp_definitions_new ();
  g_autoptr (GPtrArray) one = fp_definitions_with (none, "X", "", "Ir");

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *path = write_file (texts[i]);
      g_autoptr (GError) error = NULL;

      g_assert_null (fp_type_file_load (path, &error));
      g_assert_nonnull (strstr (error->message, "event-types.ini"));
      g_assert_false (save (path, none, one));

      g_autofree char *text = read_file (path);
      g_assert_cmpstr (text, ==, texts[i]);
      g_assert_no_errno (unlink (path));
    }
}

int
main (int argc, char **argv)
{
  g_autofree char *scratch = g_dir_make_tmp ("flamepath-test-XXXXXX", NULL);

  folder = scratch;
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/type-file/round-trip", test_round_trip);
  g_test_add_func ("/type-file/empty-file", test_empty_file);
  g_test_add_func ("/type-file/keeps-what-others-wrote", test_keeps_what_others_wrote);
  g_test_add_func ("/type-file/keeps-both-edits", test_keeps_both_edits);
  g_test_add_func ("/type-file/saves-at-once", test_saves_at_once);
  g_test_add_func ("/type-file/never-overwrites", test_never_overwrites);

  const int status = g_test_run ();
  g_assert_no_errno (rmdir (scratch));
  return status;
}
