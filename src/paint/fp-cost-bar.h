/* A value as a bar that is divided by real event type. */
#pragma once

#include "eventtypes/fp-metric.h"
#include "paint/fp-palette.h"

FpColor fp_palette_get_type_color (const FpPalette *palette, guint32 real_type);

/* `whole` is the cost vector that fills `area`. A part that subtracts is drawn as a thin line. */
void fp_cost_bar_paint (const FpMetric *metric,
                        const gint64 *costs,
                        const gint64 *whole,
                        const FpPalette *palette,
                        cairo_t *cr,
                        const cairo_rectangle_t *area);
