#include "readers/perf/data/fp-perf-layouts.h"

#include "base/fp-index.h"

#include <traceevent/event-parse.h>

#define MAGIC "\x17\x08\x44tracing"
#define MAX_LAYOUTS 10000

/* libtraceevent trusts its input, so it gets only lines of the forms that kernels write. */
#define WORD "[A-Za-z_][A-Za-z0-9_]*"
#define HEAD_PATTERN "^name: " WORD "\nID: [1-9][0-9]{0,8}\nformat:\n"
#define FIELD_PATTERN                                                                              \
  "^\tfield: ?" WORD "(?:(?: | \\*{1,2} ?|\\[\\] )" WORD                                           \
  "){1,6}(?:\\[[A-Za-z0-9_ +()]{0,60}\\])?;"                                                       \
  "\toffset:[0-9]{1,5};\tsize:[0-9]{1,5};\tsigned:[01];\\z"

/* Its parser has global state. */
G_LOCK_DEFINE_STATIC (parser);

struct FpPerfLayouts
{
  struct tep_handle *handle;
  GRegex *head;
  GRegex *field;
  GPtrArray *strings; /* the kernel's constants, which some fields point to */
  FpIndex string_by_address;
};

static void
add_layout (FpPerfLayouts *self, const char *system, FpBytes format)
{
  g_autofree char *text = fp_bytes_dup_text (format);
  g_autoptr (GMatchInfo) head = NULL;
  int length;

  if (tep_get_events_count (self->handle) >= MAX_LAYOUTS
      || !g_regex_match (self->head, text, 0, &head)
      || !g_match_info_fetch_pos (head, 0, NULL, &length))
    return;

  g_autoptr (GString) common = g_string_new_len (text, length);
  g_autoptr (GString) own = g_string_new (NULL);
  g_auto (GStrv) lines = g_strsplit (text + length, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (g_regex_match (self->field, *line, 0, NULL))
      g_string_append_printf (strstr (*line, " common_") != NULL ? common : own, "%s\n", *line);
  g_string_append_printf (common, "\n%s\nprint fmt: \"\"\n", own->str);

  G_LOCK (parser);
  tep_set_loglevel (TEP_LOG_NONE);
  tep_parse_event (self->handle, common->str, common->len, system);
  G_UNLOCK (parser);
}

static void
add_system (FpPerfLayouts *self, const char *system, FpBytes *data)
{
  for (guint32 n = fp_bytes_take_32 (data); n > 0 && !data->is_short; n--)
    add_layout (self, system, fp_bytes_take (data, fp_bytes_take_64 (data)));
}

/* Lines such as: 0xffffffff82a1b2c3 : "Rescheduling interrupts" */
static void
add_strings (FpPerfLayouts *self, FpBytes list)
{
  g_autofree char *text = fp_bytes_dup_text (list);

  for (FpSlice rest = fp_slice_of (text); !fp_slice_is_empty (rest);)
    {
      FpSlice line = fp_slice_take_line (&rest);
      guint64 address;

      if (!fp_slice_take_prefix (&line, "0x")
          || !fp_slice_to_address (fp_slice_take_word (&line), &address)
          || !fp_slice_take_prefix (&line, " : \"") || !fp_slice_take_suffix (&line, "\""))
        continue;
      fp_index_insert (&self->string_by_address, address, 0, self->strings->len);
      g_ptr_array_add (self->strings, fp_slice_dup (line));
    }
}

FpPerfLayouts *
fp_perf_layouts_new (FpBytes data)
{
  FpPerfLayouts *self = g_new (FpPerfLayouts, 1);
  const FpBytes magic = fp_bytes_take (&data, strlen (MAGIC));

  *self = (FpPerfLayouts){ tep_alloc (), g_regex_new (HEAD_PATTERN, G_REGEX_RAW, 0, NULL),
                           g_regex_new (FIELD_PATTERN, G_REGEX_RAW, 0, NULL),
                           g_ptr_array_new_with_free_func (g_free) };
  if (magic.is_short || memcmp (magic.at, MAGIC, magic.left) != 0)
    return self;
  fp_bytes_take_text (&data); /* the version */
  fp_bytes_take (&data, 1);   /* the byte order, which is the file's */
  tep_set_long_size (self->handle, fp_bytes_take_number (&data, 1) == 4 ? 4 : 8);
  fp_bytes_take_32 (&data); /* the size of a page */
  for (int i = 0; i < 2; i++)
    {
      fp_bytes_take_text (&data); /* "header_page" and "header_event" */
      fp_bytes_take (&data, fp_bytes_take_64 (&data));
    }
  add_system (self, "ftrace", &data);
  for (guint32 n = fp_bytes_take_32 (&data); n > 0 && !data.is_short; n--)
    {
      g_autofree char *system = fp_bytes_dup_text (fp_bytes_take_text (&data));
      add_system (self, system, &data);
    }
  fp_bytes_take (&data, fp_bytes_take_32 (&data)); /* kallsyms, which perf leaves empty */
  add_strings (self, fp_bytes_take (&data, fp_bytes_take_32 (&data)));
  return self;
}

void
fp_perf_layouts_free (FpPerfLayouts *self)
{
  tep_free (self->handle);
  g_regex_unref (self->head);
  g_regex_unref (self->field);
  g_ptr_array_unref (self->strings);
  fp_index_clear (&self->string_by_address);
  g_free (self);
}

const FpPerfLayout *
fp_perf_layouts_find (const FpPerfLayouts *self, guint64 id)
{
  return id <= G_MAXINT && tep_get_events_count (self->handle) > 0
             ? tep_find_event (self->handle, (int)id)
             : NULL;
}

char *
fp_perf_layout_get_name (const FpPerfLayout *layout)
{
  return g_strconcat (layout->system, ":", layout->name, NULL);
}

gint64
fp_perf_layout_read_flags (const FpPerfLayout *layout, FpBytes raw)
{
  for (const struct tep_format_field *field = layout->format.common_fields; field != NULL;
       field = field->next)
    if (g_str_equal (field->name, "common_flags") && (gsize)field->offset < raw.left)
      return raw.at[field->offset];
  return -1;
}

/* A field of any length holds where its contents are. */
static FpBytes
find_contents (const struct tep_format_field *field, FpBytes raw)
{
  if ((field->flags & TEP_FIELD_IS_DYNAMIC) == 0)
    return fp_bytes_get_part (raw, field->offset, field->size);

  const guint32 place = fp_bytes_get_number (raw, field->offset, 4);
  const gsize origin = (field->flags & TEP_FIELD_IS_RELATIVE) != 0 ? field->offset + 4 : 0;
  return fp_bytes_get_part (raw, origin + (place & 0xffff), place >> 16);
}

static FpSlice
format_array (FpBytes contents, gsize item_size, GStringChunk *arrays)
{
  g_autoptr (GString) text = g_string_new ("[");

  while (contents.left >= item_size)
    g_string_append_printf (text, "%s0x%" G_GINT64_MODIFIER "x", text->len > 1 ? ", " : "",
                            fp_bytes_take_number (&contents, item_size));
  return fp_slice_of (g_string_chunk_insert (arrays, g_string_append_c (text, ']')->str));
}

static void
read_number (const FpPerfLayouts *self,
             const struct tep_format_field *field,
             FpBytes contents,
             FpField *value)
{
  const gsize size = contents.left;
  const guint64 bits = fp_bytes_take_number (&contents, size);
  const gboolean is_pointer = (field->flags & TEP_FIELD_IS_POINTER) != 0;
  const gboolean is_signed = (field->flags & TEP_FIELD_IS_SIGNED) != 0 && !is_pointer;
  const guint64 sign = is_signed ? (guint64)1 << (8 * size - 1) : 0;
  const guint32 string = is_pointer ? fp_index_lookup (&self->string_by_address, bits, 0) : FP_NONE;

  if (string != FP_NONE)
    value->value = fp_slice_of (self->strings->pdata[string]);
  else
    value->kind = is_pointer || (!is_signed && bits > G_MAXINT64) ? FP_FIELD_BITS : FP_FIELD_NUMBER;
  value->number = (gint64)((bits ^ sign) - sign);
}

void
fp_perf_layouts_read_fields (const FpPerfLayouts *self,
                             const FpPerfLayout *layout,
                             FpBytes raw,
                             GStringChunk *arrays,
                             FpPayload *payload)
{
  payload->n_fields = 0;
  for (const struct tep_format_field *field = layout->format.fields;
       field != NULL && payload->n_fields < FP_MAX_PAYLOAD_FIELDS; field = field->next)
    {
      const FpBytes contents = find_contents (field, raw);
      const char *text = (const char *)contents.at;
      FpField value = { fp_slice_of (field->name), fp_slice_of (""), FP_FIELD_STRING };

      if (contents.left == 0)
        continue;
      if ((field->flags & TEP_FIELD_IS_STRING) != 0 && strstr (field->type, "char") != NULL)
        value.value = (FpSlice){ text, text + fp_bytes_get_text_length (contents) };
      else if ((field->flags & TEP_FIELD_IS_ARRAY) == 0 && contents.left <= 8)
        read_number (self, field, contents, &value);
      else if (arrays != NULL)
        value.value = format_array (contents, CLAMP (field->elementsize, 1, 8), arrays);
      else
        continue;
      payload->fields[payload->n_fields++] = value;
    }
}
