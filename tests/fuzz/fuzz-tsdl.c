/* CTF 1.8's metadata, plain or in packets. */
#include "fp-fuzz-ctf.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  if (size == 0 || data[0] != '\x1e')
    fp_fuzz_ctf_metadata (data, size);
  return 0;
}
