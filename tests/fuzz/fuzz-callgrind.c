#include "fp-fuzz-file.h"
#include "readers/callgrind/fp-callgrind-reader.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  fp_fuzz_reader (data, size, &fp_callgrind_format);
  return 0;
}
