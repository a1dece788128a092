#include "readers/perf/data/fp-perf-data-events.h"

#include "readers/perf/data/fp-perf-file.h"
#include "readers/text/fp-text-events.h"

typedef struct
{
  FpPerfFile *file;
  FpPerfRecord record;
  GHashTable *totals;
  FpPayload fields;
  GStringChunk *texts;
} State;

static void
free_state (gpointer data)
{
  State *state = data;

  fp_perf_file_free (state->file);
  g_clear_pointer (&state->totals, g_hash_table_unref);
  g_string_chunk_free (state->texts);
  g_free (state);
}

static gboolean
is_switch (const FpPerfRecord *record)
{
  return record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE;
}

static void
describe_switch (State *state, FpTextEvent *event)
{
  const guint misc = state->record.misc;
  const char *after = (misc & PERF_RECORD_MISC_SWITCH_OUT) == 0           ? "running"
                      : (misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 ? "preempted"
                                                                          : "blocked";

  event->name = fp_slice_of ("switch");
  event->period = -1;
  state->fields.n_fields = 1;
  state->fields.fields[0]
      = (FpField){ fp_slice_of ("state"), fp_slice_of (after), FP_FIELD_STRING };
}

static gboolean
read_record (State *state)
{
  const FpPerfMetadata *metadata = fp_perf_file_get_metadata (state->file);
  FpPerfRecord *record = &state->record;

  while (record->readings.left == 0
         || !fp_perf_record_take_reading (record, metadata, &state->totals))
    {
      fp_perf_file_release (state->file);
      if (!fp_perf_file_read (state->file, record))
        return FALSE;
      if (is_switch (record) || (record->type == PERF_RECORD_SAMPLE && record->readings.left == 0))
        break;
    }
  return TRUE;
}

/* As the kernel prints it since Linux 4.14. Older ones gave the bits other meanings. */
static void
spell_state (State *state, FpField *field)
{
  static const char letters[] = "SDTtXZPI";
  const char *release = fp_perf_file_get_metadata (state->file)->release;

  if (fp_linux_parse_release (release) < FP_LINUX (4, 14) || field->kind != FP_FIELD_NUMBER)
    return;

  const guint8 bits = field->number;
  const char *letter = bits != 0 ? &letters[g_bit_nth_lsf (bits, -1)] : "R+";
  field->value = (FpSlice){ letter, letter + 1 + (bits == 0 && field->number != 0) };
  field->kind = FP_FIELD_STRING;
}

static gboolean
read_event (gpointer data, FpTextEvent *event)
{
  State *state = data;

  if (!read_record (state))
    return FALSE;
  g_string_chunk_clear (state->texts);
  state->fields.n_fields = 0;
  *event = fp_perf_record_describe (&state->record, fp_perf_file_get_metadata (state->file),
                                    state->texts, &state->fields)
               .event;
  event->fields = &state->fields;
  if (is_switch (&state->record))
    describe_switch (state, event);
  for (guint i = 0; i < state->fields.n_fields; i++)
    if (fp_slice_is (state->fields.fields[i].key, "prev_state"))
      spell_state (state, &state->fields.fields[i]);
  return TRUE;
}

FpEventSource *
fp_perf_data_events_open (const FpEventScope *scope, const char *const *paths, GError **error)
{
  g_autoptr (FpInput) input = fp_text_events_open_file (scope, paths[0], error);
  FpPerfFile *file = input != NULL
                         ? fp_perf_file_open (input, scope->progress, scope->cancellable, error)
                         : NULL;

  if (file == NULL)
    return NULL;

  State *state = g_new (State, 1);
  *state = (State){ file, .texts = g_string_chunk_new (256) };
  return fp_text_events_new (
      scope, &(FpEventLines){ .state = state, .free = free_state, .read = read_event });
}
