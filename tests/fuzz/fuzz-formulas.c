/* What users type. The input is a file of event types if it starts with "[". Otherwise each line is
 * tried as a definition, a time, an address and a thread. */
#include "base/fp-time-parse.h"
#include "eventtypes/fp-event-types.h"
#include "eventtypes/fp-type-file.h"
#include "fp-fuzz-file.h"
#include "readers/callgrind/fp-callgrind-reader.h"

static const FpRecording *
get_recording (void)
{
  static const char profile[] = "events: Ir Dr I1mr\nevent: Own = 2 Dr\nfn=main\n1 9 5 1\n";
  static FpRecording *recording;

  if (recording == NULL)
    recording
        = fp_fuzz_load ((const guint8 *)profile, strlen (profile), &fp_callgrind_format, NULL);
  return recording;
}

static void
try_line (const char *line, GPtrArray *definitions)
{
  const char *end = line + strlen (line);
  FpIpAddress address;
  gint64 value;

  fp_definitions_put_assignment (definitions, line, NULL);
  g_array_unref (fp_recording_find_threads (get_recording (), line));
  fp_parse_duration (line, &value);
  fp_ip_address_parse (line, &address);

  const char *stop = fp_parse_decimal (line, end, 9, &value);
  g_assert_true (stop == NULL || (stop > line && stop <= end));
}

static void
check_type (const FpEventType *type)
{
  static const gint64 costs[] = { 9, G_MAXINT64 / 3, 0, 1 };
  FpTextSpan mistake;

  g_free (fp_event_type_describe_absent (type));
  if (!fp_event_type_check (type, NULL))
    {
      g_assert_cmpuint (type->mistake.start, <=, type->mistake.end);
      g_assert_cmpuint (type->mistake.end, <=, strlen (type->formula));
      return;
    }

  const FpValue value = fp_metric_evaluate (type->metric, costs);
  g_free (fp_metric_format (type->metric, value));
  g_free (fp_value_to_string (value));

  /* A formula as it is shown can be typed in again. */
  if (type->normalized != NULL && strlen (type->normalized) <= FP_FORMULA_MAX_LENGTH)
    {
      g_autoptr (FpFormula) again = fp_formula_parse (type->normalized, &mistake, NULL);
      g_assert_nonnull (again);
    }
}

static GPtrArray *
read_definitions (const guint8 *data, gsize size)
{
  if (size > 0 && data[0] == '[')
    {
      g_auto (FpFuzzFile) file = fp_fuzz_file_new (data, size);
      return fp_type_file_load (file.path, NULL);
    }

  g_autofree char *text = size > 0 ? g_strndup ((const char *)data, size) : g_strdup ("");
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GPtrArray *definitions = fp_definitions_new ();

  for (gsize i = 0; lines[i] != NULL; i++)
    try_line (lines[i], definitions);
  return definitions;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GPtrArray) definitions = read_definitions (data, size);

  if (definitions == NULL || definitions->len == 0)
    return 0;

  g_autoptr (GPtrArray) renamed = fp_definitions_rename (definitions, "A", "Renamed");
  g_autoptr (FpEventTypes) types = fp_event_types_new (get_recording (), renamed, NULL);

  for (guint i = 0; i < fp_event_types_get_count (types); i++)
    if (fp_event_types_get (types, i)->origin == FP_ORIGIN_USER)
      check_type (fp_event_types_get (types, i));
  return 0;
}
