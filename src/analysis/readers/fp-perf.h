/* What perf's formats have in common. */
#pragma once

#include "model/fp-builder.h"

/* The event type for one of perf's events: "cpu/cycles,period=9/u" gives "cpu_cycles_u". */
char *fp_perf_get_type_name (const char *event);

/* Addresses are innermost first, with perf's markers between the kernel's and the program's. */
FpStackId fp_perf_add_callchain (
    FpBuilder *builder, guint32 process, const gint64 *addresses, gsize length, FpTime time);

/* `machine` is what `uname -m` prints, or NULL. An unknown call is "syscall_NUMBER". */
char *fp_get_syscall_name (const char *machine, gint64 number);
