/* Gives a builder what user-space events tell: calls, mappings, instants and names. */
#pragma once

#include "readers/ctf/fp-ctf-threads.h"

typedef struct FpCtfUser FpCtfUser;

/* `threads` is NULL without a kernel trace. */
FpCtfUser *fp_ctf_user_new (FpBuilder *builder, FpCtfThreads *threads);
void fp_ctf_user_add_event (FpCtfUser *user, const FpCtfEvent *event);
void fp_ctf_user_add_calls (FpCtfUser *user,
                            const FpCtfEvent *event,
                            const FpBareCall *calls,
                            guint n_calls);

/* Warns of what the events lacked, and frees `user`. */
void fp_ctf_user_finish (FpCtfUser *user);
