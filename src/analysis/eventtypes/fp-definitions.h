/* Lists of derived types as they were written. A list is a GPtrArray of FpTypeDefinition with no
 * NULL field. Once it is shared it never changes: an edit makes a new one. */
#pragma once

#include "model/fp-capture.h"

GPtrArray *fp_definitions_new (void);

/* Replaces the one of that name, or else appends. */
void
fp_definitions_put (GPtrArray *list, const char *name, const char *long_name, const char *formula);

/* Puts "NAME=FORMULA". */
gboolean fp_definitions_put_assignment (GPtrArray *list, const char *assignment, GError **error);

/* Or NULL. */
const FpTypeDefinition *fp_definitions_find (const GPtrArray *list, const char *name);

/* Each gives a new list. */
GPtrArray *fp_definitions_with (const GPtrArray *list,
                                const char *name,
                                const char *long_name,
                                const char *formula);
GPtrArray *fp_definitions_without (const GPtrArray *list, const char *name);

/* Also rewrites the formulas that use the name. */
GPtrArray *fp_definitions_rename (const GPtrArray *list, const char *from, const char *to);

/* Joins the edits that two sides made to `base`. Where both added one name, or changed one field,
 * the type of `theirs` keeps the name, and that of `ours` gets a number after it. */
GPtrArray *
fp_definitions_merge (const GPtrArray *base, const GPtrArray *ours, const GPtrArray *theirs);

gboolean fp_definitions_equal (const GPtrArray *a, const GPtrArray *b);

gboolean fp_check_type_name (const char *name, GError **error);
