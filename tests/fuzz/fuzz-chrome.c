#include "fp-fuzz-file.h"
#include "readers/chrome/fp-chrome-reader.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  fp_fuzz_reader (data, size, &fp_chrome_format);
  return 0;
}
