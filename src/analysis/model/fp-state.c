#include "model/fp-state.h"

#include <glib/gi18n.h>

static const struct
{
  const char *key;
  const char *nick;
  const char *label;
} states[FP_N_STATES] = {
  [FP_STATE_UNKNOWN] = { "unknown", "unknown", N_ ("Unknown") },
  [FP_STATE_USER] = { "user", "running", N_ ("Running") },
  [FP_STATE_SYSCALL] = { "syscall", "running", N_ ("In a system call") },
  [FP_STATE_INTERRUPTED] = { "interrupted", "interrupted", N_ ("Interrupted") },
  [FP_STATE_PREEMPTED] = { "preempted", "preempted", N_ ("Waiting for a CPU") },
  [FP_STATE_BLOCKED] = { "blocked", "blocked", N_ ("Blocked, cause not found") },
  [FP_STATE_WAIT_THREAD] = { "wait-thread", "blocked", N_ ("Waiting on a thread") },
  [FP_STATE_WAIT_TIMER] = { "wait-timer", "timer", N_ ("Waiting on a timer") },
  [FP_STATE_WAIT_BLOCK_DEVICE] = { "wait-block-device", "block-device", N_ ("Waiting on a disk") },
  [FP_STATE_WAIT_NETWORK] = { "wait-network", "network", N_ ("Waiting on the network") },
  [FP_STATE_WAIT_USER_INPUT] = { "wait-user-input", "user-input", N_ ("Waiting on user input") },
  [FP_STATE_WAIT_IPI] = { "wait-ipi", "ipi", N_ ("Waiting on another CPU") },
  [FP_STATE_WAIT_IRQ] = { "wait-irq", "blocked", N_ ("Waiting on an interrupt") },
  [FP_STATE_EXITED] = { "exited", "unknown", N_ ("Exited") },
};

const char *
fp_state_get_nick (FpState state)
{
  return states[state].nick;
}

const char *
fp_state_get_label (FpState state)
{
  return _ (states[state].label);
}

const char *
fp_state_get_key (FpState state)
{
  return states[state].key;
}
