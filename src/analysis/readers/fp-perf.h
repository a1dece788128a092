/* What perf's formats have in common. */
#pragma once

#include "model/fp-builder.h"

/* What `perf record --off-cpu` adds. Its period is the time waited. */
#define FP_PERF_OFF_CPU_EVENT "offcpu-time"

/* The type of one of perf's events. It never takes the name of one of Flamepath's own types, as the
 * raw counter "cpu/event=0x3c/" would. */
guint16 fp_perf_add_type (FpBuilder *builder, const char *event, gboolean has_period);

/* Addresses are innermost first, with perf's markers between the kernel's and the program's. */
FpStackId fp_perf_add_callchain (
    FpBuilder *builder, guint32 process, const gint64 *addresses, gsize length, FpTime time);

/* `machine` is what `uname -m` prints, or NULL. An unknown call is "syscall_NUMBER". */
char *fp_get_syscall_name (const char *machine, gint64 number);
