#include "config.h"

#include "load/fp-foreign-formats.h"

#include <glib/gi18n-lib.h>

/* Any text in a JSON object or list, up to the key that follows. */
#define JSON "\\s*[\\[{].*?"
#define KEY(name) "\"(?:" name ")\"\\s*:\\s*"

typedef struct
{
  const char *name;
  const char *start;      /* a regular expression, for bytes */
  const char *conversion; /* a command, or NULL */
  const char *advice;     /* where no command will do; or NULL */
} Foreign;

static const Foreign formats[] = {
  { "Firefox Profiler (samply)",
    JSON KEY ("preprocessedProfileVersion|stackwalk|frameTable|funcTable"),
    .advice = N_ ("If it was imported from perf.data, open that") },
  { "OpenTelemetry (OTLP)", JSON KEY ("resource_?[Ss]pans|scope_?[Ss]pans|resourceProfiles") },
  { "Jaeger", "(?=" JSON KEY ("operationName") ")" JSON KEY ("traceID") },
  { "Zipkin", "(?=" JSON KEY ("id") ")" JSON KEY ("traceId") },
  { "speedscope", JSON "speedscope\\.app/file-format-schema",
    .advice = N_ ("Have the profiler write folded stacks or Chrome trace JSON instead") },
  { "V8 .cpuprofile", JSON KEY ("callFrame|callUID|hitCount"),
    .advice = N_ ("Record with “node --perf-basic-prof” under perf instead") },
  { "Java Flight Recorder (JFR)", "FLR\\x00", "jfrconv -o collapsed FILE out.folded" },
  /* A marshalled dictionary whose first key is a tuple of three. */
  { "Python cProfile", "[{\\xfb](?:[)\\xa9]\\x03|[(\\xa8]\\x03\\x00\\x00\\x00)",
    "pyprof2calltree -i FILE -o callgrind.out" },
  { "Sysprof", "\\x5e\\x97\\xca\\xfd|\\xfd\\xca\\x97\\x5e" },
  { "uftrace", "Ftrace!\\x00", "uftrace dump --chrome -d FOLDER > trace.json" },
  { "heaptrack", "v [0-9a-f]+(?: [0-9a-f]+)?\\n[xXI] ",
    "heaptrack_print -f FILE --print-flamegraph out.folded" },
  { "trace-cmd trace.dat", "\\x17\\x08\\x44tracing", "trace-cmd report -t -i FILE > trace.txt" },
  /* Its first field is a sample type: two small indices into the table of strings. */
  { "pprof",
    "(?:\\x48[\\x80-\\xff]{0,9}[\\x00-\\x7f])?[\\x0a\\x5a][\\x04-\\x06]\\x08[\\x80-\\xff]?"
    "[\\x00-\\x7f]\\x10",
    "go tool pprof -callgrind -output callgrind.out FILE" },
  /* A packet, and soon a byte that no text has. */
  { "Perfetto", "\\x0a[\\x80-\\xff]{0,3}[\\x00-\\x7f].{0,64}?[\\x00-\\x08]",
    "traceconv json FILE trace.json" },
  { "bpftrace", "(?:[^\\n]*\\n){0,20}?@\\w*\\[[^\\n]*\\n.*?\\]: \\d+\\r?\\n",
    "stackcollapse-bpftrace.pl FILE > out.folded" },
  /* Frames, a name and a count, each on a line of its own. */
  { "bcc", "(?:[^\\n]*\\n){0,20}?(?: {4}\\S[^\\n]*\\n){2,}+ {8}\\d+\\r?\\n",
    .advice = N_ ("Run the tool with -f, which writes folded stacks") },
};

static gboolean
matches (const Foreign *format, const char *head, gsize length)
{
  g_autoptr (GRegex) regex
      = g_regex_new (format->start, G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL);

  return g_regex_match_full (regex, head, (gssize)length, 0, 0, NULL, NULL);
}

static void
refuse (const Foreign *format, const char *file, GError **error)
{
  g_autofree char *refusal = g_strdup_printf (
      /* Translators: a file, and the name of a format */
      _ ("“%s” is in the format of %s, which Flamepath does not read"), file, format->name);

  if (format->conversion != NULL)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("%s. Convert it with: %s"), refusal,
                 format->conversion);
  else if (format->advice != NULL)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, "%s. %s", refusal, _ (format->advice));
  else
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, refusal);
}

gboolean
fp_foreign_formats_check (const FpInput *input, GError **error)
{
  gsize length;
  const char *head = fp_input_peek (input, &length);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (matches (&formats[i], head, length))
      {
        refuse (&formats[i], fp_input_get_name (input), error);
        return FALSE;
      }
  return TRUE;
}
