/* One-line labels, shaped once and then cheap to draw at any width. It keeps a bounded number.
 * One thread at a time may use a cache. */
#pragma once

#include <pango/pangocairo.h>

typedef struct FpLabelCache FpLabelCache;

/* Takes the context's font, or with NULL the font of exported pictures. Make a new cache when the
 * context changes. */
FpLabelCache *fp_label_cache_new (PangoContext *context);
void fp_label_cache_free (FpLabelCache *cache);

double fp_label_cache_get_height (const FpLabelCache *cache);
double fp_label_cache_measure (FpLabelCache *cache, const char *text);

/* Draws plain text in the current source, from `x` and centred on `middle`, cut short with an
 * ellipsis to fit `max_width`. Returns the width drawn: 0 where nothing worth reading fits. */
double fp_label_cache_draw (
    FpLabelCache *cache, cairo_t *cr, const char *text, double x, double middle, double max_width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpLabelCache, fp_label_cache_free)
