/* The user's own event types, which all windows share. It reads and writes their file on a worker,
 * and follows what other instances write there.
 *
 * Signals:
 *   changed  the definitions are new
 *   failed   there is a new problem
 */
#pragma once

#include "eventtypes/fp-definitions.h"

#define FP_TYPE_USER_TYPES (fp_user_types_get_type ())
G_DECLARE_FINAL_TYPE (FpUserTypes, fp_user_types, FP, USER_TYPES, GObject)

/* A reference to the one store. */
FpUserTypes *fp_user_types_ref_shared (void);

/* NULL until the file is read. Setting them takes a reference, and saves them. */
GPtrArray *fp_user_types_get_definitions (FpUserTypes *self);
void fp_user_types_set_definitions (FpUserTypes *self, GPtrArray *definitions);

/* Why the file could not be read or last written, or NULL. */
const char *fp_user_types_get_problem (FpUserTypes *self);
