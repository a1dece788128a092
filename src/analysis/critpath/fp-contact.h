/* How far back the thread that ended a wait explains the waiter's time.
 *
 * make starts a long step, is woken a few times by short ones, and at last by the long one. Going
 * back, the long step's chain (each wait leads to its waker, and a birth to the creator) comes to
 * make at the fork. That is their last contact: all that make did since ran beside the long step,
 * which alone decided when the wait ended. A chain with no contact belongs to a thread that was
 * only in the way, such as a lock's holder, and explains no more than the wait.
 *
 * docs/critical-path.md has the whole rule. */
#pragma once

#include "critpath/fp-wait.h"

typedef struct
{
  const FpRecording *recording;
  /* By thread: how many visits lie below its own on the walk's stack, or FP_NONE. */
  const guint32 *depths;
  /* The steps left to all searches of one path, which keeps their time linear. */
  gint64 budget;
} FpContactSearch;

typedef enum
{
  FP_CONTACT_NONE,
  FP_CONTACT_GAVE_UP, /* the budget ran out */
  FP_CONTACT_FOUND,
  FP_CONTACT_SAME_CHAIN, /* the chain also ended the waiter's wait at `time`, and goes on */
} FpContactKind;

typedef struct
{
  FpContactKind kind;
  FpTime time;
} FpContact;

FpContactSearch fp_contact_search_begin (const FpRecording *recording, const guint32 *depths);

/* Follows the chain of `waker`, which ended `wait`, further back from where it has come to:
 * `thread`, at `time`. Since `explained_from`, the waiter counts as waiting for it. */
FpContact fp_contact_find (FpContactSearch *search,
                           const FpWait *wait,
                           FpThreadId waker,
                           FpTime explained_from,
                           FpThreadId thread,
                           FpTime time);

/* Since when, from `limit` on, the waiter had been waiting in that place, or had done little but
 * sleep. */
FpTime fp_contact_find_idle_start (FpContactSearch *search, const FpWait *wait, FpTime limit);
