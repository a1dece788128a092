/* The input is a list of messages, and perhaps a NUL and a file of round trips. */
#include "fp-fuzz-file.h"
#include "readers/fp-message-list.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  const gsize length = size > 0 ? strnlen ((const char *)data, size) : 0;
  const gsize rest = MIN (length + 1, size);
  g_auto (FpFuzzFile) round_trips = fp_fuzz_file_new (data + rest, size - rest);
  const FpSyncOptions options
      = { .analysis = size % 2, .round_trip_file = rest < size ? round_trips.path : NULL };
  g_autoptr (FpRecording) recording
      = fp_fuzz_load (data, length, &fp_message_list_format, &options);

  g_assert_true (recording == NULL || recording->sync->hosts.len == recording->hosts.len);
  return 0;
}
