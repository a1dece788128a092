/* The frames of a layout whose names match. Immutable; make it on a worker thread. */
#pragma once

#include "paint/flame/fp-flame-layout.h"

typedef struct FpFlameSearch FpFlameSearch;

/* Case matters only if `text` has a capital letter. Fails for a bad regular expression. */
FpFlameSearch *fp_flame_search_new (FpFlameLayout *layout,
                                    const char *text,
                                    gboolean is_regex,
                                    GCancellable *cancellable,
                                    GError **error);
void fp_flame_search_free (FpFlameSearch *search);

guint32 fp_flame_search_get_n_matches (const FpFlameSearch *search);

/* From left to right, and a caller before its callees. */
FpNodeId fp_flame_search_get_match (const FpFlameSearch *search, guint32 index);

/* The part of the graph's width under a match. Nested matches count once. */
double fp_flame_search_get_share (const FpFlameSearch *search);

/* Whether any of these frames of the layout matches, in constant time. */
gboolean fp_flame_search_has_match (const FpFlameSearch *search, FpFlameRow frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpFlameSearch, fp_flame_search_free)
