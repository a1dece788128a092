/* A capture with chosen frames, and a folder of files to name them from. The programs are those of
 * programs/build.sh. Process 7 and process 8 exist. */
#pragma once

#include "model/fp-builder.h"
#include "symbols/fp-symbols.h"

#define PIE_ID "aabbccdd"
#define LIBRARY_ID "55667788"
#define BIAS 0x555500000000

typedef struct
{
  char *folder;
  FpCapture *capture;
  GPtrArray *sysroots;
  GPtrArray *symbol_files;
  FpFunctions *functions;
  GCancellable *cancellable;
  GError *error;
} Fixture;

void fixture_add_test (const char *path, void (*test) (Fixture *));

/* Where nm says that a symbol is. */
guint64 address_of (const char *program, const char *symbol);

/* These take names within the fixture's folder. */
const char *path_of (Fixture *fixture, const char *name);
void put_text (Fixture *fixture, const char *name, const char *text);
void put_program (Fixture *fixture, const char *name, const char *program);
void use_sysroot (Fixture *fixture, const char *name);
void use_symbols (Fixture *fixture, const char *name);
void use_program_as_symbols (Fixture *fixture, const char *name, const char *program);

guint32 add_binary (Fixture *fixture, const char *path, const char *build_id);
FpFrameId add_frame (Fixture *fixture, FpFrame frame);

/* A call in process 7. `address` is the binary's own. */
FpFrameId add_call (Fixture *fixture, guint32 binary, guint64 bias, guint64 address);
FpFrameId add_kernel_frame (Fixture *fixture, guint64 address);
void mark_sampled (Fixture *fixture, FpFrameId frame);

gboolean try_resolve (Fixture *fixture);
void resolve (Fixture *fixture);

const FpFunction *function_of (const Fixture *fixture, FpFrameId frame);

#define assert_name(fixture, frame, expected)                                                      \
  g_assert_cmpstr (function_of (fixture, frame)->name, ==, expected)
#define assert_unnamed(fixture, frame) g_assert_true (function_of (fixture, frame)->is_unnamed)

/* `pattern` is a glob for all the warnings, with a newline after each. */
void assert_warnings (const Fixture *fixture, const char *pattern);
void assert_missing (const Fixture *fixture,
                     const char *path,
                     FpMissingReason reason,
                     guint n_addresses);
