/* Folded stacks: lines of "outer;inner COUNT", or with two counts, before and after. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_folded_format;
