#include "readers/ctf/fp-ctf-table.h"

static void
test_alternatives (void)
{
  const FpCtfField fields[]
      = { { "context.tid" }, { "context.vtid" }, { "payload.addr" }, { "payload.unwanted" } };
  g_autoptr (FpCtfEventClass) entry = fp_ctf_event_class_new (
      "lttng_ust_cyg_profile_fast:func_entry", fields, G_N_ELEMENTS (fields));
  g_autoptr (FpCtfEventClass) other
      = fp_ctf_event_class_new ("app:func_entry", fields, G_N_ELEMENTS (fields));

  g_assert_cmpint (entry->kind, ==, FP_CTF_CALL_ENTRY);
  g_assert_cmpstr (entry->paths[FP_CTF_SLOT_TID], ==, "context.vtid");
  g_assert_cmpstr (entry->paths[FP_CTF_SLOT_HOST_TID], ==, "context.tid");
  g_assert_cmpuint (entry->words[FP_CTF_SLOT_CALL_SITE], ==, FP_CTF_NO_WORD);
  g_assert_cmpuint (entry->n_words, ==, 3);
  g_assert_cmpint (other->kind, ==, FP_CTF_OTHER);
  g_assert_cmpuint (other->n_words, ==, 2);
}

static void
test_wrong_type (void)
{
  const FpCtfField fields[]
      = { { "context.vtid", FP_CTF_TEXT }, { "context.procname", FP_CTF_INTEGER } };
  g_autoptr (FpCtfEventClass) event_class
      = fp_ctf_event_class_new ("app:event", fields, G_N_ELEMENTS (fields));

  g_assert_cmpuint (event_class->bindings->len, ==, 0);
}

static void
test_counters (void)
{
  FpCtfField fields[FP_CTF_MAX_COUNTERS + 2] = { { "context.perf_thread_cycles" } };

  for (guint i = 1; i < G_N_ELEMENTS (fields); i++)
    fields[i] = (FpCtfField){ "context.perf_thread_faults" };

  g_autoptr (FpCtfEventClass) event_class
      = fp_ctf_event_class_new ("app:event", fields, G_N_ELEMENTS (fields));
  g_assert_cmpstr (event_class->paths[FP_CTF_SLOT_COUNTER], ==, "context.perf_thread_cycles");
  g_assert_cmpstr (event_class->paths[FP_CTF_SLOT_COUNTER + 1], ==, "context.perf_thread_faults");
  g_assert_cmpuint (event_class->n_words, ==, FP_CTF_MAX_COUNTERS);
  g_assert_true (event_class->has_excess_fields);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ctf/table/alternatives", test_alternatives);
  g_test_add_func ("/ctf/table/wrong-type", test_wrong_type);
  g_test_add_func ("/ctf/table/counters", test_counters);
  return g_test_run ();
}
