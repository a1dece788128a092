/* A path's contributors in plain, translated words. */
#pragma once

#include "critpath/fp-contributors.h"

/* "87% in pg_sleep › WaitLatch › epoll_wait, postgres (251), waiting on a timer". */
char *fp_contributor_describe (const FpContributor *contributor, const FpCriticalPath *path);

/* The same for a sum of rows: "In all, 90% in collect › …, VM Thread (437), running:". */
char *fp_contributor_describe_lead (const FpContributor *lead, const FpCriticalPath *path);

/* The few frames that name it, as above. NULL where its stack is empty. */
char *fp_contributor_name_frames (const FpContributor *contributor, const FpRecording *recording);

/* "waiting on a timer". */
const char *fp_state_get_phrase (FpState state);

/* With no decimals, from 1% on. */
char *fp_format_rough_share (gint64 part, gint64 whole);

/* What tells a thread's process from others of its name: "/usr/bin/sleep, started by sh (130) under
 * make (128) at 1.20 s". NULL where the trace tells nothing. */
char *fp_thread_describe_origin (const FpRecording *recording, FpThreadId thread);

/* The same for one of the rows, but only the first time that a process with namesakes appears. */
char *fp_contributors_describe_origin (const FpContributors *rows,
                                       gsize index,
                                       const FpRecording *recording);
