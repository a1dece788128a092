#include "eventtypes/fp-event-types.h"
#include "fp-test-recording.h"

static const gint64 abc[] = { 100, 20, 3 };

/* Real types are words: "A", or "A.2" for one with two decimals, or "A.t" for a time. */
static FpEventTypes *
make_types (const char *real_types, const char *assignments)
{
  FpBuilder *builder = fp_builder_new ("box", NULL);
  g_auto (GStrv) words = g_strsplit (real_types, " ", -1);
  g_auto (GStrv) lines = g_strsplit (assignments, ";", -1);
  g_autoptr (GPtrArray) definitions = fp_definitions_new ();

  for (char **word = words; *word != NULL; word++)
    {
      g_auto (GStrv) parts = g_strsplit (*word, ".", 2);
      const guint16 type = fp_builder_add_type (builder, parts[0], parts[0],
                                                g_strcmp0 (parts[1], "t") == 0 ? FP_UNIT_NANOSECONDS
                                                                               : FP_UNIT_COUNT);

      fp_builder_get_capture (builder)->types.data[type].scale
          = parts[1] != NULL ? MAX (g_ascii_digit_value (*parts[1]), 0) : 0;
    }
  for (char **line = lines; *line != NULL; line++)
    g_assert_true (fp_definitions_put_assignment (definitions, *line, NULL));

  g_autoptr (FpRecording) recording = fp_test_recording_from_builder (builder);
  return fp_event_types_new (recording, definitions, NULL);
}

static FpEventTypes *
define_x (const char *formula)
{
  g_autofree char *assignments = g_strconcat ("D=A + 2 B;R=A/B;X=", formula, NULL);

  return make_types ("A B C", assignments);
}

static void
assert_value (const FpEventTypes *types, const char *name, const gint64 *costs, const char *digits)
{
  const FpEventType *type = fp_event_types_find (types, name);

  g_assert_cmpstr (type->problem, ==, NULL);

  g_autofree char *value = fp_value_to_string (fp_metric_evaluate (type->metric, costs));
  g_assert_cmpstr (value, ==, digits);
}

static void
test_meanings (void)
{
  static const char *const rows[][4] = {
    { "A+2*B", "A + 2 B", "1 * A + 2 * B", "140" },
    { "-A + 10B", "- A + 10 B", "- 1 * A + 10 * B", "100" },
    { "+ A", "A", "1 * A", "100" },
    { "A+Zz", "A", "1 * A", "100" },
    { "3 D - C", "3 D - C", "3 * A + 6 * B - 1 * C", "417" },
    { "A - 10 B", "A - 10 B", "1 * A - 10 * B", "-100" },
    { "2 (A + B)", "2 (A + B)", "2 * A + 2 * B", "240" },
    { "1.5 A", "1.5 A", "1.5 * A", "150" },
    { ".250C", "0.25 C", "0.25 * C", "0.75" },
    { "A/B", "A / B", "(1 * A) / (1 * B)", "5" },
    { "100 R", "100 R", "(100 * A) / (1 * B)", "500" },
    { "Zz / B", "0 / B", "(0) / (1 * B)", "0" },
    { "A - A", "A - A", "0", "0" },
    { "0 A", "0", "0", "0" },
    { "", "0", "0", "0" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (FpEventTypes) types = define_x (rows[i][0]);

      assert_value (types, "X", abc, rows[i][3]);
      g_assert_cmpstr (fp_event_types_find (types, "X")->normalized, ==, rows[i][1]);
      g_assert_cmpstr (fp_event_types_find (types, "X")->expanded, ==, rows[i][2]);
    }
}

/* KCachegrind gives the first eight a meaning that their author did not intend. */
static void
test_mistakes (void)
{
  static const struct
  {
    const char *formula;
    guint start;
  } rows[] = {
    { "A B", 2 },
    { "A * B", 2 },
    { "A*2", 1 },
    { "A + 10", 4 },
    { "2 3 A", 0 },
    { "A - -B", 4 },
    { "+-*", 1 },
    { "12", 0 },
    { "A +", 3 },
    { "(A", 0 },
    { "A)", 1 },
    { "()", 1 },
    { "A + B / C", 6 },
    { "A / B + C", 6 },
    { "A / B / C", 6 },
    { "A + R", 4 },
    { "A / R", 4 },
    { "A / (B - B)", 4 },
    { "1,5 A", 1 },
    { "A × B", 2 },
    { "1e3 A", 4 },
    { "99999999999999999999 A", 0 },
    { "9999999999 (9999999999 A)", 11 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (FpEventTypes) types = define_x (rows[i].formula);
      const FpEventType *type = fp_event_types_find (types, "X");

      g_test_message ("%s: %s", rows[i].formula, type->problem);
      g_assert_cmpint (type->status, ==, FP_STATUS_MISTAKEN);
      g_assert_cmpuint (type->mistake.start, ==, rows[i].start);
    }
}

static void
test_nesting_limit (void)
{
  for (guint depth = FP_FORMULA_MAX_NESTING; depth <= FP_FORMULA_MAX_NESTING + 1; depth++)
    {
      g_autofree char *opening = g_strnfill (depth, '(');
      g_autofree char *closing = g_strnfill (depth, ')');
      g_autofree char *formula = g_strconcat (opening, "A", closing, NULL);
      g_autoptr (FpEventTypes) types = define_x (formula);

      g_assert_cmpint (fp_event_types_find (types, "X")->metric != NULL, ==,
                       depth == FP_FORMULA_MAX_NESTING);
    }
}

static void
test_long_chain (void)
{
  g_autoptr (GString) chain = g_string_new (NULL);

  for (guint i = FP_MAX_DERIVED_TYPES - 1; i > 0; i--)
    g_string_append_printf (chain, "T%u=A + T%u;", i, i - 1);

  g_autoptr (FpEventTypes) types = make_types ("A", g_string_append (chain, "T0=A;Extra=A")->str);
  assert_value (types, "T999", abc, "100000");
  g_assert_null (fp_event_types_find (types, "Extra")->metric);
}

static void
test_cycles_and_absence (void)
{
  g_autoptr (FpEventTypes) types = make_types (
      "A", "Uses=P;P=A + Q;Q=P;Y=A + Y;None=Zz;Some=A + None;More=2 Some;Rate=A / Zz;A=2 A");

  g_assert_true (g_str_has_suffix (fp_event_types_find (types, "P")->problem, "P → Q → P"));
  g_assert_true (g_str_has_suffix (fp_event_types_find (types, "Q")->problem, "Q → P → Q"));
  g_assert_true (g_str_has_suffix (fp_event_types_find (types, "Y")->problem, "Y → Y"));
  g_assert_cmpint (fp_event_types_find (types, "Uses")->status, ==, FP_STATUS_MISTAKEN);
  g_assert_cmpint (fp_event_types_find (types, "None")->status, ==, FP_STATUS_UNAVAILABLE);
  g_assert_cmpint (fp_event_types_find (types, "Rate")->status, ==, FP_STATUS_UNAVAILABLE);
  assert_value (types, "More", abc, "200");
  assert_value (types, "A", abc, "100");
  g_assert_cmpstr (fp_event_types_find (types, "More")->absent->pdata[0], ==, "None");
}

static void
test_shares (void)
{
  g_autoptr (FpEventTypes) types = define_x ("D");
  const FpMetric *metric = fp_event_types_find (types, "D")->metric;

  g_assert_cmpfloat (fp_metric_get_part (metric, 0, abc) / 200, ==, 0.5);
  g_assert_cmpfloat (fp_metric_get_part (metric, 1, abc) / 200, ==, 0.2);
}

static void
test_exactness (void)
{
  g_autoptr (FpEventTypes) types
      = make_types ("A B.2 T.t", "Same=2 A - A;Twice=2 A;Half=0.5 A;Mixed=T + 0.1 B;Time=2 T / A");
  const gint64 costs[] = { G_MAXINT64, 125, 7 };

  assert_value (types, "Same", costs, "9223372036854775807");
  assert_value (types, "Half", costs, "4611686018427387903");
  assert_value (types, "Mixed", costs, "7.125");
  g_assert_cmpint (fp_metric_evaluate (fp_event_types_find (types, "Twice")->metric, costs).kind,
                   ==, FP_VALUE_OVERFLOW);
  g_assert_cmpint (fp_event_types_find (types, "Mixed")->metric->unit, ==, FP_UNIT_COUNT);
  g_assert_cmpint (fp_event_types_find (types, "Time")->metric->unit, ==, FP_UNIT_NANOSECONDS);
}

static void
test_cycle_estimation (void)
{
  g_autoptr (FpEventTypes) types = make_types ("Ir I1mr D1mr D1mw ILmr DLmr DLmw Bcm", "");
  g_autoptr (FpEventTypes) plain = make_types ("Ir", "");
  g_autoptr (GPtrArray) offered = fp_event_types_list_metrics (plain);
  const gint64 costs[] = { 1000, 1, 2, 3, 1, 0, 1, 4 };

  assert_value (types, "L1m", costs, "6");
  assert_value (types, "LLm", costs, "2");
  assert_value (types, "Bm", costs, "4");
  assert_value (types, "CEst", costs, "1300");
  g_assert_cmpstr (fp_event_types_find (types, "CEst")->normalized, ==,
                   "Ir + 10 Bm + 10 L1m + 100 LLm");
  g_assert_cmpstr (fp_event_types_find (types, "Ir")->long_name, ==, "Instruction Fetch");
  g_assert_null (fp_event_types_find (types, "L2m"));
  g_assert_cmpuint (offered->len, ==, 1);
}

static void
test_spellings (void)
{
  static const gint64 costs[] = { 10, 20, 30, 100 };
  static const char *const rows[][2] = {
    { "cycles instructions", "2" },
    { "cycles_u instructions_upp", "2" },
    { "cpu_cycles cpu_instructions", "2" },
    { "perf_thread_cpu_cycles perf_thread_instructions", "2" },
    { "armv8_pmuv3_0_cpu_cycles armv8_pmuv3_0_inst_retired", "2" },
    { "cycles_P instructions cpu_cycles", "2" },
    { "cpu_core_cycles cpu_core_instructions cpu_atom_cycles cpu_atom_instructions", "3" },
    { "cycles_u instructions_u cycles_k instructions_k", "3" },
    { "cycles_u instructions_k", NULL },
    { "ref_cycles instructions", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (FpEventTypes) types = make_types (rows[i][0], "");

      if (rows[i][1] != NULL)
        assert_value (types, "IPC", costs, rows[i][1]);
      else
        g_assert_null (fp_event_types_find (types, "IPC"));
    }
}

static void
test_rename (void)
{
  g_autoptr (GPtrArray) list = fp_definitions_new ();

  fp_definitions_put (list, "B", "", "A");
  fp_definitions_put (list, "X", "", "10B+BB -( B)");

  g_autoptr (GPtrArray) renamed = fp_definitions_rename (list, "B", "größe");
  g_assert_cmpstr (fp_definitions_find (renamed, "größe")->formula, ==, "A");
  g_assert_cmpstr (fp_definitions_find (renamed, "X")->formula, ==, "10größe+BB -( größe)");
}

/* The types so far, which a random formula may use. Factors are in quarters and values are small,
 * so that doubles hold them exactly. */
typedef struct
{
  GRand *rand;
  GString *text;
  double values[7];
  int n_names;
} Generator;

static double
write_sum (Generator *self, int depth)
{
  double sum = 0;

  for (int i = 0, n_terms = g_rand_int_range (self->rand, 1, 4); i < n_terms; i++)
    {
      const int quarters = g_rand_boolean (self->rand) ? 4 : g_rand_int_range (self->rand, 0, 12);
      const gboolean is_negative = g_rand_boolean (self->rand);
      const int name = g_rand_int_range (self->rand, 0, self->n_names + (depth < 1));
      double value;

      g_string_append (self->text, is_negative ? "-" : i > 0 ? " + " : "");
      if (quarters != 4)
        g_string_append_printf (self->text, "%d.%02d%s", quarters / 4, quarters % 4 * 25,
                                g_rand_boolean (self->rand) ? "*" : "");
      g_string_append_c (self->text, name < self->n_names ? 'A' + name : '(');
      value = name < self->n_names ? self->values[name] : write_sum (self, depth + 1);
      g_string_append (self->text, name < self->n_names ? "" : ")");
      sum += (is_negative ? -quarters : quarters) * value / 4;
    }
  return sum;
}

static void
assert_means (const char *assignments,
              const char *formula,
              const gint64 *costs,
              double expected,
              gboolean reparse)
{
  g_autofree char *all = g_strconcat (assignments, "X=", formula, NULL);
  g_autoptr (FpEventTypes) types = make_types ("A B C", all);
  const FpEventType *type = fp_event_types_find (types, "X");

  g_assert_cmpstr (type->problem, ==, NULL);
  g_assert_cmpfloat_with_epsilon (fp_metric_evaluate (type->metric, costs).number, expected,
                                  1e-12 * (1 + fabs (expected)));
  if (!reparse)
    return;
  assert_means (assignments, type->normalized, costs, expected, FALSE);
  assert_means (assignments, type->expanded, costs, expected, FALSE);
}

static void
test_random_formulas (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (20240229);

  for (int round = 0; round < 1000; round++)
    {
      g_autoptr (GString) assignments = g_string_new (NULL);
      g_autoptr (GString) formula = g_string_new ("(");
      Generator generator = { rand, assignments };
      gint64 costs[3];

      for (; generator.n_names < 3; generator.n_names++)
        generator.values[generator.n_names]
            = (double)(costs[generator.n_names] = g_rand_int_range (rand, 0, 1000));
      for (; generator.n_names < 6; generator.n_names++)
        {
          g_string_append_printf (assignments, "%c=", 'A' + generator.n_names);
          generator.values[generator.n_names] = write_sum (&generator, 0);
          g_string_append_c (assignments, ';');
        }
      generator.text = formula;

      const double above = write_sum (&generator, 0);
      assert_means (assignments->str, formula->str + 1, costs, above, TRUE);
      g_string_append (formula, ")/(");

      const double below = write_sum (&generator, 0);
      if (below != 0)
        assert_means (assignments->str, g_string_append_c (formula, ')')->str, costs, above / below,
                      TRUE);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/formulas/meanings", test_meanings);
  g_test_add_func ("/formulas/mistakes", test_mistakes);
  g_test_add_func ("/formulas/nesting-limit", test_nesting_limit);
  g_test_add_func ("/formulas/long-chain", test_long_chain);
  g_test_add_func ("/formulas/cycles-and-absence", test_cycles_and_absence);
  g_test_add_func ("/formulas/shares", test_shares);
  g_test_add_func ("/formulas/exactness", test_exactness);
  g_test_add_func ("/formulas/cycle-estimation", test_cycle_estimation);
  g_test_add_func ("/formulas/spellings", test_spellings);
  g_test_add_func ("/formulas/rename", test_rename);
  g_test_add_func ("/formulas/random", test_random_formulas);
  return g_test_run ();
}
