#include "readers/text/fp-payload.h"

static void
add_field (FpPayload *payload, const char *key, FpSlice value)
{
  payload->fields[payload->n_fields++] = (FpField){ fp_slice_of (key), value };
}

/* "comm:pid [prio]", where the name may hold anything. */
static gboolean
add_compact_task (FpPayload *payload, FpSlice text, const char *const keys[3])
{
  FpSlice priority = fp_slice_take_last_word (&text);
  const char *colon = fp_slice_find_last_char (text, ':');
  gint64 number;

  if (colon == NULL || !fp_slice_take_prefix (&priority, "[")
      || !fp_slice_take_suffix (&priority, "]"))
    return FALSE;

  const FpSlice pid = fp_slice_trim ((FpSlice){ colon + 1, text.end });
  add_field (payload, keys[0], fp_slice_trim ((FpSlice){ text.start, colon }));
  add_field (payload, keys[1], pid);
  add_field (payload, keys[2], priority);
  return fp_slice_to_integer (pid, &number);
}

/* "shop:55 [120] S ==> db:56 [120]" */
static gboolean
parse_compact_switch (FpPayload *payload, FpSlice text)
{
  const char *arrow = fp_slice_find (text, " ==> ");

  if (arrow == NULL)
    return FALSE;

  FpSlice prev = { text.start, arrow };
  const FpSlice state = fp_slice_take_last_word (&prev);

  if (!add_compact_task (payload, prev,
                         (const char *const[]){ "prev_comm", "prev_pid", "prev_prio" }))
    return FALSE;
  add_field (payload, "prev_state", state);
  return add_compact_task (payload, (FpSlice){ arrow + strlen (" ==> "), text.end },
                           (const char *const[]){ "next_comm", "next_pid", "next_prio" });
}

/* "db:56 [120] success=1 CPU:003", where the middle varies. */
static gboolean
parse_compact_wake (FpPayload *payload, FpSlice text)
{
  const char *bracket = fp_slice_find_last_char (text, ']');

  if (bracket == NULL
      || !add_compact_task (payload, (FpSlice){ text.start, bracket + 1 },
                            (const char *const[]){ "comm", "pid", "prio" }))
    return FALSE;

  FpSlice cpu = fp_slice_take_last_word (&text);
  if (fp_slice_take_prefix (&cpu, "CPU:"))
    add_field (payload, "target_cpu", cpu);
  return TRUE;
}

/* "NR 0 (3, 7ffd, 1)" and "NR 0 = 1" */
static gboolean
parse_numbered_syscall (FpPayload *payload, FpSlice text)
{
  if (!fp_slice_take_prefix (&text, "NR "))
    return FALSE;
  add_field (payload, "id", fp_slice_take_word (&text));

  const gboolean is_exit = fp_slice_take_prefix (&text, " =");
  add_field (payload, is_exit ? "ret" : "args", fp_slice_trim (text));
  return TRUE;
}

/* The key with which `text` starts, before `separator`; or an empty one. */
static FpSlice
get_key (FpSlice text, const char *separator)
{
  FpSlice rest = text;

  while (rest.start < rest.end && (g_ascii_isalnum (*rest.start) || *rest.start == '_'))
    rest.start++;
  return (FpSlice){ text.start, fp_slice_has_prefix (rest, separator) ? rest.start : text.start };
}

/* The space before the next key, or the end. A key may stand in brackets: "vec=1 [action=TIMER]".
 */
static const char *
find_value_end (FpSlice text, const char *separator, const char *key_suffix)
{
  for (const char *space; (space = fp_slice_find_char (text, ' ')) != NULL;)
    {
      text.start = space + 1;
      fp_slice_take_prefix (&text, "[");

      const FpSlice key = get_key (text, separator);
      if (!fp_slice_is_empty (key) && fp_slice_has_suffix (key, key_suffix))
        return space;
    }
  return text.end;
}

/* A name may hold what looks like a key, so it runs up to the pid that follows it. */
static const char *
find_field_end (FpSlice key, FpSlice text, const char *separator)
{
  const char *end = fp_slice_has_suffix (key, "comm") || fp_slice_is (key, "filename")
                        ? find_value_end (text, separator, "pid")
                        : text.end;

  return end != text.end ? end : find_value_end (text, separator, "");
}

static void
parse_pairs (FpPayload *payload, FpSlice text, const char *separator)
{
  while (!fp_slice_is_empty (text))
    {
      FpSlice rest = text;
      const gboolean is_bracketed = fp_slice_take_prefix (&rest, "[");
      FpField field = { get_key (rest, separator), text };

      if (fp_slice_is_empty (field.key))
        field.key = fp_slice_of ("text");
      else
        field.value.start = field.key.end + strlen (separator);
      if (payload->n_fields + 1 < FP_MAX_PAYLOAD_FIELDS)
        field.value.end = find_field_end (field.key, field.value, separator);
      text = fp_slice_trim_start ((FpSlice){ field.value.end, text.end });

      field.value = fp_slice_trim_end (field.value);
      if (is_bracketed && !fp_slice_is (field.key, "text"))
        fp_slice_take_suffix (&field.value, "]");
      if (!fp_slice_take_suffix (&field.value, " ==>") && !fp_slice_is_empty (text))
        fp_slice_take_suffix (&field.value, ",");
      payload->fields[payload->n_fields++] = field;
    }
}

static gboolean
parse_special (FpPayload *payload, FpSlice event, FpSlice text)
{
  if (fp_slice_is (event, "sched_switch"))
    return !fp_slice_has_prefix (text, "prev_comm=") && parse_compact_switch (payload, text);
  if (fp_slice_has_prefix (event, "sched_wak"))
    return !fp_slice_has_prefix (text, "comm=") && parse_compact_wake (payload, text);
  if (fp_slice_is (event, "tracing_mark_write") || fp_slice_has_prefix (event, "funcgraph_"))
    add_field (payload, "text", text);
  else if (fp_slice_has_prefix (event, "sys_exit_"))
    add_field (payload, "ret", text);
  else if (fp_slice_has_prefix (event, "sys_enter_"))
    parse_pairs (payload, text, ": ");
  else
    return fp_slice_has_prefix (event, "sys_") && parse_numbered_syscall (payload, text);
  return TRUE;
}

void
fp_payload_parse (FpPayload *payload, FpSlice event, FpSlice text)
{
  text = fp_slice_trim (text);
  payload->n_fields = 0;
  if (parse_special (payload, event, text))
    return;
  payload->n_fields = 0;
  parse_pairs (payload, text, "=");
}

static const FpField *
find_field (const FpPayload *payload, const char *key)
{
  const FpSlice wanted = fp_slice_of (key);

  for (guint i = 0; i < payload->n_fields; i++)
    if (fp_slices_equal (payload->fields[i].key, wanted))
      return &payload->fields[i];
  return NULL;
}

FpSlice
fp_payload_get (const FpPayload *payload, const char *key)
{
  const FpField *field = find_field (payload, key);

  return field != NULL ? field->value : fp_slice_of ("");
}

gint64
fp_payload_get_integer (const FpPayload *payload, const char *key, gint64 fallback)
{
  const FpField *field = find_field (payload, key);

  if (field == NULL || field->kind != FP_FIELD_PRINTED)
    return field != NULL && field->kind != FP_FIELD_STRING ? field->number : fallback;

  FpSlice text = field->value;
  gint64 value;
  guint64 bits;

  if (fp_slice_take_prefix (&text, "0x"))
    return fp_slice_to_address (text, &bits) ? (gint64)bits : fallback;
  return fp_slice_to_integer (text, &value) ? value : fallback;
}
