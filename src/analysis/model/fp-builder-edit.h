/* For the scheduler and the network's builder, which fill columns of their own. A reader uses the
 * functions of fp-builder.h instead. */
#pragma once

#include "model/fp-builder.h"

FpCapture *fp_builder_edit_capture (FpBuilder *builder);
