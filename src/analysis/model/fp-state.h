#pragma once

#include <glib.h>

/* What a thread is doing. From FP_STATE_BLOCKED to FP_STATE_WAIT_IRQ it sleeps, and the state
 * names what woke it. */
typedef enum
{
  FP_STATE_UNKNOWN,
  FP_STATE_USER,
  FP_STATE_SYSCALL,
  FP_STATE_INTERRUPTED,
  FP_STATE_PREEMPTED,
  FP_STATE_BLOCKED, /* cause not found */
  FP_STATE_WAIT_THREAD,
  FP_STATE_WAIT_TIMER,
  FP_STATE_WAIT_BLOCK_DEVICE,
  FP_STATE_WAIT_NETWORK,
  FP_STATE_WAIT_USER_INPUT,
  FP_STATE_WAIT_IPI,
  FP_STATE_WAIT_IRQ,
  FP_STATE_EXITED,
} FpState;

#define FP_N_STATES (FP_STATE_EXITED + 1)

static inline gboolean
fp_state_is_running (FpState state)
{
  return state == FP_STATE_USER || state == FP_STATE_SYSCALL;
}
static inline gboolean
fp_state_is_on_cpu (FpState state)
{
  return state >= FP_STATE_USER && state <= FP_STATE_INTERRUPTED;
}
static inline gboolean
fp_state_is_off_cpu (FpState state)
{
  return state >= FP_STATE_PREEMPTED && state <= FP_STATE_WAIT_IRQ;
}
static inline gboolean
fp_state_is_blocked (FpState state)
{
  return state >= FP_STATE_BLOCKED && state <= FP_STATE_WAIT_IRQ;
}

/* The word in machine formats, which several states can share: "running", "block-device". */
const char *fp_state_get_nick (FpState state);

/* A word of its own, for machine formats that tell all states apart: "syscall". */
const char *fp_state_get_key (FpState state);

/* Translated: "Waiting on a timer". */
const char *fp_state_get_label (FpState state);
