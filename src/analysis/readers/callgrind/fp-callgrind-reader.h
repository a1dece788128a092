/* Reads the Callgrind format, as Valgrind's tools, Xdebug, yappi and pyprof2calltree write it. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_callgrind_format;
