/* Passes the kernel's events, as LTTng and perf name them, to the scheduler. */
#pragma once

#include "readers/ctf/fp-ctf-threads.h"

typedef struct FpCtfKernel FpCtfKernel;

FpCtfKernel *fp_ctf_kernel_new (FpBuilder *builder);
FpCtfThreads *fp_ctf_kernel_get_threads (FpCtfKernel *kernel);
void fp_ctf_kernel_add_event (FpCtfKernel *kernel, const FpCtfEvent *event);
void fp_ctf_kernel_add_gap (FpCtfKernel *kernel, guint32 cpu, FpRange gap);

/* Gives the builder the states, and frees `kernel`. */
void fp_ctf_kernel_finish (FpCtfKernel *kernel);
