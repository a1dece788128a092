/* From a stream of JSON to one flat record for each event, sample or stack frame. */
#pragma once

#include "readers/fp-file-reader.h"

typedef enum
{
  FP_CHROME_PHASE,
  FP_CHROME_NAME,
  FP_CHROME_CATEGORY,
  FP_CHROME_TIME,
  FP_CHROME_DURATION,
  FP_CHROME_PID,
  FP_CHROME_TID,
  FP_CHROME_ID, /* also a stack frame's key, and a local id2 */
  FP_CHROME_GLOBAL_ID,
  FP_CHROME_BIND_ID,
  FP_CHROME_FLOW_IN,
  FP_CHROME_FLOW_OUT,
  FP_CHROME_STACK_FRAME,
  FP_CHROME_STACK, /* the names, each followed by a NUL */
  FP_CHROME_PARENT,
  FP_CHROME_WEIGHT,
  FP_CHROME_ARGS, /* as JSON */
  FP_CHROME_N_FIELDS
} FpChromeField;

typedef enum
{
  FP_CHROME_EVENTS,
  FP_CHROME_SAMPLES,
  FP_CHROME_STACK_FRAMES,
  FP_CHROME_OTHER_SECTION,
} FpChromeSection;

/* Numbers keep their spelling, so that no time passes through a double. An absent, null or false
 * field is empty. */
typedef struct
{
  FpChromeSection section;
  GString *fields[FP_CHROME_N_FIELDS];
} FpChromeRecord;

typedef void (*FpChromeRecordFunc) (const FpChromeRecord *record, gpointer user_data);

/* A fault after the first record is a warning. */
gboolean fp_chrome_parse (FpReadContext *context,
                          FpInput *input,
                          FpChromeRecordFunc func,
                          gpointer user_data,
                          GError **error);
