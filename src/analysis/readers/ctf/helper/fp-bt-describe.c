#include "readers/ctf/helper/fp-bt-describe.h"

#include "base/fp-base.h"

#if FP_BT_MIP_VERSION >= 1
#define DUP_ID(type, object) g_strdup (type##_get_uid (object))
#else
#define DUP_ID(type, object) format_uuid (type##_get_uuid (object))

static char *
format_uuid (bt_uuid uuid)
{
  if (uuid == NULL)
    return NULL;

  GString *text = g_string_new (NULL);
  for (guint i = 0; i < 16; i++)
    g_string_append_printf (text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
  return g_string_free (text, FALSE);
}
#endif

static const char *
get_environment_text (const bt_trace *trace, const char *name)
{
  const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const (trace, name);
  return value != NULL && bt_value_is_string (value) ? bt_value_string_get (value) : NULL;
}

static void
add_text (GVariantDict *dict, const char *key, const char *text)
{
  if (text != NULL)
    g_variant_dict_insert_value (dict, key, g_variant_new_bytestring (text));
}

static void
describe_trace (GVariantDict *dict, const bt_trace *trace)
{
  const bt_value *pid = bt_trace_borrow_environment_entry_value_by_name_const (trace, "vpid");
  const char *host = get_environment_text (trace, "hostname");
  const char *release = get_environment_text (trace, "kernel_release");
  g_autofree char *id = DUP_ID (bt_trace, trace);

  add_text (dict, "trace-id", id);
  add_text (dict, "host", host != NULL ? host : get_environment_text (trace, "host"));
  add_text (dict, "release", release != NULL ? release : get_environment_text (trace, "release"));
  add_text (dict, "machine", get_environment_text (trace, "machine"));
  add_text (dict, "process-name", get_environment_text (trace, "procname"));
  g_variant_dict_insert (dict, "is-kernel", "b",
                         g_strcmp0 (get_environment_text (trace, "domain"), "kernel") == 0);
  if (pid != NULL && bt_value_is_signed_integer (pid))
    g_variant_dict_insert (dict, "pid", "x", (gint64)bt_value_integer_signed_get (pid));
}

static void
describe_clock (GVariantDict *dict, const bt_clock_class *clock)
{
  g_autofree char *id = DUP_ID (bt_clock_class, clock);
  int64_t offset = 0;

  if (bt_clock_class_cycles_to_ns_from_origin (clock, 0, &offset)
      != BT_CLOCK_CLASS_CYCLES_TO_NS_FROM_ORIGIN_STATUS_OK)
    bt_current_thread_clear_error ();
  add_text (dict, "boot-id", id);
  g_variant_dict_insert (dict, "clock-offset", "x", (gint64)offset);
}

GVariant *
fp_bt_describe_stream (const bt_stream *stream, guint32 cpu)
{
  const bt_trace *trace = bt_stream_borrow_trace_const (stream);
  const bt_stream_class *stream_class = bt_stream_borrow_class_const (stream);
  const bt_clock_class *clock = bt_stream_class_borrow_default_clock_class_const (stream_class);
  const char *tracer = get_environment_text (trace, "tracer_name");
  GVariantDict dict;

  g_variant_dict_init (&dict, NULL);
  describe_trace (&dict, trace);
  if (clock != NULL)
    describe_clock (&dict, clock);
  add_text (&dict, "path", bt_stream_get_name (stream));

  /* An LTTng channel has one buffer for each CPU, and old versions give it no other number. */
  if (cpu != FP_NONE && tracer != NULL && g_str_has_prefix (tracer, "lttng"))
    {
      g_autofree char *buffer = g_strdup_printf ("%" G_GUINT64_FORMAT "/%u",
                                                 bt_stream_class_get_id (stream_class), cpu);
      add_text (&dict, "buffer", buffer);
    }
  return g_variant_dict_end (&dict);
}
