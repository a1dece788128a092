#include "fp-fuzz-file.h"
#include "readers/perf/data/fp-perf-data.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  fp_fuzz_reader (data, size, &fp_perf_data_format);
  return 0;
}
