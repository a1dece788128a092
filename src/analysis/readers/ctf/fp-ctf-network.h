/* Turns the kernel's network events into packets. */
#pragma once

#include "model/fp-network-builder.h"
#include "readers/ctf/fp-ctf-record.h"
#include "scheduler/fp-scheduler.h"

/* Takes any kernel event. */
void fp_ctf_network_add_event (FpNetworkBuilder *builder,
                               const FpScheduler *scheduler,
                               const FpCtfEvent *event);
