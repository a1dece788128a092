/* Recordings with thread states, written straight into the capture. */
#pragma once

#include "critpath/fp-critical-path.h"
#include "support/fp-test-recording.h"

/* The thread gets the next tid from 1, and a process of its own. `creator` may be FP_NONE. */
guint32 fp_test_add_thread (FpBuilder *builder, const char *name, guint32 creator, FpTime birth);

/* Each thread's states come in order of time. */
void
fp_test_add_state (FpBuilder *builder, guint32 thread, FpTime time, FpState state, guint32 detail);

/* Gives the thread's last state, a blocked one, its cause. */
void fp_test_end_wait (FpBuilder *builder, guint32 thread, FpState cause, FpWakeup wakeup);

/* Threads are parted by "|". Each has a one-letter name, "<Y" if Y forked it, and a word for each
 * state: a letter of "?RSIPBWTDNUXQE" in the order of FpState, and its start. "W10<X": X ends the
 * wait. "T10<": an interrupt does. "B10": nothing does. "N10@poll<X?": it waits in the system call
 * poll, and X is only guessed to end it. */
FpBuilder *fp_test_begin_schedule (const char *script);

/* Every thread lives until `end`. */
FpRecording *fp_test_finish_schedule (FpBuilder *builder, FpTime end);

FpCriticalPath *fp_test_path (FpRecording *recording, FpThreadId thread, FpRange range);
