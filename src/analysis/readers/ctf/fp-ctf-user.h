/* Gives a builder what user-space events tell: calls, mappings, and the names of threads. */
#pragma once

#include "model/fp-builder.h"
#include "readers/ctf/fp-ctf-stream.h"

typedef struct FpCtfUser FpCtfUser;

FpCtfUser *fp_ctf_user_new (FpBuilder *builder);
void fp_ctf_user_add_event (FpCtfUser *user, const FpCtfEvent *event);

/* Warns of what the events lacked, and frees `user`. */
void fp_ctf_user_finish (FpCtfUser *user);
