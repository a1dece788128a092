/* Where a command's result goes, and in which format. */
#pragma once

#include "base/fp-json-writer.h"
#include "export/fp-output.h"
#include "paint/fp-picture.h"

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

typedef struct
{
  FpFormat format;
  char *path; /* NULL or "-" for standard output */
} FpDestination;

gboolean fp_destination_is_file (const FpDestination *destination);
FpPictureFormat fp_destination_get_picture_format (const FpDestination *destination);

gboolean fp_destination_write (const FpDestination *destination,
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

gboolean fp_destination_report (const FpDestination *destination,
                                const FpReport *report,
                                gconstpointer user_data,
                                GError **error);
