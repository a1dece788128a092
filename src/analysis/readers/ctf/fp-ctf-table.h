/* Which events and fields Flamepath wants, and where each goes in a record. Every decoder lists an
 * event's fields and is told here what to load. */
#pragma once

#include "base/fp-base.h"

typedef enum
{
  FP_CTF_PACKET, /* not an event: see FpCtfPacketRecord */
  FP_CTF_LOSS,   /* not an event: see FpCtfLossRecord */
  FP_CTF_OTHER,  /* an event that no row names */
  FP_CTF_CALL_ENTRY,
  FP_CTF_CALL_EXIT,
  FP_CTF_CALL_RUN, /* of a record only: see fp_ctf_run_get_calls() */
  FP_CTF_PROCESS_NAME,
  FP_CTF_DUMP_BEGIN, /* the first of the mapping events */
  FP_CTF_DUMP_END,
  FP_CTF_MAP,
  FP_CTF_LIBRARY_LOAD,
  FP_CTF_LIBRARY_UNLOAD,
  FP_CTF_DLCLOSE,
  FP_CTF_BUILD_ID,
  FP_CTF_DEBUG_LINK, /* the last of them */
  FP_CTF_TRACER,     /* any other event of LTTng's user-space tracer itself */
  FP_CTF_SWITCH,
  FP_CTF_WAKING,
  FP_CTF_WAKEUP,
  FP_CTF_WAKEUP_NEW,
  FP_CTF_FORK,
  FP_CTF_EXEC,
  FP_CTF_EXIT,
  FP_CTF_TASK_STATE,
  FP_CTF_TASK_IDS,
  FP_CTF_SYSCALL_ENTRY,
  FP_CTF_SYSCALL_EXIT,
  FP_CTF_IRQ_ENTRY,
  FP_CTF_IRQ_EXIT,
  FP_CTF_VECTOR_ENTRY,
  FP_CTF_VECTOR_EXIT,
  FP_CTF_IPI_ENTRY,
  FP_CTF_IPI_EXIT,
  FP_CTF_SOFTIRQ_ENTRY,
  FP_CTF_SOFTIRQ_EXIT,
  FP_CTF_SOFTIRQ_RAISE,
  FP_CTF_HRTIMER_ENTRY,
  FP_CTF_HRTIMER_EXIT,
  FP_CTF_BLOCK_COMPLETION,
  FP_CTF_SEND,
  FP_CTF_RECEIVE,
} FpCtfKind;

#define FP_CTF_MAX_COUNTERS 8

typedef enum
{
  FP_CTF_SLOT_TID,
  FP_CTF_SLOT_PID,
  FP_CTF_SLOT_PROCNAME,
  FP_CTF_SLOT_COUNTER,
  FP_CTF_SLOT_LAST_COUNTER = FP_CTF_SLOT_COUNTER + FP_CTF_MAX_COUNTERS - 1,
  FP_CTF_SLOT_ADDRESS,
  FP_CTF_SLOT_CALL_SITE,
  FP_CTF_SLOT_SIZE,
  FP_CTF_SLOT_IS_PIC,
  FP_CTF_SLOT_NAME,
  FP_CTF_SLOT_BUILD_ID,
  FP_CTF_SLOT_HOST_TID, /* the kernel's own ids, whatever the namespace */
  FP_CTF_SLOT_HOST_PID,
  FP_CTF_SLOT_PID_NS,
  FP_CTF_SLOT_CPU,
  FP_CTF_SLOT_FLAGS,
  FP_CTF_SLOT_IP,
  FP_CTF_SLOT_PERIOD,
  FP_CTF_SLOT_KERNEL_STACK, /* or all of perf's call chain */
  FP_CTF_SLOT_USER_STACK,
  FP_CTF_SLOT_SUBJECT_TID, /* the first task that a payload names */
  FP_CTF_SLOT_SUBJECT_PID,
  FP_CTF_SLOT_SUBJECT_COMM,
  FP_CTF_SLOT_SUBJECT_NS,
  FP_CTF_SLOT_OBJECT_TID, /* the second, or another id of the first */
  FP_CTF_SLOT_OBJECT_PID,
  FP_CTF_SLOT_OBJECT_COMM,
  FP_CTF_SLOT_VTIDS,
  FP_CTF_SLOT_STATE,
  FP_CTF_SLOT_NUMBER,
  FP_CTF_SLOT_SOCKET,
  FP_CTF_SLOT_SOURCE,
  FP_CTF_SLOT_DESTINATION,
  FP_CTF_SLOT_SOURCE_PORT,
  FP_CTF_SLOT_DESTINATION_PORT,
  FP_CTF_SLOT_IP_ID,
  FP_CTF_SLOT_IP_HEADER_WORDS,
  FP_CTF_SLOT_FRAGMENT,
  FP_CTF_SLOT_SEQUENCE,
  FP_CTF_SLOT_ACKNOWLEDGEMENT,
  FP_CTF_SLOT_TCP_HEADER_WORDS,
  FP_CTF_SLOT_TCP_FLAGS,
  FP_CTF_SLOT_WINDOW,
  FP_CTF_SLOT_UDP_LENGTH,
  FP_CTF_SLOT_UDP_CHECKSUM,
  FP_CTF_N_SLOTS
} FpCtfSlot;

/* How a value is stored. fp-ctf-record.h reads each. */
typedef enum
{
  FP_CTF_INTEGER,  /* one word */
  FP_CTF_COMM,     /* a thread's name in two words, which compare faster than text */
  FP_CTF_TEXT,     /* a word that locates NUL-terminated text in the record's tail */
  FP_CTF_INTEGERS, /* a word that locates a run of words in the record's tail */
} FpCtfValueType;

/* A leaf of an event: anything but a structure, a variant or an option. */
typedef struct
{
  /* `packet`, `context` or `payload`, then each member and variant option on the way, with dots
   * between and without CTF's leading underscore: "payload.network_header.ipv4.saddr". */
  const char *path;
  FpCtfValueType type; /* never FP_CTF_COMM */
} FpCtfField;

/* Several may share a word, when they lie in different options of a variant. */
typedef struct
{
  guint field; /* among those given to fp_ctf_event_class_new() */
  guint word;  /* among the record's values */
  FpCtfValueType type;
} FpCtfBinding;

#define FP_CTF_NO_WORD G_MAXUINT8

typedef struct
{
  guint8 words[FP_CTF_N_SLOTS]; /* where each slot is among the values, or FP_CTF_NO_WORD */
  guint n_words;                /* of values, before the tail */
  FpCtfKind kind;
  char *name;
  char *paths[FP_CTF_N_SLOTS]; /* the field that fills each slot, or NULL */
  GArray *bindings;            /* of FpCtfBinding */
  gboolean has_excess_fields;  /* more counters than there are slots */
} FpCtfEventClass;

FpCtfKind fp_ctf_find_kind (const char *event_name);

FpCtfEventClass *
fp_ctf_event_class_new (const char *name, const FpCtfField *fields, guint n_fields);
void fp_ctf_event_class_free (FpCtfEventClass *event_class);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfEventClass, fp_ctf_event_class_free)
