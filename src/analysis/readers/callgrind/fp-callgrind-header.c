#include "config.h"

#include "readers/callgrind/fp-callgrind-header.h"

#include "base/fp-text.h"
#include "readers/fp-file-reader.h"

#include <glib/gi18n-lib.h>

#define MAX_POSITIONS 3
#define BLANKS " \t"

void
fp_callgrind_header_init (FpCallgrindHeader *self, FpBuilder *builder, const char *file_name)
{
  *self = (FpCallgrindHeader){ builder, .counts_calls = TRUE, .ends_every_line = TRUE, .pid = -1,
                               .command = fp_builder_intern (builder, file_name, -1) };
}

void
fp_callgrind_header_begin_part (FpCallgrindHeader *self)
{
  self->tid = -1;
  self->n_positions = 1;
  self->line_position = 0;
}

static void
read_events (FpCallgrindHeader *self, char *value, GError **error)
{
  char *rest;

  self->n_types = 0;
  for (const char *event = strtok_r (value, BLANKS, &rest); event != NULL;
       event = strtok_r (NULL, BLANKS, &rest))
    {
      const char *const own_times[] = { FP_TYPE_TIME, FP_TYPE_CPU, FP_TYPE_OFF_CPU, NULL };
      const gboolean is_time
          = g_str_equal (event, "ns") || (self->is_own && g_strv_contains (own_times, event));
      const guint16 type
          = g_str_equal (event, FP_TYPE_CALLS)
                ? fp_builder_add_type (self->builder, FP_TYPE_CALLS, N_ ("Calls"), FP_UNIT_COUNT)
                : fp_add_event_type (self->builder, event,
                                     is_time ? FP_UNIT_NANOSECONDS : FP_UNIT_COUNT, NULL);

      if (self->n_types == FP_CALLGRIND_MAX_COLUMNS || type == FP_NO_TYPE)
        {
          g_set_error_literal (error, FP_ERROR, FP_ERROR_LIMIT,
                               _ ("There are more than 200 event types"));
          return;
        }
      self->types[self->n_types++] = type;
    }
}

static void
read_positions (FpCallgrindHeader *self, char *value, GError **error)
{
  char *rest;

  self->n_positions = 0;
  self->line_position = FP_NONE;
  for (const char *key = strtok_r (value, BLANKS, &rest); key != NULL;
       key = strtok_r (NULL, BLANKS, &rest))
    {
      if (g_str_equal (key, "line"))
        self->line_position = self->n_positions;
      self->n_positions++;
    }
  if (self->n_positions == 0 || self->n_positions > MAX_POSITIONS)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                         _ ("“positions:” must name “line”, “instr” or both"));
}

/* Cuts `text` at `separator`, and returns a copy of what followed, or NULL. */
static char *
cut_off (char *text, char separator)
{
  char *at = strchr (text, separator);

  if (at == NULL)
    return NULL;
  *at = '\0';
  return fp_text_sanitize (g_strstrip (g_strdelimit (at + 1, "\t", ' ')), -1);
}

/* NAME [= FORMULA] [: LONG NAME] */
static void
read_definition (FpCallgrindHeader *self, char *value)
{
  FpTypeDefinition definition = { .long_name = cut_off (value, ':') };

  definition.formula = cut_off (value, '=');
  definition.name = fp_type_name_from_event (g_strstrip (value));
  fp_builder_add_definition (self->builder, definition);
}

static void
read_creator (FpCallgrindHeader *self, const char *creator)
{
  const gboolean is_valgrind = g_str_has_prefix (creator, "callgrind");

  self->is_own = g_str_has_prefix (creator, "flamepath");
  self->ends_with_total = is_valgrind || self->is_own || g_str_has_prefix (creator, "xdebug 3");
  self->ends_every_line = !g_str_has_prefix (creator, "yappi");
  self->decoration = is_valgrind    ? FP_DECORATION_CALLERS
                     : self->is_own ? FP_DECORATION_LEVELS
                                    : FP_DECORATION_NONE;
}

static void
read_command (FpCallgrindHeader *self, char *command)
{
  command[strcspn (command, BLANKS)] = '\0';

  const char *slash = strrchr (command, '/');
  self->command = fp_builder_intern (self->builder, slash != NULL ? slash + 1 : command, -1);
}

gboolean
fp_callgrind_header_read (FpCallgrindHeader *self, const char *key, char *value, GError **error)
{
  if (g_str_equal (key, "events"))
    read_events (self, value, error);
  else if (g_str_equal (key, "positions"))
    read_positions (self, value, error);
  else if (g_str_equal (key, "event"))
    read_definition (self, value);
  else if (g_str_equal (key, "creator"))
    read_creator (self, value);
  else if (g_str_equal (key, "cmd"))
    read_command (self, value);
  else if (g_str_equal (key, "desc"))
    self->counts_calls &= !g_str_equal (value, "Calls: not counted");
  else
    return g_str_equal (key, "version") || g_str_equal (key, "part");
  return TRUE;
}
