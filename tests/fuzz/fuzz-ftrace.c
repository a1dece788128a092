#include "fp-fuzz-file.h"
#include "readers/ftrace/fp-ftrace.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  fp_fuzz_reader (data, size, &fp_ftrace_format);
  return 0;
}
