#include "fp-fuzz-file.h"
#include "readers/perf/fp-perf-script.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  fp_fuzz_reader (data, size, &fp_perf_script_format);
  return 0;
}
