#include "fp-fuzz-file.h"
#include "readers/text/fp-folded.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  fp_fuzz_reader (data, size, &fp_folded_format);
  return 0;
}
