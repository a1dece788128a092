/* The input is metadata, a NUL, and a stream. */
#include "fp-fuzz.h"
#include "readers/ctf/direct/fp-ctf-slice.h"
#include "readers/ctf/fp-ctf-fields.h"

#include <sys/mman.h>
#include <unistd.h>

static guint64
count_events (const FpCtfSource *source, const FpCtfWords *words)
{
  guint64 n_events = 0;

  for (gsize i = 0; i < words->len;)
    {
      const FpCtfRecord *record = (const FpCtfRecord *)&words->data[i];

      g_assert_cmpuint (record->n_words, >=, FP_CTF_WORDS (FpCtfRecord));
      i += record->n_words;
      g_assert_cmpuint (i, <=, words->len);
      if (record->kind < FP_CTF_OTHER)
        continue;
      g_assert_nonnull (source->stream_class->classes->pdata[record->event_class]);
      if (source->with_all_fields && n_events < 16)
        g_variant_unref (
            fp_ctf_event_parse_fields (&(FpCtfEvent){ .values = (const gint64 *)(record + 1) }));
      if (record->kind == FP_CTF_CALL_RUN)
        n_events += fp_ctf_run_get_last_call (record)
                    - fp_ctf_run_get_calls (
                        record, source->stream_class->classes->pdata[record->event_class]);
      n_events++;
    }
  return n_events;
}

/* The number of events, or -1 if there is damage. */
static gint64
decode (const FpCtfFile *file, gsize slice_bytes, gboolean with_all_fields)
{
  const FpCtfSource source = { file->trace, file->stream_class, file->packets,
                               slice_bytes, with_all_fields,    .packs_calls = !with_all_fields };
  g_auto (FpCtfWorkspace) workspace = { 0 };
  FpCtfPlace place = { 0, file->packets->len };
  gboolean is_damaged = FALSE;
  guint64 n_events = 0;

  while (place.packet < place.end_packet)
    {
      FpCtfSlice slice = { 0 };

      fp_ctf_slice_decode (&slice, &source, &place, &workspace);
      n_events += count_events (&source, &slice.words);
      is_damaged |= slice.n_damaged_packets > 0;
      FP_COLUMN_CLEAR (slice.words);
      g_free (slice.cause);
    }
  g_free (place.registers);
  return is_damaged ? -1 : (gint64)n_events;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  const gsize length = size > 0 ? strnlen ((const char *)data, size) : 0;
  g_autoptr (FpCtfTrace) trace = length < size ? fp_ctf_trace_new (data, length, NULL) : NULL;

  if (trace == NULL)
    return 0;

  const int fd = memfd_create ("stream", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  FpCtfFile file = { trace, path };

  g_assert_cmpint (write (fd, data + length + 1, size - length - 1), ==, size - length - 1);
  fp_ctf_file_scan (&file, NULL);

  /* Neither the size of slices, the hot loop nor packing may change what is found. */
  const gint64 plain = decode (&file, 4096, FALSE);
  const gint64 detailed = decode (&file, 600, TRUE);
  g_assert_true (plain == detailed || plain < 0 || detailed < 0);
  fp_ctf_file_clear (&file);
  close (fd);
  return 0;
}
