/* Holds the direct decoder's records equal to libbabeltrace2's, on every trace that there is. */
#include "readers/ctf/fp-ctf-decoder.h"
#include "readers/ctf/fp-ctf-fields.h"
#include "readers/ctf/fp-ctf-folder.h"
#include "readers/ctf/fp-ctf-helper-config.h"
#include "readers/ctf/fp-ctf-reader.h"

#include <string.h>

typedef struct
{
  FpCtfStream *stream;
  const FpCtfRecord *record;
} Place;

static gboolean
advance (Place *place)
{
  if (place->record != NULL
      && (place->record = fp_ctf_record_next (place->record)) != place->stream->end)
    return TRUE;
  place->record = place->stream->read_batch (place->stream) ? place->stream->records : NULL;
  return place->record != NULL;
}

static FpCtfEvent
get_event (const Place *place)
{
  return (FpCtfEvent){ .event_class = place->stream->classes->pdata[place->record->event_class],
                       .values = (const gint64 *)(place->record + 1) };
}

/* The decoders may fill a record's tail in different orders. */
static void
compare_value (const FpCtfEvent *a, const FpCtfEvent *b, const FpCtfBinding *binding)
{
  const gint64 x = a->values[binding->word], y = b->values[binding->word];
  const gsize unit = binding->type == FP_CTF_TEXT ? 1 : sizeof (gint64);

  if (binding->type == FP_CTF_INTEGER || x == FP_CTF_ABSENT || y == FP_CTF_ABSENT)
    g_assert_cmpint (x, ==, y);
  else if (binding->type == FP_CTF_COMM)
    g_assert_cmpmem (&a->values[binding->word], FP_CTF_COMM_SIZE, &b->values[binding->word],
                     FP_CTF_COMM_SIZE);
  else
    g_assert_cmpmem (a->values + (x & G_MAXUINT16), (x >> 16) * unit + (unit == 1),
                     b->values + (y & G_MAXUINT16), (y >> 16) * unit + (unit == 1));
}

static void
compare_all_fields (const Place *a, const Place *b)
{
  const FpCtfEvent x = get_event (a), y = get_event (b);

  if (a->record->n_words == b->record->n_words
      && memcmp (x.values, y.values,
                 (a->record->n_words - FP_CTF_WORDS (FpCtfRecord)) * sizeof (gint64))
             == 0)
    return;

  g_autoptr (GVariant) ours = fp_ctf_event_parse_fields (&x);
  g_autoptr (GVariant) theirs = fp_ctf_event_parse_fields (&y);
  g_assert_cmpvariant (ours, theirs);
}

static void
compare_events (const Place *a, const Place *b)
{
  const FpCtfEvent x = get_event (a), y = get_event (b);
  const GArray *bindings = x.event_class->bindings;

  g_assert_cmpstr (x.event_class->name, ==, y.event_class->name);
  g_assert_cmpmem (x.event_class->words, FP_CTF_N_SLOTS, y.event_class->words, FP_CTF_N_SLOTS);
  for (guint i = 0; i < bindings->len; i++)
    compare_value (&x, &y, &g_array_index (bindings, FpCtfBinding, i));
}

static void
compare_descriptions (const FpCtfStream *a, const FpCtfStream *b)
{
  g_assert_cmpstr (a->path, ==, b->path);
  g_assert_cmpstr (a->id, ==, b->id);
  g_assert_cmpstr (a->trace_id, ==, b->trace_id);
  g_assert_cmpstr (a->host, ==, b->host);
  g_assert_cmpstr (a->boot_id, ==, b->boot_id);
  g_assert_cmpstr (a->machine, ==, b->machine);
  g_assert_cmpstr (a->process_name, ==, b->process_name);
  g_assert_cmpint (a->pid, ==, b->pid);
  g_assert_cmpint (a->is_kernel, ==, b->is_kernel);
  g_assert_cmpuint (a->linux_version, ==, b->linux_version);
  g_assert_cmpint (a->has_clock, ==, b->has_clock);
  g_assert_cmpint (a->clock_offset, ==, b->clock_offset);
}

static guint64
compare_streams (FpCtfStream *ours, FpCtfStream *theirs, gboolean with_all_fields)
{
  Place a = { ours }, b = { theirs };
  guint64 n_events = 0;

  compare_descriptions (ours, theirs);
  while (advance (&b))
    {
      g_assert_true (advance (&a));
      g_assert_cmpuint (a.record->kind, ==, b.record->kind);
      if (a.record->kind == FP_CTF_PACKET)
        {
          /* libbabeltrace2 moves a packet back to its first event, for a fault of old barectf. */
          if (strstr (ours->path, "barectf") == NULL)
            g_assert_cmpint (a.record->time, ==, b.record->time);
          g_assert_cmpint (((const FpCtfPacketRecord *)a.record)->cpu, ==,
                           ((const FpCtfPacketRecord *)b.record)->cpu);
          continue;
        }
      g_assert_cmpint (a.record->time, ==, b.record->time);
      if (a.record->kind == FP_CTF_LOSS)
        {
          g_assert_cmpmem (a.record, sizeof (FpCtfLossRecord), b.record, sizeof (FpCtfLossRecord));
          continue;
        }
      compare_events (&a, &b);
      if (with_all_fields)
        compare_all_fields (&a, &b);
      n_events++;
    }
  g_assert_false (advance (&a));
  g_assert_cmpstr (ours->problem, ==, NULL);
  g_assert_cmpstr (theirs->problem, ==, NULL);
  return n_events;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(FpCtfStream *const *)a)->path, (*(FpCtfStream *const *)b)->path);
}

static void
test_traces (gconstpointer paths)
{
  for (gboolean with_all_fields = FALSE; with_all_fields <= TRUE; with_all_fields++)
    {
      FpReadContext direct = { .options.decoder = FP_DECODER_DIRECT };
      FpReadContext babeltrace = { .options.decoder = FP_DECODER_BABELTRACE };
      g_autoptr (FpCtfDecoder) ours = fp_ctf_decoder_open (&direct, paths, with_all_fields);
      g_autoptr (FpCtfDecoder) theirs = fp_ctf_decoder_open (&babeltrace, paths, with_all_fields);
      guint64 n_events = 0;

      if (theirs->streams->len == 0 && ours->problems->len == 0
          && strstr (*(const char *const *)paths, "no-signature") != NULL)
        {
          g_test_skip ("This libbabeltrace2 needs the signature");
          return;
        }
      g_assert_cmpuint (ours->problems->len, ==, theirs->problems->len);
      g_assert_cmpuint (ours->streams->len, ==, theirs->streams->len);
      g_assert_cmpuint (ours->streams->len, >, 0);
      g_ptr_array_sort (ours->streams, compare_paths);
      g_ptr_array_sort (theirs->streams, compare_paths);
      for (guint i = 0; i < ours->streams->len; i++)
        n_events += compare_streams (ours->streams->pdata[i], theirs->streams->pdata[i],
                                     with_all_fields);
      g_test_message ("%" G_GUINT64_FORMAT " events are equal", n_events);
    }
}

static void
skip_ctf2 (void)
{
  g_test_skip ("CTF 2 needs libbabeltrace2 2.1");
}

/* One test for each trace, with all its chunks. */
static void
add_tests (const char *relative)
{
  g_autofree char *root = g_canonicalize_filename (relative, g_getenv ("FP_SOURCE_ROOT"));
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);

  if (!fp_ctf_find_traces (&(FpReadContext){ .warnings = warnings }, root, paths, NULL))
    return;
  g_ptr_array_add (paths, NULL);

  g_autoptr (GPtrArray) folders = fp_ctf_open_folders ((const char *const *)paths->pdata, warnings);
  while (folders->len > 0)
    {
      g_autoptr (FpCtfFolder) first = g_ptr_array_steal_index (folders, 0);
      g_autoptr (GStrvBuilder) chunks = g_strv_builder_new ();
      g_autofree char *base = g_path_get_basename (root);
      g_autofree char *name
          = g_strconcat ("/ctf/decoders/", base, first->path + strlen (root), NULL);

      g_strv_builder_add (chunks, first->path);
      for (guint i = folders->len; first->uuid != NULL && i-- > 0;)
        if (g_strcmp0 (((const FpCtfFolder *)folders->pdata[i])->uuid, first->uuid) == 0)
          {
            g_strv_builder_add (chunks, ((const FpCtfFolder *)folders->pdata[i])->path);
            g_ptr_array_remove_index (folders, i);
          }
      if (!first->is_ctf2 || FP_BT_MIP_VERSION > 0)
        g_test_add_data_func_full (name, g_strv_builder_end (chunks), test_traces,
                                   (GDestroyNotify)g_strfreev);
      else
        g_test_add_func (name, skip_ctf2);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_tests ("data");
  add_tests ("tests");
  add_tests (argc > 1 ? argv[1] : "../shared");
  return g_test_run ();
}
