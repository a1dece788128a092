/* The address frames of some captures, grouped by the symbols that they share, with the names
 * that they have so far. */
#pragma once

#include "symbols/fp-binary-search.h"
#include "symbols/fp-symbols.h"

typedef struct
{
  guint32 capture;
  FpFrameId frame;
  gint64 pid;
  guint64 address; /* of the instruction, in the binary's own terms */
  guint64 start;   /* of the nameless function that holds it, or 0 */
  guint64 load_bias;
  gboolean is_entry;   /* an instrumented call's, so a function starts here */
  FpFunction function; /* `name` is NULL until one is found */
} FpAddress;

typedef enum
{
  FP_GROUP_BINARY,   /* one binary, whichever process or host ran it */
  FP_GROUP_UNMAPPED, /* one process's addresses that no file holds */
  FP_GROUP_KERNEL,   /* one host's */
} FpAddressGroupKind;

typedef struct
{
  FpAddressGroupKind kind;
  FpBinary binary;      /* only for FP_GROUP_BINARY */
  gboolean has_offsets; /* its frames are known by their offsets in its file */
  gboolean is_jit;      /* its "binary" is a perf map, and its offsets are addresses */
  GArray *addresses;    /* sorted */
  guint n_unnamed;
  GStringChunk *strings;
  FpBinarySearch search;
  FpMissingReason reason;   /* why names would be missing */
  gboolean has_all_symbols; /* so no other file would name more */
} FpAddressGroup;

static inline gboolean
fp_frame_is_address (const FpFrame *frame)
{
  return frame->name == FP_NO_NAME || frame->file_offset != 0;
}

GPtrArray *fp_address_groups_collect (FpCapture *const *captures, guint n_captures);

/* Turns a group's offsets into addresses; with no `code`, into FP_NO_ADDRESS. */
void fp_address_group_locate (FpAddressGroup *group, const FpElf *code);

/* Finds the starts of the functions that hold the unnamed addresses. */
void fp_address_group_find_starts (FpAddressGroup *group, const FpElf *code);

/* Names what is still unnamed, and returns how many those were. */
guint fp_address_group_apply_elf (FpAddressGroup *group, FpElf *elf);
guint fp_address_group_apply_file (FpAddressGroup *group, const FpSymbolFile *file);

/* How well a file describes a group, without applying it. */
typedef struct
{
  guint n_entries;
  guint n_entries_inside; /* in some function of the file, */
  guint n_entries_exact;  /* and at its start */
  guint n_covered;        /* addresses of any kind that it would name */
  guint n_agreeing;       /* of those, the ones that have that name already, */
  guint n_conflicting;    /* and those that have another */
} FpSymbolFit;

FpSymbolFit fp_address_group_measure (const FpAddressGroup *group, const FpSymbolFile *file);

void fp_address_group_bind (const FpAddressGroup *group,
                            FpCapture *const *captures,
                            FpFunctions *functions);
