#include "config.h"

#include "readers/fp-message-list.h"

#include "base/fp-time-parse.h"

#include <glib/gi18n-lib.h>

#define MAX_TIME (G_GINT64_CONSTANT (1) << 62)
#define MAX_FIELDS 4

typedef struct
{
  gint64 values[MAX_FIELDS];
  int n; /* -1 if the line is not all numbers */
} Fields;

static const char *
skip_blanks (const char *at, const char *end)
{
  while (at < end && g_ascii_isspace (*at))
    at++;
  return at;
}

/* Two whole numbers, and then seconds as nanoseconds. */
static Fields
split (const char *at, const char *end)
{
  Fields fields = { 0 };

  for (at = skip_blanks (at, end); at < end && *at != '#'; at = skip_blanks (at, end))
    {
      const gboolean is_time = fields.n >= 2;
      const char *stop = fields.n < MAX_FIELDS
                             ? fp_parse_decimal (at, end, is_time ? 9 : 0, &fields.values[fields.n])
                             : NULL;

      if (stop == NULL || (stop < end && !g_ascii_isspace (*stop))
          || (!is_time && at + strspn (at, "0123456789") != stop))
        return (Fields){ .n = -1 };
      fields.n++;
      at = stop;
    }
  return fields;
}

static FpConfidence
probe (const char *head, gsize length)
{
  gboolean has_count = FALSE;

  for (const char *at = head; at < head + length;)
    {
      const char *end = at + strcspn (at, "\n");
      const Fields fields = split (at, end);

      if (fields.n != 0 && (has_count || fields.n != 1))
        return has_count && fields.n == MAX_FIELDS ? FP_CONFIDENCE_CERTAIN : FP_CONFIDENCE_NONE;
      has_count |= fields.n == 1;
      at = end + 1;
    }
  return FP_CONFIDENCE_NONE;
}

static gboolean
add_hosts (FpReadContext *context, const Fields *fields, GPtrArray *hosts, GError **error)
{
  if (fields->values[0] < 1 || fields->values[0] > FP_MAX_LISTED_HOSTS)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("the number of hosts must be from 1 to %d"),
                   FP_MAX_LISTED_HOSTS);
      return FALSE;
    }
  for (int i = 0; i < fields->values[0]; i++)
    {
      g_autofree char *name = g_strdup_printf ("%d", i);

      g_ptr_array_add (hosts, fp_read_context_get_builder (context, name, NULL));
    }
  return TRUE;
}

/* As a TCP segment that acknowledges nothing, with a header that no other has. */
static gboolean
add_message (const GPtrArray *hosts, const Fields *fields, GError **error)
{
  const gint64 *values = fields->values;

  if (fields->n != MAX_FIELDS)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                         _ ("expected a sender, a receiver and two times in seconds"));
  else if (MAX (values[0], values[1]) >= hosts->len)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("hosts are numbered from 0 to %u"),
                 hosts->len - 1);
  else if (MIN (values[2], values[3]) < 0 || MAX (values[2], values[3]) >= MAX_TIME)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, _ ("a time must be from 0 to 146 years"));
  else
    {
      const guint32 number = fp_builder_get_capture (hosts->pdata[values[0]])->network.packets.len;

      for (guint end = 0; end < 2; end++)
        {
          FpBuilder *builder = hosts->pdata[values[end]];
          const FpTime time = values[2 + end];

          fp_builder_count_events (builder, 1, time, time);
          fp_builder_add_bare_packet (builder, &(FpPacket){ .time = time,
                                                            .thread = FP_NONE,
                                                            .sequence = number,
                                                            .length = FP_NONE,
                                                            .tag = values[0],
                                                            .cpu = FP_NONE,
                                                            .is_sent = end == 0 });
        }
      return TRUE;
    }
  return FALSE;
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  g_autoptr (GPtrArray) hosts = g_ptr_array_new ();
  g_auto (FpLineWarnings) warnings = { context, input };
  FpLine line = { 0 };

  while (fp_input_read_line (input, &line))
    {
      const Fields fields = split (line.text, line.end);

      if (fields.n != 0
          && !(hosts->len == 0 ? add_hosts (context, &fields, hosts, error)
                               : add_message (hosts, &fields, error)))
        {
          g_prefix_error (error, _ ("line %lu: "), (gulong)line.number);
          return FALSE;
        }
    }
  fp_line_warnings_check_end (&warnings, &line);
  for (guint i = 0; i < hosts->len; i++)
    fp_builder_sort_packets (hosts->pdata[i]);
  return TRUE;
}

const FpInputFormat fp_message_list_format = {
  .name = "list of messages",
  .probe = probe,
  .read = read_file,
  .gives = FP_GIVES_PACKETS,
  .no_stacks
  = { N_ ("No Function Calls in This Trace"),
      N_ ("A list of messages has no function calls. It serves only to correct clocks.") },
};
