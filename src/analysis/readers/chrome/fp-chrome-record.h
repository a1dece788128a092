/* One event, sample or stack frame, as the few members that matter. */
#pragma once

#include "base/fp-json-scanner.h"
#include "readers/text/fp-slice.h"

typedef enum
{
  FP_CHROME_PHASE,
  FP_CHROME_NAME,
  FP_CHROME_CATEGORY,
  FP_CHROME_TIME,
  FP_CHROME_DURATION,
  FP_CHROME_PID,
  FP_CHROME_TID,
  FP_CHROME_ID, /* also a stack frame's key */
  FP_CHROME_LOCAL_ID,
  FP_CHROME_GLOBAL_ID,
  FP_CHROME_SCOPE,
  FP_CHROME_BIND_ID,
  FP_CHROME_FLOW_IN,
  FP_CHROME_FLOW_OUT,
  FP_CHROME_STACK_FRAME,
  FP_CHROME_PARENT,
  FP_CHROME_WEIGHT,
  FP_CHROME_STACK, /* a JSON array */
  FP_CHROME_ARGS,  /* a JSON object */
  FP_CHROME_N_FIELDS
} FpChromeField;

/* The members of the object around the events. */
typedef enum
{
  FP_CHROME_EVENTS,
  FP_CHROME_SAMPLES,
  FP_CHROME_STACK_FRAMES,
  FP_CHROME_SYSTEM_TRACE,
  FP_CHROME_OTHER_SECTION,
} FpChromeSection;

/* Fields point into the input, unless they had escapes. Numbers keep their spelling, so that no
 * time passes through a double. An absent, null or false field is empty. A zeroed one is ready. */
typedef struct
{
  FpChromeSection section;
  gboolean may_be_torn; /* so an event in one of its arrays is no part of it, but the next one */
  FpSlice fields[FP_CHROME_N_FIELDS];
  GString *unescaped[FP_CHROME_N_FIELDS];
} FpChromeRecord;

void fp_chrome_record_clear (FpChromeRecord *record);

FpChromeSection fp_chrome_find_section (const FpJsonToken *key);

/* Reads an object from after its brace. Returns FP_JSON_OBJECT, or the fault; or FP_JSON_KEY, and
 * stops before that key, if the object turns out to be a whole trace. */
FpJsonKind fp_chrome_record_read (FpChromeRecord *record, FpJsonScanner *scanner);

/* Takes a string, key or word. */
void fp_chrome_record_set (FpChromeRecord *record, FpChromeField field, const FpJsonToken *value);

/* For what is inside `stack` or `args`. */
static inline FpJsonScanner
fp_chrome_record_scan (const FpChromeRecord *record, FpChromeField field)
{
  const FpSlice text = record->fields[field];

  return fp_slice_is_empty (text) ? (FpJsonScanner){ 0 }
                                  : (FpJsonScanner){ text.start + 1, text.end };
}
