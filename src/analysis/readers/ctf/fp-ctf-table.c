#include "readers/ctf/fp-ctf-table.h"

#include <string.h>

/* Names and paths are globs. Alternatives are separated by `|`, the preferred one first. */

typedef struct
{
  const char *paths;
  FpCtfSlot slot;
  FpCtfValueType type;
  guint n_slots; /* if not 0, each field that matches takes the next of this many slots */
} FieldRow;

typedef struct
{
  const char *names;
  FpCtfKind kind;
  const FieldRow *fields;
} EventRow;

#define FIELDS(...) ((const FieldRow[]){ __VA_ARGS__, { NULL } })

/* Loaded from every event that has them. */
static const FieldRow context_rows[] = {
  { "context.vtid|context.tid|payload.perf_tid", FP_CTF_SLOT_TID },
  { "context.vpid|context.pid|payload.perf_pid", FP_CTF_SLOT_PID },
  { "context.procname", FP_CTF_SLOT_PROCNAME, FP_CTF_COMM },
  { "context.perf_thread_*", FP_CTF_SLOT_COUNTER, FP_CTF_INTEGER, FP_CTF_MAX_COUNTERS },
  { NULL },
};

static const FieldRow call_rows[] = {
  { "payload.addr", FP_CTF_SLOT_ADDRESS },
  { "payload.call_site", FP_CTF_SLOT_CALL_SITE },
  { NULL },
};

static const FieldRow mapping_rows[] = {
  { "payload.baddr", FP_CTF_SLOT_ADDRESS },
  { "payload.memsz", FP_CTF_SLOT_SIZE },
  { "payload.is_pic", FP_CTF_SLOT_IS_PIC },
  { "payload.path|payload.filename", FP_CTF_SLOT_NAME, FP_CTF_TEXT },
  { "payload.build_id", FP_CTF_SLOT_BUILD_ID, FP_CTF_INTEGERS },
  { NULL },
};

/* The first row that matches applies. */
static const EventRow event_rows[] = {
  { "lttng_ust_cyg_profile*:func_entry", FP_CTF_CALL_ENTRY, call_rows },
  { "lttng_ust_cyg_profile*:func_exit", FP_CTF_CALL_EXIT, call_rows },
  { "lttng_ust_statedump:start", FP_CTF_DUMP_BEGIN },
  { "lttng_ust_statedump:end", FP_CTF_DUMP_END },
  { "lttng_ust_statedump:procname", FP_CTF_PROCESS_NAME,
    FIELDS ({ "payload.procname", FP_CTF_SLOT_NAME, FP_CTF_TEXT }) },
  { "lttng_ust_statedump:bin_info|lttng_ust_dl:dlopen|lttng_ust_dl:dlmopen", FP_CTF_MAP,
    mapping_rows },
  { "lttng_ust_lib:load", FP_CTF_LIBRARY_LOAD, mapping_rows },
  { "lttng_ust_lib:unload", FP_CTF_LIBRARY_UNLOAD, mapping_rows },
  { "lttng_ust_dl:dlclose", FP_CTF_DLCLOSE, mapping_rows },
  { "lttng_ust_statedump:build_id|lttng_ust_dl:build_id|lttng_ust_lib:build_id", FP_CTF_BUILD_ID,
    mapping_rows },
  { "lttng_ust_statedump:debug_link|lttng_ust_dl:debug_link|lttng_ust_lib:debug_link",
    FP_CTF_DEBUG_LINK, mapping_rows },
  { "*", FP_CTF_OTHER },
};

static const EventRow *
find_event_row (const char *name)
{
  for (const EventRow *row = event_rows;; row++)
    {
      g_auto (GStrv) globs = g_strsplit (row->names, "|", -1);
      for (guint i = 0; globs[i] != NULL; i++)
        if (g_pattern_match_simple (globs[i], name))
          return row;
    }
}

static void
bind_field (FpCtfEventClass *self, guint slot, FpCtfValueType type, const char *path, guint field)
{
  if (self->words[slot] == FP_CTF_NO_WORD)
    {
      self->words[slot] = self->n_words;
      self->paths[slot] = g_strdup (path);
      self->n_words += type == FP_CTF_COMM ? 2 : 1;
    }
  const FpCtfBinding binding = { field, self->words[slot], type };
  g_array_append_val (self->bindings, binding);
}

static void
bind_row (FpCtfEventClass *self, const FieldRow *row, const FpCtfField *fields, guint n_fields)
{
  g_auto (GStrv) globs = g_strsplit (row->paths, "|", -1);
  const FpCtfValueType type = row->type == FP_CTF_COMM ? FP_CTF_TEXT : row->type;
  guint n_bound = 0;

  for (guint g = 0; globs[g] != NULL && self->words[row->slot] == FP_CTF_NO_WORD; g++)
    for (guint i = 0; i < n_fields; i++)
      {
        if (fields[i].type != type || !g_pattern_match_simple (globs[g], fields[i].path))
          continue;
        if (row->n_slots == 0)
          bind_field (self, row->slot, row->type, fields[i].path, i);
        else if (n_bound < row->n_slots)
          bind_field (self, row->slot + n_bound++, row->type, fields[i].path, i);
      }
}

FpCtfEventClass *
fp_ctf_event_class_new (const char *name, const FpCtfField *fields, guint n_fields)
{
  FpCtfEventClass *self = g_new0 (FpCtfEventClass, 1);
  const EventRow *event_row = find_event_row (name);

  self->name = g_strdup (name);
  self->kind = event_row->kind;
  self->bindings = g_array_new (FALSE, FALSE, sizeof (FpCtfBinding));
  memset (self->words, FP_CTF_NO_WORD, sizeof self->words);

  for (const FieldRow *row = event_row->fields; row != NULL && row->paths != NULL; row++)
    bind_row (self, row, fields, n_fields);
  for (const FieldRow *row = context_rows; row->paths != NULL; row++)
    bind_row (self, row, fields, n_fields);
  return self;
}

void
fp_ctf_event_class_free (FpCtfEventClass *event_class)
{
  for (guint slot = 0; slot < FP_CTF_N_SLOTS; slot++)
    g_free (event_class->paths[slot]);
  g_array_unref (event_class->bindings);
  g_free (event_class->name);
  g_free (event_class);
}
