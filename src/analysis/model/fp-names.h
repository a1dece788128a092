/* Interned strings. They are sanitised on the way in (see fp_text_sanitize), so a name from a
 * trace needs no more than its output format's own quoting. */
#pragma once

#include "base/fp-base.h"

typedef guint32 FpNameId;
typedef struct FpNames FpNames;

/* The empty string. */
#define FP_NO_NAME 0

FpNames *fp_names_new (void);
void fp_names_free (FpNames *names);

/* A negative `length` means up to the NUL. */
FpNameId fp_names_intern (FpNames *names, const char *text, gssize length);
const char *fp_names_get (const FpNames *names, FpNameId id);

/* Every id is below it. */
guint fp_names_get_count (const FpNames *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpNames, fp_names_free)
