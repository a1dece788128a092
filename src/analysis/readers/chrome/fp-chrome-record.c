#include "readers/chrome/fp-chrome-record.h"

#define NO_FIELD FP_CHROME_N_FIELDS

/* The list and the record are two of the levels. */
#define MAX_MEMBER_DEPTH (FP_JSON_MAX_DEPTH - 2)

void
fp_chrome_record_clear (FpChromeRecord *record)
{
  for (int field = 0; field < FP_CHROME_N_FIELDS; field++)
    if (record->unescaped[field] != NULL)
      g_string_free (record->unescaped[field], TRUE);
}

#define IS(text) fp_json_token_is (key, text)

FpChromeSection
fp_chrome_find_section (const FpJsonToken *key)
{
  return IS ("traceEvents")         ? FP_CHROME_EVENTS
         : IS ("samples")           ? FP_CHROME_SAMPLES
         : IS ("stackFrames")       ? FP_CHROME_STACK_FRAMES
         : IS ("systemTraceEvents") ? FP_CHROME_SYSTEM_TRACE
                                    : FP_CHROME_OTHER_SECTION;
}

/* The commonest first. Each test compiles to one of a length and one of a word. */
static inline FpChromeField
find_field (const FpJsonToken *key)
{
  return IS ("ph")         ? FP_CHROME_PHASE
         : IS ("ts")       ? FP_CHROME_TIME
         : IS ("pid")      ? FP_CHROME_PID
         : IS ("tid")      ? FP_CHROME_TID
         : IS ("name")     ? FP_CHROME_NAME
         : IS ("cat")      ? FP_CHROME_CATEGORY
         : IS ("dur")      ? FP_CHROME_DURATION
         : IS ("args")     ? FP_CHROME_ARGS
         : IS ("id")       ? FP_CHROME_ID
         : IS ("id2")      ? FP_CHROME_LOCAL_ID
         : IS ("scope")    ? FP_CHROME_SCOPE
         : IS ("bind_id")  ? FP_CHROME_BIND_ID
         : IS ("flow_in")  ? FP_CHROME_FLOW_IN
         : IS ("flow_out") ? FP_CHROME_FLOW_OUT
         : IS ("sf")       ? FP_CHROME_STACK_FRAME
         : IS ("stack")    ? FP_CHROME_STACK
         : IS ("parent")   ? FP_CHROME_PARENT
         : IS ("weight")   ? FP_CHROME_WEIGHT
                           : NO_FIELD;
}

static void
set_unescaped (FpChromeRecord *record, FpChromeField field, const FpJsonToken *value)
{
  if (record->unescaped[field] == NULL)
    record->unescaped[field] = g_string_new (NULL);

  GString *text = g_string_truncate (record->unescaped[field], 0);
  fp_json_unescape (value, text, FP_JSON_ALL_OR_NONE);
  record->fields[field] = (FpSlice){ text->str, text->str + text->len };
}

static inline void
set_scalar (FpChromeRecord *record, FpChromeField field, const FpJsonToken *value)
{
  if (G_UNLIKELY (value->has_backslash))
    set_unescaped (record, field, value);
  else if (value->kind != FP_JSON_WORD
           || !(fp_json_token_is (value, "null") || fp_json_token_is (value, "false")))
    record->fields[field] = (FpSlice){ value->start, value->end };
}

void
fp_chrome_record_set (FpChromeRecord *record, FpChromeField field, const FpJsonToken *value)
{
  set_scalar (record, field, value);
}

static void
read_id2 (FpChromeRecord *record, const FpJsonToken *object)
{
  FpJsonScanner scanner = { object->start + 1, object->end };

  for (FpJsonToken key, value; fp_json_read_token (&scanner, &key) == FP_JSON_KEY;)
    if (fp_json_read_value (&scanner, &value, FP_JSON_MAX_DEPTH) <= FP_JSON_WORD
        && (fp_json_token_is (&key, "local") || fp_json_token_is (&key, "global")))
      set_scalar (record, *key.start == 'l' ? FP_CHROME_LOCAL_ID : FP_CHROME_GLOBAL_ID, &value);
}

/* Whether the next value has an event in an array. If so, the scanner stops in that event. */
static gboolean
find_inner_event (FpJsonScanner *scanner)
{
  FpJsonScanner inside = *scanner;
  const char *object = NULL;
  guint64 arrays = 0; /* a bit for each open bracket, the innermost lowest */
  int depth = 0;
  gboolean is_after_key = TRUE;

  do
    {
      FpJsonToken token;
      const FpJsonKind kind = fp_json_read_token (&inside, &token);
      const gboolean wants_key = !is_after_key && (arrays & 1) == 0;

      /* It stops where reading the value will, so that it costs no more. */
      if (wants_key ? kind != FP_JSON_KEY && kind != FP_JSON_OBJECT_END
                    : !fp_json_is_value (kind) && (is_after_key || kind != FP_JSON_ARRAY_END))
        return FALSE;
      is_after_key = kind == FP_JSON_KEY;
      if (kind == FP_JSON_OBJECT || kind == FP_JSON_ARRAY)
        {
          if (kind == FP_JSON_OBJECT && (arrays & 1) != 0)
            object = token.start;
          arrays = arrays << 1 | (kind == FP_JSON_ARRAY);
          depth++;
        }
      else if (kind == FP_JSON_OBJECT_END || kind == FP_JSON_ARRAY_END)
        {
          arrays >>= 1;
          depth--;
        }
      else if (kind == FP_JSON_KEY && (arrays & 3) == 2 && fp_json_token_is (&token, "ph"))
        {
          scanner->at = object;
          return TRUE;
        }
    }
  while (depth > 0 && depth <= MAX_MEMBER_DEPTH);
  return FALSE;
}

FpJsonKind
fp_chrome_record_read (FpChromeRecord *record, FpJsonScanner *scanner)
{
  FpJsonToken key, value;

  memset (record->fields, 0, sizeof record->fields);
  while (fp_json_read_token (scanner, &key) == FP_JSON_KEY)
    {
      const FpChromeField field = find_field (&key);

      if (field == NO_FIELD && fp_slice_is_empty (record->fields[FP_CHROME_PHASE])
          && fp_chrome_find_section (&key) != FP_CHROME_OTHER_SECTION
          && (record->section == FP_CHROME_OTHER_SECTION || !fp_json_token_is (&key, "samples")))
        {
          scanner->at = key.start - 1;
          return FP_JSON_KEY;
        }
      if (G_UNLIKELY (record->may_be_torn) && find_inner_event (scanner))
        return FP_JSON_BAD;
      if (!fp_json_is_value (fp_json_read_value (scanner, &value, MAX_MEMBER_DEPTH)))
        return value.kind;
      if (field < FP_CHROME_STACK && value.kind <= FP_JSON_WORD)
        set_scalar (record, field, &value);
      else if ((field == FP_CHROME_ARGS && value.kind == FP_JSON_OBJECT)
               || (field == FP_CHROME_STACK && value.kind == FP_JSON_ARRAY))
        record->fields[field] = (FpSlice){ value.start, value.end };
      else if (field == FP_CHROME_LOCAL_ID && value.kind == FP_JSON_OBJECT)
        read_id2 (record, &value);
    }
  return key.kind == FP_JSON_OBJECT_END ? FP_JSON_OBJECT
         : key.kind == FP_JSON_CUT      ? FP_JSON_CUT
                                        : FP_JSON_BAD;
}
