/* Small recordings and trees for tests, written as text. */
#pragma once

#include "calltree/fp-aggregate.h"
#include "model/fp-builder.h"

/* Finishes the builder, and names each address frame in hexadecimal. */
FpRecording *fp_test_recording_from_builder (FpBuilder *builder);

/* Calls of named functions, as words: "+main@0 +a@10 -@30 -@100". The word "T8:worker" turns to the
 * thread with that tid and name; the first is "T1:main". All are in process 1. Here and in folded
 * stacks, "parse!libx.so" is a function with a binary. */
FpRecording *fp_test_recording_from_calls (const char *script);

/* Untimed samples, from lines "main;parse 30". */
FpRecording *fp_test_recording_from_folded (const char *folded);

/* The tree of the whole recording. */
FpCallTree *fp_test_tree (FpRecording *recording, FpGrouping grouping);

/* The node at "main;parse", which must exist. */
FpNodeId fp_test_find_node (const FpCallTree *tree, const char *stack);

/* The tree as folded stacks, in the real type of that name. */
char *fp_test_fold (const FpCallTree *tree, const char *type);

/* A path below the source tree's root, such as "tests/data/plugin". */
char *fp_test_source_path (const char *relative);
