/* One run of a command: the options that commands share, the recording, and the output. */
#pragma once

#include "base/fp-json-writer.h"
#include "calltree/fp-aggregate.h"
#include "cli/fp-clock-options.h"
#include "eventtypes/fp-event-types.h"
#include "export/fp-output.h"
#include "paint/fp-picture.h"
#include "readers/fp-read-options.h"

typedef enum
{
  FP_FORMAT_TEXT = 1 << 0,
  FP_FORMAT_JSON = 1 << 1,
  FP_FORMAT_FOLDED = 1 << 2,
  FP_FORMAT_SVG = 1 << 3,
  FP_FORMAT_PNG = 1 << 4,
  FP_FORMAT_PDF = 1 << 5,
  FP_FORMAT_CSV = 1 << 6,
  FP_FORMAT_CALLGRIND = 1 << 7,
} FpFormat;

#define FP_FORMAT_PICTURES (FP_FORMAT_SVG | FP_FORMAT_PNG | FP_FORMAT_PDF)

/* The shared options that only some commands take. */
typedef enum
{
  FP_TAKES_THREADS = 1 << 0,
  FP_TAKES_RANGE = 1 << 1,
  FP_TAKES_METRIC = 1 << 2,
} FpTakes;

typedef struct
{
  FpFormat formats;
  FpTakes takes;
  const GOptionEntry *entries; /* the command's own, or NULL */
} FpSyntax;

typedef struct
{
  const char *name;
  const char *summary;
  GStrv arguments;

  /* As they were typed. */
  GStrv paths;
  GStrv sysroots;
  GStrv symbol_files;
  GStrv thread_patterns;
  char *format_name;
  char *output_path;
  char *from;
  char *to;
  char *load_from;
  char *load_to;
  char *decoder_name;
  char *folded_counts;
  char *metric_name;
  FpClockOptions clocks;
  GStrv assignments;

  /* After fp_invocation_parse(). */
  FpFormat format;
  FpReadOptions read;
  GPtrArray *definitions;

  /* After fp_invocation_load(). */
  FpRecording *recording;
  GArray *threads; /* of FpThreadId; NULL for all */
  FpRange range;   /* FP_TIME_MIN or FP_TIME_MAX for an end that was not given */
  FpMetric *metric;

  /* After fp_invocation_load_types(). */
  FpEventTypes *types;
} FpInvocation;

gboolean fp_invocation_parse (FpInvocation *call, const FpSyntax *syntax, GError **error);

/* Also prints the recording's warnings. */
gboolean fp_invocation_load (FpInvocation *call, GError **error);
void fp_invocation_clear (FpInvocation *call);

/* The rest of fp_invocation_load(), for a `recording` that is already there. */
gboolean fp_invocation_choose (FpInvocation *call, GError **error);

/* Reads the user's saved types, once. Fails for a mistake in a --define. */
gboolean fp_invocation_load_types (FpInvocation *call, GError **error);

/* The real or derived type of that name. Also warns of the names in it that count as zero. */
FpMetric *fp_invocation_find_metric (FpInvocation *call, const char *name, GError **error);

FpPictureFormat fp_invocation_get_picture_format (const FpInvocation *call);

/* The chosen threads and range. */
FpTreeQuery fp_invocation_get_query (const FpInvocation *call, FpGrouping grouping);

/* The one thread that matches, or FP_NONE with an error that lists them. */
FpThreadId
fp_invocation_find_thread (const FpInvocation *call, const char *pattern, GError **error);

/* The index of `word` among the NULL-terminated `choices` of `option`, or -1 with an error. A NULL
 * word gives `fallback`. */
int fp_parse_choice (
    const char *option, const char *word, const char *const *choices, int fallback, GError **error);

gboolean fp_check_picture_width (int width, GError **error);

/* To the file of -o, or to standard output. */
gboolean fp_invocation_write (const FpInvocation *call,
                              FpWriteFunc write,
                              gpointer user_data,
                              GError **error);

/* The same for text and JSON: calls the function that the format asks for. `print_json` adds the
 * members of the top object. */
typedef struct
{
  void (*print_text) (FpOutput *output, gconstpointer user_data);
  void (*print_json) (FpOutput *output, FpJsonWriter *json, gconstpointer user_data);
} FpReport;

gboolean fp_invocation_report (const FpInvocation *call,
                               const FpReport *report,
                               gconstpointer user_data,
                               GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpInvocation, fp_invocation_clear)
