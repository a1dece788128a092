#include "eventtypes/fp-known-types.h"

#include "eventtypes/fp-formula.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *long_name;
} real_types[] = {
  { "Ir", N_ ("Instruction Fetch") },      { "Dr", N_ ("Data Read Access") },
  { "Dw", N_ ("Data Write Access") },      { "I1mr", N_ ("L1 Instr. Fetch Miss") },
  { "D1mr", N_ ("L1 Data Read Miss") },    { "D1mw", N_ ("L1 Data Write Miss") },
  { "I2mr", N_ ("L2 Instr. Fetch Miss") }, { "D2mr", N_ ("L2 Data Read Miss") },
  { "D2mw", N_ ("L2 Data Write Miss") },   { "ILmr", N_ ("LL Instr. Fetch Miss") },
  { "DLmr", N_ ("LL Data Read Miss") },    { "DLmw", N_ ("LL Data Write Miss") },
  { "Bi", N_ ("Indirect Branch") },        { "Bim", N_ ("Mispredicted Ind. Branch") },
  { "Bc", N_ ("Conditional Branch") },     { "Bcm", N_ ("Mispredicted Cond. Branch") },
  { "Ge", N_ ("Global Bus Event") },       { "Smp", N_ ("Samples") },
  { "Sys", N_ ("System Time") },           { "User", N_ ("User Time") },
};

/* `needs` lists real types, of which the recording must have one; after a slash, of which it must
 * have one more. */
static const struct
{
  const char *name;
  const char *long_name;
  const char *formula;
  const char *needs;
} formulas[] = {
  { "L1m", N_ ("L1 Miss Sum"), "I1mr + D1mr + D1mw", "I1mr D1mr D1mw" },
  { "L2m", N_ ("L2 Miss Sum"), "I2mr + D2mr + D2mw", "I2mr D2mr D2mw" },
  { "LLm", N_ ("Last-level Miss Sum"), "ILmr + DLmr + DLmw", "ILmr DLmr DLmw" },
  { "Bm", N_ ("Mispredicted Branch"), "Bim + Bcm", "Bim Bcm" },
  { "CEst", N_ ("Cycle Estimation"), "Ir + 10 Bm + 10 L1m + 20 Ge + 100 L2m + 100 LLm",
    "Ir / Bim Bcm I1mr D1mr D1mw I2mr D2mr D2mw ILmr DLmr DLmw Ge" },
  { "I1_miss_rate", N_ ("L1 Instr. Miss Rate"), "I1mr / Ir", "I1mr / Ir" },
  { "D1_miss_rate", N_ ("L1 Data Miss Rate"), "(D1mr + D1mw) / (Dr + Dw)", "D1mr D1mw / Dr Dw" },
  { "LL_miss_rate", N_ ("Last-level Miss Rate"), "LLm / (Ir + Dr + Dw)", "ILmr DLmr DLmw / Dr Dw" },
  { "Bm_rate", N_ ("Branch Misprediction Rate"), "Bm / (Bi + Bc)", "Bim Bcm / Bi Bc" },
  { "cpu_share", N_ ("Share of Time on CPU"), "cpu / time", "cpu / time" },
};

typedef enum
{
  CYCLES,
  INSTRUCTIONS,
  BRANCHES,
  BRANCH_MISSES,
  CACHE_REFERENCES,
  CACHE_MISSES,
  L1_LOADS,
  L1_MISSES,
  LLC_LOADS,
  LLC_MISSES,
  TLB_LOADS,
  TLB_MISSES,
  FRONTEND_STALLS,
  BACKEND_STALLS,
  TASK_CLOCK,
  PAGE_FAULTS,
  CONTEXT_SWITCHES,
  N_COUNTERS
} Counter;

/* perf's counters. The first spelling is the one that formulas can always use. */
static const struct
{
  const char *long_name;
  const char *spellings[4];
} counters[N_COUNTERS] = {
  [CYCLES] = { N_ ("Cycles"), { "cycles", "cpu_cycles" } },
  [INSTRUCTIONS] = { N_ ("Instructions"), { "instructions", "inst_retired" } },
  [BRANCHES] = { N_ ("Branches"), { "branches", "branch_instructions" } },
  [BRANCH_MISSES] = { N_ ("Branch Misses"), { "branch_misses" } },
  [CACHE_REFERENCES] = { N_ ("Cache References"), { "cache_references" } },
  [CACHE_MISSES] = { N_ ("Cache Misses"), { "cache_misses" } },
  [L1_LOADS] = { N_ ("L1 Data Loads"), { "L1_dcache_loads" } },
  [L1_MISSES] = { N_ ("L1 Data Load Misses"), { "L1_dcache_load_misses" } },
  [LLC_LOADS] = { N_ ("Last-level Loads"), { "LLC_loads" } },
  [LLC_MISSES] = { N_ ("Last-level Load Misses"), { "LLC_load_misses" } },
  [TLB_LOADS] = { N_ ("Data TLB Loads"), { "dTLB_loads" } },
  [TLB_MISSES] = { N_ ("Data TLB Load Misses"), { "dTLB_load_misses" } },
  [FRONTEND_STALLS]
  = { N_ ("Front-end Stalls"), { "stalled_cycles_frontend", "idle_cycles_frontend" } },
  [BACKEND_STALLS]
  = { N_ ("Back-end Stalls"), { "stalled_cycles_backend", "idle_cycles_backend" } },
  [TASK_CLOCK] = { N_ ("Task Clock"), { "task_clock" } },
  [PAGE_FAULTS] = { N_ ("Page Faults"), { "page_faults", "page_fault", "faults" } },
  [CONTEXT_SWITCHES] = { N_ ("Context Switches"), { "context_switches", "cs" } },
};

static const struct
{
  const char *name;
  const char *long_name;
  Counter above;
  Counter below;
} ratios[] = {
  { "IPC", N_ ("Instructions per Cycle"), INSTRUCTIONS, CYCLES },
  { "CPI", N_ ("Cycles per Instruction"), CYCLES, INSTRUCTIONS },
  { "branch_miss_rate", N_ ("Branch Miss Rate"), BRANCH_MISSES, BRANCHES },
  { "cache_miss_rate", N_ ("Cache Miss Rate"), CACHE_MISSES, CACHE_REFERENCES },
  { "L1_dcache_miss_rate", N_ ("L1 Data Load Miss Rate"), L1_MISSES, L1_LOADS },
  { "LLC_miss_rate", N_ ("Last-level Load Miss Rate"), LLC_MISSES, LLC_LOADS },
  { "dTLB_miss_rate", N_ ("Data TLB Miss Rate"), TLB_MISSES, TLB_LOADS },
  { "frontend_stall_rate", N_ ("Front-end Stall Rate"), FRONTEND_STALLS, CYCLES },
  { "backend_stall_rate", N_ ("Back-end Stall Rate"), BACKEND_STALLS, CYCLES },
};

/* A coverage says what a count includes: a bit for each privilege level of each kind of core. */
#define LEVELS "ukh"
#define N_LEVELS 3
#define ALL_LEVELS ((1u << N_LEVELS) - 1)
#define MAX_CORE_KINDS (64 / N_LEVELS)

typedef struct
{
  GString *sum;
  guint n_terms;
  guint64 coverage;
  guint64 joined_coverage; /* of the kinds of core that one real type sums */
} Spelled;

/* The groups are the kind of core, the counter and perf's modifiers. */
static const GRegex *
get_counter_pattern (void)
{
  static GRegex *pattern;

  if (g_once_init_enter (&pattern))
    {
      g_autoptr (GString) names = g_string_new (NULL);

      for (Counter counter = 0; counter < N_COUNTERS; counter++)
        for (const char *const *name = counters[counter].spellings; *name != NULL; name++)
          g_string_append_printf (names, "%s%s", names->len > 0 ? "|" : "", *name);

      g_autofree char *text = g_strdup_printf ("^(?:perf_thread_|cpu_|(" FP_CORE_KIND_PATTERN ")_)?"
                                               "((?i)%s)(?:_([ukhpPGHISDWe]+))?$",
                                               names->str);
      g_once_init_leave (&pattern, g_regex_new (text, 0, 0, NULL));
    }
  return pattern;
}

static Counter
find_counter (const char *spelling)
{
  for (Counter counter = 0; counter < N_COUNTERS; counter++)
    for (const char *const *name = counters[counter].spellings; *name != NULL; name++)
      if (g_ascii_strcasecmp (*name, spelling) == 0)
        return counter;
  g_assert_not_reached ();
}

static guint64
get_coverage (GPtrArray *core_kinds, const char *core_kind, const char *modifiers)
{
  guint64 levels = 0;
  guint index = core_kinds->len;

  for (guint i = 0; modifiers != NULL && i < N_LEVELS; i++)
    if (strchr (modifiers, LEVELS[i]) != NULL)
      levels |= 1u << i;
  if (!g_ptr_array_find_with_equal_func (core_kinds, core_kind, g_str_equal, &index))
    g_ptr_array_add (core_kinds, g_strdup (core_kind));
  return index < MAX_CORE_KINDS ? (levels != 0 ? levels : ALL_LEVELS) << index * N_LEVELS : 0;
}

/* Whether the recording has `event`, such as "cycles_u", summed over the kinds of core. */
static gboolean
is_joined (const FpRecording *recording, const char *event)
{
  g_autofree char *with_unit = g_strconcat ("cpu_", event, NULL);

  return fp_recording_find_type (recording, event) != FP_NONE
         || fp_recording_find_type (recording, with_unit) != FP_NONE;
}

/* Sums each counter's spellings, but never two that count the same thing. */
static void
collect_spellings (const FpRecording *recording, Spelled *spelled)
{
  g_autoptr (GPtrArray) core_kinds = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < recording->types.len; i++)
    {
      const char *name = recording->types.data[i].name;
      g_autoptr (GMatchInfo) match = NULL;

      if (!fp_formula_is_name (name) || !g_regex_match (get_counter_pattern (), name, 0, &match))
        continue;

      g_auto (GStrv) parts = g_match_info_fetch_all (match);
      const Counter counter = find_counter (parts[2]);
      const char *usual = counters[counter].spellings[0];
      const guint64 coverage = get_coverage (core_kinds, parts[1], parts[3]);
      Spelled *found = &spelled[counter];

      if (*parts[1] != '\0' && is_joined (recording, name + strlen (parts[1]) + 1))
        {
          found->joined_coverage |= coverage;
          continue;
        }
      if ((found->coverage & coverage) != 0
          || (!g_str_equal (name, usual) && fp_recording_find_type (recording, usual) != FP_NONE))
        continue;
      if (found->n_terms++ == 0)
        found->sum = g_string_new (name);
      else
        g_string_append_printf (found->sum, " + %s", name);
      found->coverage |= coverage;
    }
  for (Counter counter = 0; counter < N_COUNTERS; counter++)
    if (spelled[counter].joined_coverage != 0)
      spelled[counter].coverage = spelled[counter].joined_coverage;
}

static void
foreach_counter_type (const FpRecording *recording, FpKnownTypeFunc func, gpointer user_data)
{
  Spelled spelled[N_COUNTERS] = { 0 };

  collect_spellings (recording, spelled);
  for (Counter counter = 0; counter < N_COUNTERS; counter++)
    if (spelled[counter].sum != NULL)
      {
        g_autofree char *sum = g_string_free (spelled[counter].sum, FALSE);
        func (counters[counter].spellings[0], _ (counters[counter].long_name), sum,
              spelled[counter].n_terms > 1, user_data);
      }
  for (gsize i = 0; i < G_N_ELEMENTS (ratios); i++)
    {
      const guint64 coverage = spelled[ratios[i].above].coverage;
      g_autofree char *formula = g_strconcat (counters[ratios[i].above].spellings[0], " / ",
                                              counters[ratios[i].below].spellings[0], NULL);

      if (coverage != 0 && coverage == spelled[ratios[i].below].coverage)
        func (ratios[i].name, _ (ratios[i].long_name), formula, TRUE, user_data);
    }
}

static gboolean
has_any (const FpRecording *recording, const char *words)
{
  g_auto (GStrv) names = g_strsplit (words, " ", -1);

  for (char **name = names; *name != NULL; name++)
    if (fp_recording_find_type (recording, *name) != FP_NONE)
      return TRUE;
  return FALSE;
}

void
fp_known_types_foreach (const FpRecording *recording, FpKnownTypeFunc func, gpointer user_data)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formulas); i++)
    {
      g_auto (GStrv) needs = g_strsplit (formulas[i].needs, " / ", 2);
      const gboolean is_whole = needs[1] == NULL || has_any (recording, needs[1]);

      if (has_any (recording, needs[0]) && (is_whole || strchr (formulas[i].formula, '/') == NULL))
        func (formulas[i].name, _ (formulas[i].long_name), formulas[i].formula, is_whole,
              user_data);
    }
  foreach_counter_type (recording, func, user_data);
}

/* Whether a term of a perf event says how it was sampled, as opposed to what it counts. */
static gboolean
is_sampling_term (const char *term)
{
  static const char *const keys[]
      = { "freq=", "period=", "call-graph=", "stack-size=", "max-stack=", "time=" };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (g_str_has_prefix (term, keys[i]))
      return TRUE;
  return FALSE;
}

/* From "cpu-clock/freq=997/u" to "cpu-clock:u". Any other text is copied. */
static char *
drop_sampling_terms (const char *event)
{
  g_auto (GStrv) parts = g_strsplit (event, "/", -1);
  if (g_strv_length (parts) != 3 || strchr (parts[1], '=') == NULL)
    return g_strdup (event);

  g_auto (GStrv) terms = g_strsplit (parts[1], ",", -1);
  g_autoptr (GString) kept = g_string_new (NULL);
  for (char **term = terms; *term != NULL; term++)
    if (!is_sampling_term (*term))
      g_string_append_printf (kept, "%s%s", kept->len > 0 ? "," : "", *term);
  if (kept->len > 0)
    return g_strjoin ("/", parts[0], kept->str, parts[2], NULL);
  return g_strjoin (":", parts[0], *parts[2] != '\0' ? parts[2] : NULL, NULL);
}

/* The terms stay if they alone tell the event from another. */
static char *
shorten_event (const FpRecording *recording, const char *event)
{
  g_autofree char *shortened = drop_sampling_terms (event);
  const gsize n_shared = strcspn (event, "/");

  for (gsize i = 0; i < recording->types.len && !g_str_equal (shortened, event); i++)
    {
      const char *other = recording->types.data[i].long_name;
      if (strncmp (other, event, n_shared) != 0 || g_str_equal (other, event))
        continue;

      g_autofree char *other_shortened = drop_sampling_terms (other);
      if (g_str_equal (other_shortened, shortened))
        return g_strdup (event);
    }
  return g_steal_pointer (&shortened);
}

char *
fp_known_types_describe (const FpRecording *recording, guint32 type)
{
  const FpRealType *real = &recording->types.data[type];

  if (g_str_has_prefix (real->long_name, FP_SAMPLES_OF))
    {
      g_autofree char *event = shorten_event (recording, real->long_name + strlen (FP_SAMPLES_OF));

      /* Translators: %s is one of perf's events, such as "cycles" */
      return g_strdup_printf (_ ("Samples of %s"), event);
    }
  if (*real->long_name != '\0' && !g_str_equal (real->long_name, real->name))
    return shorten_event (recording, _ (real->long_name));
  for (gsize i = 0; i < G_N_ELEMENTS (real_types); i++)
    if (g_str_equal (real->name, real_types[i].name))
      return g_strdup (_ (real_types[i].long_name));
  return g_strdup (real->name);
}

const char *
fp_known_types_untranslate (const char *long_name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formulas); i++)
    if (g_str_equal (long_name, _ (formulas[i].long_name)))
      return formulas[i].long_name;
  for (Counter counter = 0; counter < N_COUNTERS; counter++)
    if (g_str_equal (long_name, _ (counters[counter].long_name)))
      return counters[counter].long_name;
  return long_name;
}

/* Valgrind once wrote L2 where it now writes LL, and counts bus events only on request. */
gboolean
fp_known_types_is_optional (const char *name)
{
  return g_str_equal (name, "L2m") || g_str_equal (name, "Ge");
}
